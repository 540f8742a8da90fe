"""Training one template. A model is written to a new file and adopted only when whole, so the last good one stays."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from core.document import Document
from core.errors import StudioError
from core.jobs import learning, tasks
from core.jobs.worker import Job
from core.learning.plan import carried_over, passing_over, standing, to_replay
from core.schema import Settings
from core.teaching.lesson import Lesson
from core.workspace.documents.rereading import UNDECIDED
from core.workspace.documents.rows import EXTRACTED
from core.workspace.templates import Model, Version
from ui.state.learner import Learner
from ui.state.project import Project, Step
from ui.state.repairs import Repairs
from ui.state.rules import Rulebook
from ui.state.slices import Slices
from ui.state.studio import Activity

_SENT_BACK_AT_ONCE = 250  # documents


class Training(QObject):
    changed = Signal()
    page_wanted = Signal(str)  # of the Quality screen
    trained = Signal(bool)  # whether it was the template's first model

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project, self._studio = project, project.studio
        self._workspace = project.studio.workspace
        self._fit: Job | None = None
        self._deep: Job | None = None
        self._warm: Settings | None = None
        self._prepared: set[tuple[str, Settings]] = set()
        self.preparing: set[Job] = set()
        self._chores = Slices()
        self.learner = Learner(project, self._chores, lambda: self.running or self.deepening)
        self.rulebook = Rulebook(project, self._chores, self.learner.approvals)
        self.repairs = Repairs(project)
        self.learner.learned.connect(self._learned)
        self.learner.approvals_changed.connect(self.rulebook.follow_approvals)
        self.rulebook.extracting_again.connect(self.repairs.stop)
        for part, page in ((self.learner, "changes"), (self.repairs, "changes"), (self.rulebook, "checks")):
            part.wanted.connect(partial(self._show, page))
        self.rulebook.changed.connect(self.repairs.renew)
        self.learner.changed.connect(self.changed)
        self.repairs.changed.connect(self.changed)
        self.repairs.start(["review"], offer=False)  # whatever was still on offer when the program last ended

    @property
    def questions(self) -> int:
        """How many things wait for the clerk's word: a model that was held back, and repairs."""
        return bool(self.learner.held_back) + bool(self.repairs.documents)

    @property
    def running(self) -> bool:
        return self._fit is not None

    @property
    def deepening(self) -> bool:
        return self._deep is not None

    def warm_up(self) -> None:
        """Loads the encoder while the clerk is marking. The first time ever, that is a download."""
        if self._warm != self._project.settings:
            self._warm = self._project.settings
            self._get_ready(tasks.warm_up, (self._warm,), self._studio.warn)

    def prepare(self, file: str, document: Document) -> None:
        settings = self._project.settings
        if (file, settings) not in self._prepared:
            self._prepared.add((file, settings))
            # If this fails, Train does the same work and reports it.
            self._get_ready(tasks.prepare, (document, settings), lambda _: None)

    def start(self) -> None:
        project = self._project
        if not project.lesson.fields:
            self._studio.say(self.tr("There is nothing to learn yet. Draw a box round a value and give it a name."))
            return
        if project.model is None:
            project.teach(self.tr("Confirm samples"), project.lesson.confirming_marked())
        self.cancel()
        self.learner.stop()
        draft, approvals = Model("", "fit", project.settings, project.lesson.confirmed(), {}), self.learner.approvals
        if old := project.model:
            learned = carried_over(standing(approvals, old.learned), old.lesson, draft.lesson)
            # Documents that were approved for other fields than these have nothing more to teach.
            seen = approvals.newest() if draft.lesson.changed_since(old.lesson) else old.seen
            draft = replace(draft, learned=learned, seen=seen)
        approved = [approval.entry for approval in approvals.fetch(to_replay(approvals))] if draft.learned else []
        arguments = (draft, approved, self._workspace.files)
        self._fit = Job(learning.train, arguments, self._fitted, self._fit_failed, self._show_fit)
        self._studio.worker.submit(self._fit, urgent=True)
        self._show_fit(self.tr("Training"), None)
        self.changed.emit()

    def deepen(self) -> None:
        """Fine-tunes the current model in a worker of its own, so that extraction and Train carry on."""
        if (model := self._project.model) is None or self._fit or self._deep:
            return
        self.learner.stop()
        arguments = (model, self._workspace.files)
        self._deep = Job(learning.deepen, arguments, self._deepened, self._deep_failed, self._show_deep)
        self._studio.deepener.submit(self._deep)
        self._show_deep(self.tr("Starting"), None)
        self.changed.emit()

    def cancel(self) -> None:
        """Also how a new Train keeps a fine-tuning of the older model from replacing its result."""
        for job in (self._fit, self._deep):
            if job:
                job.cancel()
        if self._deep:
            self._studio.deepener.release()
        self._fit = self._deep = None
        self._studio.show_activity(self, None)
        self.learner.consider()
        self.changed.emit()

    def shut(self) -> None:
        self.cancel()
        self._stop_getting_ready()
        self.learner.stop()
        self.repairs.stop()
        self._chores.drop()

    def adopt(self, model: Model) -> None:
        """Also extracts again whatever the new model may read better."""
        self.repairs.stop()
        self._use(model, ("review",) if model.stage == "fit" else ())

    def roll_back(self, version: Version) -> None:
        """What was approved up to now is not learned from again, or the version would be replaced at once."""
        if (current := self._project.model) and current.file != version.model.file:
            text = self.tr("Use version {0}").format(version.number)
            make, unmake = partial(self._restore, version.model), partial(self._restore, current)
            self._project.edit(text, make, unmake, partial(self._show, "versions"))

    def _show(self, page: str) -> None:
        self._project.step_wanted.emit(Step.QUALITY)
        self.page_wanted.emit(page)

    def _restore(self, model: Model) -> None:
        if not self._workspace.files.path(model.file).exists():
            self._studio.warn(self.tr("That version is too old, and is no longer kept."))
            return
        self.cancel()
        self.learner.stop()
        valid = standing(self.learner.approvals, model.learned)
        self._use(passing_over(model, valid, self.learner.approvals.newest()), ())
        self.repairs.start(UNDECIDED)

    def _learned(self, model: Model) -> None:
        before = self._project.model.learned if self._project.model else ()
        self._use(model, ())
        # A mere confirmation changes flags and hardly any value, so documents with no flag are spared.
        corrected = any(one.corrected for one in {*before} ^ {*model.learned})
        self.repairs.start(UNDECIDED if corrected else ("review",))

    def _use(self, model: Model, again: Sequence[str]) -> None:
        project, templates, documents = self._project, self._workspace.templates, self._workspace.documents
        # The documents go first: after a kill in between, Train is still due and does all this again.
        if again := EXTRACTED if self._has_other_fields(model) else again:
            documents.extract_again(project.id, again)
        for file in templates.save_model(project.id, model):
            self._workspace.files.path(file).unlink(missing_ok=True)
        project.model = model
        self.rulebook.follow_approvals()
        if again:
            self._studio.carry_on()
        else:
            self._studio.batch.follow_templates()
        project.changed.emit()

    def _has_other_fields(self, model: Model) -> bool:
        return bool(model.lesson.changed_since(self._project.model.lesson if self._project.model else Lesson()))

    def _get_ready(
        self, task: Callable[..., None], arguments: tuple[object, ...], failed: Callable[[StudioError], None]
    ) -> None:
        def end(error: StudioError | None) -> None:
            self.preparing.discard(job)
            self._studio.show_activity("encoder", None)
            if error:
                failed(error)

        job = Job(task, arguments, end, end, self._show_download)
        self.preparing.add(self._studio.worker.submit(job))

    def _stop_getting_ready(self) -> None:
        if self.preparing:
            self._studio.show_activity("encoder", None)
        while self.preparing:
            self.preparing.pop().cancel()

    def _cancel_download(self) -> None:
        self._stop_getting_ready()
        self._studio.say(self.tr("The download is stopped. It starts again when you click Train."))

    def _show_download(self, message: str, done: float | None) -> None:
        self._studio.show_activity("encoder", Activity(message, done, (self.tr("Cancel"), self._cancel_download)))

    def _show_fit(self, message: str, done: float | None) -> None:
        self._studio.show_activity(self, Activity(message, done, (self.tr("Cancel"), self.cancel)))

    def _show_deep(self, message: str, done: float | None) -> None:
        self._show_fit(self.tr("Improving {0} in the background: {1}").format(self._project.name, message), done)

    def _fitted(self, trained: learning.Trained) -> None:
        self._chores.run(self._adopting(self._fit, trained))

    def _adopting(self, fit: Job | None, trained: learning.Trained) -> Iterator[None]:
        """Very many documents are sent back by degrees first. If it ends early, they are merely read again."""
        send_back = partial(self._workspace.documents.extract_again, self._project.id, EXTRACTED, _SENT_BACK_AT_ONCE)
        while self._fit is fit and self._has_other_fields(trained.model) and send_back() == _SENT_BACK_AT_ONCE:
            yield
        if self._fit is not fit:  # cancelled
            self._studio.carry_on()
            return
        self.cancel()
        first = self._project.model is None
        self.adopt(trained.model)
        self.trained.emit(first)
        if trained.has_gpu and trained.model.lesson.samples:
            self.deepen()

    def _deepened(self, trained: learning.Trained | None) -> None:
        self.cancel()
        if trained:
            self.adopt(trained.model)
            self._studio.say(self.tr("{0} now uses its fine-tuned model.").format(self._project.name))
        else:
            self._studio.say(
                self.tr("Fine-tuning did not improve {0}, so it stays as it was.").format(self._project.name)
            )

    def _fit_failed(self, error: StudioError) -> None:
        self._failed(self.tr("Training did not finish. {0}").format(error))

    def _deep_failed(self, error: StudioError) -> None:
        self._failed(self.tr("Fine-tuning did not finish. {0}").format(error))

    def _failed(self, text: str) -> None:
        self.cancel()
        self._studio.warn(text + (self.tr(" The last trained model is still in use.") if self._project.model else ""))
