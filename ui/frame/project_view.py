"""One template: its steps, its Train button and its screens."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QKeySequence, QShowEvent
from PySide6.QtWidgets import QButtonGroup, QStackedWidget, QWidget

from ui.advanced.screen import AdvancedScreen
from ui.export.screen import ExportScreen
from ui.extract.screen import ExtractScreen
from ui.review.screen import ReviewScreen
from ui.state.project import Project, Step
from ui.state.training import Training
from ui.teach.screen import TeachScreen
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


class ProjectView(QWidget):
    def __init__(self, project: Project) -> None:
        super().__init__()
        self.project = project
        self.training = Training(project)
        self.teach, self.extract = TeachScreen(project, self.training), ExtractScreen(project)
        self.review, self.export = ReviewScreen(project), ExportScreen(project)
        self.advanced = AdvancedScreen(project, self.training)
        self._screens: tuple[Screen, ...] = (self.teach, self.extract, self.review, self.export, self.advanced)
        self._stack = QStackedWidget()
        for screen in self._screens:
            self._stack.addWidget(screen)
        self.setLayout(column(self._build_header(), self._stack, gap=0))

        project.step_wanted.connect(self.go_to)
        project.sample_wanted.connect(lambda: self.go_to(Step.TEACH))
        project.document_wanted.connect(lambda: self.go_to(Step.REVIEW))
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
        self.go_to(Step.EXTRACT if project.model and project.states and not project.demo else Step.TEACH)

    def _build_header(self) -> QWidget:
        names = (self.tr("Teach"), self.tr("Extract"), self.tr("Review"), self.tr("Export"), self.tr("Advanced"))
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

    @property
    def step(self) -> Step:
        return Step(self._stack.currentIndex())

    def go_to(self, step: int) -> None:
        self.save_typing()
        self.steps[step].setChecked(True)
        if step != self.step:
            self._stack.setCurrentIndex(step)
            self._screens[step].take_focus()
        self._refresh()

    def save_typing(self) -> None:
        self.review.save_typing()

    def shut(self) -> None:
        """Stops all that could still answer, before the template is deleted."""
        self.project.closed = True
        self.training.cancel()
        self.teach.proposer.cancel()

    def showEvent(self, event: QShowEvent) -> None:
        self.training.warm_up()

    def take_files(self, paths: list[Path]) -> None:
        self._screens[self.step].take_files(paths)

    def _refresh(self) -> None:
        project, stack = self.project, self.project.undo_stack
        doubtful = project.counts["review"]
        self.steps[Step.REVIEW].setText(self.tr("Review ({0})").format(doubtful) if doubtful else self.tr("Review"))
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
