"""Reads each page of a file in the way that suits it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.document import Page
from core.reading.engines import load_engine
from core.reading.glyph_words import build_words, main_direction
from core.reading.glyphs import read_runs
from core.reading.images import ImageFile
from core.reading.pdf import PdfFile, draw
from core.reading.placing import moved
from core.reading.scan import read_scan
from core.schema import OcrEngine


def read_pages(source: PdfFile | ImageFile, ocr: OcrEngine) -> Iterator[Page]:
    for number, size in enumerate(source.page_sizes()):
        if isinstance(source, ImageFile):
            yield read_scan(load_engine(ocr), np.asarray(source.picture(number)))
            continue
        with source.page(number) as pdf_page:
            runs = read_runs(pdf_page)
            if runs:
                page = Page(*size, angle=main_direction(runs), origin="text")
                yield replace(page, words=tuple(build_words(runs, page)))
                continue
            scale = 2400 / max(size)
            scan = read_scan(load_engine(ocr), draw(pdf_page, scale))
            yield moved(scan, Page(*size, angle=scan.angle, origin="ocr"), 1 / scale)
