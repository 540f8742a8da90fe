"""Who changed what, and when. A line is written in the same transaction as the change that it tells of."""

import getpass
import time
from collections.abc import Collection
from dataclasses import dataclass, fields
from functools import cache
from typing import Any

from sqlalchemy import func, insert, literal, or_, select
from sqlalchemy.orm import Session, sessionmaker

from core.chunks import chunks
from core.workspace.tables import AuditRow, DocumentRow

_INSERT = insert(AuditRow)
_OF_THE_DOCUMENT = ("template_id", "name", "digest", "model")


@dataclass(frozen=True, slots=True)
class AuditLine:
    id: int
    time: float
    user: str
    action: str
    template_id: int | None
    document_id: int | None
    name: str | None
    digest: str | None  # the start of the file's SHA-256
    model: str | None  # the file of the model that extracted it
    field: str | None
    before: str | None
    after: str | None


def record(session: Session, action: str, document: DocumentRow | None = None, **details: Any) -> None:
    """`details` are columns of AuditRow."""
    if document is not None:
        known = {column: getattr(document, column) for column in _OF_THE_DOCUMENT}
        details = {"document_id": document.id, **known, **details}
    session.connection().execute(_INSERT, {"time": time.time(), "user": user_name(), "action": action, **details})


def record_each(session: Session, action: str, document_ids: Collection[int], after: str | None = None) -> None:
    """The same line for many documents, without loading them."""
    known = {column: getattr(DocumentRow, column) for column in _OF_THE_DOCUMENT}
    told = {"time": time.time(), "user": user_name(), "action": action, "after": after}
    columns = {"document_id": DocumentRow.id, **known, **{name: literal(value) for name, value in told.items()}}
    for ids in chunks(document_ids, 5000):
        chosen = select(*columns.values()).where(DocumentRow.id.in_(ids))
        session.execute(_INSERT.from_select(list(columns), chosen))


@cache
def user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # an account with no name, as in a container
        return ""


class Audit:
    def __init__(self, sessions: sessionmaker[Session]) -> None:
        self._sessions = sessions

    def lines(
        self,
        template_id: int | None = None,
        document_id: int | None = None,
        containing: str = "",
        before_id: int | None = None,
        limit: int | None = 500,
    ) -> list[AuditLine]:
        """Newest first. For the next page, give the last line's id as `before_id`."""
        query = select(*(getattr(AuditRow, one.name) for one in fields(AuditLine))).order_by(AuditRow.id.desc())
        if template_id is not None:
            query = query.filter_by(template_id=template_id)
        if document_id is not None:
            query = query.filter_by(document_id=document_id)
        if before_id is not None:
            query = query.where(AuditRow.id < before_id)
        if containing:
            texts = (column for column in AuditRow.__table__.columns if column.type.python_type is str)
            query = query.where(or_(*(text.icontains(containing, autoescape=True) for text in texts)))
        with self._sessions() as session:
            return [AuditLine(*row) for row in session.execute(query.limit(limit))]

    def count(self, template_id: int) -> int:
        with self._sessions() as session:
            return session.scalar(select(func.count()).where(AuditRow.template_id == template_id)) or 0
