"""PDF files: opening, page sizes and pictures."""

import logging
import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from core.errors import UnreadableFile
from core.reading import limits

# It advises on rebuilding PDFium whenever a form has an XFA twin, though the ordinary fields are all we need.
logging.getLogger("pypdfium2").setLevel(logging.ERROR)

Window = tuple[slice, slice]  # rows and columns of a picture

# PDFium is not thread-safe, even across documents.
LOCK = threading.RLock()
_OCR_PIXELS, _MOST_OCR_PIXELS = 7_000_000, 40_000_000  # the first is about 270 dpi on A4
_LARGE_SHEET_SCALE = 200 / 72
_DAMAGED = "The PDF is damaged or incomplete. Download it again, or ask the sender for a new copy."
_REFUSALS = {
    raw.FPDF_ERR_PASSWORD: "The PDF needs a password. Open it with the password and save or print a copy without one.",
    raw.FPDF_ERR_SECURITY: "The PDF is locked by rights management. Ask the sender for an unprotected copy.",
}


class PdfFile:
    def __init__(self, path: Path) -> None:
        with LOCK:
            # Opened by the raw call, since the helper blames a file with no pages for the previous file's error.
            handle = raw.FPDF_LoadDocument(bytes(path) + b"\0", None)
            if not handle:
                raise UnreadableFile(_REFUSALS.get(raw.FPDF_GetLastError(), _DAMAGED))
            self._document = pdfium.PdfDocument(handle)
            self._document.init_forms()

    def close(self) -> None:
        with LOCK:
            self._document.close()

    def page_sizes(self) -> list[tuple[float, float]]:
        with self._using_pdfium():
            count = len(self._document)
            if not count:
                raise UnreadableFile("The PDF has no pages.")
            limits.check_pages(count)
            return [self._document.get_page_size(number) for number in range(count)]

    def picture(self, number: int) -> Image.Image:
        """The page, fine enough for OCR."""
        with self.page(number) as page:
            return Image.fromarray(draw(page, ocr_scale(page)))

    def render(self, number: int, long_side: int) -> Image.Image:
        with self.page(number) as page:
            return Image.fromarray(draw(page, long_side / max(page.get_size())))

    @contextmanager
    def page(self, number: int) -> Iterator[pdfium.PdfPage]:
        """The page, with PDFium kept for this thread meanwhile."""
        with self._using_pdfium(), closing(self._document[number]) as page:
            yield page

    @contextmanager
    def _using_pdfium(self) -> Iterator[None]:
        with LOCK:
            try:
                yield
            except pdfium.PdfiumError as error:
                raise UnreadableFile(_DAMAGED) from error


def is_only_a_scan(page: pdfium.PdfPage) -> bool:
    """Whether one picture with square pixels, unlike a fax's, fills the page, and nothing else shows."""
    objects = (raw.FPDFPage_GetObject(page, index) for index in range(raw.FPDFPage_CountObjects(page)))
    shown = (each for each in objects if raw.FPDFTextObj_GetTextRenderMode(each) != raw.FPDF_TEXTRENDERMODE_INVISIBLE)
    if [raw.FPDFPageObj_GetType(each) for each in islice(shown, 2)] != [raw.FPDF_PAGEOBJ_IMAGE]:
        return False
    image = next(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    matrix, (columns, rows) = image.get_matrix(), image.get_px_size()
    width, height = math.hypot(matrix.a, matrix.b), math.hypot(matrix.c, matrix.d)
    fills = math.isclose(width * height, math.prod(page.get_size()), rel_tol=0.05)
    return fills and math.isclose(width * rows, height * columns, rel_tol=0.05)


def ocr_scale(page: pdfium.PdfPage) -> float:
    """Pixels a point. They are counted by area, since a PDF's stated size is often not the paper's."""
    area = math.prod(page.get_size())
    scanned = max((math.prod(image.get_px_size()) for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])), default=0)
    large_sheet = min(scanned, area * _LARGE_SHEET_SCALE**2, _MOST_OCR_PIXELS)
    pixels = max(_OCR_PIXELS, large_sheet)
    if is_only_a_scan(page) and not raw.FPDFPage_GetAnnotCount(page):  # enlarging it would add nothing
        pixels = min(pixels, max(scanned, 1))
    return math.sqrt(pixels / area)


def draw(page: pdfium.PdfPage, scale: float, grey: bool = False, part: Window | None = None) -> np.ndarray:
    """The page as displayed, or a part of it, at `scale` pixels a point."""
    # The size is rounded up, which must not turn a rounding error into a pixel.
    width, height = (math.ceil(side * scale * (1 - 1e-9)) for side in page.get_size())
    rows, columns = (range(size)[own] for size, own in zip((height, width), part or np.s_[:, :], strict=True))
    picture = np.full((len(rows), len(columns), *(() if grey else (3,))), 255, np.uint8)
    if picture.size:
        kind = raw.FPDFBitmap_Gray if grey else raw.FPDFBitmap_BGR
        flags = raw.FPDF_ANNOT | (raw.FPDF_GRAYSCALE if grey else raw.FPDF_REVERSE_BYTE_ORDER)
        bitmap = raw.FPDFBitmap_CreateEx(len(columns), len(rows), kind, picture.ctypes.data, picture.strides[0])
        arguments = bitmap, page, -columns.start, -rows.start, width, height, 0, flags
        raw.FPDF_RenderPageBitmap(*arguments)
        if page.formenv:
            raw.FPDF_FFLDraw(page.formenv, *arguments)
        raw.FPDFBitmap_Destroy(bitmap)
    return picture
