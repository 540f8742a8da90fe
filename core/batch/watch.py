"""Extracts whatever arrives in a folder, for as long as it runs, and carries on after a restart."""

import os
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from pathlib import Path

from core.batch.arrivals import Arrival, FolderWatcher, arrival_of
from core.batch.journal import Journal
from core.batch.readers import usual_readers
from core.batch.runner import outcomes
from core.errors import StudioError
from core.export.jsonl_file import json_line
from core.routing.intake import Order
from core.schema import Result


def journal_of(output: Path) -> Path:
    return output.with_name(f"{output.name}.watch")


class Watch:
    def __init__(self, folder: Path, output: Path, settle: float) -> None:
        self._output = output
        self._journal = Journal(journal_of(output), folder)
        self._watcher = FolderWatcher(folder, self._journal.taken(), settle)

    def close(self) -> None:
        self._journal.close()

    @property
    def done(self) -> int:
        return self._journal.count()

    @property
    def waiting(self) -> int:
        return self._watcher.waiting

    def arrivals(self) -> list[Arrival]:
        return self._watcher.poll()

    def extract(
        self, order: Order, arrivals: list[Arrival], readers: int | None
    ) -> Generator[list[Result], None, None]:
        """The results of each file, once they are safely noted."""
        count = usual_readers(order.engines[0]) if readers is None else readers
        by_path = {file.path: file for file in arrivals}
        try:
            with closing(outcomes(order, list(by_path), readers=count)) as files:
                for given, own in files:
                    finished, now = list(own), arrival_of(given.source)
                    # One that has changed since, or that vanished unread as a share went offline, will come again.
                    if now == by_path[given.source] or (now is None and finished[0].digest):
                        results = self._journal.record(by_path[given.source], finished)
                        del by_path[given.source]
                        yield results
        finally:
            self._watcher.forget(by_path.values())

    def append(self) -> None:
        """Adds the results that a JSON Lines output lacks. Its reader may move it away at any time."""
        written, count = self._journal.noted("written") or 0, self._journal.count()
        if written == count:
            return
        lines = "".join(map(json_line, self._journal.results(written))).encode()
        try:
            with self._output.open("a+b") as file:
                start = self._journal.noted("appending_at")
                file.seek(start or 0)
                begun = file.read(len(lines)) if start is not None else b""
                if not (begun and lines.startswith(begun)):  # no earlier attempt got anywhere
                    begun = b""
                    self._journal.note(appending_at=file.seek(0, os.SEEK_END))
                file.write(lines[len(begun) :])
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise StudioError(f"{self._output} cannot be written: {error.strerror}.") from error
        self._journal.note(written=count, appending_at=None)

    def rewrite(self, export: Callable[[Iterable[Result]], object]) -> None:
        """Writes a spreadsheet anew, with all results so far, if it lacks some."""
        if (count := self._journal.count()) != (self._journal.noted("written") or 0):
            export(self._journal.results())
            self._journal.note(written=count)
