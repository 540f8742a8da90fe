"""A copy of a document as PDF, with its values highlighted. A PDF keeps its own text and drawing."""

import ctypes
import io
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from core.document import Box
from core.export.destination import check_destination, writing
from core.reading import forms
from core.reading.glyphs import display_matrix
from core.reading.images import ImageFile
from core.reading.pdf import LOCK, PdfFile
from core.reading.source import open_source
from core.schema import Result, Value

Colour = tuple[int, int, int]

_A4 = (595, 842)
_MARGIN, _LETTERS = 1.5, 5.5  # points


def save_with_highlights(original: Path, result: Result, colours: Mapping[str, Colour], path: Path) -> None:
    """Of a file that holds several documents, only this one's pages are copied. `colours` are by key."""
    check_destination(path, [".pdf"], [original, Path(result.source)])
    with open_source(original) as source, LOCK, closing(pdfium.PdfDocument.new()) as copy:
        sizes = source.page_sizes()
        numbers = list(result.pages or range(len(sizes)))
        if isinstance(source, PdfFile):
            _copy_pages(source, numbers, copy)
        else:
            for number in numbers:
                _add_picture(source, number, copy)
        for at, number in enumerate(numbers):
            with closing(copy[at]) as page:
                _highlight(page, sizes[number][0], [one for one in result.values if one.page == number], colours)
        content = io.BytesIO()  # PDFium would not pass on a failure to write
        copy.save(content)
    with writing(path) as draft:
        draft.write_bytes(content.getbuffer())


def _copy_pages(source: PdfFile, numbers: list[int], copy: pdfium.PdfDocument) -> None:
    for number in numbers:
        with source.page(number) as page:
            forms.flatten(page)  # what was filled into a form does not travel with its page otherwise
            document = page.pdf
    copy.import_pages(document, numbers)


def _add_picture(source: ImageFile, number: int, copy: pdfium.PdfDocument) -> None:
    picture, jpeg = source.picture(number), io.BytesIO()
    picture.save(jpeg, "JPEG", quality=90)
    scale = max(_A4[0] / min(picture.size), _A4[1] / max(picture.size) / 2)
    width, height = (side * min(scale, 14_400 / max(picture.size)) for side in picture.size)  # the most a page may have
    with closing(copy.new_page(width, height)) as page:
        image = pdfium.PdfImage.new(copy)
        image.load_jpeg(io.BytesIO(jpeg.getvalue()), inline=True)
        image.set_matrix(pdfium.PdfMatrix().scale(width, height))
        page.insert_obj(image)
        page.gen_content()


def _highlight(page: pdfium.PdfPage, width: float, values: Sequence[Value], colours: Mapping[str, Colour]) -> None:
    """As annotations, which leave the page's own content as it is. `width` is in the values' units."""
    scale, to_page, named = page.get_width() / width, _undoing(display_matrix(page)), set()
    for value in (value for value in values if value.boxes):
        boxes = [Box(*(edge * scale for edge in box)) for box in value.boxes]
        boxes = [Box(box.x0 - _MARGIN, box.y0 - _MARGIN, box.x1 + _MARGIN, box.y1 + _MARGIN) for box in boxes]
        caption = value.key if value.key not in named else ""  # once a column
        named.add(value.key)
        around = Box.around(boxes)
        reach = Box(around.x0, around.y0 - _LETTERS - 1, around.x0 + _LETTERS * len(caption), around.y0)
        left, bottom, right, top = to_page.on_rect(*(Box.around([around, reach]) if caption else around))
        note = raw.FPDFPage_CreateAnnot(page, raw.FPDF_ANNOT_STAMP)
        raw.FPDFAnnot_SetRect(note, raw.FS_RECTF(left - 1, top + 1, right + 1, bottom - 1))
        raw.FPDFAnnot_SetFlags(note, raw.FPDF_ANNOT_FLAG_PRINT)
        raw.FPDFAnnot_SetStringValue(note, b"Contents", _wide(_comment(value)))
        for box in boxes:
            raw.FPDFAnnot_AppendObject(note, _frame(to_page.on_rect(*box), colours[value.key]))
        if caption:
            place = pdfium.PdfMatrix(1, 0, 0, -1, around.x0, around.y0 - 1.5).multiply(to_page)
            raw.FPDFAnnot_AppendObject(note, _caption(page, caption, place, colours[value.key]))
        raw.FPDFPage_CloseAnnot(note)


def _comment(value: Value) -> str:
    said = f"{value.key}: {value.value or value.text}{' (typed by hand)' if value.typed else ''}"
    return "\n".join((said, *value.flags))


def _frame(rect: tuple[float, float, float, float], colour: Colour) -> object:
    left, bottom, right, top = rect
    frame = raw.FPDFPageObj_CreateNewRect(left, bottom, right - left, top - bottom)
    raw.FPDFPageObj_SetFillColor(frame, *colour, 40)
    raw.FPDFPageObj_SetStrokeColor(frame, *colour, 255)
    raw.FPDFPageObj_SetStrokeWidth(frame, 0.6)
    raw.FPDFPath_SetDrawMode(frame, raw.FPDF_FILLMODE_ALTERNATE, True)
    return frame


def _caption(page: pdfium.PdfPage, text: str, place: pdfium.PdfMatrix, colour: Colour) -> object:
    caption = raw.FPDFPageObj_NewTextObj(page.pdf, b"Helvetica-Bold", _LETTERS)
    # The fonts that every reader has cover Western letters only. The comment has the name in full.
    raw.FPDFText_SetText(caption, _wide(text.encode("cp1252", "replace").decode("cp1252")))
    raw.FPDFPageObj_SetFillColor(caption, *colour, 255)
    raw.FPDFPageObj_Transform(caption, *place.get())
    return caption


def _undoing(matrix: pdfium.PdfMatrix) -> pdfium.PdfMatrix:
    a, b, c, d, e, f = matrix.get()
    det = a * d - b * c
    return pdfium.PdfMatrix(d / det, -b / det, -c / det, a / det, (c * f - d * e) / det, (b * e - a * f) / det)


def _wide(text: str) -> object:
    return ctypes.cast(ctypes.create_string_buffer((text + "\0").encode("utf-16-le", "replace")), raw.FPDF_WIDESTRING)
