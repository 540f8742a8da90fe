"""Quality: how well a template does, what it checks and learns, and its technical choices."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget

from ui.quality.advanced import AdvancedPage
from ui.quality.changes import ChangesPage
from ui.quality.checks import ChecksPage
from ui.quality.record import RecordPage
from ui.quality.trail import TrailPage
from ui.quality.versions import VersionsPage
from ui.state.project import Project
from ui.state.training import Training
from ui.widgets.basics import column, frame, row, tab_buttons
from ui.widgets.empty import EmptyState
from ui.widgets.screen import Screen


class QualityScreen(Screen):
    def __init__(self, project: Project, training: Training) -> None:
        super().__init__(project)
        self._training = training
        self.record, self.checks = RecordPage(project, training), ChecksPage(project, training)
        self.changes, self.versions = ChangesPage(project, training), VersionsPage(project, training)
        self.trail, self.advanced = TrailPage(project), AdvancedPage(project, training)
        names: dict[Screen, str] = {
            self.record: self.tr("Record"),
            self.checks: self.tr("Checks"),
            self.changes: self.tr("Changes"),
            self.versions: self.tr("Versions"),
            self.trail: self.tr("Audit trail"),
            self.advanced: self.tr("Advanced"),
        }
        tabs = tab_buttons(self, ((name, partial(self._choose, page)) for page, name in names.items()))
        self.tabs, self._pages = dict(zip(names, tabs, strict=True)), QStackedWidget()
        for page in names:
            self._pages.addWidget(page)
        text = self.tr("Mark a sample in Teach and click Train. Its checks and its record then appear here.")
        self._untrained = EmptyState("teach", self.tr("Not trained yet"), text)
        self._pages.addWidget(self._untrained)
        top = frame("top", row(*self.tabs.values(), None, margins=(12, 8, 14, 8), gap=4))
        self.addWidget(frame("", column(top, self._pages, gap=0)))
        self.page: Screen = self.record
        self._settings = project.settings
        training.changed.connect(self.refresh)
        pages = {"checks": self.checks, "changes": self.changes, "versions": self.versions}
        training.page_wanted.connect(lambda name: self.turn_to(pages[name]))

    def turn_to(self, page: Screen) -> None:
        self.page = page
        self.redraw()

    def _choose(self, page: Screen) -> None:
        self.tabs[page].setFocus()
        self.turn_to(page)

    def take_focus(self) -> None:
        self.changes.take_focus() if self.page is self.changes else self.tabs[self.page].setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        if self._training.questions and not event.spontaneous():
            self.page = self.changes
        super().showEvent(event)

    def redraw(self) -> None:
        if self._settings != self.project.settings:  # an undo must be seen
            self._settings, self.page = self.project.settings, self.advanced
        ready = self.project.model is not None or self.page in (self.trail, self.advanced)
        self._pages.setCurrentWidget(self.page if ready else self._untrained)
        self.tabs[self.page].setChecked(True)
        questions = self._training.questions
        self.tabs[self.changes].setText(self.tr("Changes ({0})").format(questions) if questions else self.tr("Changes"))
