"""The audit trail: who changed what, and when."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit

from core.learning.trail import trail_row, write_trail
from core.workspace.audit import AuditLine
from ui.export.saved import say_saved
from ui.quality.parts import banner
from ui.quality.table import Row, TextTable
from ui.state.project import Project
from ui.state.slices import Slices
from ui.widgets.basics import button, column, frame, named, shortcut
from ui.widgets.dialogs import choose_target
from ui.widgets.screen import Screen

_LINES_AT_ONCE = 300
_TO_THE_SECOND = len("2000-01-01 00:00:00")


class TrailPage(Screen):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._workspace = self.studio.workspace
        self._oldest: int | None = None
        self._versions: dict[str, int] = {}
        self._gathering = Slices()
        widths = {
            self.tr("When"): 160,
            self.tr("Who"): 80,
            self.tr("What"): 120,
            self.tr("Document"): 190,
            self.tr("Field"): 130,
            self.tr("Before"): 130,
            self.tr("After"): 140,
            self.tr("Version"): 72,
            self.tr("File hash"): 90,
        }
        self.table = TextTable(self.tr("Audit trail"), widths)
        self.search = named(QLineEdit(clearButtonEnabled=True), self.tr("Search the audit trail"))
        self.search.setPlaceholderText(self.tr("Search"))
        self.search.setFixedWidth(220)
        save = button(self.tr("Save as CSV…"), self._choose_target)
        top = banner(self.tr("Audit trail"), self.tr("Who changed what and when, newest first."), self.search, save)
        self.addWidget(frame("", column(top, self.table, gap=0)))
        typed = QTimer(self, singleShot=True, interval=250)
        typed.timeout.connect(self.refresh)
        self.search.textChanged.connect(lambda: typed.start())
        shortcut(self, "Ctrl+F", self.search.setFocus)

    def take_focus(self) -> None:
        self.table.setFocus()

    def redraw(self) -> None:
        self._oldest, self._versions = None, self._workspace.templates.version_numbers(self.project.id)
        self.table.present(self._older_rows(), self._older_rows)

    def save_to(self, path: Path) -> None:
        """The whole trail, oldest first, whatever is being searched for."""
        self._gathering.run(self._gather(path))

    def _older_rows(self) -> list[Row]:
        lines = self._lines(self._oldest, self.search.text().strip())
        self._oldest = lines[-1].id if lines else self._oldest
        rows = (trail_row(line, self._versions) for line in lines)
        return [(when[:_TO_THE_SECOND], *rest) for when, *rest in rows]

    def _lines(self, before: int | None, containing: str = "") -> list[AuditLine]:
        return self._workspace.audit.lines(
            self.project.id, containing=containing, before_id=before, limit=_LINES_AT_ONCE
        )

    def _gather(self, path: Path) -> Iterator[None]:
        lines: list[AuditLine] = []
        while older := self._lines(lines[-1].id if lines else None):
            lines += older
            yield
        write = partial(write_trail, lines[::-1], self._workspace.templates.version_numbers(self.project.id), path)
        self.studio.threads.run(write, lambda _: say_saved(self.studio, path), self.studio.warn)

    def _choose_target(self) -> None:
        name = self.tr("{0} audit trail").format(self.project.name)
        choose_target(self, self.tr("Save the audit trail"), name, ".csv", self.save_to)
