"""Who changed what, and when. A line is written in the same transaction as the change that it tells of."""

import getpass
import time
from dataclasses import dataclass, fields
from functools import cache
from typing import Any

from sqlalchemy import func, or_, select
from sqlalchemy.orm import Session, sessionmaker

from core.workspace.tables import AuditRow, DocumentRow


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
        known = {column: getattr(document, column) for column in ("template_id", "name", "digest", "model")}
        details = {"document_id": document.id, **known, **details}
    session.add(AuditRow(time=time.time(), user=_user(), action=action, **details))


@cache
def _user() -> str:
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
            texts = (AuditRow.user, AuditRow.action, AuditRow.name, AuditRow.digest, AuditRow.field)
            texts += (AuditRow.before, AuditRow.after)  # type: ignore[assignment]
            query = query.where(or_(*(text.icontains(containing, autoescape=True) for text in texts)))
        with self._sessions() as session:
            return [AuditLine(*row) for row in session.execute(query.limit(limit))]

    def count(self, template_id: int) -> int:
        with self._sessions() as session:
            return session.scalar(select(func.count()).where(AuditRow.template_id == template_id)) or 0
