"""Lines of print: where they lie in a picture, and each cut out level for the recogniser."""

import math
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from core.reading.engines import Engine

# A recogniser that knows Chinese often gives its full-width forms for ordinary punctuation.
_NARROWED = {code + 0xFEE0: code for code in range(0x21, 0x7F)} | {0x3000: 0x20}
_PLAIN = 0.98  # least score of every character, for a glance to do
_COLUMN = 8  # strips are a whole number of the recognisers' columns wide


class Line(NamedTuple):
    """A turned rectangle in a picture's pixels."""

    x: float
    y: float
    length: float
    height: float
    angle: float  # degrees clockwise of the reading direction

    def point(self, along: float, down: float) -> tuple[float, float]:
        """The point at these shares of the length and the height."""
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        dx, dy = (along - 0.5) * self.length, (down - 0.5) * self.height
        return self.x + dx * cos - dy * sin, self.y + dx * sin + dy * cos


class Character(NamedTuple):
    text: str
    x: float  # about its middle, in the strip's pixels
    score: float


def cut_strip(picture: np.ndarray, line: Line, height: int, stretch: float = 1.0) -> np.ndarray:
    width = max(2, round(stretch * line.length * height / line.height / _COLUMN)) * _COLUMN
    # Warping does not average, so large print is cut out larger and then shrunk.
    factor = min(4, max(1, round(line.height / height)))
    size = width * factor, height * factor
    corners = np.array([line.point(0, 0), line.point(1, 0), line.point(0, 1)], np.float32) - 0.5
    targets = np.array([(0, 0), (size[0], 0), (0, size[1])], np.float32) - 0.5
    warp = cv2.getAffineTransform(corners, targets)
    strip = cv2.warpAffine(picture, warp, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return strip if factor == 1 else cv2.resize(strip, (width, height), interpolation=cv2.INTER_AREA)


def read_strip(engine: Engine, strip: np.ndarray) -> list[Character]:
    """Most print is read at a glance. Whatever leaves any doubt is read again with care."""
    chances = engine.glance(strip)
    if chances is not None and _stray_chance(chances, _space(engine)) < 1 - _PLAIN:
        characters = _decode(engine, chances, strip)
        if characters and all(character.score > _PLAIN or character.text == " " for character in characters):
            return characters
    return read_with_care(engine, strip)


def read_with_care(engine: Engine, strip: np.ndarray) -> list[Character]:
    return _decode(engine, engine.recognise(strip), strip)


def _decode(engine: Engine, chances: np.ndarray, strip: np.ndarray) -> list[Character]:
    """The likeliest class of each column, with CTC's blanks and repeats taken out."""
    best = chances.argmax(1)
    columns, others = np.arange(len(best)), _other_cases(engine)[best]
    # Doubt between "w" and "W" is no doubt about the letter.
    has_other = (others > 0) & (others < chances.shape[1])
    sure = chances[columns, best] + chances[columns, others * has_other] * has_other
    starts = np.flatnonzero(np.concatenate(([True], best[1:] != best[:-1])))
    scores = np.maximum.reduceat(sure, starts).clip(max=1).tolist()
    pitch = strip.shape[1] / len(best)
    return [
        Character(engine.alphabet[found].translate(_NARROWED), (start + end) / 2 * pitch, score)
        for found, (start, end), score in zip(
            best[starts].tolist(), pairwise([*starts.tolist(), len(best)]), scores, strict=True
        )
        if found
    ]


def _stray_chance(chances: np.ndarray, space: int) -> float:
    """How likely it is that a column read as blank holds a character, such as a faint decimal point."""
    best = chances.argmax(1)
    rest = chances.copy()
    rest[:, [0, space]] = 0
    # A character spills into the columns beside its own.
    columns = np.arange(len(best))
    rest[columns[1:], best[:-1]] = rest[columns[:-1], best[1:]] = 0
    return float(rest[(best == 0) | (best == space)].max(initial=0))


@cache
def _space(engine: Engine) -> int:
    return engine.alphabet.index(" ")


@cache
def _other_cases(engine: Engine) -> np.ndarray:
    """For each class, the same letter's other case, or 0."""
    classes = {text: number for number, text in enumerate(engine.alphabet) if text != text.swapcase()}
    return np.array([classes.get(text.swapcase(), 0) for text in engine.alphabet])


def text_of(characters: list[Character]) -> str:
    return "".join(character.text for character in characters).strip()


def mean_score(characters: list[Character]) -> float:
    scores = [character.score for character in characters if character.text.strip()]
    return sum(scores) / len(scores) if scores else 0.0
