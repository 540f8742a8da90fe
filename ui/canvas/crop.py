"""A value's words, enlarged, to compare with what was read."""

from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from core.document import Box, Page
from ui.canvas.geometry import Mark
from ui.canvas.painting import HINTS, colour_of, draw_highlight, draw_page
from ui.state.page_images import PageImages
from ui.theme import colours

SHARP = 2400  # pixels along a page's long side, which keeps small print sharp when enlarged
_SHARPEST = 3200
_LINE_HEIGHT = 24  # pixels, if the value then still fits


class Excerpt(NamedTuple):
    path: Path
    page: Page
    mark: Mark


def crop_side(widget: QWidget) -> float:
    """On a dense display, larger pages drawn in advance would push the one on screen out of the cache."""
    return min(SHARP * widget.devicePixelRatioF(), _SHARPEST)


def enlargement(page: Page, mark: Mark, size: QSizeF) -> float:
    lines = [page.to_upright(box) for box in mark.boxes]
    box = Box.around(lines)
    room = (_LINE_HEIGHT, lines[0].height), (size.width() - 16, box.width), (size.height() - 8, box.height)
    return min(available / (needed or 1) for available, needed in room)


def draw_crop(painter: QPainter, view: QRectF, page: Page, mark: Mark, image: QImage | None) -> None:
    """The value is set to the right, since its caption is most often on its left."""
    lines = [page.to_upright(box) for box in mark.boxes]
    box, scale = Box.around(lines), enlargement(page, mark, view.size())
    shift = QPointF(0.35 * (view.width() - box.width * scale), 0)
    corner = view.center() + shift - QPointF(*box.centre) * scale
    painter.fillRect(view, QColor("white"))
    draw_page(painter, page, image, QRectF(corner, QSizeF(*page.upright_size) * scale))
    for line in lines:
        rect = QRectF(corner + QPointF(line.x0, line.y0) * scale, QSizeF(line.width, line.height) * scale)
        draw_highlight(painter, rect, colour_of(mark))


def rounded(rect: QRectF) -> QPainterPath:
    outline = QPainterPath()
    outline.addRoundedRect(rect.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
    return outline


class Crop(QWidget):
    def __init__(self, images: PageImages) -> None:
        super().__init__(accessibleName=self.tr("The value as printed, enlarged"), visible=False)
        self._images = images
        self.excerpt: Excerpt | None = None
        images.arrived.connect(self.update)

    def present(self, excerpt: Excerpt | None) -> None:
        self.excerpt = excerpt
        if excerpt:
            self.setFixedHeight(min(30 + 20 * len(excerpt.mark.boxes), 110))
        self.setVisible(excerpt is not None)
        self.update()

    def picture(self) -> QImage | None:
        shown = self.excerpt
        return shown and self._images.get(shown.path, shown.mark.page, "crop", crop_side(self))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.excerpt is None:
            return
        view = QRectF(self.rect())
        with QPainter(self) as painter:
            painter.setRenderHints(HINTS)
            painter.setClipPath(rounded(view))
            draw_crop(painter, view, self.excerpt.page, self.excerpt.mark, self.picture())
            painter.setClipping(False)
            painter.strokePath(rounded(view), QColor(colours().strong_border))
