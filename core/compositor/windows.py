"""Cuts a page into the overlapping windows that an encoder can take, so that nothing is cut off."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.layout.layout import Layout

_OVERLAP = 48


class Window(NamedTuple):
    tokens: slice  # what the encoder sees
    kept: slice  # the tokens whose states are taken from this window, where they have most context


def windows(count: int, longest: int) -> list[Window]:
    """As few as will do, all of one length."""
    overlap = min(_OVERLAP, longest // 4)
    number = max(1, math.ceil((count - overlap) / (longest - overlap)))
    length = math.ceil((count + (number - 1) * overlap) / number)
    starts = np.linspace(0, count - length, number).round().astype(int).tolist()
    cuts = [0, *((start + length + later) // 2 for start, later in pairwise(starts)), count]
    return [Window(slice(start, start + length), slice(cuts[at], cuts[at + 1])) for at, start in enumerate(starts)]


def grid_boxes(layout: Layout, page: int, whole_segments: bool) -> NDArray[np.int64]:
    """Each piece's box on the 0-1000 grid that the LayoutLM family expects."""
    pieces = layout.pages[page]
    boxes = layout.segment_boxes[layout.segment_of[pieces]] if whole_segments else layout.boxes[pieces]
    size = np.tile(np.maximum(layout.document.pages[page].upright_size, 1e-3), 2)
    grid = np.clip(boxes / size * 1000, 0, 1000).astype(np.int64)
    return np.hstack([grid[:, :2], np.maximum(grid[:, :2], grid[:, 2:])])
