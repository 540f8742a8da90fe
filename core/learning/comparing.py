"""Where two readings of a document disagree. Values go by field id, and only their meanings count."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal, InvalidOperation

from core.extraction.checks import plain
from core.schema import Kind, Value
from core.teaching.lesson import Field

_MOST_SHOWN = 3


@dataclass(frozen=True, slots=True)
class Difference:
    """One field of one document, as it is shown to a clerk. An empty text is an empty field."""

    document_id: int
    document: str
    field_id: str
    before: str
    after: str


@dataclass(frozen=True, slots=True)
class Replay:
    """How a model read approved documents, beside the model before it."""

    documents: int = 0
    better: tuple[Difference, ...] = ()
    worse: tuple[Difference, ...] = ()
    taught: tuple[str, ...] = ()  # the names of the documents that it newly learned from


def meaning(value: Value, kind: Kind) -> str:
    """Equal for 12.5 and 12.50, and for texts that differ only in spacing."""
    if kind in ("amount", "number") and value.value:
        with suppress(InvalidOperation):  # it was read before the field became a figure
            return str(Decimal(value.value).normalize())
    return " ".join((value.value or value.text or "").split())


def cells(field: Field, values: Sequence[Value]) -> dict[tuple[int, str], Value]:
    """The field's values by place and meaning. `values` are the whole document's, since empty rows do not count."""
    filled = [value for value in values if value.text is not None]
    rows = {row: at for at, row in enumerate(sorted({value.row for value in filled if value.row is not None}))}
    own = (value for value in filled if value.key == field.id)
    return {(at if one.row is None else rows[one.row], meaning(one, field.key.kind)): one for at, one in enumerate(own)}


def mistakes(field: Field, right: Sequence[Value], read: Sequence[Value]) -> int:
    """How many values would have to be corrected. A lost row is one mistake, not one for every row below it."""
    one, other = cells(field, right), cells(field, read)
    wanted, found = (Counter(text for _, text in side) for side in (one, other))
    return max((wanted - found).total(), (found - wanted).total(), field.is_column and one.keys() != other.keys())


def slips(field: Field, right: Sequence[Value], read: Sequence[Value]) -> int:
    """Like `mistakes`, but blind to the punctuation, spacing and case of a text, which hardly anyone corrects."""
    if field.key.kind == "text":
        right, read = ([replace(one, value=plain(one.text or "")) for one in side] for side in (right, read))
    return mistakes(field, right, read)


def difference(
    document_id: int, name: str, field: Field, before: Sequence[Value], after: Sequence[Value]
) -> Difference:
    one, other = cells(field, before), cells(field, after)
    common = Counter(text for _, text in one) & Counter(text for _, text in other)
    if common.total() == len(one) == len(other):  # the same values, in other rows
        common.clear()
    return Difference(document_id, name, field.id, _shown(one.items(), +common), _shown(other.items(), +common))


def _shown(own: Iterable[tuple[tuple[int, str], Value]], common: Counter[str]) -> str:
    texts = []
    for (row, text), value in own:
        common[text] -= 1
        if common[text] < 0:
            texts.append(("" if value.row is None else f"row {row + 1}: ") + (value.value or value.text or ""))
    more = f" and {len(texts) - _MOST_SHOWN} more" if len(texts) > _MOST_SHOWN else ""
    return "; ".join(texts[:_MOST_SHOWN]) + more
