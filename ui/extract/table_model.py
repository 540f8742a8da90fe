"""The documents as a table. Only ids are held; a row is fetched when it comes into view."""

from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor

from core.review.entries import Entry
from core.review.items import rows_of
from core.schema import Kind
from core.teaching.lesson import Field
from core.workspace.documents.listing import Order
from ui.state.project import Project
from ui.theme import colours, icon
from ui.widgets import wording
from ui.widgets.basics import tooltip
from ui.widgets.tables import ROOT, Index, Role, alignment

STATUS, FILE, NOTE, FIRST_FIELD = range(4)
_AROUND, _KEPT = 12, 300  # rows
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


class Row(NamedTuple):
    entry: Entry
    texts: tuple[str, ...]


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
        self.fetched: dict[int, Row | None] = {}

    def follow_fields(self) -> bool:
        """True if the columns have changed."""
        lesson = self._project.extracting
        if lesson.fields == self._fields:
            return False
        self.beginResetModel()
        self._fields = lesson.fields
        self.columns = [
            Column(self.tr("Status"), "state", 130),
            Column(self.tr("File"), "name", 200),
            Column(self.tr("Note"), "doubts", 240),
            *(
                Column(field.key.name, field, 170 if field.key.kind == "text" else 112, field.key.kind)
                for field in lesson.fields
                if not field.is_column
            ),
            *([Column(self.tr("Line items"), "rows", 100, "number")] if lesson.columns else []),
        ]
        self._alignments = [alignment(column.kind) for column in self.columns]
        self.fetched.clear()
        self.endResetModel()
        return True

    def follow_values(self) -> None:
        self.fetched.clear()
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
        if role == _ALIGNMENT:
            return self._alignments[index.column()]
        if role == _COLOUR:
            return QColor(colours().muted) if index.column() == NOTE else None
        if role not in (_TEXT, _ICON, _TIP) or (row := self.row(index.row())) is None:
            return None
        column = index.column()
        if role == _TEXT:
            return row.texts[column].replace("\n", " · ")
        if role == _ICON:
            return icon(row.entry.state) if column == STATUS else None
        return tooltip(row.entry.source if column == FILE else row.texts[column])

    def row(self, number: int) -> Row | None:
        """None for a document that has just gone. Its neighbours are fetched with it, since a query is the cost."""
        if self.ids[number] not in self.fetched:
            if len(self.fetched) > _KEPT:
                self.fetched.clear()
            near = [one for one in self.ids[max(0, number - 2) : number + _AROUND] if one not in self.fetched]
            entries = self._project.studio.workspace.documents.some(near)
            self.fetched |= dict.fromkeys(near) | {entry.id: Row(entry, self._texts(entry)) for entry in entries}
        return self.fetched[self.ids[number]]

    def _texts(self, entry: Entry) -> tuple[str, ...]:
        fields = self._fields or ()
        texts = [wording.status(entry), wording.title(entry), note_on(entry, fields)]
        for field in fields:
            if not field.is_column:
                texts.append("; ".join(one.value or one.text for one in entry.values_of(field.id) if one.text))
        return (*texts, str(len(rows_of(entry, [field for field in fields if field.is_column])) or ""))
