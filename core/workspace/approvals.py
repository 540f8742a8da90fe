"""Saves and loads how each of one template's documents had been read when it was approved."""

from collections.abc import Collection, Sequence

import msgspec
from sqlalchemy import delete, insert, or_, select
from sqlalchemy.orm import Session, sessionmaker

from core.learning.outcomes import Approval, Outcome, outcome_of
from core.teaching.lesson import Field
from core.workspace.documents.rows import WHOLE_ROWS, entry_of
from core.workspace.tables import DocumentRow, OutcomeRow

_MOST_LISTED = 2000
_decode = msgspec.json.Decoder(Outcome).decode


class Approvals:
    """An outcome outlives its document, so that clearing the list keeps the record and what was learned."""

    def __init__(self, sessions: sessionmaker[Session], template_id: int) -> None:
        self._sessions, self._template_id = sessions, template_id
        self._own = OutcomeRow.template_id == template_id
        self._approved = (DocumentRow.template_id == template_id, DocumentRow.state == "approved")

    def note(self, document_ids: Sequence[int], fields: Sequence[Field]) -> bool:
        """Follows the documents' review: approved, approved anew, or no longer. Tells whether any was or is."""
        with self._sessions.begin() as session:
            gone = delete(OutcomeRow).where(OutcomeRow.document_id.in_(document_ids)).returning(OutcomeRow.id)
            withdrawn = session.execute(gone).all()
            entries = map(entry_of, session.execute(WHOLE_ROWS.where(DocumentRow.id.in_(document_ids))))
            rows = [
                {
                    "template_id": self._template_id,
                    "document_id": entry.id,
                    "outcome": msgspec.json.encode(outcome_of(entry, fields)),
                }
                for entry in entries
                if entry.approved and entry.template_id == self._template_id
            ]
            if rows:
                session.execute(insert(OutcomeRow), rows)
        return bool(withdrawn or rows)

    def overlooked(self) -> list[int]:
        """The documents whose last review was never noted, because the program ended first."""
        noted = select(OutcomeRow.document_id).where(self._own)
        missing = select(DocumentRow.id).where(*self._approved, DocumentRow.id.not_in(noted))
        undone = or_(DocumentRow.status != "approved", DocumentRow.template_id.is_distinct_from(self._template_id))
        stale = select(DocumentRow.id).where(DocumentRow.id.in_(noted), undone)
        with self._sessions() as session:
            return sorted((*session.scalars(missing), *session.scalars(stale)))

    def outcomes(self, after: int = 0, limit: int = _MOST_LISTED) -> dict[int, Outcome]:
        """The latest, by approval, oldest first."""
        query = select(OutcomeRow.id, OutcomeRow.outcome).where(self._own, OutcomeRow.id > after)
        with self._sessions() as session:
            rows = session.execute(query.order_by(OutcomeRow.id.desc()).limit(limit)).all()
        return {approval: _decode(outcome) for approval, outcome in reversed(rows)}

    def newest(self) -> int:
        return max(self.outcomes(limit=1), default=0)

    def standing(self, approvals: Collection[int]) -> set[int]:
        with self._sessions() as session:
            return set(session.scalars(select(OutcomeRow.id).where(OutcomeRow.id.in_(approvals))))

    def listed(self) -> list[int]:
        """The latest approvals whose documents are still there, oldest first."""
        query = select(OutcomeRow.id).join(DocumentRow, DocumentRow.id == OutcomeRow.document_id).where(self._own)
        with self._sessions() as session:
            return list(session.scalars(query.order_by(OutcomeRow.id.desc()).limit(_MOST_LISTED)))[::-1]

    def fetch(self, approvals: Collection[int]) -> list[Approval]:
        """Oldest first, without those whose documents are gone."""
        with self._sessions() as session:
            rows = session.scalars(select(OutcomeRow).where(OutcomeRow.id.in_(approvals)).order_by(OutcomeRow.id)).all()
            documents = WHOLE_ROWS.where(DocumentRow.id.in_([row.document_id for row in rows]), *self._approved)
            entries = {entry.id: entry for entry in map(entry_of, session.execute(documents))}
            return [
                Approval(row.id, entries[row.document_id], _decode(row.outcome))
                for row in rows
                if row.document_id in entries
            ]
