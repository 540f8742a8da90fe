"""One field's values across many documents, decoded no further than ranking them needs."""

from collections.abc import Generator, Iterator, Sequence

import msgspec
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session, sessionmaker

from core.review.oddness import Seen
from core.review.slots import by_slot
from core.schema import Value
from core.teaching.lesson import Field
from core.workspace.documents.rows import WHOLE_ROWS, entry_of
from core.workspace.tables import DocumentRow

Place = tuple[int, int]  # a document's id, and the row of a column or the place in a list
_SLICE = 100
_AMONG = DocumentRow.id.in_(bindparam("ids", expanding=True))
_AS_READ = select(DocumentRow.id, DocumentRow.extracted).where(_AMONG, DocumentRow.corrections == b"{}")
_CORRECTED = WHOLE_ROWS.where(_AMONG, DocumentRow.corrections != b"{}")


class _Brief(msgspec.Struct, gc=False):
    """A value without its boxes and candidates, which are most of the cost of decoding it."""

    key: str
    row: int | None = None
    text: str | None = None
    value: str | None = None
    confidence: float = 0.0
    flags: tuple[str, ...] = ()


_decode = msgspec.json.Decoder(list[_Brief]).decode
_EMPTY = _Brief("")


def unapproved_values(
    sessions: sessionmaker[Session], ids: Sequence[int], field: Field, columns: Sequence[Field]
) -> Generator[float, None, tuple[list[Place], list[Seen]]]:
    """`columns` are those of the template's table. Yields the share that is done."""
    places, seen = [], []
    for start in range(0, len(ids), _SLICE):
        with sessions() as session:
            found = list(_values(session, ids[start : start + _SLICE], field, columns if field.is_column else [field]))
        for place, value in found:
            places.append(place)
            seen.append(Seen(value.text, value.value, value.confidence, bool(value.flags)))
        yield start / len(ids)
    return places, seen


def _values(
    session: Session, ids: Sequence[int], field: Field, fields: Sequence[Field]
) -> Iterator[tuple[Place, Value | _Brief]]:
    connection, field_ids = session.connection(), {one.id for one in fields}
    for document_id, extracted in connection.execute(_AS_READ, {"ids": ids}):
        values = [one for one in _decode(extracted) if one.key in field_ids]
        if field.is_column:
            cells = {one.row: one for one in values if one.key == field.id}
            values = [cells.get(row, _EMPTY) for row in sorted({one.row for one in values if one.row is not None})]
        else:
            values = values or [_EMPTY]
        yield from (((document_id, position), value) for position, value in enumerate(values))
    for entry in map(entry_of, connection.execute(_CORRECTED, {"ids": ids})):
        for slot, value in by_slot(entry, fields).items():
            if slot.field_id == field.id and not value.accepted:
                yield (entry.id, slot.position), value
