"""A recognised line cut into words, with their edges moved from the recogniser's coarse columns onto the ink."""

import math
from bisect import bisect_left, bisect_right
from itertools import pairwise
from statistics import median

import cv2
import numpy as np

from core.document import Box, Word
from core.reading import letterforms
from core.reading.strips import Character

_SPACE = 0.42  # of the print's height: a gap this much wider than the line's usual one parts two words
_WIDE_SPACE = 1.0  # the same beside narrow characters, which stand apart in typewriter faces
_WIDE = frozenset("WMwm@%")
_CONFIDENT = 0.7
_LEAST_UNREAD = 2  # in heights of the print, about three letters
_NARROW = frozenset(".,:;'’!|1iIl()[]/-")


def split_words(ink: np.ndarray, characters: list[Character]) -> list[Word]:
    """The words, in the pixels of the strip whose ink this is."""
    printed = [character for character in characters if character.text.strip()]
    if not printed:
        return []
    top, bottom = _rows(ink) or (0.2 * len(ink), 0.8 * len(ink))
    starts, ends = _edges(ink[int(top) : int(bottom)].sum(0) > 0, [character.x for character in printed], len(ink))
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


def print_share(ink: np.ndarray) -> float:
    """How much of the strip's height the print fills."""
    top, bottom = _rows(ink) or (0, 0)
    return (bottom - top) / len(ink)


def unexplained_print(ink: np.ndarray, characters: list[Character]) -> list[Box]:
    """Letters' worth of ink where nothing was read with any confidence, as happens with a script the engine lacks."""
    top, bottom = _rows(ink) or (0, 0)
    height = bottom - top
    if height < 0.3 * len(ink) or top == 0 or bottom == len(ink):  # dots and dashes, or part of a picture
        return []
    band = ink[top:bottom]
    inked = band.sum(0) > 0
    for character in characters:
        if character.text.strip() and character.score > _CONFIDENT:
            half = (1.0 if character.text in _WIDE else 0.6) * height
            inked[max(0, int(character.x - half)) : int(character.x + half)] = False
    columns = np.flatnonzero(inked)
    if len(columns) < _LEAST_UNREAD * height:
        return []
    unread = []
    for stretch in np.split(columns, np.flatnonzero(np.diff(columns) > 1.5 * height) + 1):
        part = band[:, stretch]
        if len(stretch) < _LEAST_UNREAD * height:
            continue
        if part.any(1).mean() < 0.55 or part.mean() < 0.2:  # a row of dots, or speckled shading
            continue
        # Bars are the same all the way down, and rules the same all the way along.
        across, down = np.diff(band, axis=1, prepend=False)[:, stretch].sum(), np.diff(part, axis=0).sum()
        if across / 4 < down < across * 2.5:
            unread.append(Box(float(stretch[0]), top, float(stretch[-1] + 1), bottom))
    return unread


def strip_ink(strip: np.ndarray) -> np.ndarray:
    """The print, be it dark or light, without rules and underlines."""
    grey = cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY)
    ink = cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    if np.count_nonzero(ink) / ink.size + np.count_nonzero(ink[:, [0, -1]]) / (2 * len(ink)) > 1:
        ink = 1 - ink
    height = len(ink)
    rules = np.zeros_like(ink)
    for shape in (1, 3 * height // 2 | 1), (height - 3, 1):
        rules = cv2.max(rules, cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8), borderValue=0))
    return ink > cv2.dilate(rules, np.ones((3, 3), np.uint8))


def _rows(ink: np.ndarray) -> tuple[int, int] | None:
    """The band of inked rows that holds the most ink near the middle; the others belong to neighbouring lines."""
    amounts = ink.sum(1)
    bands = _stretches(amounts > 0.03 * amounts.max(initial=0))
    if len(bands) < 2:
        return bands[0] if bands else None
    weighted = amounts * np.hanning(len(amounts))
    return max(bands, key=lambda band: weighted[band[0] : band[1]].sum())


def _stretches(flags: np.ndarray) -> list[tuple[int, int]]:
    padded = np.concatenate(([False], flags, [False]))
    changes = (padded[1:] != padded[:-1]).nonzero()[0].tolist()
    return list(zip(changes[::2], changes[1::2], strict=True))


def _edges(inked: np.ndarray, middles: list[float], height: int) -> tuple[list[float], list[float]]:
    """Where each character starts and ends: at the widest gap on the way to its neighbour's middle."""
    gaps = _stretches(~inked)
    centres = [(start + end) / 2 for start, end in gaps]
    farthest = 0.6 * height  # from a character's middle to its edge

    def edge(middle: float, neighbour: float) -> float:
        """`middle` may itself lie in a gap, since columns are coarse: one that opens the other way does not count."""
        forwards = neighbour > middle
        low, high = sorted((middle, min(max(neighbour, middle - farthest), middle + farthest)))
        between = gaps[bisect_left(centres, min(middle, neighbour)) : bisect_right(centres, max(middle, neighbour))]
        widest, found = 0.0, None
        for start, end in between:
            if (shared := min(end, high) - max(start, low)) > widest:
                widest, found = shared, start if forwards else end
        if found is not None:
            return float(found)
        return min(max((middle + neighbour) / 2, middle - farthest / 2), middle + farthest / 2)

    starts = [edge(middle, before) for before, middle in pairwise([-math.inf, *middles])]
    ends = [edge(middle, after) for middle, after in pairwise([*middles, math.inf])]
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
