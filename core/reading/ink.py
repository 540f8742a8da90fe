"""Ink against paper, and the marks in it that could be characters."""

import cv2
import numpy as np


def find_ink(grey: np.ndarray) -> np.ndarray:
    """255 where the picture is clearly darker than its surroundings."""
    return cv2.adaptiveThreshold(grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 41, 25)


def find_marks(ink: np.ndarray) -> np.ndarray:
    """Left, top, width and height of each blot that is neither a speck nor a rule."""
    blots = cv2.connectedComponentsWithStats(ink)[2][1:]
    width, height, area = blots[:, 2:].T
    return blots[(height >= 4) & (width >= 2) & (area >= 8) & (width < 5 * height) & (height < 8 * width), :4]


def rows_of_marks(marks: np.ndarray, least: int) -> list[np.ndarray]:
    """The marks that stand side by side like the letters of a word, in groups of at least `least`."""
    if len(marks) < least:
        return []
    left, top, width, height = marks.T
    # Each mark is drawn as a bar at mid-height that reaches for its neighbours.
    bars = np.zeros(((top + height).max() + 1, (left + width).max() + 1), np.uint8)
    for x, y, across, down in marks.tolist():
        bars[y + down // 3 : y + down - down // 3, max(0, x - down // 2) : x + across + down // 2] = 1
    groups = cv2.connectedComponents(bars)[1][top + height // 2, left + width // 2]
    return [marks[groups == group] for group in np.flatnonzero(np.bincount(groups) >= least)]
