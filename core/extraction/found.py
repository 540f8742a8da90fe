"""A value that the model has pointed at, before it is parsed and checked."""

from dataclasses import dataclass

from core.layout.layout import Span
from core.schema import Key


@dataclass(frozen=True, slots=True)
class Found:
    key: Key
    span: Span
    score: float  # log-odds that a value starts here
    certainty: float  # that it ends where it does
    row: int | None = None
    rivals: tuple["Found", ...] = ()  # other places where the key's one value might be, likeliest first
