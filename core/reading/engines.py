"""What an OCR engine must do. Orientation, words and boxes are worked out alike for every engine."""

from collections.abc import Hashable
from functools import cache
from typing import Protocol

import numpy as np

from core.schema import OcrEngine


class Engine(Hashable, Protocol):
    alphabet: list[str]  # the recogniser's classes; the first is CTC's blank
    strip_height: int  # of the line images that it reads
    glyph_height: float  # the height in pixels at which its detector finds print well

    def find_lines(self, picture: np.ndarray) -> list[np.ndarray]:
        """For each line of print in an RGB picture, the four corners of a rectangle with some margin."""

    def recognise(self, strip: np.ndarray) -> np.ndarray:
        """Class probabilities, [column, class], for columns spread evenly over an RGB line image.

        Classes at the end of the alphabet may be left out where they have no chance.
        """

    def glance(self, strip: np.ndarray) -> np.ndarray | None:
        """The same, sooner and less surely. None if it cannot tell."""


@cache
def load_engine(name: OcrEngine) -> Engine:
    if name == "easyocr":
        from core.reading.easy import EasyEngine

        return EasyEngine()
    from core.reading.rapid import RapidEngine

    return RapidEngine()
