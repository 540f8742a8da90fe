"""Saves and loads the documents to extract, their results and their corrections."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import msgspec
from sqlalchemy import ColumnElement, func, select, update
from sqlalchemy.orm import Session, sessionmaker

from core.errors import StudioError
from core.review.entries import REVIEWABLE, Corrections, Entry, State
from core.schema import Result, Value
from core.teaching.lesson import Field
from core.workspace.audit import record
from core.workspace.documents.queue import list_files, note_copies
from core.workspace.documents.rows import EXTRACTED, WHOLE_ROWS, entry_of, form_of, refresh
from core.workspace.tables import DocumentRow

_NOTHING = Value("")


class Review(NamedTuple):
    document_id: int
    corrections: Corrections
    decision: str | None  # "approved" or "rejected"; anything else leaves it undecided
    only_over: Corrections | None = None  # if given, it is dropped unless these are the corrections still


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
        self, document_id: int, result: Result, fields: Iterable[Field], model: str | None = None
    ) -> None:
        """`fields` are those that the model was trained on. Corrections are left as they are."""
        ids = {field.key.name: field.id for field in fields}
        values = [replace(value, key=ids[value.key]) for value in result.values]
        with self._sessions.begin() as session:
            if (row := session.get(DocumentRow, document_id)) is None:
                return
            message = " ".join(filter(None, (result.message, row.doubt if result.status != "failed" else None))) or None
            uncovered = message not in (None, row.message)  # a doubt that no approval can have covered
            if (
                result.status not in REVIEWABLE
                or row.status not in EXTRACTED
                or (uncovered and row.status != "rejected")
            ):
                row.status = result.status
            row.state, row.message, row.model = row.status, message, model
            row.extracted = msgspec.json.encode(values)
            if row.template_id is None and row.file:  # it failed while being sorted again, so a new try starts there
                row.stage = "copied"
            refresh(session, row, rematch=True)
            record(session, "failed" if result.status == "failed" else "extracted", row)

    def save_review(self, document_id: int, corrections: Corrections, approved: bool) -> None:
        self.save_reviews([Review(document_id, corrections, "approved" if approved else None)])

    def save_reviews(self, reviews: Sequence[Review]) -> None:
        """The state is worked out afresh, since an undo may come after the document was extracted again."""
        chosen = select(DocumentRow).where(DocumentRow.id.in_([review.document_id for review in reviews]))
        with self._sessions.begin() as session:
            rows = {row.id: row for row in session.scalars(chosen)}
            for review in reviews:
                if row := rows.get(review.document_id):
                    _save_review(session, row, review)

    def revise_corrections(self, template_id: int, revise: Callable[[Entry], Corrections]) -> None:
        corrected = select(DocumentRow).where(DocumentRow.template_id == template_id, DocumentRow.corrections != b"{}")
        with self._sessions.begin() as session:
            for row in session.scalars(corrected).all():
                row.corrections = msgspec.json.encode(revise(entry_of(row)))

    def extract_again(self, template_id: int | None, states: Collection[State]) -> None:
        """A duplicate goes with the documents that it would otherwise be among."""
        among = (DocumentRow.state == "duplicate") & DocumentRow.status.in_(states)
        chosen = update(DocumentRow).where(_in(template_id), DocumentRow.state.in_(states) | among)
        with self._sessions.begin() as session:
            session.execute(chosen.values(state="waiting"), execution_options={"synchronize_session": False})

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


def _save_review(session: Session, row: DocumentRow, review: Review) -> None:
    before, was = entry_of(row), row.status
    if review.only_over is not None and review.only_over != before.corrections:
        return
    row.corrections = msgspec.json.encode(review.corrections)
    if was in EXTRACTED:
        row.status = review.decision if review.decision in ("approved", "rejected") else "review"
    refresh(session, row, rematch=(was == "rejected") != (row.status == "rejected"))

    after = replace(before, corrections=review.corrections)
    for field_id in dict.fromkeys((*before.corrections, *after.corrections)):
        for place, old, new in _differences(before.values_of(field_id), after.values_of(field_id)):
            name = form_of(session, row.template_id).names.get(field_id, field_id)
            record(session, "corrected", row, field=name + place, before=old, after=new)
    if row.status != was and {row.status, was} & {"approved", "rejected"}:
        record(session, row.status if row.status in ("approved", "rejected") else "reopened", row)


def _differences(before: Sequence[Value], after: Sequence[Value]) -> Iterator[tuple[str, str | None, str | None]]:
    old, new = ({(at if one.row is None else one.row): one for at, one in enumerate(side)} for side in (before, after))
    for at in sorted(old.keys() | new.keys()):
        was, now = old.get(at, _NOTHING), new.get(at, _NOTHING)
        place = "" if was.row is None and now.row is None else f", row {at + 1}"
        if was.text != now.text:
            yield place, was.text, now.text
        elif was.value != now.value:
            yield place, was.value, now.value
