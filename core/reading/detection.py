"""Finds the lines of print in a picture, and which way they run."""

import math
from typing import TypeVar

import cv2
import numpy as np

from core.reading.engines import Engine
from core.reading.ink import find_ink, find_marks
from core.reading.strips import Line, cut_strip, mean_score, read_strip

Angle = TypeVar("Angle", float, np.ndarray)

_MOST_PIXELS = 6_000_000  # given to the detector, which bounds its time
_FAINTEST = 12  # grey levels between neighbouring pixels, at the edge of print
_BREATHING_ROOM = 32  # pixels of paper left round print
_LONG = 4  # a line this many times longer than high shows its own direction
_SURE = 0.93  # no upside-down print reads this well
_LEVEL = 0.1  # degrees of skew too small to measure


def find_lines(engine: Engine, picture: np.ndarray, angle: float | None = None) -> tuple[list[Line], float]:
    """The lines, and the degrees clockwise by which the print is turned. `angle` gives them if they are known."""
    scale = _detection_scale(engine, picture)
    lines = _detect(engine, picture, scale, angle or 0)
    if angle is None:
        angle = _direction(lines)
        if _upside_down(engine, picture, [_facing(line, angle) for line in lines]):
            angle += 180
        if abs(_nearest_zero(angle, 180)) > 5:  # detectors find level print best
            lines = _detect(engine, picture, scale, angle)
            angle += _nearest_zero(_direction(lines) - angle, 90)
        skew = _nearest_zero(angle, 90)
        angle = round(angle - skew if abs(skew) < _LEVEL else angle, 2) % 360
    return [_facing(line, angle) for line in lines], angle


def _detection_scale(engine: Engine, picture: np.ndarray) -> float:
    """Time goes with the detector's pixels, so the print is shown no larger than it needs."""
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    marks = find_marks(find_ink(grey))
    scale = 1200 / max(*grey.shape, 1200)
    if len(marks) >= 10:
        sizes = np.minimum(marks[:, 3], 2 * marks[:, 2])
        # Weighted by size, so that dust and halftone dots count for little.
        scale = engine.glyph_height / np.quantile(sizes, 0.35, weights=sizes.clip(max=60), method="inverted_cdf")
    return min(max(scale, 640 / max(*grey.shape, 640)), 2.0, math.sqrt(_MOST_PIXELS / grey.size))


def _detect(engine: Engine, picture: np.ndarray, scale: float, angle: float) -> list[Line]:
    height, width = picture.shape[:2]
    size = max(1, round(width * scale)), max(1, round(height * scale))
    small = cv2.resize(picture, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    turn = cv2.getRotationMatrix2D((0, 0), angle, 1)
    corners = np.array([(0, 0), (size[0], 0), size, (0, size[1])]) @ turn[:, :2].T
    turn[:, 2] = -corners.min(0)
    if angle:
        across, down = np.ptp(corners, axis=0).round().astype(int).tolist()
        small = cv2.warpAffine(small, turn, (across, down), flags=cv2.INTER_CUBIC, borderValue=cv2.mean(small))
    zoom = np.array([width / size[0], height / size[1]])
    return [_line((corners - turn[:, 2]) @ turn[:, :2] * zoom) for corners in _find_closed_up(engine, small)]


def _find_closed_up(engine: Engine, picture: np.ndarray) -> list[np.ndarray]:
    """Detects with the empty stretches taken out. They cost time, and a nearly empty page yields nothing."""
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    rows, columns = _busy_rows(grey), _busy_rows(cv2.transpose(grey))
    if not len(rows) or not len(columns):
        return []
    lines = []
    for corners in engine.find_lines(picture.take(rows, 0).take(columns, 1)):
        x, y = corners.mean(0).clip(0, (len(columns) - 1, len(rows) - 1)).astype(int)
        lines.append(corners + np.array([columns[x] - x, rows[y] - y]))
    return lines


def _busy_rows(grey: np.ndarray) -> np.ndarray:
    """The rows near one that differs from the next."""
    changes = cv2.absdiff(grey, np.vstack([grey[1:], grey[-1:]])).max(1) > _FAINTEST
    return np.flatnonzero(
        cv2.dilate(changes.astype(np.uint8)[:, None], np.ones((2 * _BREATHING_ROOM + 1, 1), np.uint8))
    )


def _line(corners: np.ndarray) -> Line:
    short, long = sorted((corners[1] - corners[0], corners[2] - corners[1]), key=lambda side: math.hypot(*side))
    x, y = corners.mean(0).tolist()
    return Line(x, y, math.hypot(*long), math.hypot(*short), math.degrees(math.atan2(long[1], long[0])))


def _direction(lines: list[Line]) -> float:
    """The angle that the lines share, give or take a half turn."""
    lines = [line for line in lines if line.length > 2 * line.height]
    if not lines:
        return 0.0
    angles = np.array([line.angle for line in lines])
    lengths = np.array([line.length / line.height for line in lines])
    rough = np.angle((lengths * np.exp(2j * np.radians(angles))).sum(), deg=True) / 2
    offsets = _nearest_zero(angles - rough, 180)
    middle = np.quantile(offsets, 0.5, weights=lengths**2, method="inverted_cdf")
    near = abs(offsets - middle) < 1.5
    return float(rough + np.average(offsets[near], weights=lengths[near] ** 2))


def _upside_down(engine: Engine, picture: np.ndarray, lines: list[Line]) -> bool:
    lines = sorted(lines, key=lambda line: line.height / line.length)
    samples = [line._replace(length=min(line.length, 5 * line.height)) for line in lines[: len(lines) // 2 + 1]]
    samples = samples[:: len(samples) // 8 + 1]

    def legibility(lines: list[Line], turn: float) -> float:
        strips = (cut_strip(picture, line._replace(angle=line.angle + turn), engine.strip_height) for line in lines)
        # By character, so that a frame or a logo counts for less than a line of print.
        return mean_score([character for strip in strips for character in read_strip(engine, strip)])

    if not samples or legibility(samples[:3], 0) > _SURE:
        return False
    return legibility(samples, 180) > legibility(samples, 0) + 0.05


def _facing(line: Line, angle: float) -> Line:
    """The same print, read in the page's direction unless it plainly runs another way."""
    offset = _nearest_zero(line.angle - angle, 180)
    if line.length > _LONG * line.height or (line.length > 2 * line.height and 8 < abs(offset) < 60):
        return line._replace(angle=angle + offset)
    if abs(offset) > 45:
        return Line(line.x, line.y, line.height, line.length, angle)
    return line._replace(angle=angle)


def _nearest_zero(angle: Angle, period: float) -> Angle:
    return (angle + period / 2) % period - period / 2
