"""What reading a file gives: frozen values with no behaviour beyond geometry."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

# A tick box is read as a word with one of these texts.
TICKED, UNTICKED = "☒", "☐"


class Box(NamedTuple):
    """A rectangle from the page's top left, in points for PDFs and pixels for images."""

    x0: float
    y0: float
    x1: float
    y1: float

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    @property
    def centre(self) -> tuple[float, float]:
        return (self.x0 + self.x1) / 2, (self.y0 + self.y1) / 2

    def overlaps(self, other: "Box") -> bool:
        return self.x0 < other.x1 and other.x0 < self.x1 and self.y0 < other.y1 and other.y0 < self.y1

    @staticmethod
    def around(boxes: Iterable["Box"]) -> "Box":
        x0, y0, x1, y1 = zip(*boxes, strict=True)
        return Box(min(x0), min(y0), max(x1), max(y1))


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    box: Box  # on the upright page: see Page.angle
    score: float = 1.0  # how sure the OCR engine was
    line: int | None = None  # only from another program's OCR: words that belong together
    starts: tuple[float, ...] = ()  # x where each character starts; empty means evenly spread


@dataclass(frozen=True, slots=True)
class Page:
    """One page. Its size, labels and values are as displayed; its words lie on the page made upright."""

    width: float
    height: float
    words: tuple[Word, ...] = ()
    angle: float = 0.0  # degrees clockwise by which the displayed text is turned, skew included
    origin: Literal["text", "ocr", "given"] = "given"
    unread: tuple[Box, ...] = ()  # upright; print that the engine saw and could not read
    picture: bytes = b""  # a small JPEG of the upright page, only for encoders that take image patches

    @property
    def upright_size(self) -> tuple[float, float]:
        sideways = round(self.angle / 90) % 2
        return (self.height, self.width) if sideways else (self.width, self.height)

    def to_displayed(self, box: Box) -> Box:
        return _turn(box, self.angle, self.upright_size, (self.width, self.height))

    def to_upright(self, box: Box) -> Box:
        """Undoes `to_displayed`. Merely turning a box back would grow it a second time on a skewed scan."""
        turned = _turn(box, -self.angle, (self.width, self.height), self.upright_size)
        cos, sin = abs(math.cos(math.radians(self.angle))), abs(math.sin(math.radians(self.angle)))
        if not self.angle or cos == sin:
            return turned
        width = (box.width * cos - box.height * sin) / (cos * cos - sin * sin)
        height = (box.height * cos - box.width * sin) / (cos * cos - sin * sin)
        # A box too thin to hold any turned box, as a hand may draw, is taken as a thin line.
        width, height = max(width, turned.width / 100), max(height, turned.height / 100)
        x, y = turned.centre
        return Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)


@dataclass(frozen=True, slots=True)
class Document:
    pages: tuple[Page, ...]
    file: str | None = field(default=None, compare=False)  # where it was read from, while that is known

    def only(self, numbers: Collection[int]) -> "Document":
        """With the other pages blank, so that page numbers stay as they are."""
        kept = (page if at in numbers else Page(page.width, page.height) for at, page in enumerate(self.pages))
        return Document(tuple(kept), self.file)


def _turn(box: Box, degrees: float, old_size: tuple[float, float], new_size: tuple[float, float]) -> Box:
    """The box that holds `box` once its page is turned clockwise about its centre."""
    if not degrees:
        return box
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    dx, dy = box.centre[0] - old_size[0] / 2, box.centre[1] - old_size[1] / 2
    x, y = new_size[0] / 2 + dx * cos - dy * sin, new_size[1] / 2 + dx * sin + dy * cos
    half_width = (box.width * abs(cos) + box.height * abs(sin)) / 2
    half_height = (box.width * abs(sin) + box.height * abs(cos)) / 2
    return Box(x - half_width, y - half_height, x + half_width, y + half_height)
