"""A recognised line cut into words, with their edges moved from the recogniser's coarse columns onto the ink."""

from itertools import pairwise
from statistics import median

import cv2
import numpy as np

from core.document import Box, Word
from core.reading import letterforms
from core.reading.strips import Character

_SPACE = 0.42  # of the print's height: a gap this much wider than the line's usual one parts two words
_WIDE_SPACE = 1.0  # the same beside narrow characters, which stand apart in typewriter faces
_NARROW = frozenset(".,:;'’!|1iIl()[]/-")


def split_words(strip: np.ndarray, characters: list[Character]) -> list[Word]:
    """The words, in the strip's pixels."""
    printed = [character for character in characters if character.text.strip()]
    if not printed:
        return []
    ink = _ink(strip)
    top, bottom = _rows(ink) or (0.2 * len(ink), 0.8 * len(ink))
    starts, ends = _edges(ink[int(top) : int(bottom)].any(0), [character.x for character in printed], len(ink))
    spaced = {after.x for before, after in pairwise(characters) if not before.text.strip()}
    gaps = [start - end for start, end in zip(starts[1:], ends, strict=False)]
    usual = median(gaps) if len(gaps) > 2 else 0
    cuts = [0]
    for index, gap in enumerate(gaps, 1):
        narrow = _NARROW.intersection((printed[index - 1].text, printed[index].text))
        if printed[index].x in spaced or gap - usual > (_WIDE_SPACE if narrow else _SPACE) * (bottom - top):
            cuts.append(index)
    spans = list(pairwise([*cuts, len(printed)]))
    texts = ["".join(character.text for character in printed[first:last]) for first, last in spans]
    extents = [(starts[first], ends[last - 1]) for first, last in spans]
    top, bottom = _box_rows(ink, texts, extents)
    return [
        Word(
            text,
            Box(left, top, right, bottom),
            min(character.score for character in printed[first:last]),
            starts=tuple(starts[first:last]) if len(text) == last - first else (),
        )
        for text, (left, right), (first, last) in zip(texts, extents, spans, strict=True)
    ]


def _ink(strip: np.ndarray) -> np.ndarray:
    """The print, be it dark or light, without rules and underlines."""
    grey = cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY)
    ink = cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    if ink.mean() + ink[:, [0, -1]].mean() > 1:
        ink = 1 - ink
    height = len(ink)
    rules = np.zeros_like(ink)
    for shape in (1, 3 * height // 2 | 1), (height - 3, 1):
        rules |= cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8), borderValue=0)
    return ink > cv2.dilate(rules, np.ones((3, 3), np.uint8))


def _rows(ink: np.ndarray) -> tuple[int, int] | None:
    """The band of inked rows that holds the most ink near the middle; the others belong to neighbouring lines."""
    amounts = ink.sum(1)
    bands = _stretches(amounts > 0.03 * amounts.max(initial=0))
    weighted = amounts * np.hanning(len(amounts))
    return max(bands, key=lambda band: weighted[band[0] : band[1]].sum(), default=None)


def _stretches(flags: np.ndarray) -> list[tuple[int, int]]:
    changes = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(changes[::2], changes[1::2], strict=True))


def _edges(inked: np.ndarray, middles: list[float], height: int) -> tuple[list[float], list[float]]:
    """Where each character starts and ends: at the widest gap between its middle and its neighbour's."""
    gaps = np.array(_stretches(~inked), float).reshape(-1, 2)
    farthest = 0.45 * height  # from a character's middle to its edge
    starts, ends = [], []
    for before, after in pairwise([middles[0] - 1.5 * farthest, *middles, middles[-1] + 1.5 * farthest]):
        shared = np.minimum(gaps[:, 1], after) - np.maximum(gaps[:, 0], before)
        centres = gaps.mean(1).clip(0, len(inked))
        shared[((centres < before) & (before > 0) & bool(ends)) | ((centres > after) & (len(ends) < len(middles)))] = 0
        end, start = gaps[shared.argmax()].tolist() if shared.max(initial=0) > 0 else [(before + after) / 2] * 2
        ends.append(min(end, before + farthest))
        starts.append(max(start, after - farthest))
    starts, ends = starts[:-1], ends[1:]
    return starts, [max(end, start + 1) for start, end in zip(starts, ends, strict=True)]


def _box_rows(ink: np.ndarray, texts: list[str], extents: list[tuple[float, float]]) -> tuple[float, float]:
    """One top and bottom for all the words, whichever letters each happens to have."""
    sizes, baselines = [], []
    for text, (left, right) in zip(texts, extents, strict=True):
        letters = sum(character.isalnum() for character in text)
        if letters and (rows := _rows(ink[:, max(0, int(left)) : int(right) + 1])):
            above, below = letterforms.reach(text)
            size = (rows[1] - rows[0]) / (above + below)
            sizes += [size] * letters
            baselines += [rows[1] - below * size] * letters
    if not sizes or median(sizes) < 0.3 * len(ink):
        return 0.15 * len(ink), 0.85 * len(ink)
    size, baseline = median(sizes), median(baselines)
    return baseline - letterforms.BOX_ABOVE * size, baseline + letterforms.BOX_BELOW * size
