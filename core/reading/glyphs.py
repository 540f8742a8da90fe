"""The characters of a PDF page's own text, in points on the page as displayed."""

import ctypes
import math
import unicodedata
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, field
from statistics import median
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from core.document import Box
from core.reading import letterforms
from core.reading.characters import Characters, read_characters

_LINE_END_HYPHEN = "\x02"  # PDFium's mark for one


@dataclass(slots=True)
class Glyph:
    text: str
    start: float  # along its run's direction
    end: float
    after_space: bool


@dataclass(slots=True, eq=False)
class Run:
    """The glyphs of one text object, which share a font and a baseline."""

    address: int  # of the text object
    font: "Font"
    angle: int  # degrees clockwise
    baseline: float  # across its direction
    size: float
    glyphs: list[Glyph] = field(default_factory=list)

    def box(
        self, start: float, end: float, above: float = letterforms.BOX_ABOVE, below: float = letterforms.BOX_BELOW
    ) -> Box:
        """The displayed box of a stretch of the run, reaching so many ems from the baseline."""
        top, bottom = self.baseline - above * self.size, self.baseline + below * self.size
        if not self.angle:
            return Box(start, top, end, bottom)
        corners = (_turned(x, y, self.angle) for x in (start, end) for y in (top, bottom))
        return Box.around(Box(*corner, *corner) for corner in corners)

    @property
    def extent(self) -> tuple[float, float]:
        return min([glyph.start for glyph in self.glyphs]), max([glyph.end for glyph in self.glyphs])


@dataclass(slots=True, eq=False)
class Font:
    # For each character, how far the glyph drawn for it reaches above and below the baseline, in ems.
    reaches: dict[str, tuple[float, float]] = field(default_factory=dict)
    unmapped: set[str] = field(default_factory=set)  # characters that are only glyph numbers

    @property
    def tall(self) -> float | None:
        heights = [above for text, (above, _) in self.reaches.items() if text in letterforms.TALL_LETTERS]
        return median(heights) if heights else None


def address_of(handle: Any) -> int:
    return ctypes.addressof(handle.contents) if handle else 0


def display_matrix(page: pdfium.PdfPage) -> pdfium.PdfMatrix:
    """From PDF coordinates, which ignore /Rotate and the CropBox, to the page as displayed."""
    left, bottom, right, top = page.get_bbox()
    return pdfium.PdfMatrix(
        *{
            0: (1, 0, 0, -1, -left, top),
            90: (0, 1, 1, 0, -bottom, -left),
            180: (-1, 0, 0, 1, right, -bottom),
            270: (0, -1, -1, 0, top, right),
        }[page.get_rotation()]
    )


def read_runs(page: pdfium.PdfPage) -> list[Run]:
    with closing(page.get_textpage()) as text_page:
        runs = _runs(text_page.raw, display_matrix(page))
    talls = {font: font.tall for font in {run.font for run in runs}}
    for run in runs:
        # Bitmap fonts state any size they like, so theirs is taken from their letters.
        tall = talls[run.font]
        if tall and not 0.4 < tall < 1.1:
            run.size *= tall / letterforms.TALL
    return runs


def _runs(text_page: Any, display: pdfium.PdfMatrix) -> list[Run]:
    characters = read_characters(text_page)
    meanings = {code: _meaning(code) for code in set(characters.codes)}
    texts = [meanings[code] for code in characters.codes]
    fonts: dict[int, Font] = defaultdict(Font)
    frames: dict[int, tuple[pdfium.PdfMatrix, list[float], list[float]]] = {}
    runs: list[Run] = []
    address, after_space = None, False
    for index, (text, owner) in enumerate(zip(texts, characters.objects, strict=True)):
        if text == " ":
            after_space = after_space or not raw.FPDFText_IsGenerated(text_page, index)
            continue
        if not (text and owner):
            continue
        if text == _LINE_END_HYPHEN and raw.FPDFText_IsHyphen(text_page, index):
            text = "-"
        if owner != address:
            address = owner
            angle, size = _direction_and_size(text_page, index, display)
            if angle not in frames:
                frames[angle] = _along(characters, display.rotate(angle))
            frame, starts, ends = frames[angle]
            font = fonts[address_of(raw.FPDFTextObj_GetFont(raw.FPDFText_GetTextObject(text_page, index)))]
            run = Run(owner, font, angle, frame.on_point(*characters.origins[index].tolist())[1], size)
            runs.append(run)
        if text not in font.reaches:
            _note_character(text_page, index, text, run, frame)
        run.glyphs.append(Glyph(text, starts[index], ends[index], after_space))
        after_space = False
    return runs


def _meaning(code: int) -> str:
    """One plain space for any, and nothing for a character that only steers the others."""
    text = chr(code) if code < 0xD800 or 0xDFFF < code < 0x110000 else "\ufffd"
    if text == "\xad":
        return "-"
    return " " if text.isspace() else "" if unicodedata.category(text) == "Cf" else text


def _along(characters: Characters, frame: pdfium.PdfMatrix) -> tuple[pdfium.PdfMatrix, list[float], list[float]]:
    """The frame, and where every character would start and end in it."""
    (x, y), (left, top, right, bottom) = characters.origins.T, characters.boxes.T
    starts = frame.a * x + frame.c * y + frame.e
    ends = np.maximum(frame.a * left, frame.a * right) + np.maximum(frame.c * top, frame.c * bottom) + frame.e
    return frame, starts.tolist(), np.maximum(starts, ends).tolist()


def _direction_and_size(text_page: Any, index: int, display: pdfium.PdfMatrix) -> tuple[int, float]:
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text_page, index, matrix)
    size = raw.FPDFText_GetFontSize(text_page, index) or 1
    a, b = matrix.a * display.a + matrix.b * display.c, matrix.a * display.b + matrix.b * display.d
    area = matrix.a * matrix.d - matrix.b * matrix.c
    angle = round(math.degrees(math.atan2(b * size, a * size))) % 360
    return angle, max(0.01, abs(size * area) / (math.hypot(a, b) or 1))


def _note_character(text_page: Any, index: int, text: str, run: Run, frame: pdfium.PdfMatrix) -> None:
    left, right, bottom, top = ctypes.c_double(), ctypes.c_double(), ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharBox(text_page, index, left, right, bottom, top)
    across, up = (frame.b * left.value, frame.b * right.value), (frame.d * bottom.value, frame.d * top.value)
    highest, lowest = min(across) + min(up) + frame.f, max(across) + max(up) + frame.f
    run.font.reaches[text] = (run.baseline - highest) / run.size, (lowest - run.baseline) / run.size
    meaningless = text == "\ufffd" or unicodedata.category(text) in ("Cc", "Co", "Cn")
    if meaningless or raw.FPDFText_HasUnicodeMapError(text_page, index):
        run.font.unmapped.add(text)


def _turned(x: float, y: float, degrees: float) -> tuple[float, float]:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return x * cos - y * sin, x * sin + y * cos
