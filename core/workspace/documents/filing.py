"""Moving, cutting and removing documents. Each change returns the Snapshot that undoes it."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session, sessionmaker

from core.review.entries import Entry, kinds_of
from core.workspace.audit import record
from core.workspace.documents import duplicates
from core.workspace.documents.queue import sibling_of
from core.workspace.documents.rows import EXTRACTED, decode_kinds, entry_of, form_of, refresh, rows_of, touch
from core.workspace.tables import DocumentRow, TemplateRow
from core.workspace.templates import model_of


class Snapshot(NamedTuple):
    ids: list[int]
    rows: list[dict[str, Any]]  # of those that existed
    left: dict[int, tuple[bytes, bytes]]  # the pages and corrections that the change left each with
    together: bool = False  # all are restored, or none


class Filing:
    def __init__(self, sessions: sessionmaker[Session]) -> None:
        self._sessions = sessions

    def move(self, document_ids: Collection[int], template_id: int) -> Snapshot:
        """They are extracted afresh. A correction goes along if the other template has the same field."""
        with self._sessions.begin() as session:
            before, name = _snapshot(session, document_ids), session.get_one(TemplateRow, template_id).name
            for row in rows_of(session, document_ids):
                if row.template_id != template_id:
                    record(session, "moved", row, after=name)
                    _carry(session, row, template_id)
                    record(session, "moved here", row)
                    _start_again(session, row)
            return before._replace(left=_standing(session, before.ids))

    def parts(self, document_id: int) -> list[Entry]:
        """All that the document's file was cut into, in the order of their pages."""
        with self._sessions() as session:
            return sorted(map(entry_of, _siblings(session, document_id)), key=lambda entry: entry.pages or ())

    def cut(self, document_id: int, parts: Sequence[tuple[int, ...]]) -> Snapshot:
        """`parts` cover the whole file. Those that are as they were keep their results and corrections."""
        wanted = [msgspec.json.encode(pages if len(parts) > 1 else None) for pages in parts]
        with self._sessions.begin() as session:
            old = _siblings(session, document_id)
            before = _snapshot(session, [row.id for row in old])
            if not old:
                return before
            record(session, "cut", old[0], before=f"{len(old)} documents", after=f"{len(parts)} documents")
            for row in old:
                row.part_of = row.part_of or row.id
            for pages, encoded in zip(parts, wanted, strict=True):
                if kept := next((row for row in old if row.pages == encoded), None):
                    _vouch_for_cuts(session, kept)
                    continue
                holders = (row for row in old if not set(pages).isdisjoint(msgspec.json.decode(row.pages) or pages))
                if (holder := next(holders, None)) is None:  # the clerk has removed these pages
                    continue
                session.add(part := sibling_of(holder))
                part.pages = encoded
                session.flush()
                before.ids.append(part.id)
                _start_again(session, part)
            _delete(session, [row.id for row in old if row.pages not in wanted])
            return before._replace(left=_standing(session, before.ids), together=True)

    def remove(self, document_ids: Collection[int]) -> Snapshot:
        with self._sessions.begin() as session:
            before = _snapshot(session, document_ids)
            for row in rows_of(session, document_ids):
                record(session, "removed", row)
            _delete(session, before.ids)
            return before

    def restore(self, snapshot: Snapshot) -> Snapshot:
        """A document that has been reviewed or cut since stays as it is, and is not among the ids returned."""
        with self._sessions.begin() as session:
            now = _standing(session, snapshot.ids)
            ids = [one for one in snapshot.ids if one not in now or now[one] == snapshot.left.get(one)]
            if snapshot.together and ids != snapshot.ids:
                ids = []
            before = _snapshot(session, ids)
            _delete(session, ids)
            if rows := [row for row in snapshot.rows if row["id"] in ids]:
                session.connection().execute(insert(DocumentRow), rows)
            for row in rows_of(session, ids):
                record(session, "put back", row)
                _catch_up(session, row)
                refresh(session, row, rematch=True)
            return before._replace(left=_standing(session, ids), together=snapshot.together)

    def set_genuine(self, document_ids: Collection[int], genuine: bool) -> None:
        with self._sessions.begin() as session:
            for row in rows_of(session, document_ids):
                record(session, "not a duplicate" if genuine else "duplicate again", row, before=row.duplicate_note)
                row.genuine = genuine
                refresh(session, row, rematch=True)

    def duplicates_of(self, template_id: int) -> list[int]:
        """The documents of other templates whose originals are in this one."""
        originals = select(DocumentRow.id).filter_by(template_id=template_id)
        query = select(DocumentRow.id).where(DocumentRow.duplicate_of.in_(originals))
        with self._sessions() as session:
            return list(session.scalars(query.where(DocumentRow.template_id != template_id)))

    def identify_again(self, document_ids: Collection[int], rematch: bool = False) -> None:
        with self._sessions.begin() as session:
            for row in rows_of(session, document_ids):
                refresh(session, row, rematch)

    def identity_basis(self, template_id: int) -> str:
        """Changes when the template's documents must be identified again."""
        with self._sessions() as session:
            form = form_of(session, template_id)
        return form.identifier or " ".join(f"{key.name}:{key.kind}" for key in form.keys if key.repeats == "one")


def _siblings(session: Session, document_id: int) -> Sequence[DocumentRow]:
    if (row := session.get(DocumentRow, document_id)) is None:
        return []
    return session.scalars(select(DocumentRow).filter_by(part_of=row.part_of)).all() if row.part_of else [row]


def _snapshot(session: Session, document_ids: Collection[int]) -> Snapshot:
    rows = session.execute(select(DocumentRow.__table__).where(DocumentRow.id.in_(document_ids))).mappings()
    return Snapshot(list(document_ids), [dict(row) for row in rows], {})


def _standing(session: Session, document_ids: Collection[int]) -> dict[int, tuple[bytes, bytes]]:
    query = select(DocumentRow.id, DocumentRow.pages, DocumentRow.corrections).where(DocumentRow.id.in_(document_ids))
    return {row.id: (row.pages, row.corrections) for row in session.execute(query)}


def _delete(session: Session, document_ids: Collection[int]) -> None:
    duplicates.remember_exported(session, document_ids)
    session.execute(delete(DocumentRow).where(DocumentRow.id.in_(document_ids)))
    touch(session, document_ids)
    originals = select(DocumentRow.duplicate_of).where(DocumentRow.duplicate_of.in_(document_ids)).distinct()
    for original in session.scalars(originals).all():
        for freed in duplicates.release(session, original or 0):
            refresh(session, freed, rematch=True)


def _catch_up(session: Session, row: DocumentRow) -> None:
    """Train may have added or changed a field while the document was away."""
    model = model_of(session, row.template_id)
    if model and row.status in EXTRACTED and kinds_of(model.lesson.fields).items() - decode_kinds(row.kinds).items():
        row.state = "waiting"


def _start_again(session: Session, row: DocumentRow) -> None:
    row.state = row.status = "waiting"
    row.message = row.model = row.look = row.route_doubt = None
    row.extracted = b"[]"
    if row.file:
        row.stage = "copied"
    refresh(session, row, rematch=True)


def _vouch_for_cuts(session: Session, row: DocumentRow) -> None:
    """The clerk has seen the document's pages, so a doubt about them is over."""
    if row.cut_doubt:
        row.message, row.cut_doubt = (row.message or "").replace(row.cut_doubt, "").strip() or None, None
        refresh(session, row)


def _carry(session: Session, row: DocumentRow, template_id: int) -> None:
    entry, old, new = entry_of(row), form_of(session, row.template_id), form_of(session, template_id)
    ids = {(new.names[key.name].casefold(), key.kind, key.repeats): key.name for key in new.keys}
    carried = {}
    for key in old.keys:
        if entry.is_corrected(key.name) and (one := ids.get((old.names[key.name].casefold(), key.kind, key.repeats))):
            carried[one] = tuple(replace(value, key=one, alternatives=()) for value in entry.values_of(key.name))
    row.template_id, row.corrections = template_id, msgspec.json.encode(carried)
    row.kinds = msgspec.json.encode({key.name: (key.kind, key.repeats) for key in new.keys})
