"""A folder that a scanner or a mail program fills. It is polled, since network shares send no events."""

import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from core.batch import find_sources


class Arrival(NamedTuple):
    path: str
    size: int
    modified: int  # nanoseconds


class FolderWatcher:
    def __init__(
        self, folder: Path, seen: Iterable[Arrival] = (), settle: float = 2, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._folder, self._settle, self._clock = folder, settle, clock
        self._seen = set(seen)
        self._since: dict[Arrival, float] = {}

    def poll(self) -> list[Arrival]:
        now, present = self._clock(), []
        for path in find_sources([str(self._folder)])[0]:
            try:
                facts = os.stat(path)
            except OSError:
                continue
            present.append(Arrival(path, facts.st_size, facts.st_mtime_ns))
        self._since = {file: self._since.get(file, now) for file in present if file not in self._seen}
        ready = [file for file, since in self._since.items() if now - since >= self._settle]
        self._seen.update(ready)
        return ready
