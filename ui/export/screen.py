"""Export: three choices and one button."""

from functools import partial
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QRadioButton

from core.errors import StudioError
from core.export import export
from core.workspace.entries import REVIEWABLE, State
from ui.state.project import Project, Step
from ui.state.studio import Activity
from ui.widgets import wording
from ui.widgets.basics import button, label, row
from ui.widgets.dialogs import choose_target
from ui.widgets.empty import EmptyState
from ui.widgets.screen import Screen
from ui.widgets.sheet import section, sheet

_CHECKED: tuple[State, ...] = ("ok", "approved")


class ExportScreen(Screen):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        go = button(self.tr("Go to Extract"), partial(project.step_wanted.emit, Step.EXTRACT), "primary")
        text = self.tr("Once documents are extracted, you can save them as a spreadsheet here.")
        self.addWidget(EmptyState("tray", self.tr("Nothing to export yet"), text, go))

        self.formats = {
            ".xlsx": QRadioButton(self.tr("Excel workbook (.xlsx)")),
            ".csv": QRadioButton(self.tr("CSV, for accounting software (.csv)")),
            ".jsonl": QRadioButton(self.tr("JSON Lines, with positions and confidence (.jsonl)")),
        }
        self.by_item = QRadioButton(self.tr("One row for each line item"))
        self.by_document = QRadioButton(self.tr("One row for each document"))
        self.everything, self.only_checked = QRadioButton(), QRadioButton()
        for choice in (self.formats[".xlsx"], self.by_item, self.everything):
            choice.setChecked(True)
        self._rows = section(self.tr("Rows"), self.by_item, self.by_document)
        self._warning = label(look="warning", wrap=True)
        self._untrained = label(self.tr("New and changed fields take effect when you click Train."), "warning")
        self.export_button = button(self.tr("Export…"), self._choose_target, "primary")
        documents = section(self.tr("Documents"), self.everything, self.only_checked, self._warning, self._untrained)
        formats = section(self.tr("Format"), *self.formats.values())
        self.addWidget(sheet(self.tr("Export"), documents, formats, self._rows, row(None, self.export_button)))
        for choice in (self.everything, self.formats[".jsonl"]):
            choice.toggled.connect(self.refresh)
        project.documents_changed.connect(self.refresh)

    def redraw(self) -> None:
        counts = self.project.counts
        checked = sum(counts[state] for state in _CHECKED)
        self.setCurrentIndex(1 if any(counts[state] for state in (*REVIEWABLE, "failed")) else 0)
        self.everything.setText(self.tr("All {0}, each with its status").format(counts.total()))
        self.only_checked.setText(self.tr("Only those that are ready or approved ({0})").format(checked))
        others = [
            f"{text}: {counts[one]}" for one, text in wording.states().items() if counts[one] and one not in _CHECKED
        ]
        fate = self.tr("Marked as such in the file.") if self.everything.isChecked() else self.tr("These are left out.")
        self._warning.setText(f"{', '.join(others)}. {fate}")
        self._warning.setVisible(bool(others))
        model = self.project.model
        self._untrained.setVisible(bool(model and self.project.lesson.changed_since(model.lesson)))
        self._rows.setVisible(bool(self.project.extracting.columns) and not self.formats[".jsonl"].isChecked())

    def export_to(self, path: Path) -> None:
        lesson = self.project.extracting
        states = tuple(wording.states()) if self.everything.isChecked() else _CHECKED
        entries = self.studio.workspace.documents.entries(self.project.id, states)
        results = (entry.result(lesson.fields) for entry in entries)
        rows: Literal["document", "item"] = "item" if lesson.columns and self.by_item.isChecked() else "document"
        self._show_busy(Activity(self.tr("Writing {0}").format(path.name)))
        work = partial(export, results, lesson.keys, path, rows)
        self.studio.threads.run(work, partial(self._written, path), self._failed)

    def _choose_target(self) -> None:
        suffix = next(suffix for suffix, choice in self.formats.items() if choice.isChecked())
        choose_target(self, self.tr("Export"), self.project.name, suffix, self.export_to, self.formats)

    def _written(self, path: Path, _: None) -> None:
        self._show_busy(None)
        reveal = partial(QDesktopServices.openUrl, QUrl.fromLocalFile(path.parent))
        self.studio.say(self.tr("Saved {0}").format(path.name), (self.tr("Open its folder"), reveal))

    def _failed(self, error: StudioError) -> None:
        self._show_busy(None)
        self.studio.warn(error)

    def _show_busy(self, activity: Activity | None) -> None:
        if not self.project.closed:  # the template may be deleted while its export is written
            self.export_button.setEnabled(activity is None)
        self.studio.show_activity(self, activity)
