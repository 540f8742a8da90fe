"""One template: its steps, its Train button and its screens."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QKeySequence, QShowEvent
from PySide6.QtWidgets import QButtonGroup, QStackedWidget, QWidget

from ui.state.project import Project, Step
from ui.state.training import Training
from ui.widgets.basics import (
    ShortLabel,
    button,
    column,
    frame,
    icon_button,
    picture,
    row,
    set_look,
    shortcut,
    tooltip,
)
from ui.widgets.screen import Screen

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
        self._screens: dict[Step, Screen] = {}
        self._stack = QStackedWidget()
        self.setLayout(column(self._build_header(), self._stack, gap=0))

        project.step_wanted.connect(self.go_to)
        project.sample_wanted.connect(partial(self._follow, project.sample_wanted, Step.TEACH))
        project.document_wanted.connect(partial(self._follow, project.document_wanted, Step.REVIEW))
        for signal in (
            project.changed,
            project.documents_changed,
            project.undo_stack.indexChanged,
            self.training.changed,
        ):
            signal.connect(self._refresh)
        self.training.trained.connect(self._trained)
        shortcut(self, "Ctrl+T", self.train_button.click)
        shortcut(self, "Ctrl+Y", self.redo_button.click)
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
        return cast("QualityScreen", self._screen(Step.ADVANCED))

    def _build_header(self) -> QWidget:
        names = (self.tr("Teach"), self.tr("Extract"), self.tr("Review"), self.tr("Export"), self.tr("Quality"))
        self.steps = [button(name, partial(self.go_to, step), "tab") for step, name in zip(Step, names, strict=True)]
        group = QButtonGroup(self)
        for step, tab in enumerate(self.steps):
            tab.setCheckable(True)
            tab.setToolTip(QKeySequence(f"Ctrl+{step + 1}").toString(QKeySequence.SequenceFormat.NativeText))
            group.addButton(tab)
            shortcut(self, f"Ctrl+{step + 1}", tab.click)
        path = [part for tab in self.steps[: Step.ADVANCED] for part in (tab, picture("right", 12))][:-1]
        stack = self.project.undo_stack
        self.undo_button = icon_button("undo", self.tr("Undo"), stack.undo, "Ctrl+Z")
        self.redo_button = icon_button("redo", self.tr("Redo"), stack.redo, "Ctrl+Shift+Z")
        self._name = ShortLabel("heading")
        self._name.setMaximumWidth(300)
        self.train_button = button(self.tr("Train"), self.training.start, "primary")
        self.train_button.setMinimumWidth(96)
        right = (self.undo_button, self.redo_button, 6, self.steps[Step.ADVANCED], 6, self.train_button)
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

    def take_files(self, paths: list[Path]) -> None:
        self._screen(self.step).take_files(paths)

    def _screen(self, step: Step) -> Screen:
        if step not in self._screens:
            self._screens[step] = _build(step, self.project, self.training)
            self._stack.addWidget(self._screens[step])
        return self._screens[step]

    def _follow(self, signal: SignalInstance, step: Step, wanted: object) -> None:
        if step in self._screens:
            self.go_to(step)
        else:
            self._screen(step)
            signal.emit(wanted)  # again, now that there is a screen to hear it

    def _refresh(self) -> None:
        project, stack = self.project, self.project.undo_stack
        doubtful = project.counts["review"]
        self.steps[Step.REVIEW].setText(self.tr("Review ({0})").format(doubtful) if doubtful else self.tr("Review"))
        asked = self.training.questions
        self.steps[Step.ADVANCED].setText(self.tr("Quality ({0})").format(asked) if asked else self.tr("Quality"))
        self._name.setText(project.name)
        self.undo_button.setEnabled(stack.canUndo())
        self.redo_button.setEnabled(stack.canRedo())
        self.undo_button.setToolTip(tooltip(self.tr("Undo: {0}").format(stack.undoText())))
        self.redo_button.setToolTip(tooltip(self.tr("Redo: {0}").format(stack.redoText())))
        self.train_button.setText(self.tr("Training…") if self.training.running else self.tr("Train"))
        self.train_button.setEnabled(not self.training.running and bool(project.lesson.fields))
        set_look(self.train_button, "primary" if project.needs_training or (project.demo and not self.step) else "")

    def _trained(self, first: bool) -> None:
        project = self.project
        if project.states and (first or project.demo) and self.step == Step.TEACH:
            self.go_to(Step.REVIEW)
        elif unconfirmed := sum(not sample.confirmed for sample in project.lesson.samples):
            project.studio.say(self.tr("Trained. Samples left out until you confirm them: {0}").format(unconfirmed))
        else:
            onward = (self.tr("Extract files"), partial(project.step_wanted.emit, Step.EXTRACT))
            project.studio.say(self.tr("{0} is trained.").format(project.name), onward)


def _build(step: Step, project: Project, training: Training) -> Screen:
    """A screen is imported and built when it is first wanted, so that the window and each template open quickly."""
    match step:
        case Step.TEACH:
            from ui.teach.screen import TeachScreen

            return TeachScreen(project, training)
        case Step.EXTRACT:
            from ui.extract.screen import ExtractScreen

            return ExtractScreen(project)
        case Step.REVIEW:
            from ui.review.screen import ReviewScreen

            return ReviewScreen(project)
        case Step.EXPORT:
            from ui.export.screen import ExportScreen

            return ExportScreen(project)
        case Step.ADVANCED:
            from ui.quality.screen import QualityScreen

            return QualityScreen(project, training)
