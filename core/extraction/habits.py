"""What a template's samples have in common, beyond what the model learns."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from core.extraction.rows import TableHabits, table_habits
from core.layout.layout import Layout, Span
from core.layout.wording import Wording, is_code, letters, likeness, wording
from core.schema import Key
from core.training.examples import Example

# Likeness at which a document has nothing in particular in common with a sample, and at which it is the same layout.
_LIKENESS = (0.22, 0.45)


class Spot(NamedTuple):
    """Where a value starts, and the word before it on its line."""

    x: float
    y: float
    caption: str


@dataclass(frozen=True)
class Habits:
    wordings: list[Wording]
    coverage: float  # the share of pieces that are part of a value
    overlapping: frozenset[frozenset[str]]  # pairs of keys that were marked on the same words
    texts: dict[str, list[str]]
    sorts: dict[str, set[str]]
    expected: frozenset[str]  # keys that no sample lacks
    tables: dict[str, TableHabits]
    spots: dict[str, list[Spot]]

    def familiarity(self, layout: Layout) -> float:
        """From 0, for a document unlike every sample, to 1."""
        printed = wording(layout)
        return float(np.interp(max((likeness(printed, own) for own in self.wordings), default=0), _LIKENESS, (0, 1)))

    def is_in_place(self, key: Key, layout: Layout, span: Span) -> bool:
        """Whether a value starts just where a sample's did, after the same word; or a text cell in line with theirs."""
        own, slack = _spot(layout, span), float(layout.heights[span[0]]) / 2
        return any(
            key.kind == "text"
            if key.repeats == "column"
            else own.caption == other.caption and abs(own.y - other.y) < slack
            for other in self.spots.get(key.name, ())
            if abs(own.x - other.x) < slack
        )

    def oddness(self, key: Key, layout: Layout, span: Span) -> float:
        """Log-odds against a text value of another sort than the samples showed, such as a date for an order number.

        They are negative for words that a sample had too, such as the supplier's name.
        """
        sort, shown = _sort(layout, span), self.sorts.get(key.name)
        if key.kind != "text" or not shown:
            return 0.0
        if sort in shown:
            fixed = key.repeats == "one" and sort == "words"
            return -2.5 * bool(
                fixed
                and process.extractOne(
                    layout.text(span), self.texts[key.name], scorer=fuzz.ratio, processor=letters, score_cutoff=75
                )
            )
        return 1.5 if {sort, *shown} <= {"code", "words"} else 4.0


def _spot(layout: Layout, span: Span) -> Spot:
    before = range(layout.lines[layout.line_of[span[0]]].start, span[0])
    caption = next(filter(None, (letters(layout.pieces[piece].text) for piece in reversed(before))), "")
    return Spot(float(layout.boxes[span[0], 0]), float(layout.boxes[span[0], 1]), caption)


def _sort(layout: Layout, span: Span) -> str:
    token, text = layout.token_at(span[0]), layout.text(span)
    if token.type in ("date", "time", "mark") and span[-1] < token.stop:
        return token.type
    return "code" if is_code(text) else "words"


def learn_habits(keys: Sequence[Key], examples: Sequence[Example]) -> Habits:
    texts, sorts, marked = defaultdict(list), defaultdict(set), 0
    overlapping: set[frozenset[str]] = set()
    spots = defaultdict(list)
    for example in examples:
        owners = defaultdict(set)
        for mark in example.marks:
            texts[mark.key].append(example.layout.text(mark.span))
            sorts[mark.key].add(_sort(example.layout, mark.span))
            spots[mark.key].append(_spot(example.layout, mark.span))
            for piece in mark.span:
                owners[piece].add(mark.key)
        # A value's first piece, and not just any: rough boxes often catch a neighbour's edge.
        overlapping.update(frozenset(pair) for mark in example.marks for pair in combinations(owners[mark.span[0]], 2))
        marked += len(owners)
    expected = [
        key.name for key in keys if key.name in texts and all(e.spans(key) or key.name in e.unknown for e in examples)
    ]
    columns = [key for key in keys if key.repeats == "column"]
    return Habits(
        [
            wording(e.layout, {piece for mark in e.marks if mark.row is not None for piece in mark.span})
            for e in examples
        ],
        marked / max(sum(len(example.layout) for example in examples), 1),
        frozenset(overlapping),
        dict(texts),
        dict(sorts),
        frozenset(expected),
        {
            key.table: table_habits([other for other in columns if other.table == key.table], examples)
            for key in columns
        },
        dict(spots),
    )
