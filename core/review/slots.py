"""A document's values by where they stand, in the order that a clerk walks them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from core.extraction.checks import plain
from core.review import items
from core.review.entries import Corrections, Entry
from core.schema import Value
from core.teaching.lesson import Field


class Slot(NamedTuple):
    """Where a value is, or could be."""

    field_id: str
    position: int = 0  # the row of a column, or the place in a list


def by_slot(entry: Entry, fields: Sequence[Field]) -> dict[Slot, Value]:
    """The fields and then the table, row by row. An empty place has a value with no text."""
    columns = [field for field in fields if field.is_column]
    values = {
        Slot(field.id, position): value
        for field in fields
        if not field.is_column
        for position, value in enumerate(entry.values_of(field.id) or [Value(field.id)])
    }
    for number, row in enumerate(items.rows_of(entry, columns)):
        for column in columns:
            cell = row.get(column.id) or Value(column.id, number)
            values[Slot(column.id, number)] = cell if cell.row == number else replace(cell, row=number)
    return values


def putting(entry: Entry, fields: Sequence[Field], changes: Mapping[Slot, Value | None]) -> Corrections:
    """The corrections with these values in place. None takes a value out."""
    by_id, columns = {field.id: field for field in fields}, [field for field in fields if field.is_column]
    rows = items.rows_of(entry, columns)
    for (field_id, position), value in sorted(changes.items(), key=lambda change: -change[0].position):
        if not by_id[field_id].is_column:
            entry = replace(entry, corrections=entry.correcting(by_id[field_id], position, value))
        elif value:
            rows[position][field_id] = value
        else:
            rows[position].pop(field_id, None)
    in_table = any(by_id[slot.field_id].is_column for slot in changes)
    return items.correcting(entry, columns, rows) if in_table else entry.corrections


def rivals(value: Value) -> list[Value]:
    """The other candidates that say something else, likeliest first."""
    distinct: dict[str | None, Value] = {}
    for one in (value, *value.alternatives):
        distinct.setdefault(one.value or (one.text and plain(one.text)), one)
    return [replace(one, key=value.key, row=value.row) for one in list(distinct.values())[1:] if one.text is not None]


def next_best(value: Value) -> Value | None:
    """The next candidate. This one goes to the back, so that choosing again and again comes round to it."""
    if not (others := rivals(value)):
        return None
    return replace(others[0], alternatives=(*others[1:], replace(value, alternatives=(), accepted=False)))


def succeeding(old: Value, new: Value) -> Value:
    """A person's value, with the reading that it replaces as its first candidate."""
    readings = (replace(old, alternatives=(), accepted=False), *old.alternatives)
    return replace(new, alternatives=tuple(one for one in readings if one.boxes), accepted=not new.flags)


def on_paper(value: Value) -> Value | None:
    """Where to look on the page: at the value or, if it was typed, at what it was typed over."""
    places = (value, *value.alternatives) if value.typed else (value,)
    return next((one for one in places if one.page is not None and one.boxes), None)
