"""Reads a file's pages one at a time, so that memory does not grow with their number."""

from collections.abc import Iterator

import numpy as np

from core.document import Page
from core.reading.engines import load_engine
from core.reading.images import ImageFile
from core.reading.ink import find_ink
from core.reading.pdf import PdfFile
from core.reading.pdf_page import read_pdf_page
from core.reading.scan import read_scan
from core.reading.ticks import find_ticks, with_ticks
from core.schema import OcrEngine


def read_pages(source: PdfFile | ImageFile, ocr: OcrEngine) -> Iterator[Page]:
    for number in range(len(source.page_sizes())):
        if isinstance(source, PdfFile):
            yield read_pdf_page(source, number, ocr)
        else:
            picture = np.asarray(source.picture(number))
            page = read_scan(load_engine(ocr), picture)
            yield with_ticks(page, find_ticks(find_ink(picture), page))
