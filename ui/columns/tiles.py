"""One field's values as a grid. Only where they are is held; each is fetched and drawn when it comes into view."""

from collections.abc import Generator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from core.review.entries import Entry
from core.review.oddness import Seen
from core.review.slots import Slot, by_slot, on_paper
from core.schema import Value
from core.teaching.lesson import Field
from ui.canvas.crop import rounded
from ui.canvas.geometry import Mark
from ui.canvas.painting import HINTS
from ui.columns.snippets import SIZE, Snippets
from ui.review.editor import ocr_of
from ui.state.bulk import in_slices
from ui.state.project import Project
from ui.theme import colours, icon
from ui.widgets import wording
from ui.widgets.basics import tooltip
from ui.widgets.item_table import ROOT, Index, Role

LEAST_WIDTH, HEIGHT = 370, 102
UNDECIDED = ("ok", "review")


class Tile(NamedTuple):
    document_id: int
    position: int
    oddity: str = ""


class Shown(NamedTuple):
    entry: Entry
    slot: Slot
    value: Value
    note: str


def gathered(project: Project, field: Field) -> Generator[float, None, tuple[list[tuple[int, int]], list[Seen]]]:
    """The field's values that nobody has approved yet, and where each is."""
    places, seen = [], []
    fields = project.extracting.columns if field.is_column else [field]
    for share, entries in in_slices(project, [one for one, state in project.states.items() if state in UNDECIDED]):
        for entry in entries:
            for slot, value in by_slot(entry, fields).items():
                if slot.field_id == field.id and not value.accepted:
                    places.append((entry.id, slot.position))
                    seen.append(Seen(value.text, value.value, value.confidence, bool(value.flags)))
        yield share
    return places, seen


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


class TilePainter(QStyledItemDelegate):
    def __init__(self, grid: QWidget, project: Project, tiles: Tiles) -> None:
        super().__init__(grid)
        self._grid, self._project, self._tiles = grid, project, tiles
        self.snippets = Snippets(self, project.studio.threads)

    def snippet(self, shown: Shown) -> QImage | None:
        """None until it is drawn. Null where there is nothing to draw."""
        if (place := on_paper(shown.value)) is None or place.page is None or shown.entry.file is None:
            return QImage()
        path = self._project.studio.workspace.files.path(shown.entry.file)
        mark = Mark(None, place.page, place.boxes, 1)
        return self.snippets.get(path, ocr_of(self._project), mark, self._grid.devicePixelRatioF())

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        editor.setGeometry(_beside_crop(option.rect).adjusted(-5, 4, 0, -26))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if (shown := self._tiles.shown(self._tiles.number(index))) is None or self._tiles.field is None:
            return
        theme, value, selected = colours(), shown.value, bool(option.state & QStyle.StateFlag.State_Selected)
        card = option.rect.adjusted(4, 4, -4, -4)
        painter.save()
        painter.setRenderHints(HINTS)
        painter.fillPath(rounded(QRectF(card)), QColor(theme.accent_soft if selected else theme.surface))
        painter.strokePath(
            rounded(QRectF(card)), QPen(QColor(theme.accent if selected else theme.border), 1 + selected)
        )
        self._paint_crop(painter, QRect(card.left() + 8, card.top() + 8, SIZE.width(), SIZE.height()), shown)

        def write(rect: QRect, text: str, colour: str, font: QFont) -> int:
            painter.setFont(font)
            painter.setPen(QColor(colour))
            text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, rect.width())
            painter.drawText(rect, Qt.AlignmentFlag.AlignVCenter, text)
            return painter.fontMetrics().horizontalAdvance(text)

        strong, small, beside = QFont(option.font), QFont(option.font), _beside_crop(option.rect)
        strong.setWeight(QFont.Weight.DemiBold)
        small.setPointSizeF(small.pointSizeF() * 0.92)
        details = (wording.meaning(self._tiles.field.key.kind, value), self.tr("Typed") if value.typed else "")
        detail = " · ".join(filter(None, details))
        painter.setFont(strong)
        painter.setPen(QColor(theme.text if value.text else theme.muted))
        text = value.text or (self.tr("Absent") if value.accepted and not value.flags else self.tr("Not found"))
        room = beside.adjusted(0, -2, 0, -18 if detail else 2)
        text = painter.fontMetrics().elidedText(
            text, Qt.TextElideMode.ElideRight, room.width() * (2 if detail else 3) - 40
        )
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap, text)
        write(beside.adjusted(0, 38, 0, -4), detail, theme.muted, small)

        foot = QRect(card.left() + 8, card.bottom() - 23, card.width() - 16, 20)
        done = (value.accepted and not value.flags) or shown.entry.approved
        if sign := "approved" if done else "review" if value.flags else "info" if shown.note else "":
            icon(sign).paint(painter, foot.adjusted(0, 2, 16 - foot.width(), -2))
            note = self.tr("Approved") if done else shown.note
            foot.setLeft(foot.left() + 20)
            foot.setLeft(foot.left() + 10 + write(foot, note, theme.warning if value.flags else theme.text, small))
        name = wording.title(shown.entry)
        if self._tiles.field.is_column:
            name = self.tr("{0}, row {1}").format(name, shown.slot.position + 1)
        if foot.width() > 40:
            write(foot, name, theme.muted, small)
        painter.restore()

    def _paint_crop(self, painter: QPainter, rect: QRect, shown: Shown) -> None:
        outline, image = rounded(QRectF(rect)), self.snippet(shown)
        painter.fillPath(outline, QColor(colours().hover))
        if image is not None and image.isNull():
            painter.setPen(QColor(colours().muted))
            painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, self.tr("F7 shows the page"))
        elif image is not None:
            painter.setClipPath(outline)
            painter.drawImage(rect, image)
            painter.setClipping(False)
        painter.strokePath(outline, QColor(colours().border))


def _beside_crop(cell: QRect) -> QRect:
    return QRect(cell.left() + SIZE.width() + 22, cell.top() + 12, cell.width() - SIZE.width() - 34, SIZE.height())
