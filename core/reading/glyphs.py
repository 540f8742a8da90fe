"""The characters of a PDF page's own text, in points on the page as displayed."""

import ctypes
import math
import unicodedata
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, field
from statistics import median
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from core.document import Box
from core.reading import letterforms

_LINE_END_HYPHEN = "\x02"  # PDFium's mark for one


class Glyph(NamedTuple):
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
        return min(glyph.start for glyph in self.glyphs), max(glyph.end for glyph in self.glyphs)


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
    fonts: dict[int, Font] = defaultdict(Font)
    x, y, loose = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()
    run, after_space, frame = None, False, display
    runs = []
    for index in range(raw.FPDFText_CountChars(text_page)):
        code = raw.FPDFText_GetUnicode(text_page, index)
        text = chr(code) if code < 0xD800 or 0xDFFF < code < 0x110000 else "\ufffd"
        if text.isspace():
            after_space = after_space or not raw.FPDFText_IsGenerated(text_page, index)
            continue
        if text == "\xad" or (text == _LINE_END_HYPHEN and raw.FPDFText_IsHyphen(text_page, index)):
            text = "-"
        handle = raw.FPDFText_GetTextObject(text_page, index)
        if not handle or unicodedata.category(text) == "Cf":
            continue
        raw.FPDFText_GetCharOrigin(text_page, index, x, y)
        if run is None or run.address != address_of(handle):
            angle, size = _direction_and_size(text_page, index, display)
            frame = display.rotate(angle)
            font = fonts[address_of(raw.FPDFTextObj_GetFont(handle))]
            run = Run(address_of(handle), font, angle, frame.on_point(x.value, y.value)[1], size)
            runs.append(run)
        if text not in run.font.reaches:
            _note_character(text_page, index, text, run, frame)
        raw.FPDFText_GetLooseCharBox(text_page, index, loose)
        start = frame.a * x.value + frame.c * y.value + frame.e
        end = max(frame.a * loose.left, frame.a * loose.right) + max(frame.c * loose.top, frame.c * loose.bottom)
        run.glyphs.append(Glyph(text, start, max(start, end + frame.e), after_space))
        after_space = False
    return runs


def _direction_and_size(text_page: Any, index: int, display: pdfium.PdfMatrix) -> tuple[int, float]:
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text_page, index, matrix)
    size = raw.FPDFText_GetFontSize(text_page, index) or 1
    a, b, c, d, _, _ = pdfium.PdfMatrix.from_raw(matrix).multiply(display).get()
    angle = round(math.degrees(math.atan2(b * size, a * size))) % 360
    return angle, max(0.01, abs(size * (a * d - b * c)) / (math.hypot(a, b) or 1))


def _note_character(text_page: Any, index: int, text: str, run: Run, frame: pdfium.PdfMatrix) -> None:
    left, right, bottom, top = (ctypes.c_double() for _ in range(4))
    raw.FPDFText_GetCharBox(text_page, index, left, right, bottom, top)
    _, highest, _, lowest = frame.on_rect(left.value, bottom.value, right.value, top.value)
    run.font.reaches[text] = (run.baseline - highest) / run.size, (lowest - run.baseline) / run.size
    meaningless = text == "\ufffd" or unicodedata.category(text) in ("Cc", "Co", "Cn")
    if meaningless or raw.FPDFText_HasUnicodeMapError(text_page, index):
        run.font.unmapped.add(text)


def _turned(x: float, y: float, degrees: float) -> tuple[float, float]:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return x * cos - y * sin, x * sin + y * cos
