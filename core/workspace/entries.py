"""A document in the workspace: what was extracted, and what the clerk changed, kept apart."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Literal

from core.errors import StudioError
from core.extraction.parsing import Style, parse
from core.schema import Result, Status, Value
from core.workspace.lesson import Field

State = Literal["waiting", "ok", "review", "approved", "duplicate", "failed"]
REVIEWABLE: tuple[State, ...] = ("ok", "review", "approved")
Corrections = Mapping[str, tuple[Value, ...]]  # by field id: all of the field's values, in place of those extracted


@dataclass(frozen=True, slots=True)
class Entry:
    id: int
    template_id: int
    source: str
    file: str | None
    state: State
    message: str | None
    extracted: tuple[Value, ...]
    corrections: Corrections

    @property
    def name(self) -> str:
        return PurePath(self.source).name

    def values_of(self, field_id: str) -> tuple[Value, ...]:
        return self.corrections.get(field_id, self._extracted_of(field_id))

    def is_corrected(self, field_id: str) -> bool:
        extracted = [value.text for value in self._extracted_of(field_id) if value.text is not None]
        return [value.text for value in self.values_of(field_id) if value.text is not None] != extracted

    def correcting(self, field: Field, index: int, value: Value | None) -> Corrections:
        """The corrections with the field's value at `index` replaced, added, or (given None) removed."""
        values = list(self.values_of(field.id))
        values[index : index + 1] = [value] if value else []
        return {**self.corrections, field.id: tuple(values)}

    def approving(self, fields: Iterable[Field]) -> Corrections:
        """Pins every value, so that no re-extraction changes what the clerk has vouched for."""
        return {field.id: tuple(replace(value, flags=()) for value in self.values_of(field.id)) for field in fields}

    def result(self, fields: Sequence[Field]) -> Result:
        if self.state == "waiting":
            return Result(self.source, "failed", "This file has not been extracted yet.")
        values = tuple(
            replace(value, key=field.key.name)
            for field in fields
            for value in self.values_of(field.id)
            if value.text is not None or value.flags
        )
        if self.state not in ("ok", "approved"):
            return Result(self.source, self.state, self.message, values)
        status: Status = "review" if any(value.flags for value in values) else "ok"
        return Result(self.source, status, None, values)

    def _extracted_of(self, field_id: str) -> tuple[Value, ...]:
        return tuple(value for value in self.extracted if value.key == field_id)


def is_typed(value: Value) -> bool:
    """Whatever was read from the page has boxes."""
    return value.text is not None and not value.boxes


def read_as(field: Field, text: str, style: Style) -> Value:
    parsed = parse(text, field.key.kind, style)
    return Value(field.id, None, text, parsed.value, 1.0, parsed.flags, currency=parsed.currency)


def typed(field: Field, text: str, style: Style) -> Value | None:
    """What the clerk typed, or None if they emptied the value."""
    if not text.strip():
        return None
    value = read_as(field, text.strip(), style)
    if value.value is None:
        raise StudioError(f"“{value.text}” was not saved as {field.key.name}. {value.flags[0]}.")
    return value
