"""A document's pieces in reading order, with the tokens, segments and lines they form."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from core.document import Box, Document
from core.layout.lines import group_lines, slope
from core.layout.pieces import Piece, cut
from core.layout.tokens import Token, tokenise

Span = tuple[int, ...]  # the pieces of one value, in the order they are read
Indices = NDArray[np.intp]


class Layout:
    """Tokens, segments, lines and pages are each a run of consecutive pieces."""

    def __init__(self, document: Document, pieces: Sequence[Piece] | None = None) -> None:
        """`pieces` stand in for the document's own, for an augmented copy."""
        self.document = document
        given = cut(document) if pieces is None else pieces
        self.order: list[int] = []  # where each piece stood in `pieces`
        self.segments: list[range] = []
        self.lines: list[range] = []
        self.pages = [range(0)] * len(document.pages)
        levelled: list[Box] = []
        for page, indices in groupby(range(len(given)), lambda index: given[index].page):
            words = [list(word) for _, word in groupby(indices, lambda index: given[index].word)]
            levelled += self._add_page(page, words, given)
        self.pieces = [given[index] for index in self.order]
        # Upright and with any slant taken out: the boxes to measure by.
        self.boxes = np.array(levelled, dtype=np.float32).reshape(-1, 4)
        self.segment_of, self.line_of = _owners(self.segments), _owners(self.lines)

    def _add_page(self, page: int, words: list[list[int]], given: Sequence[Piece]) -> list[Box]:
        boxes = [given[w[0]].box if len(w) == 1 else Box.around(given[index].box for index in w) for w in words]
        slant = slope(boxes) if self.document.pages[page].origin == "given" else 0.0
        page_start = len(self.order)
        for line in group_lines([_level(box, slant) for box in boxes], [given[word[0]].group for word in words]):
            line_start = len(self.order)
            for segment in line:
                segment_start = len(self.order)
                self.order += [index for word in segment for index in words[word]]
                self.segments.append(range(segment_start, len(self.order)))
            self.lines.append(range(line_start, len(self.order)))
        self.pages[page] = range(page_start, len(self.order))
        return [_level(given[index].box, slant) for index in self.order[page_start:]]

    def __len__(self) -> int:
        return len(self.pieces)

    @cached_property
    def tokens(self) -> list[Token]:
        return [token for segment in self.segments for token in tokenise(self.pieces, segment)]

    @cached_property
    def token_ranges(self) -> list[range]:
        return [range(token.start, token.stop) for token in self.tokens]

    @cached_property
    def token_of(self) -> Indices:
        return _owners(self.token_ranges)

    @cached_property
    def token_texts(self) -> list[str]:
        return [self.text(pieces) for pieces in self.token_ranges]

    @cached_property
    def token_boxes(self) -> NDArray[np.float32]:
        return self._extents(self.token_ranges)

    @cached_property
    def segment_boxes(self) -> NDArray[np.float32]:
        return self._extents(self.segments)

    @cached_property
    def heights(self) -> NDArray[np.float32]:
        """The text height at each piece, the unit for every distance."""
        starts = [segment.start for segment in self.segments]
        sizes = np.bincount(self.segment_of)
        means = np.add.reduceat(self.boxes[:, 3] - self.boxes[:, 1], starts) / sizes if starts else np.zeros(0)
        return np.maximum(means, 1e-3).astype(np.float32)[self.segment_of]

    def _extents(self, runs: Sequence[range]) -> NDArray[np.float32]:
        if not runs:
            return self.boxes
        starts = [run.start for run in runs]
        return np.hstack(
            [np.minimum.reduceat(self.boxes[:, :2], starts), np.maximum.reduceat(self.boxes[:, 2:], starts)]
        )

    def token_at(self, piece: int) -> Token:
        return self.tokens[self.token_of[piece]]

    def glued(self, before: int, after: int) -> bool:
        return self.pieces[before].word == self.pieces[after].word

    def text(self, span: Sequence[int]) -> str:
        """What the pieces say, with a space wherever the page has a gap or a line break."""
        parts, word = [], None
        for index in span:
            piece = self.pieces[index]
            parts.append(piece.text if word is None or piece.word == word else " " + piece.text)
            word = piece.word
        return "".join(parts)

    def upright_boxes(self, span: Sequence[int]) -> tuple[Box, ...]:
        """One box for each line of the span."""
        lines = groupby(span, lambda index: self.line_of[index])
        return tuple(Box.around(self.pieces[index].box for index in line) for _, line in lines)

    def displayed_boxes(self, span: Sequence[int]) -> tuple[Box, ...]:
        page = self.document.pages[self.pieces[span[0]].page]
        return tuple(Box(*(round(edge, 2) for edge in page.to_displayed(box))) for box in self.upright_boxes(span))


def _level(box: Box, slant: float) -> Box:
    if not slant:
        return box
    drop = slant * box.centre[0]
    return Box(box.x0, box.y0 - drop, box.x1, box.y1 - drop)


def _owners(runs: Sequence[range]) -> Indices:
    return np.repeat(np.arange(len(runs)), [len(run) for run in runs])
