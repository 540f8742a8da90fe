"""A value's words, enlarged, to compare with what was read."""

from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from core.document import Box, Page
from ui.canvas.geometry import Mark
from ui.canvas.painting import HINTS, colour_of, draw_highlight, draw_page
from ui.state.page_images import PageImages
from ui.theme import colours

_LINE_HEIGHT = 28  # pixels, if the value then still fits


class Crop(QWidget):
    def __init__(self, images: PageImages) -> None:
        super().__init__(accessibleName=self.tr("The value as printed, enlarged"))
        self._images = images
        self._shown: tuple[Path, Page, Mark] | None = None
        self.setFixedHeight(72)
        images.arrived.connect(self.update)

    def present(self, path: Path, page: Page, mark: Mark) -> None:
        self._shown = (path, page, mark)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._shown is None:
            return
        path, page, mark = self._shown
        lines = [page.to_upright(box) for box in mark.boxes]
        box, view = Box.around(lines), QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        room = (_LINE_HEIGHT, lines[0].height), (view.width() - 20, box.width), (view.height() - 10, box.height)
        scale = min(available / (needed or 1) for available, needed in room)
        corner = view.center() - QPointF(*box.centre) * scale
        outline = QPainterPath()
        outline.addRoundedRect(view, 6, 6)
        image = self._images.get(path, mark.page, "crop", 2400 * self.devicePixelRatioF())
        with QPainter(self) as painter:
            painter.setRenderHints(HINTS)
            painter.fillPath(outline, QColor("white"))
            painter.setClipPath(outline)
            draw_page(painter, page, image, QRectF(corner, QSizeF(*page.upright_size) * scale))
            for line in lines:
                rect = QRectF(corner + QPointF(line.x0, line.y0) * scale, QSizeF(line.width, line.height) * scale)
                draw_highlight(painter, rect, colour_of(mark))
            painter.setClipping(False)
            painter.strokePath(outline, QColor(colours().strong_border))
