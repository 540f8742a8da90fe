"""A second, more careful look at one value."""

from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from core.document import Box, Page
from core.reading.engines import load_engine
from core.reading.source import open_source
from core.reading.strip_words import split_words
from core.reading.strips import Line, cut_strip, read_strip
from core.schema import OcrEngine

# Margin above and below as a share of the box's height, horizontal stretch, and whether strokes are thickened.
_LOOKS = ((0.2, 1.0, False), (0.1, 1.0, False), (0.35, 1.3, False), (0.2, 1.6, False), (0.2, 1.2, True))


def reread(path: Path, page_number: int, page: Page, box: Box, ocr: OcrEngine) -> list[tuple[str, float]]:
    """The different readings of an upright box round one line of print, best first.

    A reading's score, from 0 to 1, grows with how many of the looks gave it and how sure each was.
    """
    if box.width <= 0 or box.height <= 0:
        return []
    with open_source(path) as source:
        picture = np.asarray(source.picture(page_number))
    engine = load_engine(ocr)
    zoom = picture.shape[1] / page.width
    x, y = page.to_displayed(box).centre
    scores: dict[str, float] = defaultdict(float)
    for margin, stretch, thicken in _LOOKS:
        length, height = box.width + 0.3 * box.height, box.height * (1 + 2 * margin)
        line = Line(x * zoom, y * zoom, length * zoom, height * zoom, page.angle)
        strip = cv2.normalize(cut_strip(picture, line, engine.strip_height, stretch), None, 0, 255, cv2.NORM_MINMAX)
        if thicken:  # closes the gaps in faded and dot-matrix print
            strip = cv2.erode(strip, np.ones((2, 2), np.uint8))
        if words := split_words(strip, read_strip(engine, strip)):
            scores[" ".join(word.text for word in words)] += min(word.score for word in words) / len(_LOOKS)
    return sorted(scores.items(), key=lambda reading: -reading[1])
