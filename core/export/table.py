"""Results laid out as the rows and typed cells of one table."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import Literal

from core.schema import Key, Kind, Result, Value

Rows = Literal["document", "item"]
Cell = str | Decimal | date | bool | None

_BETWEEN = " | "  # between the values that share a cell


class Table:
    def __init__(self, keys: Sequence[Key], rows: Rows | None) -> None:
        self._keys = keys
        self._table_of = {key.name: key.table for key in keys if key.repeats == "column"}
        self._tables = list(dict.fromkeys(self._table_of.values()))
        self._by_item = rows != "document" and bool(self._tables)

    @property
    def header(self) -> list[str]:
        taken = {key.name.casefold() for key in self._keys}

        def ours(title: str) -> str:  # the clerk's own names come first
            while title.casefold() in taken:
                title += "_"
            taken.add(title.casefold())
            return title

        titles = [ours("source"), ours("status")]
        if self._by_item:
            titles += [ours("table"), ours("item")] if len(self._tables) > 1 else [ours("item")]
        for key in self._keys:
            titles += [key.name, *(ours(f"{key.name} ({extra})") for extra in _extras(key.kind))]
        return [*titles, ours("notes")]

    def rows(self, result: Result) -> Iterator[list[Cell]]:
        """At least one row, so that a document that failed or has no items is still accounted for."""
        fields: list[Value] = []
        items: dict[tuple[int, int], list[Value]] = defaultdict(list)
        for value in result.values:
            if value.key in self._table_of and value.row is not None:
                items[self._tables.index(self._table_of[value.key]), value.row].append(value)
            else:
                fields.append(value)
        if not self._by_item or not items:
            place: list[Cell] = [None] * min(len(self._tables), 2) if self._by_item else []
            yield self._row(result, place, fields, dict(sorted(items.items())))
            return
        for (table, row), cells in sorted(items.items()):
            place = [self._tables[table], Decimal(row + 1)] if len(self._tables) > 1 else [Decimal(row + 1)]
            yield self._row(result, place, fields, {(table, row): cells})

    def _row(
        self, result: Result, place: list[Cell], fields: list[Value], items: dict[tuple[int, int], list[Value]]
    ) -> list[Cell]:
        cells: list[Cell] = [result.source, result.status, *place]
        for key in self._keys:
            values = [value for value in fields if value.key == key.name and (value.text or value.value)]
            for (table, _), item in items.items():
                if self._tables[table] == self._table_of.get(key.name):
                    # An empty cell keeps its place, so that the columns of a document's row still line up.
                    values += [value for value in item if value.key == key.name] or [Value(key.name)]
            cells += _cells(key.kind, values)
        shown = [*fields, *(value for item in items.values() for value in item)]
        notes = [result.message, *(f"{_title(value)}: {flag}" for value in shown for flag in value.flags)]
        return [*cells, _BETWEEN.join(filter(None, notes)) or None]


def _extras(kind: Kind) -> tuple[str, ...]:
    return {"amount": ("currency", "printed"), "number": ("printed",), "date": ("printed",)}.get(kind, ())


def _cells(kind: Kind, values: Sequence[Value]) -> list[Cell]:
    meant = _joined([(value.value or value.text) if kind == "text" else value.value for value in values])
    extras = {
        "currency": _joined(list(dict.fromkeys(value.currency for value in values if value.currency))),
        "printed": _joined([value.text for value in values]),
    }
    return [meant and _typed(meant, kind), *(extras[extra] for extra in _extras(kind))]


def _joined(texts: Sequence[str | None]) -> str | None:
    return _BETWEEN.join(text or "" for text in texts) if any(texts) else None


def _typed(text: str, kind: Kind) -> Cell:
    if kind in ("amount", "number") and re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", text):
        return Decimal(text)
    if kind == "tick" and text in ("true", "false"):
        return text == "true"
    if kind == "date":
        with suppress(ValueError):
            return date.fromisoformat(text)
    return text


def _title(value: Value) -> str:
    return value.key if value.row is None else f"{value.key}, item {value.row + 1}"
