"""Small things that the workspace remembers, each a JSON value under a key."""

from typing import Any

import msgspec
from sqlalchemy.orm import Session, sessionmaker

from core.workspace.tables import PreferenceRow


class Preferences:
    def __init__(self, sessions: sessionmaker[Session]) -> None:
        self._sessions = sessions

    def get(self, key: str, default: Any = None, kind: Any = Any) -> Any:
        with self._sessions() as session:
            row = session.get(PreferenceRow, key)
            return default if row is None else msgspec.json.decode(row.value, type=kind)

    def set(self, key: str, value: object) -> None:
        with self._sessions.begin() as session:
            session.merge(PreferenceRow(key=key, value=msgspec.json.encode(value)))
