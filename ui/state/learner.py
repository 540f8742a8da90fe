"""Learns from approvals in the background. A model that reads any approved document worse waits for the clerk."""

from collections.abc import Callable, Collection, Iterator
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from core.chunks import chunks
from core.errors import StudioError
from core.jobs import learning
from core.jobs.worker import Job
from core.learning.plan import Plan, passing_over, plan_refit, standing
from core.workspace.approvals import Approvals
from core.workspace.templates import Model
from ui.state.project import Project
from ui.state.slices import Slices

_PAUSE_MS = 400  # lets the next document come up first


class Learner(QObject):
    changed = Signal()
    wanted = Signal()  # on screen
    approvals_changed = Signal()
    learned = Signal(object)  # a Model to be used from now on

    def __init__(self, project: Project, chores: Slices, is_held: Callable[[], bool]) -> None:
        super().__init__()
        self._project, self._studio, self._chores, self._is_held = project, project.studio, chores, is_held
        self._workspace = project.studio.workspace
        self.approvals = Approvals(self._workspace.sessions, project.id)
        self._job: Job | None = None
        self._tried: object = None
        self._held_back: tuple[Plan, Model] | None = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._refit)
        project.reviewed.connect(lambda ids: chores.run(self._note(ids)))
        chores.run(self._catch_up())

    @property
    def running(self) -> bool:
        return self._job is not None

    @property
    def idle(self) -> bool:
        return not (self._job or self._pause.isActive() or self._chores.busy)

    @property
    def held_back(self) -> Model | None:
        return self._held_back and self._held_back[1]

    def consider(self) -> None:
        if not self._project.closed:
            self._pause.start()

    def stop(self) -> None:
        if self._job:
            self._job.cancel()
        self._pause.stop()
        self._job = self._tried = None
        self._hold(None)

    def accept(self) -> None:
        if model := self.held_back:
            self._held_back = None
            self.learned.emit(model)

    def decline(self) -> None:
        if self._held_back:
            self._pass_over(self._held_back[0])

    def _catch_up(self) -> Iterator[None]:
        yield
        yield from self._note(self.approvals.overlooked())
        self.consider()

    def _note(self, document_ids: Collection[int]) -> Iterator[None]:
        noted = False
        for some in chunks(document_ids, 25):
            yield  # first, so that the clerk's next document never waits for this
            if model := self._project.model:
                noted |= self.approvals.note(some, model.lesson.fields)
        if noted:
            self.approvals_changed.emit()
            self.consider()

    def _refit(self) -> None:
        if self._job or self._is_held() or not (model := self._project.model):
            return
        plan = plan_refit(self.approvals, model, self._workspace.templates.checking(self._project.id))
        lessons = (model.file, plan.kept, [approval.id for approval in plan.fresh]) if plan else None
        if lessons == self._tried:
            return
        self._tried = lessons
        if plan is None:
            self._hold(None)
            return
        self._job = Job(learning.refit, (plan, self._workspace.files), partial(self._refitted, plan), self._failed)
        self._studio.worker.submit(self._job)
        self.changed.emit()

    def _refitted(self, plan: Plan, trained: learning.Trained | None) -> None:
        self._job = None
        if trained is None:
            self._pass_over(plan)
        elif standing(self.approvals, trained.model.learned) != trained.model.learned:  # an approval was just undone
            self._tried = None
            self._discard(trained.model)
        elif trained.model.replay and trained.model.replay.worse:
            if not self._held_back:
                text = self.tr("Learning from your corrections would make approved documents read worse.")
                self._studio.say(text, (self.tr("Compare"), self.wanted.emit))
            self._hold((plan, trained.model))
        else:
            self._hold(None)
            self.learned.emit(trained.model)
        self.changed.emit()
        self.consider()

    def _failed(self, error: StudioError) -> None:
        self._job = None
        self._studio.warn(self.tr("Your corrections are saved, but could not be learned from. {0}").format(error))
        self.changed.emit()

    def _pass_over(self, plan: Plan) -> None:
        self._project.model = passing_over(plan.model, plan.kept, plan.seen)
        self._workspace.templates.save_model(self._project.id, self._project.model)
        self._hold(None)

    def _hold(self, held_back: tuple[Plan, Model] | None) -> None:
        if self._held_back:
            self._discard(self._held_back[1])
        self._held_back = held_back
        self.changed.emit()

    def _discard(self, model: Model) -> None:
        self._workspace.files.path(model.file).unlink(missing_ok=True)
