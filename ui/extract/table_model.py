"""The documents as a table. Only ids are held; a row is fetched when it comes into view."""

from functools import lru_cache
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor

from core.schema import Kind
from core.workspace.entries import Entry
from core.workspace.items import rows_of
from core.workspace.lesson import Field
from core.workspace.listing import Order
from ui.state.project import Project
from ui.theme import colours, icon
from ui.widgets import wording
from ui.widgets.basics import tooltip
from ui.widgets.item_table import ROOT, Index, Role, alignment

STATUS, FILE, NOTE, FIRST_FIELD = range(4)
# Plain numbers, since data() is called thousands of times for one repaint.
_TEXT, _TIP, _ICON, _COLOUR, _ALIGNMENT = (
    int(role)
    for role in (Role.DisplayRole, Role.ToolTipRole, Role.DecorationRole, Role.ForegroundRole, Role.TextAlignmentRole)
)


class Column(NamedTuple):
    title: str
    order: Order
    width: int
    kind: Kind = "text"


def note_on(entry: Entry, fields: tuple[Field, ...]) -> str:
    """Why the document failed or needs a look."""
    if entry.state in ("waiting", "approved", "rejected"):
        return ""
    names, named = {field.id: field.key.name for field in fields}, dict[str, dict[str, None]]()
    for value in entry.values():
        for flag in value.flags if value.key in names else ():
            named.setdefault(flag, {})[names[value.key]] = None
    return "\n".join(filter(None, (entry.message, *(f"{', '.join(who)}: {flag}" for flag, who in named.items()))))


class DocumentTable(QAbstractTableModel):
    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        self.ids: list[int] = []
        self.columns: list[Column] = []
        self._alignments: list[Qt.AlignmentFlag] = []
        self._fields: tuple[Field, ...] | None = None
        self.entry = lru_cache(maxsize=256)(project.entry)
        self._texts = lru_cache(maxsize=256)(self._texts_of)

    def follow_fields(self) -> bool:
        """True if the columns have changed."""
        lesson = self._project.extracting
        if lesson.fields == self._fields:
            return False
        self.beginResetModel()
        self._fields = lesson.fields
        self.columns = [
            Column(self.tr("Status"), "state", 130),
            Column(self.tr("File"), "name", 170),
            Column(self.tr("Note"), "doubts", 240),
            *(
                Column(field.key.name, field, 170 if field.key.kind == "text" else 112, field.key.kind)
                for field in lesson.fields
                if not field.is_column
            ),
            *([Column(self.tr("Line items"), "rows", 100, "number")] if lesson.columns else []),
        ]
        self._alignments = [alignment(column.kind) for column in self.columns]
        self._texts.cache_clear()
        self.endResetModel()
        return True

    def follow_values(self) -> None:
        self.entry.cache_clear()
        self._texts.cache_clear()
        if self.ids:
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.ids) - 1, len(self.columns) - 1))

    def show_rows(self, ids: list[int]) -> bool:
        """True if the rows are in a new order, so that the view has lost its selection."""
        old, done = self.ids, len(self.ids) - len(ids)  # rows that have left the top, as waiting ones do
        if ids[: len(old)] == old:
            if len(ids) > len(old):
                self.beginInsertRows(ROOT, len(old), len(ids) - 1)
                self.ids = ids
                self.endInsertRows()
        elif done > 0 and old[done:] == ids:
            self.beginRemoveRows(ROOT, 0, done - 1)
            self.ids = ids
            self.endRemoveRows()
        else:
            self.beginResetModel()
            self.ids = ids
            self.endResetModel()
            return True
        return False

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.ids)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> Any:
        if role not in (_TEXT, _ALIGNMENT) or orientation != Qt.Orientation.Horizontal:
            return None
        return self.columns[section].title if role == _TEXT else self._alignments[section]

    def data(self, index: Index, role: int = _TEXT) -> Any:
        if role == _TEXT:
            return self._texts(self.ids[index.row()])[index.column()].replace("\n", " · ")
        if role == _ALIGNMENT:
            return self._alignments[index.column()]
        if role == _COLOUR and index.column() == NOTE:
            return QColor(colours().muted)
        if role == _ICON and index.column() == STATUS and (entry := self.entry(self.ids[index.row()])):
            return icon(entry.state)
        if role == _TIP and (entry := self.entry(self.ids[index.row()])):
            return tooltip(entry.source if index.column() == FILE else self._texts(entry.id)[index.column()])
        return None

    def _texts_of(self, document_id: int) -> tuple[str, ...]:
        if (entry := self.entry(document_id)) is None:
            return ("",) * len(self.columns)
        fields = self._fields or ()
        texts = [wording.status(entry), wording.title(entry), note_on(entry, fields)]
        for field in fields:
            if not field.is_column:
                texts.append("; ".join(one.value or one.text for one in entry.values_of(field.id) if one.text))
        return (*texts, str(len(rows_of(entry, [field for field in fields if field.is_column])) or ""))
