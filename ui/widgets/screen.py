"""What the screens of a template have in common."""

from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget

from ui.state.project import Project


class Screen(QStackedWidget):
    """Redraws itself from its project, but only while it can be seen."""

    def __init__(self, project: Project) -> None:
        super().__init__()
        self.project = project
        self.studio = project.studio
        project.changed.connect(self.refresh)

    def refresh(self) -> None:
        if self.isVisible():
            self.redraw()

    def redraw(self) -> None:
        raise NotImplementedError

    def take_focus(self) -> None:
        """The keyboard goes to the screen's main part, and Tab leads on from there."""
        self.setFocus()

    def take_files(self, paths: list[Path]) -> None:
        """Files dropped on the screen are documents to extract, unless the screen says otherwise."""
        self.project.add_documents(paths)

    def showEvent(self, event: QShowEvent) -> None:
        self.redraw()
