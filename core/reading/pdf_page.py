"""One PDF page: its own text where that is visible and sound, and OCR for the print that remains."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np
import pypdfium2 as pdfium

from core.document import Box, Page, Word
from core.reading import forms
from core.reading.engines import load_engine
from core.reading.glyph_words import build_words, main_direction
from core.reading.glyphs import Run, read_runs
from core.reading.ink import CONTRAST, find_blots, find_ink, find_marks, rows_of_marks
from core.reading.pdf import PdfFile, draw, is_only_a_scan, ocr_scale
from core.reading.placing import moved
from core.reading.scan import read_scan
from core.reading.soundness import unsound_runs
from core.reading.ticks import find_ticks, may_be_a_tick, with_ticks
from core.reading.visibility import TextSwitch, visible_runs, window
from core.schema import OcrEngine

_LOOKING_PIXELS = 1_700_000  # about 130 dpi on A4
_LEAST_MARKS = 5  # in a row, for a drawing or a picture to be worth reading
_LEAST_INK = 0.17  # of such a row; a row of empty frames has less
_MOST_PATCHES = 6
_SURE = 0.8  # least score of a word from a picture among real text, where logos abound


class _Look(NamedTuple):
    """What PDFium gives of a page."""

    page: Page  # with its sound text
    ink: np.ndarray  # in which to look for tick boxes
    fine: float = 1.0  # pixels a point, of the pictures for OCR
    scan: np.ndarray | None = None  # the whole page, where most of its print needs OCR
    patches: Sequence[tuple[np.ndarray, tuple[float, float]]] = ()  # otherwise the parts that do, with their corners
    least_score: float = 0.0  # of a word from a patch


def read_pdf_page(source: PdfFile, number: int, ocr: OcrEngine) -> Page:
    with ExitStack() as using_pdfium:  # left before OCR, so that other threads can draw meanwhile
        pdf_page = using_pdfium.enter_context(source.page(number))
        width, height = pdf_page.get_size()
        fields = Page(width, height)
        if pdfium.raw.FPDFPage_GetAnnotCount(pdf_page):
            fields = replace(fields, words=tuple(forms.flatten(pdf_page)))
            using_pdfium.close()
            pdf_page = using_pdfium.enter_context(source.page(number))
        look = _look_at_scan(pdf_page) if is_only_a_scan(pdf_page) else _look(pdf_page, ocr)
    page = look.page
    if look.scan is not None:
        scan = read_scan(load_engine(ocr), look.scan)
        if len(scan.words) > len(page.words):
            page = moved(page, Page(width, height, angle=scan.angle, origin="ocr"))
        page = _joined(page, scan, 1 / look.fine, (0, 0), 0)
    for picture, corner in look.patches:
        scan = _read_patch(picture.tobytes(), picture.shape, page.angle, ocr)
        page = _joined(page, scan, 1 / look.fine, corner, look.least_score)
    return with_ticks(page, [*moved(fields, replace(page, words=())).words, *find_ticks(look.ink, page)])


def _look_at_scan(pdf_page: pdfium.PdfPage) -> _Look:
    fine = ocr_scale(pdf_page)
    picture = draw(pdf_page, fine)
    width, height = pdf_page.get_size()
    return _Look(Page(width, height, origin="text"), find_ink(picture), fine, picture)


def _look(pdf_page: pdfium.PdfPage, ocr: OcrEngine) -> _Look:
    width, height = pdf_page.get_size()
    scale = (_LOOKING_PIXELS / (width * height)) ** 0.5
    runs = read_runs(pdf_page)  # first, since text that is switched off is not listed
    switch = TextSwitch(pdf_page)
    bare = switch.draw([], scale)
    runs, whole = visible_runs(runs, switch, bare, scale)
    unsound = unsound_runs(runs, whole, scale, ocr)
    sound = [run for run in runs if run not in unsound]
    if _length(sound) < _length(runs) / 2:  # the few fonts that passed had too little to judge by
        sound, unsound = [], set(runs)
    page = Page(width, height, angle=main_direction(sound), origin="text")
    page = replace(page, words=tuple(build_words(sound, page)))
    ink = find_ink(bare)
    patches, marks = _unread_print(ink, scale, unsound, page.angle)
    if marks > _length(sound) or (not sound and np.ptp(whole)):
        fine = ocr_scale(pdf_page)
        picture = switch.draw(unsound, fine, grey=False)
        return _Look(page, find_ink(whole if sound else picture), fine, picture)
    # Ordinary words hold no tick box, and leaving them out spares a look at every letter.
    for word in filter(may_be_a_tick, page.words):
        x0, y0, x1, y1 = page.to_displayed(word.box)
        part = window(Box(x0 - 2, y0 - 2, x1 + 2, y1 + 2), scale)
        ink[part][bare[part].astype(int) - whole[part] > CONTRAST] = 255
    look = _Look(page, find_ink(whole) if unsound else ink)
    if not patches:
        return look
    fine = ocr_scale(pdf_page)
    parts = [window(patch, fine) for patch in patches]
    pictures = [
        (switch.draw(unsound, fine, False, part), (part[1].start / fine, part[0].start / fine)) for part in parts
    ]
    return look._replace(fine=fine, patches=pictures, least_score=0 if unsound else _SURE)


@lru_cache(8)
def _read_patch(pixels: bytes, shape: tuple[int, ...], angle: float, ocr: OcrEngine) -> Page:
    """A supplier's letterhead comes again on page after page."""
    return read_scan(load_engine(ocr), np.frombuffer(pixels, np.uint8).reshape(shape), angle)


def _length(runs: list[Run]) -> int:
    return sum(len(run.glyphs) for run in runs)


def _unread_print(ink: np.ndarray, scale: float, unsound: set[Run], angle: float) -> tuple[list[Box], int]:
    """The patches with print that is not sound text (pictures, outlines, bad fonts), and its amount in characters."""
    marks = find_marks(ink)
    rows = rows_of_marks(marks, _LEAST_MARKS)
    sideways = [row[:, [1, 0, 3, 2]] for row in rows_of_marks(marks[:, [1, 0, 3, 2]], _LEAST_MARKS)]
    count = max(sum(map(len, rows)), sum(map(len, sideways)))
    if not (count or unsound):
        return [], 0
    mask = np.zeros_like(ink)
    for row in sideways if round(angle / 90) % 2 else rows:
        (left, top), (right, bottom) = row[:, :2].min(0), (row[:, :2] + row[:, 2:]).max(0)
        mask[top:bottom, left:right] |= ink[top:bottom, left:right].mean() > 255 * _LEAST_INK
    for run in unsound:
        if len(run.glyphs) > 1 or len(unsound) > 20:  # a glyph by itself is a bullet or a symbol
            mask[window(run.box(*run.extent), scale)] = 1
    if not mask.any():
        return [], count
    # Short words beside a row belong to it.
    reach = (41, 161) if round(angle / 90) % 2 == 0 else (161, 41)
    patches = find_blots(cv2.dilate(mask, np.ones(reach, np.uint8)))[0][::-1] / scale
    boxes = [Box(x, y, x + across, y + down) for x, y, across, down in patches.tolist()]
    return [Box.around(boxes)] if len(boxes) > _MOST_PATCHES else boxes, count + _length(list(unsound))


def _joined(page: Page, scan: Page, zoom: float, corner: tuple[float, float], least_score: float) -> Page:
    """Adds what OCR read, except where the page already has words."""
    found = moved(scan, replace(page, words=(), unread=()), zoom, corner)

    def is_new(word: Word) -> bool:
        x, y = word.box.centre
        return not any(own.box.x0 <= x <= own.box.x1 and own.box.y0 <= y <= own.box.y1 for own in page.words)

    words = [word for word in found.words if word.score >= least_score and is_new(word)]
    return replace(page, words=(*page.words, *words), unread=(*page.unread, *found.unread))
