"""Reads the waiting documents again with a model that has learned. No value changes until the clerk has seen how."""

from collections import deque
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from core.chunks import chunks
from core.errors import ModelUnavailable, StudioError
from core.jobs import tasks
from core.jobs.worker import Job
from core.learning.comparing import Difference
from core.learning.repair import Repair, repair_of
from core.review.entries import Entry, State
from core.schema import Result
from core.workspace.documents.rereading import UNDECIDED, Reread, Rereading
from core.workspace.templates import Model
from ui.state.project import Project, Step

_READ_BEFORE_OFFERING = 30  # a long batch is offered as far as it has got


class Repairs(QObject):
    changed = Signal()
    wanted = Signal()  # on screen

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project, self._studio = project, project.studio
        self._store = Rereading(project.studio.workspace.sessions, project.id)
        self._offered: dict[int, Repair] = {}
        self._queue: deque[int] = deque()
        self._job: Job | None = None
        self._until_offer: int | None = None
        project.reviewed.connect(self._follow)

    @property
    def running(self) -> bool:
        return self._job is not None

    @property
    def documents(self) -> list[int]:
        """Those that would change."""
        states = self._project.states
        return [one for one, repair in self._offered.items() if repair.differences and states.get(one) in UNDECIDED]

    @property
    def differences(self) -> list[Difference]:
        return [difference for one in self.documents for difference in self._offered[one].differences]

    def start(self, states: Iterable[State], offer: bool = True) -> None:
        """A run that a newer model cuts short is carried on with that one."""
        unfinished = [*self._offered, *self._queue]
        self.stop()
        if model := self._project.model:
            stale = (one for state in states for one in self._store.undecided(state, model.file))
            self._queue = deque(dict.fromkeys((*stale, *unfinished)))
            self._until_offer = _READ_BEFORE_OFFERING if offer else None
            self._read_next(model)

    def renew(self) -> None:
        """Reads again whatever is on offer, since it was checked by other rules than today's."""
        if self._offered or self._job:
            self.start((), offer=self._until_offer is not None)

    def stop(self) -> None:
        if self._job:
            self._job.cancel()
        self._job, self._offered = None, {}
        self._queue.clear()
        self.changed.emit()

    def apply(self) -> None:
        ids, documents = self.documents, self._studio.workspace.documents
        if not ids or not (model := self._project.model):
            return
        entries = [entry for some in chunks(ids, 500) for entry in documents.some(some)]
        repairs = {
            entry.id: repair_of(entry, self._offered[entry.id].repaired, model.lesson.fields) for entry in entries
        }
        after = {one: _reread(repair.repaired, model.file, repair.differences) for one, repair in repairs.items()}
        before = {
            entry.id: Reread(entry.extracted, entry.message, entry.model, _reversed(repairs[entry.id].differences))
            for entry in entries
        }
        make = partial(self._save, after, "repaired", model, {})
        unmake = partial(self._save, before, "repair undone", model, repairs)
        text = self.tr("Repair waiting documents")
        self._project.edit(text, make, unmake, partial(self._project.step_wanted.emit, Step.REVIEW))
        self._studio.say(self.tr("Documents repaired: {0}. Undo takes this back.").format(len(ids)))

    def _save(self, readings: dict[int, Reread], action: str, model: Model, offered: dict[int, Repair]) -> None:
        if (current := self._project.model) is None or current.lesson.changed_since(model.lesson):
            return  # the documents have been extracted again since, for fields that mean something else
        self._project.in_slices(list(readings.items()), lambda some: self._store.save(dict(some), action))
        self._offered = {one: repair for one, repair in self._offered.items() if one not in readings}
        if current.file == model.file:
            self._offered |= offered
        self.changed.emit()

    def _read_next(self, model: Model) -> None:
        self._job, project, workspace = None, self._project, self._studio.workspace
        while self._queue and not self._job:
            document_id = self._queue[0]  # it stays there until it is read
            if project.states.get(document_id) in UNDECIDED and (entry := project.entry(document_id)) and entry.file:
                paths = (workspace.files.path(model.file), workspace.files.path(entry.file))
                arguments = (*paths, entry.source, entry.pages, workspace.templates.named_rules(project.id))
                self._job = Job(
                    tasks.extract, arguments, partial(self._read, model, entry), partial(self._failed, model)
                )
                self._studio.worker.submit(self._job)
            else:
                self._queue.popleft()
        if self._until_offer is not None and (not self._job or self._until_offer <= 0) and (ids := self.documents):
            self._until_offer = None
            text = self.tr("Your correction also changes documents that are waiting: {0}.").format(len(ids))
            self._studio.say(text, (self.tr("See the changes"), self.wanted.emit))
        self.changed.emit()

    def _read(self, model: Model, asked: Entry, result: Result) -> None:
        entry = self._project.entry(self._queue.popleft())
        if entry and entry.state in UNDECIDED and entry.pages == asked.pages and result.status != "failed":
            repair = repair_of(entry, model.by_id(result), model.lesson.fields)
            if repair.differences:
                self._offered[entry.id] = repair
            self._store.save({entry.id: _reread(repair.meanwhile, entry.model if repair.differences else model.file)})
            self._studio.announce_soon()
        if self._until_offer is not None:
            self._until_offer -= 1
        self._read_next(model)

    def _failed(self, model: Model, error: StudioError) -> None:
        if not isinstance(error, ModelUnavailable):  # the document keeps the reading that it has
            self._queue.popleft()
            self._read_next(model)
            return
        self._job = None
        self._queue.clear()
        self._studio.warn(self.tr("The waiting documents could not be read again. {0}").format(error))
        self.changed.emit()

    def _follow(self, document_ids: Collection[int]) -> None:
        """What the clerk has edited since is no longer on offer."""
        if (model := self._project.model) and (ids := [one for one in document_ids if one in self._offered]):
            for entry in self._studio.workspace.documents.some(ids):
                old = self._offered[entry.id]
                differences = repair_of(entry, old.repaired, model.lesson.fields).differences
                self._offered[entry.id] = replace(old, differences=differences)
            self.changed.emit()


def _reread(result: Result, model: str | None, differences: Sequence[Difference] = ()) -> Reread:
    return Reread(result.values, result.message, model, differences)


def _reversed(differences: Iterable[Difference]) -> list[Difference]:
    return [replace(one, before=one.after, after=one.before) for one in differences]
