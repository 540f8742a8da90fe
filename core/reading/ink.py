"""Ink against paper, and the marks in it that could be characters."""

import cv2
import numpy as np

CONTRAST = 25  # grey levels
_LEAST_AREA = 8  # pixels


def find_ink(picture: np.ndarray) -> np.ndarray:
    """255 where a grey or RGB picture is clearly darker than its surroundings."""
    grey = picture if picture.ndim == 2 else cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    return cv2.adaptiveThreshold(grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 41, CONTRAST)


def find_blots(ink: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Left, top, width and height of each connected blot, and the x and y of a pixel in it."""
    # Tracing outlines is many times quicker than labelling every pixel of a page that is mostly paper.
    outlines, family = cv2.findContours(ink, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    if not outlines:
        return np.zeros((0, 4), int), np.zeros((0, 2), int)
    points = np.concatenate(outlines).reshape(-1, 2)
    firsts = np.cumsum([0, *map(len, outlines[:-1])])
    low, high = np.minimum.reduceat(points, firsts), np.maximum.reduceat(points, firsts)
    outer = family.reshape(-1, 4)[:, 3] < 0
    return np.hstack([low, high - low + 1])[outer], points[firsts[outer]]


def find_marks(ink: np.ndarray) -> np.ndarray:
    """Left, top, width and height of each blot that is neither a speck nor a rule."""
    blots = find_blots(ink)[0]
    width, height = blots[:, 2:].T
    marks = blots[(height >= 4) & (width >= 2) & (width < 5 * height) & (height < 8 * width)]
    small = np.flatnonzero(marks[:, 2:].max(1) < _LEAST_AREA)
    areas = np.array(
        [np.count_nonzero(ink[y : y + down, x : x + across]) for x, y, across, down in marks[small].tolist()]
    )
    return np.delete(marks, small[areas < _LEAST_AREA], axis=0)


def rows_of_marks(marks: np.ndarray, least: int) -> list[np.ndarray]:
    """The marks that stand side by side like the letters of a word, in groups of at least `least`."""
    if len(marks) < least:
        return []
    # Only the marks' surroundings are drawn.
    placed = marks - np.array([*marks[:, :2].min(0), 0, 0])
    left, top, width, height = placed.T
    # Each mark is drawn as a bar at mid-height that reaches for its neighbours.
    bars = np.zeros(((top + height).max() + 1, (left + width).max() + 1), np.uint8)
    for x, y, across, down in placed.tolist():
        bars[y + down // 3 : y + down - down // 3, max(0, x - down // 2) : x + across + down // 2] = 1
    groups = cv2.connectedComponents(bars)[1][top + height // 2, left + width // 2]
    return [marks[groups == group] for group in np.flatnonzero(np.bincount(groups) >= least)]
