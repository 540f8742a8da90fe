"""The first rows of an export, made by the code that writes the file."""

import io
from collections.abc import Sequence

from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QHeaderView, QPlainTextEdit, QStackedWidget, QTableWidget, QTableWidgetItem, QWidget

from core.export.csv_file import write_lines
from core.export.jsonl_file import json_line
from core.export.profile import KeysByTemplate, Profile
from core.export.styles import as_date, is_figure, styler
from core.export.table import Table, WriteCell
from core.schema import Kind, Result
from ui.widgets.basics import named
from ui.widgets.wording import spelt_date

_MOST_ROWS, _MOST_CHARACTERS = 8, 300
_FIGURE = "\0"  # marks a cell that Excel sets flush right


class Preview(QStackedWidget):
    def __init__(self) -> None:
        super().__init__()
        self.grid, self.text = named(QTableWidget(), self.tr("Preview")), named(QPlainTextEdit(), self.tr("Preview"))
        self.grid.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.grid.setTabKeyNavigation(False)
        self.grid.setWordWrap(False)
        self.grid.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.grid.verticalHeader().hide()
        self.grid.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.grid.horizontalHeader().setMaximumSectionSize(240)
        self.grid.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.text.setReadOnly(True)
        self.text.setFrameShape(QPlainTextEdit.Shape.NoFrame)
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setCornerWidget(QWidget())
        self.addWidget(self.grid)
        self.addWidget(self.text)
        self.setMinimumHeight(90)
        self._shown: object = None

    def present(self, templates: KeysByTemplate, profile: Profile, results: Sequence[Result]) -> None:
        if self._shown == (templates, profile, results):
            return
        self._shown = (templates, profile, results)
        self.setCurrentWidget(self.grid if profile.format == ".xlsx" else self.text)
        if profile.format == ".xlsx":
            self._fill_grid(Table(templates, profile, lambda _, kind: _as_in_excel(kind, profile)), results)
            self.grid.horizontalHeader().setVisible(profile.header)
            return
        file = io.StringIO()
        if profile.format == ".csv":
            write_lines(templates, profile, results, file)
        else:
            file.writelines(map(json_line, results))
        lines = file.getvalue().splitlines()[: _MOST_ROWS + 1]
        self.text.setPlainText("\n".join(line[: 4 * _MOST_CHARACTERS] for line in lines))

    def _fill_grid(self, table: Table[str], results: Sequence[Result]) -> None:
        rows = [row for result in results for row in table.rows(result)][:_MOST_ROWS]
        self.grid.setRowCount(len(rows))
        self.grid.setColumnCount(len(table.header))
        self.grid.setHorizontalHeaderLabels(table.header)
        for down, cells in enumerate(rows):
            for across, text in enumerate(cell or "" for cell in cells):
                item = QTableWidgetItem(text.removeprefix(_FIGURE)[:_MOST_CHARACTERS])
                if text.startswith(_FIGURE):
                    item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                self.grid.setItem(down, across, item)
        self.grid.horizontalHeader().resizeSections(QHeaderView.ResizeMode.ResizeToContents)


def _as_in_excel(kind: Kind, profile: Profile) -> WriteCell[str]:
    def write(text: str, _typed: bool) -> str:
        if kind in ("amount", "number") and is_figure(text):
            return _FIGURE + text.replace(".", QLocale().decimalPoint())
        if kind == "date" and not profile.dates and as_date(text):
            return spelt_date(text)
        return styler(kind, profile)(text)

    return write
