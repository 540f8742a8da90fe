"""What `watch` has done. A file and its results are noted in one transaction, so a kill loses and doubles nothing."""

import os
import sqlite3
from collections import ChainMap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import msgspec

from core.batch.arrivals import Arrival
from core.batch.duplicates import checked
from core.batch.steps import Outcome
from core.errors import StudioError
from core.schema import Result

# Text that may hold a file's name is kept as bytes, since a name need not be valid Unicode.
_TABLES = """
CREATE TABLE IF NOT EXISTS files (path BLOB PRIMARY KEY, size INTEGER, modified INTEGER, digest TEXT);
CREATE TABLE IF NOT EXISTS firsts (key BLOB PRIMARY KEY, place BLOB);
CREATE TABLE IF NOT EXISTS results (number INTEGER PRIMARY KEY, source BLOB, message BLOB, rest BLOB);
CREATE TABLE IF NOT EXISTS notes (name TEXT PRIMARY KEY, value INTEGER);
"""


class Journal:
    def __init__(self, path: Path, folder: Path) -> None:
        """Files are noted by their place in `folder`, so the folder may be spelt another way next time."""
        self._path, self._folder = path, folder
        with self._explaining():
            self._database = sqlite3.connect(path, timeout=0)
            try:
                # The lock is held until this process ends, however it ends.
                self._database.executescript(f"PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; {_TABLES} COMMIT;")
            except sqlite3.Error:
                self.close()
                raise
            rows = self._database.execute("SELECT key, place FROM firsts")
            self._firsts = {os.fsdecode(key): os.fsdecode(place) for key, place in rows}

    def close(self) -> None:
        self._database.close()

    def taken(self) -> list[Arrival]:
        rows = self._database.execute("SELECT path, size, modified FROM files")
        return [Arrival(os.path.join(self._folder, os.fsdecode(path)), *state) for path, *state in rows]  # noqa: PTH118

    def record(self, file: Arrival, outcomes: Iterable[Outcome]) -> list[Result]:
        """The new results. A file that was only saved again, with the same bytes, gives none."""
        outcomes = list(outcomes)
        place = os.fsencode(os.path.relpath(file.path, self._folder))
        digest = next((outcome.digest for outcome in outcomes if outcome.digest), None)
        new: dict[str, str] = {}
        with self._explaining(), self._database as database:
            same = database.execute("SELECT 1 FROM files WHERE path = ? AND digest = ?", (place, digest)).fetchone()
            results = [] if same else [checked(outcome, ChainMap(new, self._firsts)) for outcome in outcomes]
            database.execute("REPLACE INTO files VALUES (?, ?, ?, ?)", (place, file.size, file.modified, digest))
            database.executemany("INSERT INTO firsts VALUES (?, ?)", [tuple(map(os.fsencode, p)) for p in new.items()])
            database.executemany("INSERT INTO results (source, message, rest) VALUES (?, ?, ?)", map(_packed, results))
        self._firsts |= new
        return results

    def count(self) -> int:
        return self._database.execute("SELECT coalesce(max(number), 0) FROM results").fetchone()[0]

    def results(self, after: int = 0) -> Iterator[Result]:
        query = "SELECT source, message, rest FROM results WHERE number > ? ORDER BY number"
        for source, message, rest in self._database.execute(query, (after,)):
            result = msgspec.msgpack.decode(rest, type=Result)
            yield replace(result, source=os.fsdecode(source), message=os.fsdecode(message) or None)

    def noted(self, name: str) -> int | None:
        row = self._database.execute("SELECT value FROM notes WHERE name = ?", (name,)).fetchone()
        return row[0] if row else None

    def note(self, **values: int | None) -> None:
        with self._explaining(), self._database as database:
            database.executemany("REPLACE INTO notes VALUES (?, ?)", values.items())

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname == "SQLITE_BUSY":
                raise StudioError("Another `gc-studio watch` is already writing to this file.") from error
            raise StudioError(f"{self._path}, the list of what is done, cannot be used: {error}.") from error


def _packed(result: Result) -> tuple[bytes, bytes, bytes]:
    values = tuple(replace(value, alternatives=()) for value in result.values)
    rest = msgspec.msgpack.encode(replace(result, source="", message=None, values=values), enc_hook=float)
    return os.fsencode(result.source), os.fsencode(result.message or ""), rest
