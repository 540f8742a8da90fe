"""Groups a page's words into segments and lines by geometry alone, whatever order they came in."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from core.document import Box

# In text heights. A wider gap than this is more than a space, so it parts two cells.
_SEGMENT_GAP = 0.9
_SLOPES = sorted(np.linspace(-0.12, 0.12, 25), key=abs)

Segment = list[int]  # indices of words, left to right


def group_lines(boxes: Sequence[Box], groups: Sequence[int | None]) -> list[list[Segment]]:
    """Lines from the top, each a list of segments from the left. A segment never mixes two `groups`."""
    segments = _segments(boxes, groups)
    spans = [_span(boxes, segment) for segment in segments]
    lines: list[list[int]] = []
    for index in sorted(range(len(segments)), key=lambda index: (spans[index].centre[1], spans[index].x0)):
        fits = [(_fit(spans[index], [spans[other] for other in line]), line) for line in lines[-3:]]
        fit, line = max(fits, key=lambda pair: pair[0], default=(0.0, []))
        if fit > 0.5:
            line.append(index)
        else:
            lines.append([index])
    return [[segments[index] for index in sorted(line, key=lambda index: spans[index].x0)] for line in lines]


def slope(boxes: Sequence[Box]) -> float:
    """The slant at which most words line up, for pages that no reader of ours made upright."""
    x0, y0, x1, y1 = np.array(sorted(boxes)[:: len(boxes) // 300 + 1]).T
    across, down = np.subtract.outer(x0 + x1, x0 + x1) / 2, np.subtract.outer(y0 + y1, y0 + y1) / 2
    tolerance = max(float(np.median(y1 - y0)), 1e-6) / 4
    # Level wins unless a slant is clearly better: any column of figures also lines up with the next row.
    return float(max(_SLOPES, key=lambda s: np.exp(-(((down - s * across) / tolerance) ** 2)).sum() * (1 - abs(s))))


def _segments(boxes: Sequence[Box], groups: Sequence[int | None]) -> list[Segment]:
    band = max(float(np.median([box.height for box in boxes])), 1e-6)
    segments: list[Segment] = []
    ending_in: dict[int, list[Segment]] = defaultdict(list)
    for index in sorted(range(len(boxes)), key=lambda index: boxes[index]):
        box, best, best_fit = boxes[index], None, 0.55
        at = int(box.centre[1] / band)
        for segment in (*ending_in[at - 1], *ending_in[at], *ending_in[at + 1]):
            last = boxes[segment[-1]]
            gap = (box.x0 - last.x1) / max(min(box.height, last.height), 1e-6)
            near = gap > -0.8 and (gap < _SEGMENT_GAP or groups[index] is not None)
            if near and groups[segment[-1]] == groups[index] and (fit := _level(box, last)) > best_fit:
                best, best_fit = segment, fit
        if best is None:
            segments.append(best := [])
        else:
            ending_in[int(boxes[best[-1]].centre[1] / band)].remove(best)
        best.append(index)
        ending_in[at].append(best)
    return segments


def _span(boxes: Sequence[Box], segment: Segment) -> Box:
    top = sum(boxes[index].y0 for index in segment) / len(segment)
    bottom = sum(boxes[index].y1 for index in segment) / len(segment)
    return Box(boxes[segment[0]].x0, top, boxes[segment[-1]].x1, bottom)


def _level(a: Box, b: Box) -> float:
    """1 when two boxes share a line exactly, 0 or less when one is above the other."""
    shared = min(a.y1, b.y1) - max(a.y0, b.y0)
    return shared / max(0.75 * min(a.height, b.height) + 0.25 * max(a.height, b.height), 1e-6)


def _fit(span: Box, line: list[Box]) -> float:
    nearest = min(line, key=lambda other: max(other.x0 - span.x1, span.x0 - other.x1))
    stacked = min(span.x1, nearest.x1) - max(span.x0, nearest.x0) > span.height
    level = _level(span, nearest)
    return 0.0 if stacked and level < 0.85 else level
