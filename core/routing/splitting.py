"""Where the documents of one file begin."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from core.document import Document
from core.routing.look import look_of
from core.routing.router import alike


class Part(NamedTuple):
    pages: tuple[int, ...]
    doubt: str | None = None  # why it may be more than one document


def split(document: Document) -> list[Part]:
    count = len(document.pages)
    first = look_of(document, [0])
    return parts_at([page for page in range(1, count) if alike(first, look_of(document, [page])) > 0.75], count)


def parts_at(cuts: Sequence[int], count: int) -> list[Part]:
    """`cuts` are the pages, counted from 0, on which a new document begins."""
    edges = sorted({0, count, *(cut for cut in cuts if 0 < cut < count)})
    return [Part(tuple(range(start, stop))) for start, stop in pairwise(edges)]
