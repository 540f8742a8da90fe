"""The documents as a table. Only ids are held; a row is fetched when it comes into view."""

from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor

from core.workspace.entries import Entry, State
from core.workspace.items import rows_of
from core.workspace.lesson import Field
from ui.state.project import Project
from ui.theme import colours, icon
from ui.widgets import wording
from ui.widgets.basics import tooltip
from ui.widgets.item_table import ROOT, Index, Role, alignment

STATUS, FILE, NOTE, FIRST_FIELD = range(4)


def note_on(entry: Entry, fields: tuple[Field, ...]) -> str:
    """Why the document failed or needs a look."""
    if entry.state in ("waiting", "approved"):
        return ""
    flags = [f"{field.key.name}: {flag}" for field in fields for one in entry.values_of(field.id) for flag in one.flags]
    return "\n".join(dict.fromkeys(filter(None, (entry.message, *flags))))


class DocumentTable(QAbstractTableModel):
    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        self.ids: list[int] = []
        self._fields: tuple[Field, ...] | None = None
        self._shown: list[Field | None] = []  # None stands for the count of line items
        self.entry = lru_cache(maxsize=256)(project.entry)

    def follow(self, only: State | None) -> bool:
        """Catches up with the project, keeping the selection where it can. True if the columns have changed."""
        self.entry.cache_clear()
        ids = [one for one, state in self._project.states.items() if only in (None, state)]
        fields, old = self._project.extracting.fields, self.ids
        done = len(old) - len(ids)  # rows that have left the top, as waiting ones do
        same_columns = fields == self._fields
        if same_columns and ids[: len(old)] == old:
            if len(ids) > len(old):
                self.beginInsertRows(ROOT, len(old), len(ids) - 1)
                self.ids = ids
                self.endInsertRows()
        elif same_columns and done > 0 and old[done:] == ids:
            self.beginRemoveRows(ROOT, 0, done - 1)
            self.ids = ids
            self.endRemoveRows()
        else:
            self.beginResetModel()
            self.ids, self._fields = ids, fields
            self._shown = [field for field in fields if not field.is_column]
            self._shown += [None] if self._project.extracting.columns else []
            self.endResetModel()
        if ids:
            self.dataChanged.emit(self.index(0, 0), self.index(len(ids) - 1, self.columnCount() - 1))
        return not same_columns

    def widths(self) -> list[int]:
        return [140, 160, 250, *(170 if field and field.key.kind == "text" else 108 for field in self._shown)]

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.ids)

    def columnCount(self, parent: Index = ROOT) -> int:
        return FIRST_FIELD + len(self._shown)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal and role == Role.DisplayRole:
            names = [field.key.name if field else self.tr("Line items") for field in self._shown]
            return [self.tr("Status"), self.tr("File"), self.tr("Note"), *names][section]
        return self._alignment(section) if role == Role.TextAlignmentRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.TextAlignmentRole:
            return self._alignment(index.column())
        if role not in (Role.DisplayRole, Role.ToolTipRole, Role.DecorationRole, Role.ForegroundRole):
            return None
        if (entry := self.entry(self.ids[index.row()])) is None:
            return None
        if role == Role.DecorationRole:
            return icon(entry.state) if index.column() == STATUS else None
        if role == Role.ForegroundRole:
            return QColor(colours().muted) if entry.state == "waiting" or index.column() == NOTE else None
        if role == Role.ToolTipRole:
            return tooltip(entry.source if index.column() == FILE else self._text(entry, index.column()))
        return self._text(entry, index.column()).replace("\n", " · ")

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        field = self._shown[column - FIRST_FIELD] if column >= FIRST_FIELD else None
        return alignment(field) if field else Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter

    def _text(self, entry: Entry, column: int) -> str:
        if column == STATUS:
            return wording.states()[entry.state]
        if column < FIRST_FIELD:
            return entry.name if column == FILE else note_on(entry, self._project.extracting.fields)
        if field := self._shown[column - FIRST_FIELD]:
            return "; ".join(one.value or one.text for one in entry.values_of(field.id) if one.text)
        return str(len(rows_of(entry, self._project.extracting.columns)) or "")
