"""Finds the pieces that a roughly drawn box means."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from core.document import Box
from core.layout.layout import Layout, Span

# In text heights: how far a hand may miss the end of a word and still mean all of it.
_SLACK = 0.45


@dataclass(frozen=True, slots=True)
class Snapped:
    pieces: Span
    text: str
    boxes: tuple[Box, ...]  # one a line, on the page as displayed


def snap(layout: Layout, page: int, boxes: Sequence[Box]) -> Snapped | None:
    """What the boxes hold, or None on blank paper."""
    if not 0 <= page < len(layout.pages) or not layout.pages[page]:
        return None
    pieces = layout.pages[page]
    sheet = layout.document.pages[page]
    printed = np.array([sheet.to_displayed(layout.pieces[index].box) for index in pieces])
    sideways = round(sheet.angle / 90) % 2
    chosen: set[int] = set()
    for box in boxes:
        shared = np.minimum(printed[:, 2:], box[2:]) - np.maximum(printed[:, :2], box[:2])
        along, across = np.roll(shared / np.maximum(printed[:, 2:] - printed[:, :2], 1e-6), sideways, axis=1).T
        level = (across > 0.5) | ((across > 0.25) & (across > 0.9 * across[along > 0].max(initial=0)))
        inside = np.flatnonzero(level & (along > 0.5))
        if not len(inside) and (level & (along > 0)).any():  # a box smaller than the word it lies on
            inside = np.argmax(level * along, keepdims=True)
        chosen.update(pieces[index] for index in inside)
    if not chosen:
        return None
    lines = groupby(sorted(chosen), lambda index: layout.line_of[index])
    span = tuple(index for _, line in lines for index in _tidied(layout, list(line)))
    return Snapped(span, layout.text(span), layout.displayed_boxes(span))


def _tidied(layout: Layout, line: list[int]) -> list[int]:
    """One line's pieces, less a caption's colon and plus the ends of words that the box just missed."""
    while len(line) > 1 and layout.pieces[line[0]].text in (":", "："):
        line = line[1:]
    first, last = layout.token_at(line[0]), layout.token_at(line[-1])
    slack = _SLACK * layout.heights[line[0]]
    if layout.boxes[line[0], 0] - layout.boxes[first.start, 0] < slack:
        line = [*range(first.start, line[0]), *line]
    if layout.boxes[last.stop - 1, 2] - layout.boxes[line[-1], 2] < slack:
        line = [*line, *range(line[-1] + 1, last.stop)]
    return line
