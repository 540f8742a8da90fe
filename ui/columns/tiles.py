"""One field's values as a grid. Only where they are is held; each is fetched and drawn when it comes into view."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtWidgets import QWidget

from core.review.entries import Entry
from core.review.slots import Slot, by_slot
from core.schema import Value
from core.teaching.lesson import Field
from ui.state.project import Project
from ui.widgets.basics import tooltip
from ui.widgets.tables import ROOT, Index, Role

LEAST_WIDTH, HEIGHT = 370, 102


class Tile(NamedTuple):
    document_id: int
    position: int
    oddity: str = ""


class Shown(NamedTuple):
    entry: Entry
    slot: Slot
    value: Value
    note: str


class Tiles(QAbstractTableModel):
    typed = Signal(int, str)

    def __init__(self, parent: QWidget, project: Project) -> None:
        super().__init__(parent)
        self._project = project
        self.field: Field | None = None
        self.tiles: Sequence[Tile] = ()
        self.across = 1
        self.fetch = lru_cache(maxsize=128)(self._fetch)

    def present(self, field: Field | None, tiles: Sequence[Tile], across: int) -> None:
        self.beginResetModel()
        self.field, self.tiles, self.across = field, tiles, across
        self.fetch.cache_clear()
        self.endResetModel()

    def number(self, index: Index) -> int:
        return index.row() * self.across + index.column() if index.isValid() else -1

    def index_of(self, number: int) -> QModelIndex:
        return self.index(*divmod(number, self.across))

    def shown(self, number: int) -> Shown | None:
        """None past the last tile, and for a value that has since been removed."""
        if not 0 <= number < len(self.tiles) or self.field is None:
            return None
        tile = self.tiles[number]
        entry, values = self.fetch(tile.document_id)
        if entry is None or (value := values.get(slot := Slot(self.field.id, tile.position))) is None:
            return None
        return Shown(entry, slot, value, " · ".join(value.flags) or ("" if value.accepted else tile.oddity))

    def rowCount(self, parent: Index = ROOT) -> int:
        return -(-len(self.tiles) // self.across)

    def columnCount(self, parent: Index = ROOT) -> int:
        return self.across

    def flags(self, index: Index) -> Qt.ItemFlag:
        return (
            Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable
            if self.number(index) < len(self.tiles)
            else Qt.ItemFlag.NoItemFlags
        )

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if (shown := self.shown(self.number(index))) is None:
            return None
        if role in (Role.DisplayRole, Role.EditRole):
            return shown.value.text or ""
        about = "\n".join(filter(None, (shown.value.text, shown.entry.name, shown.note)))
        return tooltip(about) if role == Role.ToolTipRole else about if role == Role.AccessibleTextRole else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if value != self.data(index):
            self.typed.emit(self.number(index), value)
        return True

    def _fetch(self, document_id: int) -> tuple[Entry | None, dict[Slot, Value]]:
        entry = self._project.entry(document_id) if document_id in self._project.states else None
        return entry, by_slot(entry, self._project.extracting.fields) if entry else {}
