"""Cuts words into pieces, so that a value can be told from a caption glued to it."""

import re
from typing import NamedTuple

from core.document import Box, Document, Word

# A numeral keeps its separators: cutting 11.20 would let half of it pass for a value.
_PIECE = re.compile(r"\d+(?:[.,'’]\d+)*|(?:[^\W\d_][\u0300-\u036f]*)+|(\S)\1*")


class Piece(NamedTuple):
    text: str
    box: Box  # on the upright page
    page: int
    word: int  # pieces with one number have no space between them
    score: float = 1.0
    group: int | None = None  # Word.line


def cut(document: Document) -> list[Piece]:
    pieces: list[Piece] = []
    word_number = 0
    for page_number, page in enumerate(document.pages):
        for word in page.words:
            edges, previous_end = _character_edges(word), -1
            for match in _PIECE.finditer(word.text):
                word_number += match.start() != previous_end
                previous_end = match.end()
                left, right = sorted((edges[match.start()], edges[match.end()]))
                box = Box(left, word.box.y0, right, word.box.y1)
                pieces.append(Piece(match.group(), box, page_number, word_number, word.score, word.line))
    return pieces


def _character_edges(word: Word) -> list[float]:
    count = len(word.text)
    if len(word.starts) == count:
        return [word.box.x0, *word.starts[1:], word.box.x1]
    return [word.box.x0 + word.box.width * index / count for index in range(count + 1)]
