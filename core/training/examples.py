"""Samples with their boxes resolved to pieces: what training works on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.errors import StudioError
from core.extraction.parsing import Style, parse
from core.layout.layout import Layout, Span
from core.layout.snapping import snap
from core.schema import Key, Kind, Sample, Value

FIGURE_TYPES: dict[Kind, tuple[str, ...]] = {
    "date": ("date",),
    "amount": ("amount", "integer"),
    "number": ("amount", "integer"),
    "tick": ("tick",),
}


class Mark(NamedTuple):
    key: str
    span: Span
    row: int | None = None
    value: str | None = None


@dataclass(frozen=True)
class Example:
    layout: Layout
    marks: tuple[Mark, ...]
    unknown: frozenset[str] = frozenset()
    partial_rows: bool = False

    def spans(self, key: Key) -> list[Span]:
        return [mark.span for mark in self.marks if mark.key == key.name]

    def known(self, key: Key) -> NDArray[np.bool_]:
        """The pieces of which the labels tell whether they belong to the key."""
        layout = self.layout
        known = np.full(len(layout), key.name not in self.unknown)
        cells = [mark for mark in self.marks if mark.row is not None]
        if key.repeats == "column":
            if self.partial_rows:
                last = max((max(mark.span) for mark in cells), default=None)
                known[0 if last is None else layout.lines[layout.line_of[last]].stop :] = False
            for row in {int(name.rpartition("#")[2]) for name in self.unknown if _is_cell_of(name, key)}:
                known[self._row_extent(row, cells)] = False
        for mark in self.marks:
            known[list(mark.span)] = True
        return known

    def _row_extent(self, row: int, cells: Sequence[Mark]) -> slice:
        """Everything between the marked rows on either side, since the cell could be anywhere there."""
        start = max((max(mark.span) for mark in cells if mark.row is not None and mark.row < row), default=0)
        stop = min((min(mark.span) for mark in cells if mark.row is not None and mark.row > row), default=None)
        return slice(start, stop)


def resolve(sample: Sample, keys: Sequence[Key]) -> Example:
    """A label whose box holds no words teaches nothing: its key or cell becomes unknown, not absent."""
    layout, by_name = Layout(sample.document), {key.name: key for key in keys}
    marks, unknown = [], set(sample.unknown)
    for label in sample.labels:
        if label.key not in by_name:
            raise StudioError(f"{sample.name} marks “{label.key}”, which is not a field of this template.")
        row = (label.row or 0) if by_name[label.key].repeats == "column" else None
        if snapped := snap(layout, label.page, label.boxes):
            marks.append(
                Mark(label.key, _whole_figure(layout, snapped.pieces, by_name[label.key].kind), row, label.value)
            )
        else:
            unknown.add(label.key if row is None else f"{label.key}#{row}")
    return Example(layout, tuple(marks), frozenset(unknown), sample.partial_rows)


def shown(keys: Sequence[Key], examples: Sequence[Example]) -> dict[str, list[tuple[str, str | None]]]:
    """Each key's printed texts, with their meanings where those were stated."""
    return {
        key.name: [(e.layout.text(mark.span), mark.value) for e in examples for mark in e.marks if mark.key == key.name]
        for key in keys
    }


def marked_values(example: Example, keys: Sequence[Key], styles: Mapping[str, Style]) -> list[Value]:
    """The labels as extraction would give them."""
    kinds, values = {key.name: key.kind for key in keys}, []
    for mark in example.marks:
        text = example.layout.text(mark.span)
        values.append(
            Value(mark.key, mark.row, text, mark.value or parse(text, kinds[mark.key], styles[mark.key]).value)
        )
    return values


def _whole_figure(layout: Layout, span: Span, kind: Kind) -> Span:
    """The one date or amount that a box means, whether or not it took in the sign, the currency or a stray word."""
    tokens = dict.fromkeys(layout.token_at(index) for index in span)
    figures = [token for token in tokens if token.type in FIGURE_TYPES.get(kind, ())]
    return tuple(range(figures[0].start, figures[0].stop)) if len(figures) == 1 else span


def _is_cell_of(name: str, key: Key) -> bool:
    column, _, row = name.rpartition("#")
    return column == key.name and row.isdecimal()
