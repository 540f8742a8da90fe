"""What lies above and below each token, and where a value could go on."""

from typing import NamedTuple

import numpy as np

from core.layout.layout import Indices, Layout, Span

NOTHING = -1
_LINES_TO_WRAP = 4  # another column's lines may come between two lines of one value


class Stacked(NamedTuple):
    """For each token, the nearest segment of its page in that direction, or NOTHING."""

    above: Indices
    below: Indices


def stacked(layout: Layout) -> Stacked:
    above, below = np.full((2, len(layout.tokens)), NOTHING)
    for page in filter(None, layout.pages):
        tokens = np.arange(layout.token_of[page[0]], layout.token_of[page[-1]] + 1)
        segments = np.arange(layout.segment_of[page[0]], layout.segment_of[page[-1]] + 1)
        firsts = [layout.tokens[token].start for token in tokens]
        own, other = layout.token_boxes[tokens, None], layout.segment_boxes[segments]
        shared = np.minimum(own[..., 2], other[:, 2]) - np.maximum(own[..., 0], other[:, 0])
        lines_down = layout.line_of[[layout.segments[s].start for s in segments]] - layout.line_of[firsts, None]
        in_column = shared > -0.3 * layout.heights[firsts, None]
        tie_break = 0.5 * shared / (np.abs(shared).max() + 1)
        for nearest, distance in ((above, -lines_down), (below, lines_down)):
            cost = np.where(in_column & (distance > 0), distance - tie_break, np.inf)
            nearest[tokens] = np.where(np.isfinite(cost.min(axis=1)), segments[cost.argmin(axis=1)], NOTHING)
    return Stacked(above, below)


def successors(layout: Layout, span: Span) -> tuple[int, int]:
    """The two pieces that could continue a value: the next on its line, and the first under it, or NOTHING."""
    last = span[-1]
    right = last + 1 if last + 1 < layout.lines[layout.line_of[last]].stop else NOTHING
    if right != NOTHING and layout.glued(last, right):
        return right, NOTHING
    return right, _under(layout, span)


def _under(layout: Layout, span: Span) -> int:
    last, boxes = span[-1], layout.boxes
    height, group = layout.heights[last], layout.pieces[last].group
    left, right = boxes[span, 0].min(), boxes[span, 2].max()
    line = layout.line_of[last]
    page_end = layout.pages[layout.pieces[last].page].stop
    stop = min(layout.lines[min(line + _LINES_TO_WRAP, len(layout.lines) - 1)].stop, page_end)
    later = np.arange(layout.lines[line].stop, stop)
    if group is not None and (same := [index for index in later if layout.pieces[index].group == group]):
        return int(same[0])
    drop = boxes[later, 1] - boxes[last, 3]
    under = later[(boxes[later, 0] < right) & (boxes[later, 2] > left) & (drop < 2.5 * height)]
    if not len(under):
        return NOTHING
    first = layout.token_at(under[0]).start
    if abs(boxes[first, 0] - left) < 0.3 * height and first != layout.segments[layout.segment_of[first]].start:
        # Flush with the value, though close to the cell on its left; unless that is chance, in centred text.
        before = boxes[first, 0] - boxes[first - 1, 2]
        if before > 0.5 * height or span[0] != layout.segments[layout.segment_of[span[0]]].start:
            return first
    return layout.segments[layout.segment_of[first]].start
