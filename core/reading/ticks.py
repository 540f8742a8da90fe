"""Tick boxes, found in a picture of the page and read as words."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from core.document import TICKED, UNTICKED, Box, Page, Word
from core.reading.squares import find_squares

# Characters that are a tick box by themselves.
_BOX_GLYPHS = dict.fromkeys("☐□▢◻❏❐❑❒", UNTICKED) | dict.fromkeys("☑☒⊠🗹🗷", TICKED)
# What a box or its mark is read as by OCR.
_LOOK_ALIKES = frozenset("xXvV×✓✔✗✘√口日区凶图回[]|_") | _BOX_GLYPHS.keys()
_ROUND = frozenset("OD0o")
_SMALLEST = 9  # pixels
_SIDE = 0.55, 2.6  # in heights of the page's usual word


def find_ticks(ink: np.ndarray, page: Page) -> list[Word]:
    """The tick boxes in the ink of the displayed page, whose words give their likely size."""
    if not page.words:
        return []
    zoom = ink.shape[1] / page.width
    usual = float(np.median([word.box.height for word in page.words])) * zoom
    ticks = []
    least, most = max(_SMALLEST, _SIDE[0] * usual), _SIDE[1] * usual
    letters = np.array(_plain_letters(page) if page.origin == "ocr" else []).reshape(-1, 4) * zoom
    for (x, y), side, ticked in find_squares(ink, least, most, page.angle, letters):
        x, y = page.to_upright(Box(x / zoom, y / zoom, x / zoom, y / zoom)).centre
        half = side / zoom / 2
        ticks.append(Word(TICKED if ticked else UNTICKED, Box(x - half, y - half, x + half, y + half)))
    return [
        tick
        for tick in ticks
        if not _in_comb(tick, ticks) and not any(_is_print(tick.box, word) for word in page.words)
    ]


def may_be_a_tick(word: Word) -> bool:
    """Whether a word of a PDF's own text could be a box, or the mark in one."""
    return len(word.text) == 1 or not _BOX_GLYPHS.keys().isdisjoint(word.text) or word.text[0] in _LOOK_ALIKES


def with_ticks(page: Page, ticks: Sequence[Word]) -> Page:
    """Each tick box takes the place of whatever was read inside it. Of two in one place, the first counts."""
    words = [part for word in page.words for part in _box_glyphs_apart(word)]
    for tick in reversed(ticks):
        words = [part for word in words for part in _outside(word, tick.box)] + [tick]
    unread = (box for box in page.unread if not any(box.overlaps(tick.box) for tick in ticks))
    return replace(page, words=tuple(words), unread=tuple(unread))


def _plain_letters(page: Page) -> list[Box]:
    """Displayed boxes round the print that holds no tick box. One that OCR took for a letter leads its word."""
    boxes = []
    for word in page.words:
        if len(word.text) > 1 and _LOOK_ALIKES.isdisjoint(word.text):
            room = 0.1 * word.box.height
            left = _edges(word)[1] if word.text[0] in _ROUND else word.box.x0
            boxes.append(
                page.to_displayed(Box(left - room, word.box.y0 - room, word.box.x1 + room, word.box.y1 + room))
            )
    return boxes


def _in_comb(tick: Word, ticks: list[Word]) -> bool:
    """Boxes in a close row take one character each."""
    (x, y), side = tick.box.centre, tick.box.width
    return any(
        0.5 * side < abs(other.box.centre[0] - x) < 1.5 * side and abs(other.box.centre[1] - y) < side / 2
        for other in ticks
    )


def _is_print(box: Box, word: Word) -> bool:
    """Whether the square is one of the word's letters, or holds one that is no mark."""
    inside = _inside(word, box)
    if all(word.text[index] in _LOOK_ALIKES for index in inside):
        return False
    if len(word.text) == 1 and word.score == 1 and 0.95 < word.box.width / box.width < 1.5:
        return False  # the square is the glyph itself: symbol fonts file theirs under ordinary letters
    # A box that OCR took for a letter leads its word, and is taller than the capitals.
    return not (
        inside == range(1) and word.score < 1 and word.text[0] in _ROUND and box.height >= 0.85 * word.box.height
    )


def _inside(word: Word, box: Box) -> range:
    """Which of the word's characters lie in the box."""
    if not (word.box.overlaps(box) and box.y0 < word.box.centre[1] < box.y1):
        return range(0)
    middles = [(start + end) / 2 for start, end in pairwise(_edges(word))]
    return range(sum(x <= box.x0 for x in middles), sum(x < box.x1 for x in middles))


def _outside(word: Word, box: Box) -> list[Word]:
    inside = _inside(word, box)
    return _part(word, 0, inside.start) + _part(word, inside.stop, len(word.text)) if inside else [word]


def _box_glyphs_apart(word: Word) -> list[Word]:
    if _BOX_GLYPHS.keys().isdisjoint(word.text):
        return [word]
    cuts = [index + side for index, text in enumerate(word.text) if text in _BOX_GLYPHS for side in (0, 1)]
    parts = (part for first, last in pairwise([0, *cuts, len(word.text)]) for part in _part(word, first, last))
    return [replace(part, text=_BOX_GLYPHS.get(part.text, part.text)) for part in parts]


def _edges(word: Word) -> list[float]:
    starts = word.starts or np.linspace(word.box.x0, word.box.x1, len(word.text), endpoint=False).tolist()
    return [*starts, word.box.x1]


def _part(word: Word, first: int, last: int) -> list[Word]:
    """These characters as a word, if there are any."""
    if first == last:
        return []
    edges = _edges(word)
    box = word.box._replace(x0=edges[first], x1=edges[last])
    return [replace(word, text=word.text[first:last], box=box, starts=word.starts[first:last])]
