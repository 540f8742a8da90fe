"""A document in the workspace: what was extracted, and what the clerk changed, kept apart."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Literal

from core.errors import StudioError
from core.extraction.parsing import Style, parse
from core.schema import Kind, Repeats, Result, Value
from core.teaching.lesson import Field

State = Literal["waiting", "ok", "review", "approved", "rejected", "duplicate", "failed", "unsorted"]
REVIEWABLE: tuple[State, ...] = ("ok", "review", "approved")
Corrections = Mapping[str, tuple[Value, ...]]  # by field id: all of the field's values, in place of those extracted
Kinds = Mapping[str, tuple[Kind, Repeats]]  # by field id


@dataclass(frozen=True, slots=True)
class Entry:
    id: int
    template_id: int | None  # None in the inbox
    source: str
    file: str | None
    state: State
    message: str | None
    extracted: tuple[Value, ...]
    corrections: Corrections
    approved: bool  # still true while it waits to be extracted again
    pages: tuple[int, ...] | None = None  # only where its file holds several documents
    exported: float | None = None  # when, in seconds since the epoch
    model: str | None = None  # the version that extracted it
    rejected: bool = False  # like `approved`, a person's decision that outlasts a new extraction

    @property
    def name(self) -> str:
        return PurePath(self.source).name

    @property
    def decision(self) -> State | None:
        """What the clerk has decided, if anything."""
        return "rejected" if self.rejected else "approved" if self.approved else None

    def values_of(self, field_id: str) -> tuple[Value, ...]:
        return self.corrections.get(field_id, self._extracted_of(field_id))

    def values(self) -> list[Value]:
        """Of all fields, as they stand after correction."""
        untouched = [value for value in self.extracted if value.key not in self.corrections]
        return untouched + [value for values in self.corrections.values() for value in values]

    def is_corrected(self, field_id: str) -> bool:
        extracted = [value.text for value in self._extracted_of(field_id) if value.text is not None]
        return [value.text for value in self.values_of(field_id) if value.text is not None] != extracted

    def correcting(self, field: Field, index: int, value: Value | None) -> Corrections:
        """The corrections with the field's value at `index` replaced, added, or (given None) removed."""
        values = list(self.values_of(field.id))
        values[index : index + 1] = [value] if value else []
        return {**self.corrections, field.id: tuple(values)}

    def approving(self, fields: Iterable[Field]) -> Corrections:
        """Pins every value, and the emptiness of `fields`, so that no re-extraction changes what was vouched for."""
        ids = dict.fromkeys((*(field.id for field in fields), *self._field_ids()))
        pinned: dict[str, list[Value]] = {one: [] for one in ids}
        for value in self.values():
            pinned[value.key].append(_settled(value))
        return {one: tuple(values) for one, values in pinned.items()}

    def verdict(self) -> State:
        """The state that an extracted document's values call for. An approval stands while none is in doubt."""
        if self.rejected:
            return "rejected"
        if any(value.flags for value in self.values()):
            return "review"
        if self.approved:
            return "approved"
        return "review" if self.message else "ok"

    def following(self, before: Kinds, fields: Iterable[Field], styles: Mapping[str, Style]) -> Corrections:
        """The corrections as the changed fields read them. None can follow a field into or out of the table."""
        corrections = dict(self.corrections)
        for field in fields:
            kind, repeats = before.get(field.id, (None, field.key.repeats))
            if field.id not in corrections or (kind, repeats) == (field.key.kind, field.key.repeats):
                continue
            values, style = corrections.pop(field.id), styles.get(field.id, Style())
            in_table = {repeats == "column", *(value.row is not None for value in values if value.text is not None)}
            if in_table == {field.is_column}:
                same_kind = kind == field.key.kind
                corrections[field.id] = values if same_kind else tuple(_reread(one, field, style) for one in values)
        return corrections

    def result(self, fields: Sequence[Field]) -> Result:
        if self.state == "waiting":
            return Result(self.source, "failed", "This file has not been extracted yet.", pages=self.pages)
        if self.state == "rejected":
            return Result(self.source, "failed", "This document was rejected.", pages=self.pages)
        values = tuple(
            replace(value, key=field.key.name, alternatives=())
            for field in fields
            for value in self.values_of(field.id)
            if value.text is not None or value.flags
        )
        if self.state == "approved":
            return Result(self.source, "ok", None, values, pages=self.pages)
        status = "review" if self.state == "unsorted" else self.state
        return Result(self.source, status, self.message, values, pages=self.pages)

    def _field_ids(self) -> list[str]:
        return list(dict.fromkeys((*(value.key for value in self.extracted), *self.corrections)))

    def _extracted_of(self, field_id: str) -> tuple[Value, ...]:
        return tuple(value for value in self.extracted if value.key == field_id)


def kinds_of(fields: Iterable[Field]) -> Kinds:
    return {field.id: (field.key.kind, field.key.repeats) for field in fields}


def read_as(field: Field, text: str, style: Style) -> Value:
    parsed = parse(text, field.key.kind, style)
    return Value(field.id, None, text, parsed.value, 1.0, parsed.flags, currency=parsed.currency)


def typed(field: Field, text: str, style: Style, old: Value | None = None) -> Value | None:
    """What the clerk typed over `old`, or None if they emptied it. Retyping a figure keeps its currency."""
    if not text.strip():
        return None
    value = read_as(field, text.strip(), style)
    if value.value is None:
        raise StudioError(f"“{value.text}” was not saved as {field.key.name}. {value.flags[0]}.")
    return replace(value, currency=value.currency or (old.currency if old else None), typed=True)


def _settled(value: Value) -> Value:
    """Only a typed value keeps its candidates, which say where on the page it belongs."""
    if not value.flags and not value.alternatives:
        return value
    return replace(value, flags=(), alternatives=value.alternatives if value.typed else ())


def _reread(value: Value, field: Field, style: Style) -> Value:
    if value.text is None:
        return value
    reread = read_as(field, value.text, style)
    return replace(reread, row=value.row, page=value.page, boxes=value.boxes, typed=value.typed)
