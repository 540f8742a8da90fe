"""Pages as pictures with a caption. Only those in view are ever asked for or drawn."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QAbstractListModel, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from ui.canvas.painting import HINTS
from ui.state.page_images import PageImages
from ui.theme import colours, icon
from ui.widgets.basics import tooltip
from ui.widgets.tables import Index, Role

_PICTURE, _SMALL_PICTURE = QSize(190, 224), QSize(51, 72)
_State = QStyle.StateFlag
_TOP = Qt.AlignmentFlag.AlignTop
_CENTRED = _TOP | Qt.AlignmentFlag.AlignHCenter


class Tile(NamedTuple):
    path: Path | None  # None where there is nothing to draw
    page: int
    title: str
    note: str
    marked: bool = False
    hint: str = ""


class _Tiles(QAbstractListModel):
    def __init__(self, parent: QListView) -> None:
        super().__init__(parent)
        self.count = 0
        self.tile: Callable[[int], Tile] = lambda _: Tile(None, 0, "", "")

    def rowCount(self, parent: Index | None = None) -> int:
        return self.count

    def data(self, index: Index, role: int = Role.DisplayRole) -> str | None:
        if role not in (Role.AccessibleTextRole, Role.ToolTipRole):
            return None
        tile = self.tile(index.row())
        text = "\n".join(filter(None, (tile.title, tile.hint or tile.note)))
        return tooltip(text) if role == Role.ToolTipRole else text


class _Painter(QStyledItemDelegate):
    def __init__(self, view: "TileView", images: PageImages, in_rows: bool) -> None:
        super().__init__(view)
        self._view, self._images, self._in_rows = view, images, in_rows

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        if self._in_rows:
            return _SMALL_PICTURE + QSize(100, 20)
        return _PICTURE + QSize(24, 32 + 2 * option.fontMetrics.height())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        tile, cell, line = self._view.tiles.tile(index.row()), option.rect.adjusted(3, 3, -3, -3), option.fontMetrics
        painter.save()
        painter.setRenderHints(HINTS)
        focused, chosen = (bool(option.state & flag) for flag in (_State.State_HasFocus, _State.State_Selected))
        painter.setPen(QColor(colours().accent) if focused else QColor(Qt.GlobalColor.transparent))
        painter.setBrush(QColor(colours().accent_soft) if chosen or tile.marked else Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(cell, 8, 8)
        picture = QRect(cell.x() + 9, cell.y() + 7, *(_SMALL_PICTURE if self._in_rows else _PICTURE).toTuple())
        self._draw_page(painter, tile, picture)

        text = QRect(picture.x(), picture.bottom() + 7, picture.width(), 2 * line.height())
        place, cut = _CENTRED, Qt.TextElideMode.ElideMiddle
        if self._in_rows:
            place, cut = _TOP, Qt.TextElideMode.ElideRight
            text = cell.adjusted(picture.width() + 20, cell.height() // 2 - line.height(), -4, 0)
        font = painter.font()
        for words, colour, bold in ((tile.title, colours().text, tile.marked), (tile.note, colours().muted, False)):
            font.setBold(bold)
            painter.setFont(font)
            painter.setPen(QColor(colour))
            painter.drawText(text, place, painter.fontMetrics().elidedText(words, cut, text.width()))
            text.translate(0, line.height())
        painter.restore()

    def _draw_page(self, painter: QPainter, tile: Tile, room: QRect) -> None:
        if tile.path is None:
            self._draw_failure(painter, tile, room)
            return
        image = self._images.get(tile.path, tile.page, "tile", 1.5 * _PICTURE.height() * self._view.devicePixelRatioF())
        paper = QRectF(room)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if image is None or image.isNull():
            painter.fillRect(paper, Qt.GlobalColor.white)
        else:
            paper.setSize(QSizeF(image.size()).scaled(paper.size(), Qt.AspectRatioMode.KeepAspectRatio))
            paper.moveCenter(QRectF(room).center())
            pixels = (paper.size() * self._view.devicePixelRatioF()).toSize()
            painter.drawImage(paper, image.scaled(pixels, mode=Qt.TransformationMode.SmoothTransformation))
        painter.setPen(QPen(QColor(colours().accent if tile.marked else colours().strong_border), 1 + 2 * tile.marked))
        painter.drawRect(paper)

    def _draw_failure(self, painter: QPainter, tile: Tile, room: QRect) -> None:
        """A blank sheet, which says what is wrong if there is room."""
        painter.setPen(QColor(colours().strong_border))
        painter.setBrush(QColor(colours().surface))
        painter.drawRect(room)
        icon("failed").paint(painter, QRect(room.center().x() - 13, room.top() + 22, 28, 28))
        painter.setPen(QColor(colours().text))
        painter.drawText(room.adjusted(12, 62, -12, -8), _CENTRED | Qt.TextFlag.TextWordWrap, tile.hint)


class TileView(QListView):
    def __init__(self, images: PageImages, name: str, in_rows: bool = False) -> None:
        super().__init__(uniformItemSizes=True)
        self.setAccessibleName(name)
        self.setProperty("look", "side")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(30)
        if not in_rows:
            self.setFlow(QListView.Flow.LeftToRight)
            self.setWrapping(True)
            self.setResizeMode(QListView.ResizeMode.Adjust)
        self.tiles = _Tiles(self)
        self.setModel(self.tiles)
        self.setItemDelegate(_Painter(self, images, in_rows))
        images.arrived.connect(self.viewport().update)

    def present(self, count: int, tile: Callable[[int], Tile], anew: bool = True) -> None:
        """Unless it is `anew`, they are the same things in the same places, and the selection stays."""
        if anew:
            self.tiles.beginResetModel()
        self.tiles.count, self.tiles.tile = count, lru_cache(maxsize=200)(tile)
        self.tiles.endResetModel() if anew else self.viewport().update()

    def chosen(self) -> list[int]:
        return sorted(index.row() for index in self.selectedIndexes())
