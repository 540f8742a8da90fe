"""Between a document's row and its Entry. Whoever changes a row calls `refresh`, and the derived columns follow."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import bindparam, select, update
from sqlalchemy.orm import Session

from core.extraction.identity import sure_identity
from core.review.alignment import aligned
from core.review.entries import REVIEWABLE, Entry, Kinds, kinds_of
from core.review.fingerprint import fingerprint
from core.review.recheck import overlooked
from core.schema import Key, Rules, Value
from core.teaching.lesson import Field
from core.text import folded, joined
from core.workspace.documents import duplicates
from core.workspace.files import printable
from core.workspace.tables import DocumentRow, ExportRow, TemplateRow
from core.workspace.templates import checks_of, model_of

TOUCHED = "touched"  # in a session's info: the ids of the documents that it has changed
EXTRACTED = (*REVIEWABLE, "rejected")
WHOLE_ROWS = select(*DocumentRow.__table__.columns, DocumentRow.exported.label("exported")).order_by(DocumentRow.id)
_CHOSEN = select(DocumentRow).where(DocumentRow.id.in_(bindparam("ids", expanding=True))).order_by(DocumentRow.id)
_TEMPLATE = select(TemplateRow.fields, TemplateRow.rules).where(TemplateRow.id == bindparam("template"))
_VALUES = msgspec.json.Decoder(tuple[Value, ...])
decode_kinds = msgspec.json.Decoder(Kinds).decode
decode_corrections = msgspec.json.Decoder(dict[str, tuple[Value, ...]]).decode


class Form(NamedTuple):
    """What a template's rows need to know of it."""

    names: dict[str, str]  # by field id
    keys: tuple[Key, ...]  # named by field id
    identifier: str | None


class _SavedRules(msgspec.Struct):
    rules: Rules = Rules()


def entry_of(row: Any) -> Entry:
    corrections = decode_corrections(row.corrections)
    return Entry(
        row.id,
        row.template_id,
        printable(row.source),
        row.file,
        row.state,
        row.duplicate_note if row.state == "duplicate" else row.message,
        aligned(_VALUES.decode(row.extracted), corrections),
        corrections,
        approved=row.status == "approved",
        pages=msgspec.json.decode(row.pages, type=tuple[int, ...] | None),
        exported=row.exported,
        model=row.model,
        rejected=row.status == "rejected",
    )


def rows_of(session: Session, document_ids: Iterable[int]) -> Sequence[DocumentRow]:
    return session.scalars(_CHOSEN, {"ids": list(document_ids)}).all()


def form_of(session: Session, template_id: int | None) -> Form:
    return _form(*(session.connection().execute(_TEMPLATE, {"template": template_id}).first() or (b"[]", b"{}")))


def put_reading(session: Session, row: DocumentRow, values: Sequence[Value], message: str | None) -> None:
    """What a model has read, with the doubts that only the workspace knows of."""
    row.extracted, failures = msgspec.json.encode(values), []
    if row.corrections != b"{}" and row.status != "approved":
        names = form_of(session, row.template_id).names
        failures = overlooked(checks_of(session, row.template_id, names), names, entry_of(row).values())
    row.message = joined(message, row.route_doubt, row.cut_doubt, *(f"As corrected: {one}." for one in failures))


@contextmanager
def still_exported(session: Session, row: DocumentRow) -> Iterator[None]:
    """For changes that no person has made, such as a new field. Offered again, the document would be booked twice."""
    before, exported = row.fingerprint, row.exported is not None
    yield
    if exported:
        unchanged = update(ExportRow).filter_by(document_id=row.id, fingerprint=before)
        session.execute(unchanged.values(fingerprint=row.fingerprint))


def refresh(session: Session, row: DocumentRow, rematch: bool = False) -> None:
    """A waiting row goes on waiting. `rematch` looks for duplicates even if its identity is as it was."""
    known = None
    entry = replace(entry_of(row), message=row.message)
    if row.status in EXTRACTED:
        row.status = entry.verdict()
        form, values = form_of(session, row.template_id), entry.values()
        known = sure_identity(form.keys, form.identifier, values, None if entry.approved else row.message)
    if rematch or known != row.identity:
        row.identity = known
        for other in duplicates.recheck(session, row):
            _derive(session, other)
    _derive(session, row, entry)


def follow_fields(session: Session, row: DocumentRow, fields: Collection[Field]) -> None:
    """Has the corrections mean what these fields do. Done as each document is read again, it never holds Train up."""
    kinds = msgspec.json.encode(kinds_of(fields))
    if kinds != row.kinds and row.corrections != b"{}":
        styles = model.styles if (model := model_of(session, row.template_id)) else {}
        row.corrections = msgspec.json.encode(entry_of(row).following(decode_kinds(row.kinds), fields, styles))
    row.kinds = kinds


def _derive(session: Session, row: DocumentRow, entry: Entry | None = None) -> None:
    duplicate = row.duplicate_of is not None and row.status in REVIEWABLE
    if row.state != "waiting":
        row.state = "duplicate" if duplicate else row.status
    entry = entry or entry_of(row)
    values = entry.values()
    found = [value for value in values if value.text is not None]
    summary = {value.key: value.value or value.text for value in reversed(found) if value.row is None}
    row.summary = msgspec.json.encode({**summary, "rows": len({value.row for value in found} - {None})}).decode()
    texts = dict.fromkeys(text for value in found for text in (value.text, value.value) if text)
    row.search = folded("\n".join((row.name, *texts)))
    row.doubts, row.fingerprint = sum(bool(value.flags) for value in values), fingerprint(entry)
    touch(session, [row.id])


def touch(session: Session, document_ids: Iterable[int]) -> None:
    session.info[TOUCHED].update(document_ids)


@lru_cache(maxsize=32)
def _form(saved_fields: bytes, saved_rules: bytes) -> Form:
    fields = msgspec.json.decode(saved_fields, type=tuple[Field, ...])
    names = {field.id: field.key.name for field in fields}
    identifier = msgspec.json.decode(saved_rules, type=_SavedRules).rules.identifier
    keys = tuple(replace(field.key, name=field.id) for field in fields)
    return Form(names, keys, identifier if identifier in names else None)
