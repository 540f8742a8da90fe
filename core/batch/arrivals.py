"""A folder that a scanner or a mail program fills. It is polled, since network shares send no events."""

import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from core.batch.sources import find_sources
from core.errors import StudioError

# How a file of each kind begins, and what it has near its end once it is whole.
_ENDINGS = {b"%PDF-": b"%%EOF", b"\xff\xd8\xff": b"\xff\xd9", b"\x89PNG": b"IEND"}
_TAIL = 2048
# In settling times: the wait for a kind of file that has no ending, and for one whose ending has not come.
_UNMARKED, _CUT_SHORT = 5, 60


class Arrival(NamedTuple):
    """One state of one file."""

    path: str
    size: int
    modified: int  # nanoseconds


def arrival_of(path: str) -> Arrival | None:
    try:
        facts = os.stat(path)  # noqa: PTH116
    except OSError:
        return None
    return Arrival(path, facts.st_size, facts.st_mtime_ns)


class FolderWatcher:
    def __init__(
        self, folder: Path, seen: Iterable[Arrival] = (), settle: float = 2, clock: Callable[[], float] = time.monotonic
    ) -> None:
        """`seen` were taken before a restart. `settle` is how many seconds a file must stay as it is."""
        self._folder, self._settle, self._clock = folder, settle, clock
        self._seen = set(seen)
        self._since: dict[Arrival, float] = {}

    @property
    def waiting(self) -> int:
        """How many files may still be being written."""
        return len(self._since)

    def poll(self) -> list[Arrival]:
        """The files that are new or changed and now whole, each once. One that stays cut short comes in the end too."""
        try:
            os.scandir(self._folder).close()
        except OSError as error:
            raise StudioError(f"The folder {self._folder} cannot be opened: {error.strerror}.") from error
        present = filter(None, map(arrival_of, find_sources([str(self._folder)])[0]))
        now = self._clock()
        since = {file: self._since.get(file, now) for file in present if file not in self._seen}
        ready = [file for file, then in since.items() if self._has_settled(file, now - then)]
        self._seen.update(ready)
        self._since = {file: then for file, then in since.items() if file not in self._seen}
        return ready

    def forget(self, files: Iterable[Arrival]) -> None:
        """They could not be taken after all, so they are to come again."""
        self._seen.difference_update(files)

    def _has_settled(self, file: Arrival, seconds: float) -> bool:
        return seconds >= self._settle and seconds >= self._settle * _patience(file)


def _patience(file: Arrival) -> int:
    try:
        with open(file.path, "rb") as stream:  # noqa: PTH123
            head = stream.read(8)
            stream.seek(max(0, file.size - _TAIL))
            tail = stream.read(_TAIL)
    except OSError:  # Windows locks a file while it is written
        return _CUT_SHORT
    for beginning, ending in _ENDINGS.items():
        if head.startswith(beginning):
            return 1 if ending in tail else _CUT_SHORT
    # A copy may be given its full size first, and be filled afterwards.
    return _UNMARKED if head.strip(b"\0") else _CUT_SHORT
