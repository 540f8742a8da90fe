"""A table of text that is only read."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QCoreApplication, Qt
from PySide6.QtWidgets import QTableView

from core.learning.comparing import Difference, Replay
from ui.state.project import Project
from ui.widgets.basics import tooltip
from ui.widgets.tables import ROOT, Index, Role, RowTable, alignment

Row = Sequence[str]
More = Callable[[], Sequence[Row]]


class _Rows(QAbstractTableModel):
    def __init__(self, titles: Sequence[str]) -> None:
        super().__init__()
        self._titles = titles
        self.rows: list[Row] = []
        self.more: More | None = None

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._titles)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        return self._titles[section] if (orientation, role) == (Qt.Orientation.Horizontal, Role.DisplayRole) else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        text = self.rows[index.row()][index.column()]
        return text if role == Role.DisplayRole else tooltip(text) if role == Role.ToolTipRole else None

    def canFetchMore(self, parent: Index) -> bool:
        return self.more is not None

    def fetchMore(self, parent: Index) -> None:
        if rows := self.more and self.more():
            self.append(rows)
        else:
            self.more = None

    def append(self, rows: Sequence[Row]) -> None:
        self.beginInsertRows(ROOT, len(self.rows), len(self.rows) + len(rows) - 1)
        self.rows += rows
        self.endInsertRows()


class TextTable(RowTable):
    def __init__(self, name: str, widths: Mapping[str, int]) -> None:
        """`widths` are by the columns' titles."""
        super().__init__(name)
        self._rows = _Rows(list(widths))
        self.setModel(self._rows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.horizontalHeader().setDefaultAlignment(alignment("text"))
        for at, width in enumerate(widths.values()):
            self.setColumnWidth(at, width)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # names and values often differ only at the end

    @property
    def rows(self) -> list[Row]:
        return self._rows.rows

    def present(self, rows: Sequence[Row], more: More | None = None) -> None:
        """`more` gives further rows as the clerk scrolls. Rows that only grow leave the view where it is."""
        if more or list(rows[: len(self.rows)]) != self.rows:
            self._rows.beginResetModel()
            self._rows.rows, self._rows.more = list(rows), more
            self._rows.endResetModel()
        elif added := rows[len(self.rows) :]:
            self._rows.append(added)


def replay_table(name: str) -> TextTable:
    """For the rows of `replay_rows`."""
    widths = {
        QCoreApplication.translate("Quality", "Change"): 90,
        QCoreApplication.translate("Quality", "Document"): 220,
        QCoreApplication.translate("Quality", "Field"): 170,
        QCoreApplication.translate("Quality", "Before"): 270,
        QCoreApplication.translate("Quality", "After"): 200,
    }
    return TextTable(name, widths)


def difference_rows(project: Project, differences: Iterable[Difference]) -> list[Row]:
    names, empty = field_names(project), QCoreApplication.translate("Quality", "(empty)")
    return [(one.document, names.get(one.field_id, ""), one.before or empty, one.after or empty) for one in differences]


def replay_rows(project: Project, replay: Replay) -> list[Row]:
    kinds = (
        (QCoreApplication.translate("Quality", "Worse"), replay.worse),
        (QCoreApplication.translate("Quality", "Better"), replay.better),
    )
    return [(kind, *row) for kind, differences in kinds for row in difference_rows(project, differences)]


def field_names(project: Project) -> dict[str, str]:
    """The trained fields, by id, under the names that they have now."""
    trained = project.model.lesson.fields if project.model else ()
    return {field.id: (project.lesson.field(field.id) or field).key.name for field in trained}
