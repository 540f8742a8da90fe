"""What a template's samples have in common, beyond what the model learns."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from core.extraction.rows import TableHabits, table_habits
from core.layout.layout import Layout
from core.layout.wording import likeness, vocabulary
from core.schema import Key
from core.training.examples import Example

# Likeness at which a document has nothing in particular in common with a sample, and at which it is the same layout.
_LIKENESS = (0.22, 0.45)


@dataclass(frozen=True)
class Habits:
    wordings: list[frozenset[str]]
    coverage: float  # the share of pieces that are part of a value
    overlapping: frozenset[frozenset[str]]  # pairs of keys that were marked on the same words
    texts: dict[str, list[str]]
    expected: frozenset[str]  # keys that no sample lacks
    tables: dict[str, TableHabits]

    def familiarity(self, layout: Layout) -> float:
        """From 0, for a document unlike every sample, to 1."""
        wording = vocabulary(layout)
        return float(np.interp(max((likeness(wording, own) for own in self.wordings), default=0), _LIKENESS, (0, 1)))


def learn_habits(keys: Sequence[Key], examples: Sequence[Example]) -> Habits:
    texts, marked = defaultdict(list), 0
    overlapping: set[frozenset[str]] = set()
    for example in examples:
        owners = defaultdict(set)
        for mark in example.marks:
            texts[mark.key].append(example.layout.text(mark.span))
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
        [vocabulary(example.layout) for example in examples],
        marked / max(sum(len(example.layout) for example in examples), 1),
        frozenset(overlapping),
        dict(texts),
        frozenset(expected),
        {
            key.table: table_habits([other for other in columns if other.table == key.table], examples)
            for key in columns
        },
    )
