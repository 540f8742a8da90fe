"""Changes how one template's undecided documents were read, without sending them back to wait."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session, sessionmaker

from core.learning.comparing import Difference
from core.review.entries import State
from core.schema import Value
from core.workspace.audit import record
from core.workspace.documents.rows import form_of, put_reading, refresh, still_exported
from core.workspace.tables import DocumentRow

UNDECIDED: tuple[State, ...] = ("review", "ok")


class Reread(NamedTuple):
    values: tuple[Value, ...]  # by field id
    message: str | None
    model: str | None
    differences: Sequence[Difference] = ()  # for the audit trail


class Rereading:
    def __init__(self, sessions: sessionmaker[Session], template_id: int) -> None:
        self._sessions, self._template_id = sessions, template_id
        self._own = DocumentRow.template_id == template_id

    def undecided(self, state: State, unless_read_by: str | None = None) -> list[int]:
        """Without those that have been exported, whose values are already elsewhere."""
        query = select(DocumentRow.id).where(self._own, DocumentRow.state == state, DocumentRow.exported.is_(None))
        if unless_read_by:
            query = query.where(DocumentRow.model.is_distinct_from(unless_read_by))
        with self._sessions() as session:
            return sorted(session.scalars(query))

    def save(self, readings: Mapping[int, Reread], action: str = "repaired") -> None:
        """Corrections stay as they are, and so does any document that was decided meanwhile."""
        chosen = select(DocumentRow).where(self._own, DocumentRow.id.in_(readings), DocumentRow.state.in_(UNDECIDED))
        with self._sessions.begin() as session:
            for row in session.scalars(chosen).all():
                values, message, row.model, differences = readings[row.id]
                with still_exported(session, row):
                    put_reading(session, row, values, message)
                    refresh(session, row)
                for one in differences:
                    name = form_of(session, self._template_id).names.get(one.field_id)
                    record(session, action, row, field=name, before=one.before, after=one.after)
