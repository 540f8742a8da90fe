"""What stays the same when one document is scanned or sent twice."""

import hashlib
from collections.abc import Sequence

from core.extraction.checks import plain
from core.layout.wording import is_code
from core.schema import Key, Value


def identity(keys: Sequence[Key], identifier: str | None, values: Sequence[Value]) -> str | None:
    """Equal for two readings of one document under one template. None where nothing tells documents apart.

    With no `identifier`, all codes, dates and amounts must agree, since any one code may be a customer's number.
    """
    fields = {value.key: value.value for value in values if value.value and value.row is None}
    if identifier is not None:
        parts = [plain(fields[identifier])] if plain(fields.get(identifier, "")) else []
    else:
        single = [key for key in keys if key.repeats == "one" and key.name in fields]
        codes = [plain(fields[key.name]) for key in single if key.kind == "text" and is_code(fields[key.name])]
        figures = [fields[key.name] for key in single if key.kind in ("date", "amount", "number")]
        parts = sorted(codes + figures) if codes and figures else []
    return hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:32] if parts else None


def sure_identity(
    keys: Sequence[Key], identifier: str | None, values: Sequence[Value], misgiving: str | None
) -> str | None:
    """A doubtful document may be another supplier's, and a doubtful number may be any number on the page."""
    doubtful = misgiving or any(value.flags for value in values if value.key == identifier)
    return None if doubtful else identity(keys, identifier, values)
