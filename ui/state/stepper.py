"""A long look through the database, which only the window's thread may use, taken between the window's events."""

import time
from collections.abc import Callable, Generator
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

_T = TypeVar("_T")
_SECONDS, _QUIET_SECONDS = 0.012, 0.2


class Stepper(QObject):
    """Unlike the studio's queue of saves, it only reads, so its work can be dropped for newer work at any point."""

    progressed = Signal(float)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._job: tuple[Generator[float, None, Any], Callable[[Any], object]] | None = None
        self._quiet_until = 0.0
        self._timer = QTimer(self, singleShot=True, interval=1)
        self._timer.timeout.connect(self._advance)

    @property
    def running(self) -> bool:
        return self._job is not None

    def run(self, work: Generator[float, None, _T], done: Callable[[_T], object]) -> None:
        """`work` yields the share that is done. Short work is done at once."""
        self._job, self._quiet_until = (work, done), time.monotonic() + _QUIET_SECONDS
        self._advance()

    def cancel(self) -> None:
        self._job = None

    def _advance(self) -> None:
        if self._job is None:
            return
        (work, done), self._job = self._job, None  # work that raises is over
        until = time.monotonic() + _SECONDS
        try:
            share = next(work)
            while time.monotonic() < until:
                share = next(work)
        except StopIteration as finished:
            outcome = finished.value
        else:
            self._job = (work, done)
            self._timer.start()
            if until > self._quiet_until:
                self._quiet_until = until + _QUIET_SECONDS
                self.progressed.emit(share)
            return
        done(outcome)
