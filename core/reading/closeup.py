"""A second, more careful look at one value."""

import os
from collections import defaultdict
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from core.document import Box, Page
from core.reading.engines import load_engine
from core.reading.source import open_bytes, open_source
from core.reading.strip_words import split_words, strip_ink
from core.reading.strips import Line, cut_strip, read_with_care
from core.schema import OcrEngine

# Margin above and below as a share of the box's height, horizontal stretch, and whether strokes are thickened.
_LOOKS = ((0.1, 1.0, False), (0.2, 1.6, False), (0.2, 1.0, False), (0.35, 1.3, False), (0.2, 1.2, True))
_BEYOND_DOUBT = 0.99  # where the first two looks, which differ most, agree this surely, the rest are spared


def reread(path: Path, page_number: int, page: Page, box: Box, ocr: OcrEngine) -> list[tuple[str, float]]:
    """The different readings of an upright box round one line of print, best first.

    A reading's score, from 0 to 1, grows with how many of the looks gave it and how sure each was.
    """
    if box.width <= 0 or box.height <= 0:
        return []
    with open_bytes(path) as stream:
        status = os.fstat(stream.fileno())
    picture = _picture(path, (status.st_mtime_ns, status.st_size), page_number)
    engine = load_engine(ocr)
    zoom = picture.shape[1] / page.width
    x, y = page.to_displayed(box).centre
    scores: dict[str, float] = defaultdict(float)
    for count, (margin, stretch, thicken) in enumerate(_LOOKS, 1):
        length, height = box.width + 0.3 * box.height, box.height * (1 + 2 * margin)
        line = Line(x * zoom, y * zoom, length * zoom, height * zoom, page.angle)
        strip = cv2.normalize(cut_strip(picture, line, engine.strip_height, stretch), None, 0, 255, cv2.NORM_MINMAX)
        if thicken:  # closes the gaps in faded and dot-matrix print
            strip = cv2.erode(strip, np.ones((2, 2), np.uint8))
        if words := split_words(strip_ink(strip), read_with_care(engine, strip)):
            scores[" ".join(word.text for word in words)] += min(word.score for word in words)
        if count == 2 and max(scores.values(), default=0) > count * _BEYOND_DOUBT:
            break
    return sorted(((text, score / count) for text, score in scores.items()), key=lambda reading: -reading[1])


@lru_cache(1)
def _picture(path: Path, version: tuple[int, int], number: int) -> np.ndarray:
    """Several values of a page are read again in a row. `version` tells a file from one that took its name."""
    with open_source(path) as source:
        return np.asarray(source.picture(number))
