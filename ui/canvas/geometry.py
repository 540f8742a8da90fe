"""What the pointer is on, and where a drag or an arrow key leads. All in the upright page's own units."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from core.document import Box

Point = tuple[float, float]


@dataclass(frozen=True)
class Mark:
    """A value's place on a page."""

    id: Hashable
    page: int
    boxes: tuple[Box, ...]  # as displayed, like a Label's; the canvas makes them upright
    number: int  # of its field, which also picks the colour
    caption: str = ""
    style: Literal["firm", "proposed", "flagged", "typed"] = "firm"


class Grip(NamedTuple):
    """Which edges a drag moves: all four for the body, two for a corner, one for a side."""

    left: bool
    top: bool
    right: bool
    bottom: bool


BODY = Grip(True, True, True, True)


def spanning(one: Point, other: Point) -> Box:
    (x0, x1), (y0, y1) = sorted((one[0], other[0])), sorted((one[1], other[1]))
    return Box(x0, y0, x1, y1)


def grown(box: Box, margin: float) -> Box:
    return Box(box.x0 - margin, box.y0 - margin, box.x1 + margin, box.y1 + margin)


def holds(box: Box, point: Point) -> bool:
    return box.x0 <= point[0] <= box.x1 and box.y0 <= point[1] <= box.y1


def grip_at(box: Box, point: Point, reach: float) -> Grip | None:
    if not holds(grown(box, reach), point):
        return None
    x, y = point
    across, down = min(reach, box.width / 4), min(reach, box.height / 4)  # even a small box keeps a body
    grip = Grip(x < box.x0 + across, y < box.y0 + down, x > box.x1 - across, y > box.y1 - down)
    return grip if any(grip) else BODY


def dragged(box: Box, grip: Grip, start: Point, end: Point) -> Box:
    dx, dy = end[0] - start[0], end[1] - start[1]
    return spanning(
        (box.x0 + dx * grip.left, box.y0 + dy * grip.top), (box.x1 + dx * grip.right, box.y1 + dy * grip.bottom)
    )


def neighbour(boxes: Sequence[Box], start: Box, direction: tuple[int, int]) -> Box:
    """The next box in that direction, preferring those straight ahead. `start` if there is none."""

    def distance(box: Box) -> float:
        dx, dy = abs(box.centre[0] - start.centre[0]), abs(box.centre[1] - start.centre[1])
        return dx + 30 * dy if direction[0] else dy + max(0, box.x0 - start.x1, start.x0 - box.x1) / 4 + dx / 100

    def is_ahead(box: Box) -> bool:
        progress = sum((box.centre[axis] - start.centre[axis]) * direction[axis] for axis in (0, 1))
        return progress > (start.width if direction[0] else start.height) / 2

    return min(filter(is_ahead, boxes), key=distance, default=start)
