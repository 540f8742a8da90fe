"""Draws pages and what lies on them."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPen

from core.document import Box, Page
from ui.canvas.geometry import Mark
from ui.theme import FLAG_ON_PAPER, field_colour

HINTS = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
MARK_MARGIN = 2.0  # pixels between a value's words and its outline


def rect_of(box: Box) -> QRectF:
    return QRectF(box.x0, box.y0, box.width, box.height)


def draw_page(painter: QPainter, page: Page, image: QImage | None, target: QRectF) -> None:
    """Fills `target` with the page, turned upright."""
    painter.fillRect(target, Qt.GlobalColor.white)
    if image is None:
        return
    scale = target.width() / page.upright_size[0]
    size = QSizeF(page.width * scale, page.height * scale)
    pixels = QSizeF(image.size()) / painter.device().devicePixelRatioF()
    painter.save()
    painter.setClipRect(target, Qt.ClipOperation.IntersectClip)
    if not page.angle and abs(pixels.height() - size.height()) < 1.5:
        painter.drawImage(QRectF(target.topLeft(), pixels), image)  # pixel for pixel, which keeps print crisp
    else:
        painter.translate(target.center())
        painter.rotate(-page.angle)
        painter.drawImage(QRectF(QPointF(-size.width() / 2, -size.height() / 2), size), image)
    painter.restore()


def colour_of(mark: Mark) -> QColor:
    return FLAG_ON_PAPER if mark.style == "flagged" else field_colour(mark.number)


def draw_highlight(painter: QPainter, rect: QRectF, colour: QColor, strong: bool = False, dashed: bool = False) -> None:
    fill = QColor(colour)
    fill.setAlpha(14 if dashed else 30)
    painter.setBrush(fill)
    painter.setPen(QPen(colour, 2 if strong else 1.1, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine))
    painter.drawRoundedRect(rect.adjusted(-MARK_MARGIN, -MARK_MARGIN / 2, MARK_MARGIN, MARK_MARGIN / 2), 3, 3)


def draw_handles(painter: QPainter, rect: QRectF, colour: QColor) -> None:
    rect = rect.adjusted(-MARK_MARGIN, -MARK_MARGIN / 2, MARK_MARGIN, MARK_MARGIN / 2)
    painter.setBrush(Qt.GlobalColor.white)
    painter.setPen(QPen(colour, 1.3))
    for corner in (rect.topLeft(), rect.topRight(), rect.bottomLeft(), rect.bottomRight()):
        painter.drawEllipse(corner, 2.6, 2.6)


def tag_font(font: QFont) -> QFont:
    small = QFont(font)
    small.setPointSizeF(font.pointSizeF() * 0.8)
    small.setWeight(QFont.Weight.DemiBold)
    return small


def tag_size(font: QFont, text: str) -> QSizeF:
    metrics = QFontMetricsF(font)
    return QSizeF(metrics.horizontalAdvance(text) + 10, metrics.height())


def draw_tag(painter: QPainter, rect: QRectF, text: str, colour: QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(rect, 4, 4)
    painter.setPen(Qt.GlobalColor.white)
    painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, text)


def place_tags(
    marks: Sequence[tuple[Mark, QRectF]], words: Sequence[QRectF], paper: QRectF, font: QFont
) -> list[tuple[Mark, QRectF, str]]:
    """Puts each name on blank paper beside its value. Where it would hide print, the number stands in for it."""
    taken, tags = list(words), []
    for mark, rect in marks:
        if not mark.caption:
            continue
        sign = {"proposed": " ?", "flagged": " !"}.get(mark.style, "")
        texts = (f"{mark.number}  {mark.caption}{sign}", f"{mark.number}{sign}")
        choices = [(text, spot) for text in texts for spot in _spots(rect, tag_size(font, text))]
        free = (
            (text, spot)
            for text, spot in choices
            if paper.contains(spot) and not any(map(spot.adjusted(0, 1.5, 0, -1.5).intersects, taken))
        )
        text, spot = next(free, choices[len(choices) // 2])
        taken.append(spot)
        tags.append((mark, spot, text))
    return tags


def _spots(rect: QRectF, size: QSizeF) -> list[QRectF]:
    level, above = rect.center().y() - size.height() / 2, rect.top() - size.height() - 3
    corners = (
        (rect.left() - size.width() - 7, level),
        (rect.right() + 7, level),
        (rect.left() - MARK_MARGIN, above),
        (rect.left() - MARK_MARGIN, rect.bottom() + 3),
    )
    return [QRectF(QPointF(*corner), size) for corner in corners]
