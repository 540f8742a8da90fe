"""What a newer model makes of a document that is waiting for review. Its values change only if the clerk agrees."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.learning.comparing import Difference, cells, difference, mistakes
from core.review.entries import Entry
from core.schema import Result, Value
from core.teaching.lesson import Field

_NOW = "After your corrections, "
_MORE = f"{_NOW}more values are found in this document."


@dataclass(frozen=True, slots=True)
class Repair:
    differences: tuple[Difference, ...]
    repaired: Result
    meanwhile: Result  # the same values as before, flagged where they are in dispute so that none slips through


def repair_of(entry: Entry, read: Result, fields: Sequence[Field]) -> Repair:
    """`read` goes by field id. A field that a person has touched is left just as it is."""
    touched = [value for value in entry.extracted if value.key in entry.corrections]
    values = (*touched, *(value for value in read.values if value.key not in entry.corrections))
    # Rows of a corrected table may be numbered otherwise, so its other columns cannot be compared.
    if any(field.is_column and field.id in entry.corrections for field in fields):
        values = (*(one for one in values if one.row is None), *(one for one in entry.extracted if one.row is not None))
    repaired = replace(read, values=values)
    changed = [field for field in fields if mistakes(field, entry.extracted, values)]
    if not changed:
        return Repair((), repaired, repaired)
    differences = tuple(difference(entry.id, entry.name, field, entry.extracted, values) for field in changed)
    return Repair(differences, repaired, _disputed(entry, values, changed))


def _disputed(entry: Entry, newer: Sequence[Value], changed: Sequence[Field]) -> Result:
    values = [replace(one, flags=tuple(f for f in one.flags if not f.startswith(_NOW))) for one in entry.extracted]
    message = None if entry.message == _MORE else entry.message
    for field in changed:
        rivals = list(cells(field, newer).values())
        if field.key.repeats == "one":
            old = next((value for value in values if value.key == field.id), Value(field.id))
            flag = f"{_NOW}this reads “{rivals[0].text}”" if rivals else f"{_NOW}this is not found"
            others = tuple(one for one in old.alternatives if one.boxes not in [rival.boxes for rival in rivals])
            alternatives = (*(replace(rival, alternatives=()) for rival in rivals), *others)
            values = [*(one for one in values if one is not old), _with(flag, replace(old, alternatives=alternatives))]
            continue
        agreed = {text for _, text in cells(field, newer)}
        odd = [value for (_, text), value in cells(field, values).items() if text not in agreed]
        values = [_with(f"{_NOW}this is read otherwise", value) if value in odd else value for value in values]
        message = message or (None if odd else _MORE)
    return Result(entry.source, "review", message, tuple(values))


def _with(flag: str, value: Value) -> Value:
    return replace(value, flags=(flag, *value.flags))
