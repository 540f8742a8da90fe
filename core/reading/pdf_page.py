"""One PDF page: its own text where that is visible and sound, and OCR for the print that remains."""

from dataclasses import replace

import cv2
import numpy as np

from core.document import Box, Page, Word
from core.reading import forms
from core.reading.engines import load_engine
from core.reading.glyph_words import build_words, main_direction
from core.reading.glyphs import Run, read_runs
from core.reading.ink import find_ink, find_marks, rows_of_marks
from core.reading.pdf import PdfFile, ocr_scale
from core.reading.placing import moved
from core.reading.scan import read_scan
from core.reading.soundness import unsound_runs
from core.reading.ticks import find_ticks, with_ticks
from core.reading.visibility import TextSwitch, visible_runs, window
from core.schema import OcrEngine

_LOOKING_PIXELS = 1_700_000  # about 130 dpi on A4
_LEAST_MARKS = 5  # in a row, for a drawing or a picture to be worth reading
_LEAST_INK = 0.17  # of such a row; a row of empty frames has less
_MOST_PATCHES = 6
_SURE = 0.8  # least score of a word from a picture among real text, where logos abound


def read_pdf_page(source: PdfFile, number: int, ocr: OcrEngine) -> Page:
    with source.page(number) as pdf_page:
        width, height = pdf_page.get_size()
        fields = Page(width, height, tuple(forms.flatten(pdf_page)))
    scale = (_LOOKING_PIXELS / (width * height)) ** 0.5
    with source.page(number) as pdf_page:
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
        patches, marks = _unread_print(bare, scale, unsound, page.angle)
        is_scan = marks > _length(sound) or (not sound and bool(np.ptp(whole)))
        picture = None
        if patches or is_scan:
            fine = ocr_scale(pdf_page)
            picture = switch.draw(unsound, fine, grey=False)
    if picture is not None and is_scan:
        scan = read_scan(load_engine(ocr), picture)
        if len(scan.words) > len(page.words):
            page = moved(page, Page(width, height, angle=scan.angle, origin="ocr"))
        page = _joined(page, scan, 1 / fine, (0, 0), 0)
        whole = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) if not sound else whole
    elif picture is not None:
        for patch in patches:
            rows, columns = window(patch, fine)
            scan = read_scan(load_engine(ocr), picture[rows, columns], page.angle)
            page = _joined(page, scan, 1 / fine, (columns.start / fine, rows.start / fine), 0 if unsound else _SURE)
    return with_ticks(page, [*moved(fields, replace(page, words=())).words, *find_ticks(whole, page)])


def _length(runs: list[Run]) -> int:
    return sum(len(run.glyphs) for run in runs)


def _unread_print(bare: np.ndarray, scale: float, unsound: set[Run], angle: float) -> tuple[list[Box], int]:
    """The patches with print that is not sound text (pictures, outlines, bad fonts), and its amount in characters."""
    ink = find_ink(bare)
    marks = find_marks(ink)
    rows = rows_of_marks(marks, _LEAST_MARKS)
    sideways = [row[:, [1, 0, 3, 2]] for row in rows_of_marks(marks[:, [1, 0, 3, 2]], _LEAST_MARKS)]
    count = max(sum(map(len, rows)), sum(map(len, sideways)))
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
    patches = cv2.connectedComponentsWithStats(cv2.dilate(mask, np.ones(reach, np.uint8)))[2][1:, :4] / scale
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
