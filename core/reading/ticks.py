"""Tick boxes, found in a picture of the page and read as words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from core.document import TICKED, UNTICKED, Box, Page, Word
from core.reading.ink import find_ink

# Characters that are a tick box by themselves.
BOX_GLYPHS = dict.fromkeys("☐□▢◻❏❐❑❒", UNTICKED) | dict.fromkeys("☑☒⊠🗹🗷", TICKED)
# What a box or its mark is read as by OCR. Symbol fonts claim to draw any character at all.
_LOOK_ALIKES = frozenset("xXvV×✓✔✗✘√口日区凶图回[]|_") | BOX_GLYPHS.keys()
_SMALLEST = 9  # pixels
_SIDE = 0.55, 2.6  # in heights of the page's usual word
_SOLID = 0.92  # of a side is inked
_MARKED = 0.06  # of the inside is inked


def find_ticks(grey: np.ndarray, page: Page) -> list[Word]:
    """The tick boxes in a picture of the displayed page, whose words give their likely size."""
    if not page.words:
        return []
    zoom = grey.shape[1] / page.width
    usual = float(np.median([word.box.height for word in page.words])) * zoom
    ticks = []
    for (x, y), side, ticked in _squares(
        find_ink(grey), max(_SMALLEST, _SIDE[0] * usual), _SIDE[1] * usual, page.angle
    ):
        x, y = page.to_upright(Box(x / zoom, y / zoom, x / zoom, y / zoom)).centre
        half = side / zoom / 2
        ticks.append(Word(TICKED if ticked else UNTICKED, Box(x - half, y - half, x + half, y + half)))
    return [tick for tick in ticks if not _in_comb(tick, ticks) and not _is_print(tick.box, page.words)]


def with_ticks(page: Page, ticks: Sequence[Word]) -> Page:
    """Each tick box takes the place of whatever was read inside it. Of two in one place, the first counts."""
    words = [part for word in page.words for part in _box_glyphs_apart(word)]
    for tick in reversed(ticks):
        words = [part for word in words for part in _outside(word, tick.box)] + [tick]
    unread = (box for box in page.unread if not any(box.overlaps(tick.box) for tick in ticks))
    return replace(page, words=tuple(words), unread=tuple(unread))


def _squares(
    ink: np.ndarray, least: float, most: float, angle: float
) -> Iterator[tuple[tuple[float, float], float, bool]]:
    """The centre and side of each free-standing square frame, and whether there is a mark in it."""
    _, labels, blots, _ = cv2.connectedComponentsWithStats(ink)
    sizes = blots[:, 2:4]
    # A pen's tick may reach well beyond its box.
    for label in np.flatnonzero((sizes.min(1) >= least) & (sizes.max(1) <= 1.8 * most)).tolist():
        left, top, width, height, area = blots[label].tolist()
        if not label or area < 3.4 * least or max(width, height) > 1.8 * min(width, height):
            continue
        window = np.s_[top : top + height, left : left + width]
        centre, size = ((width - 1) / 2, (height - 1) / 2), max(width, height) + 4
        turn = cv2.getRotationMatrix2D(centre, angle, 1)
        turn[:, 2] += size // 2 - np.floor(centre)
        own = cv2.warpAffine((labels[window] == label).astype(np.uint8) * 255, turn, (size, size)) > 100
        frame = _frame(own, least, most)
        if frame:
            x0, y0, x1, y1, stroke = frame
            inset = stroke + max(1, round(0.08 * (x1 - x0)))
            inside = cv2.warpAffine(ink[window], turn, (size, size))[y0 + inset : y1 - inset, x0 + inset : x1 - inset]
            if inside.size:
                x, y = cv2.invertAffineTransform(turn) @ ((x0 + x1 - 1) / 2, (y0 + y1 - 1) / 2, 1)
                yield (
                    (float(left + x + 0.5), float(top + y + 0.5)),
                    (x1 - x0 + y1 - y0) / 2,
                    inside.mean() > 255 * _MARKED,
                )


def _frame(blot: np.ndarray, least: float, most: float) -> tuple[int, int, int, int, int] | None:
    """The edges and the stroke of a thin square frame with sharp corners, if the blot has one."""
    rows, columns = blot.sum(1), blot.sum(0)
    long_rows, long_columns = (np.flatnonzero(counts >= 0.8 * counts.max()) for counts in (rows, columns))
    x0, x1, y0, y1 = int(long_columns[0]), int(long_columns[-1]) + 1, int(long_rows[0]), int(long_rows[-1]) + 1
    width, height = x1 - x0, y1 - y0
    stroke = -(-max(len(long_rows), len(long_columns)) // 2)
    if not (least <= min(width, height) <= most and 0.85 < width / height < 1.18 and stroke <= 0.18 * width):
        return None
    square, depth = blot[y0:y1, x0:x1], max(2, stroke)
    sides = square[:depth].any(0), square[-depth:].any(0), square[:, :depth].any(1), square[:, -depth:].any(1)
    return (x0, y0, x1, y1, stroke) if all(side.mean() >= _SOLID for side in sides) else None


def _in_comb(tick: Word, ticks: list[Word]) -> bool:
    """Boxes in a close row take one character each."""
    (x, y), side = tick.box.centre, tick.box.width
    return any(
        0.5 * side < abs(other.box.centre[0] - x) < 1.5 * side and abs(other.box.centre[1] - y) < side / 2
        for other in ticks
    )


def _is_print(box: Box, words: Sequence[Word]) -> bool:
    """Whether the square is a letter, or holds one that is no mark."""
    for word in words:
        if word.box.overlaps(box):
            inside = [index for index, x in enumerate(_middles(word)) if box.x0 < x < box.x1]
            level = box.y0 < word.box.centre[1] < box.y1
            if level and any(word.text[index] not in _LOOK_ALIKES for index in inside):
                # A box that OCR took for a letter leads its word, and is taller than the capitals.
                if (
                    inside != [0]
                    or word.score == 1
                    or word.text[0] not in "OD0o"
                    or box.height < 0.85 * word.box.height
                ):
                    return True
    return False


def _outside(word: Word, box: Box) -> list[Word]:
    if not (word.box.overlaps(box) and box.y0 < word.box.centre[1] < box.y1):
        return [word]
    middles = _middles(word)
    before, after = sum(x <= box.x0 for x in middles), sum(x < box.x1 for x in middles)
    parts = _part(word, 0, before), _part(word, after, len(word.text))
    return [part for part in parts if part] if before < after else [word]


def _box_glyphs_apart(word: Word) -> list[Word]:
    index = next((index for index, text in enumerate(word.text) if text in BOX_GLYPHS), None)
    if index is None:
        return [word]
    before, glyph, after = (
        _part(word, *span) for span in ((0, index), (index, index + 1), (index + 1, len(word.text)))
    )
    assert glyph
    return [
        *filter(None, [before]),
        replace(glyph, text=BOX_GLYPHS[glyph.text]),
        *(_box_glyphs_apart(after) if after else []),
    ]


def _edges(word: Word) -> list[float]:
    starts = word.starts or np.linspace(word.box.x0, word.box.x1, len(word.text), endpoint=False).tolist()
    return [*starts, word.box.x1]


def _middles(word: Word) -> list[float]:
    edges = _edges(word)
    return [(start + end) / 2 for start, end in zip(edges, edges[1:], strict=False)]


def _part(word: Word, first: int, last: int) -> Word | None:
    if first == last:
        return None
    edges = _edges(word)
    box = word.box._replace(x0=edges[first], x1=edges[last])
    return replace(word, text=word.text[first:last], box=box, starts=word.starts[first:last])
