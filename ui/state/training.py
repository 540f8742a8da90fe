"""Training one template. A model is written to a new file and adopted only when whole, so the last good one stays."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from core.document import Document
from core.errors import StudioError
from core.jobs import tasks
from core.jobs.worker import Job
from core.schema import Settings
from core.workspace.templates import Model
from ui.state.project import Project
from ui.state.studio import Activity


class Training(QObject):
    changed = Signal()
    trained = Signal(bool)  # whether it was the template's first model

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project, self._studio = project, project.studio
        self._files = project.studio.workspace.files
        self._fit: Job | None = None
        self._deep: Job | None = None
        self._warm: Settings | None = None
        self._prepared: set[tuple[str, Settings]] = set()
        self.preparing = 0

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
            self._get_ready(Job(tasks.warm_up, (self._warm,), self._ready, self._warm_up_failed, self._show_warm_up))

    def prepare(self, file: str, document: Document) -> None:
        settings = self._project.settings
        if (file, settings) not in self._prepared:
            self._prepared.add((file, settings))
            # If this fails, Train does the same work and reports it.
            self._get_ready(Job(tasks.prepare, (document, settings), self._ready, self._ready, self._show_warm_up))

    def start(self) -> None:
        project = self._project
        if not project.lesson.fields:
            self._studio.warn(self.tr("There is nothing to learn yet. Draw a box round a value and give it a name."))
            return
        if project.model is None:
            project.teach(self.tr("Confirm samples"), project.lesson.confirming_marked())
        self.cancel()
        lesson = project.lesson.confirmed()
        model = Model(self._files.name_for_model(), "fit", project.settings, lesson, {})
        paths = [self._files.path(sample.file) for sample in lesson.samples]
        arguments = (lesson, paths, model.settings, self._files.path(model.file))
        self._fit = Job(tasks.train, arguments, partial(self._fitted, model), self._fit_failed, self._show_fit)
        self._studio.worker.submit(self._fit)
        self._show_fit(self.tr("Training"), None)
        self.changed.emit()

    def deepen(self) -> None:
        """Fine-tunes the current model in a worker of its own, so that extraction and Train carry on."""
        if (model := self._project.model) is None or self._fit or self._deep:
            return
        deeper = replace(model, file=self._files.name_for_model())
        arguments = (self._files.path(model.file), self._files.path(deeper.file))
        self._deep = Job(tasks.deepen, arguments, partial(self._deepened, deeper), self._deep_failed, self._show_deep)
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
        self.changed.emit()

    def _get_ready(self, job: Job) -> None:
        self.preparing += 1
        self._studio.worker.submit(job)

    def _ready(self, _: object) -> None:
        self.preparing -= 1
        self._studio.show_activity("encoder", None)

    def _warm_up_failed(self, error: StudioError) -> None:
        self._ready(None)
        self._studio.warn(error)

    def _show_warm_up(self, message: str, done: float | None) -> None:
        self._studio.show_activity("encoder", Activity(message, done))

    def _show_fit(self, message: str, done: float | None) -> None:
        self._studio.show_activity(self, Activity(message, done, (self.tr("Cancel"), self.cancel)))

    def _show_deep(self, message: str, done: float | None) -> None:
        self._show_fit(self.tr("Improving {0} in the background: {1}").format(self._project.name, message), done)

    def _fitted(self, model: Model, trained: tasks.Trained) -> None:
        self.cancel()
        first = self._project.model is None
        self._adopt(model, trained)
        self.trained.emit(first)
        if trained.has_gpu and model.lesson.samples:
            self.deepen()

    def _deepened(self, model: Model, trained: tasks.Trained | None) -> None:
        self.cancel()
        if trained:
            self._adopt(model, trained)
            self._studio.say(self.tr("{0} now uses its fine-tuned model.").format(self._project.name))
        else:
            self._studio.say(
                self.tr("Fine-tuning did not improve {0}, so it stays as it was.").format(self._project.name)
            )

    def _adopt(self, model: Model, trained: tasks.Trained) -> None:
        fields = [field for field in model.lesson.fields if field.key.name in trained.styles]
        styles = {field.id: trained.styles[field.key.name] for field in fields}
        self._project.adopt(replace(model, stage=trained.stage, styles=styles))

    def _fit_failed(self, error: StudioError) -> None:
        self._failed(self.tr("Training did not finish. {0}").format(error))

    def _deep_failed(self, error: StudioError) -> None:
        self._failed(self.tr("Fine-tuning did not finish. {0}").format(error))

    def _failed(self, text: str) -> None:
        self.cancel()
        self._studio.warn(text + (self.tr(" The last trained model is still in use.") if self._project.model else ""))
