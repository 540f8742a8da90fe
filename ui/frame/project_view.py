"""One template: its steps, its Train button and its screens."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from ui.review.queue import Queue
from ui.state.project import Project, Step
from ui.state.training import Training
from ui.widgets.basics import (
    ShortLabel,
    button,
    column,
    frame,
    key_name,
    picture,
    row,
    set_look,
    shortcut,
    tab_buttons,
)
from ui.widgets.screen import Screen
from ui.widgets.undo_buttons import UndoButtons

if TYPE_CHECKING:
    from ui.export.screen import ExportScreen
    from ui.extract.screen import ExtractScreen
    from ui.quality.screen import QualityScreen
    from ui.review.screen import ReviewScreen
    from ui.teach.screen import TeachScreen


class ProjectView(QWidget):
    def __init__(self, project: Project) -> None:
        super().__init__()
        self.project = project
        self.training = Training(project)
        self.step = Step.EXTRACT if project.model and project.states and not project.demo else Step.TEACH
        self._queue = Queue(project)
        self._screens: dict[Step, Screen] = {}
        self._stack = QStackedWidget()
        self.setLayout(column(self._build_header(), self._stack, gap=0))

        project.step_wanted.connect(self.go_to)
        project.sample_wanted.connect(partial(self._follow, project.sample_wanted, Step.TEACH))
        project.document_wanted.connect(partial(self._follow, project.document_wanted, Step.REVIEW))
        for signal in (project.changed, project.documents_changed, self.training.changed):
            signal.connect(self._refresh)
        self.training.trained.connect(self._trained)
        shortcut(self, "Ctrl+T", self.train_button.click)
        self.go_to(self.step)

    @property
    def teach(self) -> "TeachScreen":
        return cast("TeachScreen", self._screen(Step.TEACH))

    @property
    def extract(self) -> "ExtractScreen":
        return cast("ExtractScreen", self._screen(Step.EXTRACT))

    @property
    def review(self) -> "ReviewScreen":
        return cast("ReviewScreen", self._screen(Step.REVIEW))

    @property
    def export(self) -> "ExportScreen":
        return cast("ExportScreen", self._screen(Step.EXPORT))

    @property
    def quality(self) -> "QualityScreen":
        return cast("QualityScreen", self._screen(Step.QUALITY))

    def _build_header(self) -> QWidget:
        names = (self.tr("Teach"), self.tr("Extract"), self.tr("Review"), self.tr("Export"), self.tr("Quality"))
        self.steps = tab_buttons(self, ((name, partial(self.go_to, step)) for step, name in enumerate(names)))
        for step, tab in enumerate(self.steps):
            tab.setToolTip(key_name(f"Ctrl+{step + 1}"))
            shortcut(self, f"Ctrl+{step + 1}", tab.click)
        path = [part for tab in self.steps[: Step.QUALITY] for part in (tab, picture("right", 12))][:-1]
        self._name = ShortLabel("heading")
        self._name.setMaximumWidth(300)
        self.train_button = button(self.tr("Train"), self.training.start, "primary")
        self.train_button.setMinimumWidth(96)
        self.train_button.setToolTip(key_name("Ctrl+T"))
        right = (UndoButtons(self.project.undo_stack), 6, self.steps[Step.QUALITY], 6, self.train_button)
        return frame("top", row(*path, None, self._name, None, *right, margins=(12, 8, 14, 8), gap=3))

    def go_to(self, step: int) -> None:
        self.save_typing()
        self.step = Step(step)
        self.steps[step].setChecked(True)
        shown, screen = self._stack.currentWidget(), self._screen(self.step)
        self._stack.setCurrentWidget(screen)
        if shown not in (None, screen):
            screen.take_focus()
        self._refresh()

    def save_typing(self) -> None:
        if Step.REVIEW in self._screens:
            self.review.save_typing()

    def shut(self) -> None:
        """Stops all that could still answer, before the view goes."""
        self.project.closed = True
        self.training.shut()
        if Step.TEACH in self._screens:
            self.teach.proposer.cancel()

    def showEvent(self, event: QShowEvent) -> None:
        self.training.warm_up()

    def take_focus(self) -> None:
        self._screen(self.step).take_focus()

    def take_files(self, paths: list[Path]) -> None:
        self._screen(self.step).take_files(paths)

    def _screen(self, step: Step) -> Screen:
        if step not in self._screens:
            self._screens[step] = self._build(step)
            self._stack.addWidget(self._screens[step])
        return self._screens[step]

    def _follow(self, signal: SignalInstance, step: Step, wanted: object) -> None:
        if step in self._screens:
            self.go_to(step)
        else:
            self._screen(step)
            signal.emit(wanted)  # again, now that there is a screen to hear it

    def _refresh(self) -> None:
        project = self.project
        doubtful = project.counts["review"]
        self.steps[Step.REVIEW].setText(self.tr("Review ({0})").format(doubtful) if doubtful else self.tr("Review"))
        asked = self.training.questions
        self.steps[Step.QUALITY].setText(self.tr("Quality ({0})").format(asked) if asked else self.tr("Quality"))
        self._name.setText(project.name)
        self.train_button.setText(self.tr("Training…") if self.training.running else self.tr("Train"))
        self.train_button.setEnabled(not self.training.running)
        due = bool(project.lesson.fields) and (project.needs_training or (project.demo and self.step == Step.TEACH))
        waits = self.step == Step.TEACH and Step.TEACH in self._screens and self.teach.asks_to_confirm
        set_look(self.train_button, "primary" if due and not waits else "")

    def _trained(self, first: bool) -> None:
        project = self.project
        if project.states and (first or project.demo) and self.step == Step.TEACH:
            self.go_to(Step.REVIEW)
        elif unconfirmed := sum(not sample.confirmed for sample in project.lesson.samples):
            project.studio.say(self.tr("Trained. Samples left out until you confirm them: {0}").format(unconfirmed))
        else:
            onward = (self.tr("Extract files"), partial(project.step_wanted.emit, Step.EXTRACT))
            project.studio.say(self.tr("{0} is trained.").format(project.name), onward)

    def _build(self, step: Step) -> Screen:
        """A screen is imported and built when it is first wanted, so that a template opens quickly."""
        project, training = self.project, self.training
        match step:
            case Step.TEACH:
                from ui.teach.screen import TeachScreen

                teach = TeachScreen(project, training)
                teach.redrawn.connect(self._refresh)
                return teach
            case Step.EXTRACT:
                from ui.extract.screen import ExtractScreen

                return ExtractScreen(project, self._queue)
            case Step.REVIEW:
                from ui.review.screen import ReviewScreen

                return ReviewScreen(project, self._queue)
            case Step.EXPORT:
                from ui.export.screen import ExportScreen

                return ExportScreen(project)
            case Step.QUALITY:
                from ui.quality.screen import QualityScreen

                return QualityScreen(project, training)
