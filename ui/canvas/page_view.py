"""One page, upright, that can be zoomed and scrolled."""

from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from core.document import Box, Page
from ui.canvas.geometry import Point
from ui.canvas.painting import draw_page
from ui.state.page_images import PageImages
from ui.theme import colours

_MARGIN = 16
_LEAST_ZOOM, _MOST_ZOOM = 0.3, 6.0


class PageView(QAbstractScrollArea):
    def __init__(self, images: PageImages) -> None:
        super().__init__(verticalScrollBarPolicy=Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._images = images
        self.path = Path()
        self.number = 0
        self.page = Page(1, 1)
        self.zoom = 1.0  # 1 fits the page's width
        images.arrived.connect(self.viewport().update)
        for bar in (self.horizontalScrollBar(), self.verticalScrollBar()):
            bar.setSingleStep(24)

    @property
    def scale(self) -> float:
        width, height = self.page.upright_size
        # A till receipt is not blown up to the width of the window.
        share = min(1.0, max(0.5, 1.5 * width / height))
        return self.zoom * share * max(self.viewport().width() - 2 * _MARGIN, 100) / width

    @property
    def paper(self) -> QRectF:
        """Where the page lies in the viewport."""
        size = QSizeF(*self.page.upright_size) * self.scale
        left = max(_MARGIN, round((self.viewport().width() - size.width()) / 2)) - self.horizontalScrollBar().value()
        return QRectF(QPointF(left, _MARGIN - self.verticalScrollBar().value()), size)

    def show_page(self, path: Path, number: int, page: Page) -> None:
        if (path, number) != (self.path, self.number):
            self.verticalScrollBar().setValue(0)
        self.path, self.number, self.page = path, number, page
        self._lay_out()

    def long_side(self, page: Page) -> float:
        """In device pixels, for a page shown as wide as this one."""
        return max(page.width, page.height) * self.paper.width() / page.upright_size[0] * self.devicePixelRatioF()

    def to_page(self, position: QPointF) -> Point:
        point = (position - self.paper.topLeft()) / self.scale
        return point.x(), point.y()

    def to_view(self, box: Box) -> QRectF:
        scale = self.scale
        corner = self.paper.topLeft() + QPointF(box.x0, box.y0) * scale
        return QRectF(corner, QSizeF(box.width, box.height) * scale)

    def set_zoom(self, zoom: float, anchor: QPointF | None = None) -> None:
        anchor = QPointF(self.viewport().rect().center()) if anchor is None else anchor
        x, y = self.to_page(anchor)
        self.zoom = min(max(zoom, _LEAST_ZOOM), _MOST_ZOOM)
        self._lay_out()
        self.scroll_by(self.to_view(Box(x, y, x, y)).topLeft() - anchor)

    def fit(self) -> None:
        """Fits the width or, if it already does, the whole page."""
        self.set_zoom((self.viewport().height() - 2 * _MARGIN) / self.paper.height() if self.zoom == 1 else 1)

    def scroll_by(self, offset: QPointF) -> None:
        for bar, change in ((self.horizontalScrollBar(), offset.x()), (self.verticalScrollBar(), offset.y())):
            bar.setValue(bar.value() + round(change))

    def reveal(self, box: Box) -> None:
        rect, view = self.to_view(box), QRectF(self.viewport().rect())
        if not view.adjusted(0, 20, 0, -20).contains(rect):
            self.scroll_by(rect.center() - view.center())

    def picture(self) -> QImage | None:
        return self._images.get(self.path, self.number, "page", self.long_side(self.page))

    def paint_paper(self, painter: QPainter) -> None:
        painter.fillRect(self.viewport().rect(), QColor(colours().desk))
        for spread in (3, 2, 1):
            painter.fillRect(self.paper.adjusted(-spread, 1 - spread, spread, 1 + spread), QColor(0, 0, 0, 9))
        draw_page(painter, self.page, self.picture(), self.paper)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.set_zoom(self.zoom * 1.0015 ** event.angleDelta().y(), event.position())
        else:
            super().wheelEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def _lay_out(self) -> None:
        size, view = self.paper.size(), self.viewport().size()
        for bar, needed, shown in (
            (self.horizontalScrollBar(), size.width(), view.width()),
            (self.verticalScrollBar(), size.height(), view.height()),
        ):
            bar.setRange(0, max(0, round(needed) + 2 * _MARGIN - shown))
            bar.setPageStep(shown)
        self.viewport().update()
