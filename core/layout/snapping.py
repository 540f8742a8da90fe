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
    printed = np.array([layout.pieces[index].box for index in pieces])
    widths, heights = np.maximum(printed[:, 2:] - printed[:, :2], 1e-6).T
    chosen: set[int] = set()
    for box in map(layout.document.pages[page].to_upright, boxes):
        shared = np.minimum(printed[:, 2:], box[2:]) - np.maximum(printed[:, :2], box[:2])
        along, across = shared[:, 0] / widths, shared[:, 1] / np.minimum(heights, max(box.height, 1e-6))
        level = (across > 0.55) | ((across > 0.25) & (across > 0.9 * across[along > 0].max(initial=0)))
        inside = np.flatnonzero(level & (along > 0.5))
        if not len(inside) and (level & (along > 0)).any():  # a box smaller than the word it lies on
            inside = np.argmax(level * along, keepdims=True)
        chosen.update(pieces[index] for index in inside)
    if not chosen:
        return None
    lines = [list(line) for _, line in groupby(sorted(chosen), lambda index: layout.line_of[index])]
    span = tuple(index for line in lines for index in _tidied(layout, line, line is lines[0], line is lines[-1]))
    return Snapped(span, layout.text(span), layout.displayed_boxes(span))


def _tidied(layout: Layout, line: list[int], opens: bool, closes: bool) -> list[int]:
    """One line's pieces, less a caption's colon or dash, and plus the ends of words that the box just missed."""
    while opens and len(line) > 1 and layout.token_texts[layout.token_of[line[0]]] in (":", "：", "-"):
        line = line[1:]
    first, last = layout.token_at(line[0]), layout.token_at(line[-1])
    slack, length = _SLACK * layout.heights[line[0]], len(layout.text(line))

    def slight(missed: range) -> bool:
        narrow = layout.boxes[missed[-1], 2] - layout.boxes[missed[0], 0] < slack
        return bool(narrow) or len(layout.text(missed)) <= min(2, length / 5)

    # A value breaks across lines only between words.
    if (before := range(first.start, line[0])) and (not opens or slight(before)):
        line = [*before, *line]
    if (after := range(line[-1] + 1, last.stop)) and (not closes or slight(after)):
        line = [*line, *after]
    return line
