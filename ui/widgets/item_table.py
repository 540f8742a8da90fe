"""Line items, as a table under the page."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QFrame, QHeaderView, QTableView, QWidget

from core.teaching.lesson import Field
from ui.theme import colours, icon
from ui.widgets.basics import ShortLabel, column, frame, label, named, row, shortcut, tooltip
from ui.widgets.tables import ROOT, Index, Role, alignment


@dataclass(frozen=True)
class Cell:
    text: str = ""
    note: str = ""
    flagged: bool = False
    tentative: bool = False  # proposed or typed, so shown in italics


class _Cells(QAbstractTableModel):
    typed = Signal(int, int, str)

    def __init__(self, editable: bool) -> None:
        super().__init__()
        self._editable = editable
        self.columns: Sequence[Field] = ()
        self.rows: Sequence[Sequence[Cell]] = ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | (Qt.ItemFlag.ItemIsEditable if self._editable else Qt.ItemFlag.NoItemFlags)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal and role == Role.DisplayRole:
            return self.columns[section].key.name
        if orientation == Qt.Orientation.Horizontal and role == Role.TextAlignmentRole:
            return alignment(self.columns[section].key.kind)
        return super().headerData(section, orientation, role)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        cell = self.rows[index.row()][index.column()]
        match role:
            case Role.DisplayRole | Role.EditRole:
                return cell.text
            case Role.ToolTipRole:
                return tooltip(cell.note or cell.text)
            case Role.AccessibleDescriptionRole:
                return cell.note
            case Role.TextAlignmentRole:
                return alignment(self.columns[index.column()].key.kind)
            case Role.DecorationRole if cell.flagged:
                return icon("review")
            case Role.ForegroundRole if cell.flagged:
                return QColor(colours().warning)
            case Role.FontRole if cell.tentative:
                font = QFont()
                font.setItalic(True)
                return font
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if value != self.data(index):
            self.typed.emit(index.row(), index.column(), value)
        return True


class ItemTable(QFrame):
    chosen = Signal(int, int)
    typed = Signal(int, int, str)
    cleared = Signal()

    def __init__(self, editable: bool, *buttons: QWidget) -> None:
        super().__init__()
        self._cells = _Cells(editable)
        self._cells.typed.connect(self.typed)
        self._presenting = False
        self.view = named(QTableView(wordWrap=False), self.tr("Line items"))
        self.view.setTabKeyNavigation(False)
        self.view.setModel(self._cells)
        self.view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.view.setCornerButtonEnabled(False)
        self.view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.view.horizontalHeader().setHighlightSections(False)
        self.view.horizontalHeader().setMinimumSectionSize(90)
        self.view.selectionModel().currentChanged.connect(self._moved)
        shortcut(self.view, "Del", self.cleared.emit, only_with_focus=True)
        self.note = ShortLabel("muted")
        heading = row(
            label(self.tr("Line items"), "strong"), 6, self.note, None, *buttons, margins=(12, 4, 8, 4), gap=4
        )
        self.setLayout(column(frame("top", heading), self.view, gap=0))

    def present(self, columns: Sequence[Field], rows: Sequence[Sequence[Cell]], at: tuple[int, int] | None) -> None:
        self._presenting = True
        cells = self._cells
        if (columns, len(rows)) != (cells.columns, len(cells.rows)):
            cells.beginResetModel()
            cells.columns, cells.rows = columns, rows
            cells.endResetModel()
            self._size_columns()
        elif rows != cells.rows:
            cells.rows = rows
            cells.dataChanged.emit(cells.index(0, 0), cells.index(len(rows) - 1, len(columns) - 1))
        if (index := cells.index(*at) if at else ROOT) != self.view.currentIndex():
            self.view.setCurrentIndex(index)
        self.setVisible(bool(columns))
        self._presenting = False

    @property
    def is_editing(self) -> bool:
        return self.view.state() == QTableView.State.EditingState

    def commit(self) -> None:
        """Saves a cell that is being typed in."""
        if self.is_editing:
            self.view.setFocus()

    def _size_columns(self) -> None:
        header, columns = self.view.horizontalHeader(), self._cells.columns
        any_text = any(field.key.kind == "text" for field in columns)
        for position, field in enumerate(columns):
            wide = field.key.kind == "text" or not any_text
            header.setSectionResizeMode(
                position, QHeaderView.ResizeMode.Stretch if wide else QHeaderView.ResizeMode.Fixed
            )
            header.resizeSection(position, max(120, header.sectionSizeHint(position)))

    def _moved(self, index: QModelIndex) -> None:
        if index.isValid() and not self._presenting:
            self.chosen.emit(index.row(), index.column())
