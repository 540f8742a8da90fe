"""Which of two copies is the duplicate: the same file anywhere, or the same template and identity in a rescan."""

from collections.abc import Collection
from datetime import date
from typing import Any

import msgspec
from sqlalchemy import Select, bindparam, exists, func, select, update
from sqlalchemy.orm import Session

from core.review.entries import REVIEWABLE
from core.workspace.tables import DocumentRow, ExportRow, TemplateRow

_RIVALS = (
    select(
        DocumentRow.id,
        DocumentRow.pages,
        DocumentRow.status,
        DocumentRow.genuine,
        DocumentRow.exported,
        DocumentRow.name,
        DocumentRow.added,
        DocumentRow.digest,
        DocumentRow.template_id,
        TemplateRow.name.label("template"),
    )
    .join(TemplateRow)
    .where(DocumentRow.id != bindparam("own"), DocumentRow.duplicate_of.is_(None), ~TemplateRow.deleted)
)
# A rejected file is still unwanted when it comes again, whereas a new scan of it may be the remedy.
_SAME_FILE = _RIVALS.where(
    DocumentRow.digest == bindparam("digest"),
    DocumentRow.status.in_((*REVIEWABLE, "rejected")),
    func.coalesce(DocumentRow.part_of, DocumentRow.id) != bindparam("whole"),
)
_SAME_IDENTITY = _RIVALS.where(
    DocumentRow.template_id == bindparam("template"),
    DocumentRow.identity == bindparam("identity"),
    DocumentRow.status.in_(REVIEWABLE),
)
_REMEMBERED = ("template_id", "name", "digest", "pages", "identity")
_REMOVED = (
    select(ExportRow.document_id, ExportRow.name, ExportRow.time, ExportRow.digest, ExportRow.pages)
    .join(TemplateRow, TemplateRow.id == ExportRow.template_id)
    .where(~TemplateRow.deleted, ~exists().where(DocumentRow.id == ExportRow.document_id))
)
_REMOVED_FILE = _REMOVED.where(ExportRow.digest == bindparam("digest"))
_REMOVED_IDENTITY = _REMOVED.where(
    ExportRow.identity == bindparam("identity"), ExportRow.template_id == bindparam("template")
)
_DEPENDENTS: Select[Any] = select(DocumentRow).filter_by(duplicate_of=bindparam("own")).order_by(DocumentRow.id)


def recheck(session: Session, row: DocumentRow) -> list[DocumentRow]:
    """Returns the other rows whose standing may have changed with it."""
    row.duplicate_of = row.duplicate_note = None
    dependents = release(session, row.id)
    return [*_match(session, row), *dependents, *(other for one in dependents for other in _match(session, one))]


def release(session: Session, original_id: int) -> list[DocumentRow]:
    """Frees the duplicates of a document. They are set aside until each is matched again, oldest first."""
    dependents = list(session.scalars(_DEPENDENTS, {"own": original_id}))
    for one in dependents:
        one.duplicate_of = one.id
    return dependents


def remember_exported(session: Session, document_ids: Collection[int]) -> None:
    """Before these are removed. What is in the accounts already stays the original of any copy."""
    leaving = update(ExportRow).where(ExportRow.document_id == DocumentRow.id, DocumentRow.id.in_(document_ids))
    facts = {column: getattr(DocumentRow, column) for column in _REMEMBERED}
    session.connection().execute(leaving.where(~DocumentRow.genuine).values(facts))


def _match(session: Session, row: DocumentRow) -> list[DocumentRow]:
    row.duplicate_of = row.duplicate_note = None
    if row.genuine or row.status not in REVIEWABLE:
        return []
    if row.exported is None and (removed := _removed_twin(session, row)):
        known = f"{removed.name}, which was exported on {date.fromtimestamp(removed.time)} and then removed"
        row.duplicate_of, row.duplicate_note = removed.document_id, _note(row, removed, known)
        return []
    twins = _twins(session, row)
    # A document that the clerk has called genuine is an original only to those that come after it.
    senior = [twin for twin in twins if (twin.id < row.id if twin.genuine else _rank(twin) > _rank(row))]
    if senior:
        original = max(senior, key=_rank)
        where = f" in {original.template}" if original.template_id != row.template_id else ""
        known = f"{original.name}{where}, added on {date.fromtimestamp(original.added)}"
        row.duplicate_of, row.duplicate_note = original.id, _note(row, original, known)
        return []
    juniors = [session.get_one(DocumentRow, twin.id) for twin in twins if not twin.genuine]
    return [other for junior in juniors for other in (junior, *recheck(session, junior))]


def _twins(session: Session, row: DocumentRow) -> list[Any]:
    copies = session.execute(_SAME_FILE, {"own": row.id, "digest": row.digest, "whole": row.part_of or row.id})
    twins = [copy for copy in copies if _overlap(copy.pages, row.pages)]
    if row.identity:
        twins += session.execute(_SAME_IDENTITY, {"own": row.id, "template": row.template_id, "identity": row.identity})
    return twins


def _removed_twin(session: Session, row: DocumentRow) -> Any:
    connection = session.connection()
    for copy in connection.execute(_REMOVED_FILE, {"digest": row.digest}).all():
        if _overlap(copy.pages, row.pages):
            return copy
    rescan = {"identity": row.identity, "template": row.template_id}
    return connection.execute(_REMOVED_IDENTITY, rescan).first() if row.identity else None


def _overlap(one: bytes, other: bytes) -> bool:
    first, second = msgspec.json.decode(one), msgspec.json.decode(other)
    return first is None or second is None or not set(first).isdisjoint(second)


def _rank(row: Any) -> tuple[bool, bool, int]:
    """What has been exported or decided stays the original. Otherwise the first to arrive does."""
    return row.exported is not None, row.status in ("approved", "rejected"), -row.id


def _note(row: DocumentRow, original: Any, known: str) -> str:
    if original.digest == row.digest and _overlap(original.pages, row.pages):
        return f"This is the same file as {known}."
    return f"This seems to be another copy of {known}."
