"""Saves and loads the documents to extract, their results and their corrections."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from sqlalchemy import ColumnElement, func, select, update
from sqlalchemy.orm import Session, sessionmaker

from core.errors import StudioError
from core.review.entries import REVIEWABLE, Corrections, Entry, State
from core.schema import Result
from core.teaching.lesson import Field
from core.workspace.audit import record
from core.workspace.documents import reviews
from core.workspace.documents.queue import list_files, note_copies
from core.workspace.documents.reviews import Reversal, Review
from core.workspace.documents.rows import (
    WHOLE_ROWS,
    entry_of,
    follow_fields,
    put_reading,
    refresh,
    still_exported,
)
from core.workspace.tables import DocumentRow


class Documents:
    def __init__(self, sessions: sessionmaker[Session]) -> None:
        self._sessions = sessions

    def add(self, template_id: int | None, originals: Iterable[Path]) -> None:
        """Lists the files before anything is done with them, so that each is accounted for whatever happens next."""
        with self._sessions.begin() as session:
            list_files(session, template_id, originals)

    def uncopied(self, limit: int) -> dict[int, Path]:
        query = select(DocumentRow.id, DocumentRow.source).filter_by(stage="listed", state="waiting")
        with self._sessions() as session:
            rows = session.execute(query.order_by(DocumentRow.id).limit(limit))
            return {document_id: Path(os.fsdecode(source)) for document_id, source in rows}

    def record_copies(self, copies: Mapping[int, str | StudioError]) -> int:
        """Returns how many were dropped because the very same file was already listed."""
        with self._sessions.begin() as session:
            return note_copies(session, copies)

    def record_result(
        self, document_id: int, result: Result, fields: Collection[Field], model: str | None = None
    ) -> None:
        """`fields` are those that the model was trained on. Corrections are left as they are."""
        ids = {field.key.name: field.id for field in fields}
        values = [replace(value, key=ids[value.key]) for value in result.values]
        with self._sessions.begin() as session:
            if (row := session.get(DocumentRow, document_id)) is None:
                return
            known = row.message
            with still_exported(session, row):
                if result.status in REVIEWABLE:
                    follow_fields(session, row, fields)
                put_reading(session, row, values, result.message)
                _settle(row, result, known)
                row.model = model
                refresh(session, row, rematch=True)
            if row.template_id is None and row.file:  # it failed while being sorted again, so a new try starts there
                row.stage = "copied"
            record(session, "failed" if result.status == "failed" else "extracted", row)

    def save_review(self, document_id: int, corrections: Corrections, approved: bool) -> Reversal:
        return self.save_reviews([Review(document_id, corrections, "approved" if approved else None)])

    def save_reviews(self, wanted: Sequence[Review]) -> Reversal:
        with self._sessions.begin() as session:
            return reviews.save(session, wanted)

    def reverse(self, reversal: Reversal) -> Reversal:
        with self._sessions.begin() as session:
            return reviews.reverse(session, reversal)

    def extract_again(self, template_id: int | None, states: Collection[str], at_most: int | None = None) -> int:
        """Says how many now wait. A duplicate goes with the documents that it would otherwise be among."""
        among = (DocumentRow.state == "duplicate") & DocumentRow.status.in_(states)
        chosen = select(DocumentRow.id).where(_in(template_id), DocumentRow.state.in_(states) | among).limit(at_most)
        with self._sessions.begin() as session:
            waiting = update(DocumentRow).where(DocumentRow.id.in_(chosen)).values(state="waiting")
            return session.connection().execute(waiting).rowcount

    def entry(self, document_id: int) -> Entry | None:
        return next(iter(self.some([document_id])), None)

    def some(self, document_ids: Collection[int]) -> list[Entry]:
        with self._sessions() as session:
            return list(map(entry_of, session.execute(WHOLE_ROWS.where(DocumentRow.id.in_(document_ids)))))

    def entries(self, template_id: int | None, states: Collection[State]) -> Iterator[Entry]:
        """Fetched now and decoded on demand, so that another thread can take the time."""
        with self._sessions() as session:
            return map(
                entry_of, session.execute(WHOLE_ROWS.where(_in(template_id), DocumentRow.state.in_(states))).all()
            )

    def looks(self, document_ids: Collection[int]) -> dict[int, tuple[bytes | None, str]]:
        query = select(DocumentRow.id, DocumentRow.look, DocumentRow.heading).where(DocumentRow.id.in_(document_ids))
        with self._sessions() as session:
            return {row.id: (row.look, row.heading) for row in session.execute(query)}

    def states(self, template_id: int | None, among: Collection[int] | None = None) -> dict[int, State]:
        query = select(DocumentRow.id, DocumentRow.state).where(_in(template_id)).order_by(DocumentRow.id)
        if among is not None:
            query = query.where(DocumentRow.id.in_(among))
        with self._sessions() as session:
            # The driver's own rows, since wrapping 50,000 of them would hold up the window.
            return dict(session.connection().execute(query).cursor.fetchall())

    def counts(self) -> dict[int | None, Counter[str]]:
        """How many documents each template has in each state. The inbox is under None."""
        groups = (DocumentRow.template_id, DocumentRow.state)
        counts: dict[int | None, Counter[str]] = defaultdict(Counter)
        with self._sessions() as session:
            for template_id, state, count in session.execute(select(*groups, func.count()).group_by(*groups)):
                counts[template_id][state] = count
        return counts

    def files(self) -> set[str]:
        with self._sessions() as session:
            return {file for file in session.scalars(select(DocumentRow.file)) if file}


def _in(template_id: int | None) -> ColumnElement[bool]:
    return DocumentRow.template_id == template_id


def _settle(row: DocumentRow, result: Result, known: str | None) -> None:
    """A decision outlasts a new reading, except that no approval covers a doubt beyond the `known` one."""
    failed = result.status not in REVIEWABLE
    if failed:
        row.message = result.message
    still_approved = row.status == "approved" and not failed and (row.message or "") in (known or "")
    if not still_approved and row.status != "rejected":
        row.status = result.status
    row.state = row.status
