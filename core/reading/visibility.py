"""Which of a PDF page's text can be seen, found by drawing the page with it and without it.

One test then covers invisible layers, white on white, text under a picture or a patch, clipping and hidden layers.
"""

import ctypes
import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import compress, islice
from typing import Any

import cv2
import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from core.document import Box
from core.reading.glyphs import Run, address_of
from core.reading.pdf import Window, draw

_MOST_LAYERS = 4
_LEAST_SHOWN = 0.35  # of a clipped run, for the rest to count
_FAINTEST = 10  # grey levels by which a glyph must change the page


class TextSwitch:
    """Draws a page with only some of its text."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page = page
        objects = (raw.FPDFPage_GetObject(page, index) for index in range(raw.FPDFPage_CountObjects(page)))
        self._texts = {address_of(handle): handle for handle in _text_objects(objects)}
        self._shown = set(self._texts)

    def draw(self, runs: Iterable[Run], scale: float, grey: bool = True, part: Window | None = None) -> np.ndarray:
        wanted = {run.address for run in runs} & self._texts.keys()
        for address in wanted ^ self._shown:
            raw.FPDFPageObj_SetIsActive(self._texts[address], address in wanted)
        self._shown = wanted
        return draw(self._page, scale, grey, part)

    def is_clipped(self, run: Run) -> bool:
        """Whether a clipping path cuts the run short, as against something being painted over it."""
        handle = self._texts.get(run.address)
        bounds = [ctypes.c_float() for _ in range(4)]
        if not raw.FPDFPageObj_GetBounds(handle, *bounds):
            return False
        text = Box(*(bound.value for bound in bounds))
        clips = _clip_boxes(raw.FPDFPageObj_GetClipPath(handle))
        if text.width > text.height:
            return any(clip.x0 > text.x0 or clip.x1 < text.x1 for clip in clips)
        return any(clip.y0 > text.y0 or clip.y1 < text.y1 for clip in clips)


def visible_runs(runs: list[Run], switch: TextSwitch, bare: np.ndarray, scale: float) -> tuple[list[Run], np.ndarray]:
    """The runs cut down to their visible glyphs, and the page with them. `bare` is the page without text."""
    seen: dict[Run, Run] = {}
    whole = bare
    for layer in _layers(runs, bare.shape, scale):
        picture = switch.draw(layer, scale)
        changed = cv2.absdiff(picture, bare)
        cv2.threshold(changed, _FAINTEST, 1, cv2.THRESH_BINARY, changed)
        whole = picture if whole is bare else cv2.copyTo(picture, changed, whole)
        for run, shown in zip(layer, _shown(layer, changed, scale), strict=True):
            if all(shown):
                seen[run] = run
            elif any(shown):
                part = replace(run, glyphs=list(compress(run.glyphs, shown)))
                seen[run] = _fitted(run, part) if switch.is_clipped(run) else part
    return [seen[run] for run in runs if run in seen], whole


def window(box: Box, scale: float) -> Window:
    """The pixels that a box touches."""
    return (
        slice(max(0, math.floor(box.y0 * scale)), max(0, math.floor(box.y1 * scale) + 1)),
        slice(max(0, math.floor(box.x0 * scale)), max(0, math.floor(box.x1 * scale) + 1)),
    )


def _fitted(run: Run, visible: Run) -> Run:
    """A value too long for its cell is kept whole, and drawn together so that it stays out of the next cell."""
    (start, end), (left, right) = run.extent, visible.extent
    ratio = (right - left) / (end - start or 1)
    if ratio < _LEAST_SHOWN:
        return visible
    glyphs = [
        replace(glyph, start=left + (glyph.start - start) * ratio, end=left + (glyph.end - start) * ratio)
        for glyph in run.glyphs
    ]
    return replace(run, glyphs=glyphs)


def _clip_boxes(clip: Any) -> Iterator[Box]:
    x, y = ctypes.c_float(), ctypes.c_float()
    for path in range(raw.FPDFClipPath_CountPaths(clip)):
        points = []
        for index in range(raw.FPDFClipPath_CountPathSegments(clip, path)):
            raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, index), x, y)
            points.append(Box(x.value, y.value, x.value, y.value))
        if points:
            yield Box.around(points)


def _text_objects(objects: Iterable[Any]) -> Iterator[Any]:
    for handle in objects:
        kind = raw.FPDFPageObj_GetType(handle)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            yield handle
        elif kind == raw.FPDF_PAGEOBJ_FORM:
            count = raw.FPDFFormObj_CountObjects(handle)
            yield from _text_objects(raw.FPDFFormObj_GetObject(handle, index) for index in range(count))


def _layers(runs: list[Run], shape: tuple[int, ...], scale: float) -> list[list[Run]]:
    """Groups in which no run lies on another, whose ink it could be credited with."""
    taken = np.zeros(shape, np.uint8)  # a bit for each layer
    layers: list[list[Run]] = [[] for _ in range(_MOST_LAYERS)]
    for run in runs:
        start, end = run.extent
        inset = min(0.2 * run.size, (end - start) / 2)
        middle = taken[window(run.box(start + inset, end - inset, 0.6, 0), scale)]
        used = int(np.bitwise_or.reduce(middle, axis=None))
        free = next((number for number in range(_MOST_LAYERS) if not used >> number & 1), 0)
        middle |= 1 << free
        layers[free].append(run)
    return [layer for layer in layers if layer]


def _shown(runs: list[Run], changed: np.ndarray, scale: float) -> Iterator[list[bool]]:
    """For each run, which of its glyphs have a changed pixel."""
    edges: list[float] = []
    for run in runs:
        if run.angle:
            for glyph in run.glyphs:
                edges += run.box(glyph.start, glyph.end)
        else:
            top, bottom = run.baseline - 0.7 * run.size, run.baseline + 0.15 * run.size
            for glyph in run.glyphs:
                edges += glyph.start, top, glyph.end, bottom
    height, width = changed.shape
    pixels = np.floor(np.array(edges).reshape(-1, 4) * scale) + np.array([0, 0, 1, 1])
    left, top, right, bottom = np.nan_to_num(pixels).clip(0, (width, height, width, height)).astype(int).T
    sums = cv2.integral(changed)
    inked = iter((sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left] > 0).tolist())
    for run in runs:
        shown = list(islice(inked, len(run.glyphs)))
        if not all(shown):
            # A lone blank beside visible glyphs is a character that this PC's fonts lack, such as a minus.
            neighbours = zip([None, *shown[:-1]], [*shown[1:], None], strict=True)
            shown = [own or (any(pair) and False not in pair) for own, pair in zip(shown, neighbours, strict=True)]
        yield shown
