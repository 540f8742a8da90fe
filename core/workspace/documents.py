"""Saves and loads the documents to extract, their results and their corrections."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import msgspec
from sqlalchemy import delete, func, insert, select, update
from sqlalchemy.orm import Session, sessionmaker

from core.errors import StudioError
from core.schema import Result, Value
from core.workspace.alignment import aligned
from core.workspace.entries import REVIEWABLE, Corrections, Entry, State
from core.workspace.files import digest_of, printable
from core.workspace.lesson import Field
from core.workspace.tables import DocumentRow
from core.workspace.templates import TRAINED

_WHOLE_ROWS = select(*DocumentRow.__table__.columns).order_by(DocumentRow.id)


class Documents:
    def __init__(self, sessions: sessionmaker[Session]) -> None:
        self._sessions = sessions

    def add(self, template_id: int, originals: Iterable[Path]) -> None:
        """Lists the files before anything is done with them, so that each is accounted for whatever happens next."""
        if rows := [{"template_id": template_id, "source": os.fsencode(path)} for path in originals]:
            with self._sessions.begin() as session:
                session.execute(insert(DocumentRow), rows)

    def uncopied(self, limit: int) -> dict[int, Path]:
        query = select(DocumentRow.id, DocumentRow.source).filter_by(file=None, state="waiting")
        with self._sessions() as session:
            rows = session.execute(query.order_by(DocumentRow.id).limit(limit))
            return {document_id: Path(os.fsdecode(source)) for document_id, source in rows}

    def record_copies(self, copies: Mapping[int, str | StudioError]) -> int:
        """Returns how many were dropped because the very same file was already listed."""
        repeats = 0
        with self._sessions.begin() as session:
            for row in session.scalars(select(DocumentRow).where(DocumentRow.id.in_(copies)).order_by(DocumentRow.id)):
                copy = copies[row.id]
                if isinstance(copy, StudioError):
                    row.state, row.status, row.message = "failed", "failed", str(copy)
                    continue
                same = select(DocumentRow.source).filter_by(template_id=row.template_id, digest=digest_of(copy))
                twins = session.scalars(same.order_by(DocumentRow.id)).all()
                if row.source in twins:
                    session.delete(row)
                    repeats += 1
                    continue
                row.file, row.digest = copy, digest_of(copy)
                if twins:
                    row.state = row.status = "duplicate"
                    row.message = f"This is the same file as {printable(twins[0])}."
        return repeats

    def next_waiting(self) -> Entry | None:
        query = _WHOLE_ROWS.where(
            DocumentRow.state == "waiting", DocumentRow.file.is_not(None), DocumentRow.template_id.in_(TRAINED)
        )
        with self._sessions() as session:
            row = session.execute(query.limit(1)).first()
        return _entry(row) if row else None

    def record_result(self, document_id: int, result: Result, fields: Iterable[Field]) -> None:
        """`fields` are those that the model was trained on. Corrections are left as they are."""
        ids = {field.key.name: field.id for field in fields}
        values = [replace(value, key=ids[value.key]) for value in result.values]
        with self._sessions.begin() as session:
            if (row := session.get(DocumentRow, document_id)) is None:
                return
            if result.message not in (None, row.message):  # a doubt that no approval can have covered
                row.status = result.status
            row.message, row.extracted = result.message, msgspec.json.encode(values)
            row.state = row.status = _entry(row).verdict() if result.status in REVIEWABLE else result.status

    def save_review(self, document_id: int, corrections: Corrections, approved: bool) -> None:
        """The state is worked out afresh, since an undo may come after the document was extracted again."""
        with self._sessions.begin() as session:
            if (row := session.get(DocumentRow, document_id)) is None:
                return
            row.corrections = msgspec.json.encode(corrections)
            if row.status in REVIEWABLE:
                row.status = replace(_entry(row), approved=approved).verdict()
            if row.state != "waiting":
                row.state = row.status

    def revise_corrections(self, template_id: int, revise: Callable[[Entry], Corrections]) -> None:
        corrected = select(DocumentRow).where(DocumentRow.template_id == template_id, DocumentRow.corrections != b"{}")
        with self._sessions.begin() as session:
            for row in session.scalars(corrected).all():
                row.corrections = msgspec.json.encode(revise(_entry(row)))

    def extract_again(self, template_id: int, states: Collection[State]) -> None:
        chosen = update(DocumentRow).where(DocumentRow.template_id == template_id, DocumentRow.state.in_(states))
        with self._sessions.begin() as session:
            session.execute(chosen.values(state="waiting"))

    def remove(self, document_ids: Iterable[int]) -> None:
        """A duplicate whose original goes is a duplicate no longer."""
        unwanted, first_of = set(document_ids), {}
        listing = select(DocumentRow.id, DocumentRow.template_id, DocumentRow.digest, DocumentRow.state)
        with self._sessions.begin() as session:
            for start in range(0, len(ids := sorted(unwanted)), 500):  # SQLite limits a statement's variables
                session.execute(delete(DocumentRow).where(DocumentRow.id.in_(ids[start : start + 500])))
            originals_last = listing.order_by(DocumentRow.state != "duplicate", DocumentRow.id.desc())
            for row in session.execute(originals_last).all():
                first_of[row.template_id, row.digest] = row
            for row in first_of.values():
                if row.state == "duplicate":
                    freed = update(DocumentRow).filter_by(id=row.id)
                    session.execute(freed.values(state="waiting", status="waiting", message=None))

    def entry(self, document_id: int) -> Entry | None:
        with self._sessions() as session:
            row = session.execute(_WHOLE_ROWS.where(DocumentRow.id == document_id)).first()
        return _entry(row) if row else None

    def entries(self, template_id: int, states: Collection[State]) -> Iterator[Entry]:
        """Fetched now and decoded on demand, so that another thread can take the time."""
        query = _WHOLE_ROWS.where(DocumentRow.template_id == template_id, DocumentRow.state.in_(states))
        with self._sessions() as session:
            return map(_entry, session.execute(query).all())

    def states(self, template_id: int) -> dict[int, State]:
        query = select(DocumentRow.id, DocumentRow.state).filter_by(template_id=template_id).order_by(DocumentRow.id)
        with self._sessions() as session:
            return {document_id: cast(State, state) for document_id, state in session.execute(query)}

    def counts(self) -> dict[int, Counter[str]]:
        """How many documents each template has in each state."""
        groups = (DocumentRow.template_id, DocumentRow.state)
        counts: dict[int, Counter[str]] = defaultdict(Counter)
        with self._sessions() as session:
            for template_id, state, count in session.execute(select(*groups, func.count()).group_by(*groups)):
                counts[template_id][state] = count
        return counts

    def files(self) -> set[str]:
        with self._sessions() as session:
            return {file for file in session.scalars(select(DocumentRow.file)) if file}


def _entry(row: Any) -> Entry:
    extracted = msgspec.json.decode(row.extracted, type=tuple[Value, ...])
    corrections = msgspec.json.decode(row.corrections, type=dict[str, tuple[Value, ...]])
    source, approved, extracted = printable(row.source), row.status == "approved", aligned(extracted, corrections)
    return Entry(row.id, row.template_id, source, row.file, row.state, row.message, extracted, corrections, approved)
