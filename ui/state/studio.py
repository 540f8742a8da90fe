"""What all templates share: the workspace, the workers, and the ways to tell the clerk something."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from core.chunks import chunks
from core.errors import StudioError
from core.jobs.batch import Batch
from core.jobs.threads import Threads
from core.jobs.worker import Worker
from core.workspace.workspace import Workspace
from ui.state.page_images import PageImages
from ui.state.readings import Readings
from ui.state.slices import Slices


@dataclass(frozen=True)
class Activity:
    """Work under way, for the bar at the bottom of the window."""

    text: str
    done: float | None = None
    action: tuple[str, Callable[[], object]] | None = None


@dataclass(frozen=True)
class Notice:
    text: str
    problem: bool = False
    action: tuple[str, Callable[[], object]] | None = None


class Studio(QObject):
    templates_changed = Signal()
    documents_changed = Signal(object)  # a set of ids; None among them means that any may have changed
    reviewed = Signal(object)  # the ids of documents that a person has edited or decided on, or undone that
    activity_changed = Signal(object, object)  # whose it is, and the Activity or None
    noticed = Signal(object)
    template_wanted = Signal(int)
    closing = Signal()
    _posted = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)
        # Reading has a process of its own, so that a sample shows at once while the model is loading or training.
        self.reader, self.worker = Worker("reader", self.deliver), Worker("model", self.deliver)
        self.deepener, self.grouper = Worker("fine-tuning", self.deliver), Worker("grouping", self.deliver)
        self.threads, self._drawing = Threads(3, self.deliver), Threads(2, self.deliver)
        self.readings = Readings(workspace.files, self.reader, self.threads)
        self.images = PageImages(self._drawing)
        self.images.failed.connect(self.warn)
        self.slices, self._upkeep = Slices(), Slices()  # the clerk's edits never wait behind upkeep
        self.batch_reader = Worker("batch reader", self.deliver)  # one, since a second OCR engine would crowd 8 GB
        self.batch = Batch(
            workspace,
            self.worker,
            self.batch_reader,
            self.threads,
            changed=self.announce_soon,
            skipped=self._skipped,
            stopped=self._stopped,
        )
        self.counts: dict[int | None, Counter[str]] = workspace.documents.counts()
        self._gathering = QTimer(self, singleShot=True, interval=150)
        self._gathering.timeout.connect(self.announce)
        self.templates_changed.connect(self.batch.follow_templates)
        self.templates_changed.connect(self._show_batch)

    def deliver(self, call: Callable[[], None]) -> None:
        self._posted.emit(call)

    def say(self, text: str, action: tuple[str, Callable[[], object]] | None = None) -> None:
        self.noticed.emit(Notice(text, action=action))

    def warn(self, problem: str | StudioError) -> None:
        self.noticed.emit(Notice(str(problem), problem=True))

    def show_activity(self, owner: Hashable, activity: Activity | None) -> None:
        self.activity_changed.emit(owner, activity)

    def announce(self, *document_ids: int | None) -> None:
        """Tells of the documents that the workspace has changed, and of these too."""
        if changed := {*document_ids, *self.workspace.take_touched()}:
            self.counts = self.workspace.documents.counts()
        self._show_batch()  # first, since a progress bar repaints at once whatever else is due
        if changed:
            self.documents_changed.emit(changed)

    def announce_soon(self) -> None:
        if not self._gathering.isActive():
            self._gathering.start()

    def carry_on(self) -> None:
        """Starts on whatever is waiting, after any change to the templates."""
        self.batch.follow_templates()
        self.announce(None)

    def delete_template(self, template_id: int) -> Callable[[], None]:
        """Returns what brings it back, which works until the workspace closes."""
        freed = self.workspace.filing.duplicates_of(template_id)

        def change(how: Callable[[int], None]) -> None:
            how(template_id)
            self.templates_changed.emit()
            self.slices.run(self._matching(freed, rematch=True))

        change(self.workspace.templates.delete)
        return lambda: change(self.workspace.templates.restore)

    def follow_identity(self, template_id: int) -> None:
        """Looks for duplicates afresh if the fields that tell documents apart have changed."""
        self._upkeep.run(self._identifying(template_id))

    def pause(self, paused: bool) -> None:
        self.batch.pause(paused)
        self._show_batch()

    def close(self) -> None:
        self.closing.emit()
        self.slices.finish()
        self._upkeep.drop()
        self._gathering.stop()
        for runner in (
            self.reader,
            self.batch_reader,
            self.worker,
            self.deepener,
            self.grouper,
            self.threads,
            self._drawing,
        ):
            runner.close()
        self.workspace.close()

    def _call(self, call: Callable[[], None]) -> None:
        call()

    def _identifying(self, template_id: int) -> Iterator[None]:
        workspace, key = self.workspace, f"identity of {template_id}"
        if (basis := workspace.filing.identity_basis(template_id)) != workspace.preferences.get(key):
            workspace.preferences.set(key, None)  # so that it starts again if it is cut short
            yield from self._matching(workspace.documents.states(template_id))
            workspace.preferences.set(key, basis)

    def _matching(self, document_ids: Iterable[int], rematch: bool = False) -> Iterator[None]:
        for ids in chunks(document_ids, 25):
            self.workspace.filing.identify_again(ids, rematch)
            self.announce_soon()
            yield

    def _skipped(self, count: int) -> None:
        self.say(self.tr("Files that were already in the list, and were not added again: {0}").format(count))

    def _stopped(self, error: StudioError) -> None:
        self.warn(self.tr("Extraction is paused. {0}").format(error))
        self._show_batch()

    def _show_batch(self) -> None:
        left = sum(self.counts[home]["waiting"] for home in (None, *self.batch.shelved.models))
        finished, activity = self.batch.finished, None
        if left and self.batch.paused:
            text = self.tr("Paused, with {0} left").format(left)
            activity = Activity(text, finished / (finished + left), (self.tr("Resume"), lambda: self.pause(False)))
        elif left:
            text = self.tr("Reading {0} of {1}").format(finished + 1, finished + left) + self._time_left(left)
            activity = Activity(text, finished / (finished + left), (self.tr("Pause"), lambda: self.pause(True)))
        self.show_activity("batch", activity)

    def _time_left(self, documents: int) -> str:
        if self.batch.seconds_each is None:
            return ""
        minutes = documents * self.batch.seconds_each / 60
        if minutes < 1:
            return self.tr(", less than a minute left")
        if minutes < 120:
            return self.tr(", about {0} min left").format(round(minutes))
        return self.tr(", about {0} hours left").format(round(minutes / 60))
