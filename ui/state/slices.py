"""Long work on the database, done a short step at a time between the window's events."""

from collections import deque
from collections.abc import Iterator

from PySide6.QtCore import QObject, QTimer

_OVER = object()


class Slices(QObject):
    """Runs each piece of work to its end before the next, so an undo never overtakes what it undoes."""

    def __init__(self) -> None:
        super().__init__()
        self._waiting: deque[Iterator[object]] = deque()
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._step)

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def run(self, work: Iterator[object]) -> None:
        """With nothing ahead of it, the first step is taken at once: work that never yields is done on return."""
        self._waiting.append(work)
        if len(self._waiting) == 1:
            self._step()

    def finish(self) -> None:
        while self._waiting:
            self._step()

    def drop(self) -> None:
        self._waiting.clear()

    def _step(self) -> None:
        over = True
        try:
            over = not self._waiting or next(self._waiting[0], _OVER) is _OVER
        finally:
            if over and self._waiting:
                self._waiting.popleft()
            if self._waiting:
                self._timer.start()
