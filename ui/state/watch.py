"""The folder that a scanner or a mail program fills. What arrives there goes to the inbox."""

import os
import time
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from core.batch.arrivals import Arrival, FolderWatcher
from core.chunks import chunks
from core.errors import StudioError
from ui.state.studio import Studio

_KEY = "watched folder"
_SECONDS = 2.0  # between looks, and for which a file must have been left alone


class Watch(QObject):
    changed = Signal()

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self._studio, self._workspace = studio, studio.workspace
        saved = self._workspace.preferences.get(_KEY, None, bytes | None)
        self.folder = Path(os.fsdecode(saved)) if saved else None
        self.problem: str | None = None
        self._round = 0  # tells an answer about the folder before from one about this
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._poll)
        studio.closing.connect(self._timer.stop)

    def choose(self, folder: Path | None) -> None:
        if folder:
            folder, own = folder.resolve(), self._workspace.folder.resolve()
            if own.is_relative_to(folder) or folder.is_relative_to(own):
                self._studio.warn(self.tr("GC Studio keeps its own copies there. Choose the folder that you scan to."))
                return
        self._workspace.preferences.set(_KEY, os.fsencode(folder) if folder else None)
        self.folder = folder
        self.start()

    def start(self) -> None:
        self._round += 1
        self._timer.stop()
        self.problem = None
        if self.folder:
            seen = (Arrival(*known) for known in self._workspace.queue.arrivals())
            self._watcher = cache(partial(FolderWatcher, self.folder, seen, _SECONDS))  # made in the thread
            self._poll()
        self.changed.emit()

    def _poll(self) -> None:
        watcher, answer = self._watcher, partial(self._polled, self._round, time.monotonic())
        self._studio.threads.run(lambda: watcher().poll(), answer, answer)

    def _polled(self, asked_in: int, started: float, outcome: list[Arrival] | StudioError) -> None:
        if asked_in != self._round:
            return
        # A folder with years of scans takes a while to list, and is looked at less often.
        self._timer.start(round(1000 * max(_SECONDS, min(30, 10 * (time.monotonic() - started)))))
        problem = str(outcome) if isinstance(outcome, StudioError) else None
        if problem != self.problem:
            self.problem = problem
            self.changed.emit()
        if isinstance(outcome, list) and outcome:
            self._studio.slices.run(self._taking(outcome))

    def _taking(self, arrivals: list[Arrival]) -> Iterator[None]:
        for some in chunks(arrivals, 400):
            self._workspace.queue.take_arrivals(some)
            self._studio.batch.advance()
            self._studio.announce_soon()
            yield
