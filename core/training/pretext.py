"""The three pre-training tasks of section 4.2, whose answers come from a page's geometry alone."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

import numpy as np

from core.layout.layout import Layout, Span

_COUNTS = ("one", "two", "three")
_DIRECTIONS = ("left", "right", "above", "below")
_BETWEEN = "words between"
INSTRUCTIONS = (_BETWEEN, *(f"{count} {way}" for count in _COUNTS for way in (*_DIRECTIONS, "around")))


class Question(NamedTuple):
    instruction: str
    anchors: tuple[int, ...]  # the pieces it refers to
    answer: list[Span]


def match_to_fill(layout: Layout, page: range, random: Random) -> Question:
    """The words between two given words of a line."""
    roomy = [tokens for line in layout.lines if line.start in page and len(tokens := _tokens(layout, line)) > 2]
    tokens = random.choice(roomy or [_tokens(layout, page)])
    first = random.choice(tokens[:-2] or tokens)
    last = min(first + random.randint(2, 5), tokens[-1])
    before, after = layout.tokens[first].stop - 1, layout.tokens[last].start
    between = tuple(range(before + 1, after))
    return Question(_BETWEEN, (before, after), [between] if between else [])


def search_one_direction(layout: Layout, page: range, random: Random) -> Question:
    """The nearest words on one side of a given word."""
    tokens = np.array(_tokens(layout, page))
    anchor, way = random.choice(tokens), random.choice(_DIRECTIONS)
    own, boxes = layout.token_boxes[anchor], layout.token_boxes[tokens]
    lines = (
        layout.line_of[[layout.tokens[token].start for token in tokens]] - layout.line_of[layout.tokens[anchor].start]
    )
    in_column = (boxes[:, 0] < own[2]) & (boxes[:, 2] > own[0])
    there = {
        "left": (lines == 0) & (tokens < anchor),
        "right": (lines == 0) & (tokens > anchor),
        "above": in_column & (lines < 0),
        "below": in_column & (lines > 0),
    }[way]
    return _nearest(layout, anchor, tokens[there], way, random)


def search_all_directions(layout: Layout, page: range, random: Random) -> Question:
    """The nearest words on any side of a given word."""
    tokens = np.array(_tokens(layout, page))
    anchor = random.choice(tokens)
    return _nearest(layout, anchor, tokens[tokens != anchor], "around", random)


TASKS: dict[str, Callable[[Layout, range, Random], Question]] = {
    "match to fill": match_to_fill,
    "search one direction": search_one_direction,
    "search all directions": search_all_directions,
}


def _tokens(layout: Layout, pieces: range) -> range:
    return range(layout.token_of[pieces[0]], layout.token_of[pieces[-1]] + 1)


def _nearest(layout: Layout, anchor: int, tokens: np.ndarray, way: str, random: Random) -> Question:
    own, boxes = layout.token_boxes[anchor], layout.token_boxes[tokens]
    gaps = np.maximum(np.maximum(boxes[:, :2] - own[2:], own[:2] - boxes[:, 2:]), 0)
    count = random.randint(1, len(_COUNTS))
    nearest = tokens[np.argsort(np.hypot(*gaps.T), kind="stable")[:count]]
    answer = [tuple(layout.token_ranges[token]) for token in nearest]
    return Question(f"{_COUNTS[count - 1]} {way}", (layout.tokens[anchor].start,), answer)
