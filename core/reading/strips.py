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
    return cv2.resize(strip, (width, height), interpolation=cv2.INTER_AREA)


def read_strip(engine: Engine, strip: np.ndarray) -> list[Character]:
    """The likeliest class of each column, with CTC's blanks and repeats taken out."""
    chances = engine.recognise(strip)
    best = chances.argmax(1)
    starts = np.flatnonzero(np.diff(best, prepend=-1)).tolist()
    pitch = strip.shape[1] / len(best)
    other_cases = _other_cases(engine)
    characters = []
    for start, end in pairwise([*starts, len(best)]):
        if found := best[start]:
            # Doubt between "w" and "W" is no doubt about the letter.
            score = chances[start:end, [found, *other_cases.get(found, ())]].sum(1).max()
            text = engine.alphabet[found].translate(_NARROWED)
            characters.append(Character(text, (start + end) / 2 * pitch, min(1.0, float(score))))
    return characters


@cache
def _other_cases(engine: Engine) -> dict[int, tuple[int]]:
    classes = {text: number for number, text in enumerate(engine.alphabet) if text != text.swapcase()}
    return {number: (classes[text.swapcase()],) for text, number in classes.items() if text.swapcase() in classes}


def text_of(characters: list[Character]) -> str:
    return "".join(character.text for character in characters).strip()


def mean_score(characters: list[Character]) -> float:
    scores = [character.score for character in characters if character.text.strip()]
    return sum(scores) / len(scores) if scores else 0.0
