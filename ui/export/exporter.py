"""Runs one export at a time. The window reads the database in slices, and a process of its own writes the file."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from core.errors import StudioError
from core.export.profile import Profile
from core.export.spool import Shape, write_draft
from core.jobs.faults import explained
from core.jobs.worker import Job, Worker
from core.workspace.exporting import Delivery, Exports
from core.workspace.files import printable
from ui.export.saved import say_saved
from ui.state.slices import Slices
from ui.state.studio import Activity, Studio

_STEPS_TO_ANNOUNCE = 6  # few enough documents at once for the lists to follow without a stall


class Exporter(QObject):
    changed = Signal()

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self._studio, self.exports = studio, Exports(studio.workspace)
        self._slices = Slices()
        self._worker: Worker | None = None
        self.busy = True
        studio.closing.connect(self._close)
        self._slices.run(self._ending())  # whatever the last run of the program left unfinished

    @classmethod
    def of(cls, studio: Studio) -> "Exporter":
        """All templates share one, since an export may cover them all."""
        return studio.findChild(cls) or cls(studio)

    def start(self, ids: Sequence[int], shapes: dict[int, Shape], profile: Profile, path: Path) -> None:
        if not self.busy:
            self.busy = True
            self.changed.emit()
            self._slices.run(self._gathering(ids, shapes, profile, path))

    def _gathering(self, ids: Sequence[int], shapes: dict[int, Shape], profile: Profile, path: Path) -> Iterator[None]:
        show = partial(self._show, self.tr("Writing {0}").format(printable(path.name)))
        try:
            delivery = yield from self.exports.gather(ids, shapes, path, lambda done: show(done / 5))
        except Exception as error:
            self._fail(explained(error))
            return
        arguments = (self.exports.spool, len(delivery.documents), shapes, profile, path, delivery.draft)
        job = Job(write_draft, arguments, partial(self._publish, delivery, path), self._fail)
        job.progress = lambda _, done: show(0.2 + 0.8 * (done or 0))
        self._worker = Worker("export", self._studio.deliver)
        self._worker.submit(job)

    def _publish(self, delivery: Delivery, path: Path, totals: list[str]) -> None:
        try:
            self.exports.publish(delivery)
        except Exception as error:
            self._fail(explained(error))
            return
        self._studio.show_activity(self, Activity(self.tr("Noting what was exported")))
        count = self.tr("Documents: {0:,}").format(len(delivery.documents))
        say_saved(self._studio, path, "\n".join((count, *totals)))
        self._slices.run(self._ending())

    def _fail(self, error: StudioError) -> None:
        self._studio.warn(self.tr("Nothing was exported. {0}").format(error))
        self._slices.run(self._ending())

    def _cancel(self) -> None:
        self._slices.drop()
        self._slices.run(self._ending())

    def _ending(self) -> Iterator[None]:
        self._stop_writing()
        try:
            for step, _ in enumerate(self.exports.settle(), 1):
                yield
                if step % _STEPS_TO_ANNOUNCE == 0:
                    self._studio.announce()
                    yield
        finally:
            self._studio.show_activity(self, None)
        self._studio.announce_soon()
        self.busy = False
        self.changed.emit()

    def _close(self) -> None:
        self._slices.drop()
        self._stop_writing()
        deque(self.exports.settle(), maxlen=0)

    def _stop_writing(self) -> None:
        if self._worker:
            self._worker.close()
            self._worker = None

    def _show(self, text: str, done: float) -> None:
        self._studio.show_activity(self, Activity(text, done, (self.tr("Cancel"), self._cancel)))
