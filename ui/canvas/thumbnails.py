"""The strip of a document's pages. Only those in view are ever drawn."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QRectF, QSize, QSizeF, QStringListModel, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from core.document import Page
from ui.canvas.painting import HINTS, draw_page
from ui.state.page_images import PageImages
from ui.theme import colours
from ui.widgets.tables import Index

_PICTURE = QSizeF(58, 82)


class _Thumbnail(QStyledItemDelegate):
    def __init__(self, strip: "Thumbnails", images: PageImages) -> None:
        super().__init__(strip)
        self._strip, self._images = strip, images

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(72, 114)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        strip, cell = self._strip, QRectF(option.rect)
        number, current = strip.numbers[index.row()], index.row() == strip.currentIndex().row()
        page = strip.pages[number]
        rect = QRectF(cell.topLeft(), QSizeF(*page.upright_size).scaled(_PICTURE, Qt.AspectRatioMode.KeepAspectRatio))
        rect.moveCenter(cell.adjusted(0, 10, 0, -22).center())
        long_side = max(rect.width(), rect.height()) * strip.devicePixelRatioF() * 2
        painter.setRenderHints(HINTS)
        draw_page(painter, page, self._images.get(strip.path, number, "thumbnail", long_side), rect)
        painter.setPen(QPen(QColor(colours().accent if current else colours().strong_border), 2.5 if current else 1))
        painter.drawRect(rect)
        painter.setPen(QColor(colours().text if current else colours().muted))
        painter.drawText(cell.adjusted(0, cell.height() - 20, 0, 0), Qt.AlignmentFlag.AlignCenter, index.data())


class Thumbnails(QListView):
    turned = Signal(int)

    def __init__(self, images: PageImages) -> None:
        super().__init__(uniformItemSizes=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setProperty("look", "side")
        self.setAccessibleName(self.tr("Pages"))
        self.setFixedWidth(86)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.path = Path()
        self.pages: Sequence[Page] = ()
        self.numbers: Sequence[int] = ()  # of the pages that are shown
        self._captions = QStringListModel(self)
        self._presenting = False
        self.setModel(self._captions)
        self.setItemDelegate(_Thumbnail(self, images))
        self.selectionModel().currentChanged.connect(self._moved)
        images.arrived.connect(self.viewport().update)

    def present(self, path: Path, pages: Sequence[Page], numbers: Sequence[int], current: int) -> None:
        self._presenting = True
        if path != self.path or numbers != self.numbers:
            self._captions.setStringList([str(number + 1) for number in numbers])
        self.path, self.pages, self.numbers = path, pages, numbers
        self.setCurrentIndex(self._captions.index(numbers.index(current)))
        self.setVisible(len(numbers) > 1)
        self._presenting = False

    def _moved(self, index: Index) -> None:
        if index.isValid() and not self._presenting:
            self.turned.emit(self.numbers[index.row()])
