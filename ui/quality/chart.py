"""The record's small charts."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from core.learning.record import Stretch
from ui.theme import colours

_WIDEST = 72


class _Look(NamedTuple):
    fill: str
    outline: str = ""

    def paint(self, painter: QPainter, rect: QRectF) -> None:
        painter.fillRect(rect, QColor(self.outline or self.fill))
        if rect.height() > 2:
            painter.fillRect(rect.adjusted(1, 1, -1, -1), QColor(self.fill))


class TrendChart(QWidget):
    """A column for each run of approved documents, as high as the share that needed the clerk."""

    def __init__(self) -> None:
        super().__init__()
        self._stretches: Sequence[Stretch] = ()
        self.setAccessibleName(self.tr("Documents that needed you, from the first approved to the latest"))
        self.setFixedHeight(self.fontMetrics().height() * 9)

    def present(self, stretches: Sequence[Stretch]) -> None:
        self._stretches = stretches
        text = self.tr("{0} corrected and {1} confirmed of {2}")
        self.setAccessibleDescription("; ".join(text.format(s.corrected, s.confirmed, sum(s)) for s in stretches))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, theme, line = QPainter(self), colours(), self.fontMetrics().height()
        # Told apart by their outline too, not by colour alone.
        solid, outlined = _Look(theme.accent), _Look(theme.accent_soft, theme.accent_text)
        small = painter.font()
        small.setPointSizeF(small.pointSizeF() * 0.85)
        painter.setFont(small)
        keys = ((solid, self.tr("Corrected")), (outlined, self.tr("Flagged, but right")))
        self._paint_legend(painter, (*keys, (_Look(theme.hover), self.tr("Needed nothing"))))
        top, bottom = line * 2.6, self.height() - line - 2
        pitch, first = min(_WIDEST, self.width() / max(len(self._stretches), 1)), 1
        for at, stretch in enumerate(self._stretches):
            count, bar = sum(stretch), QRectF(at * pitch + 5, top, pitch - 10, bottom - top)
            painter.fillRect(bar, QColor(theme.hover))
            edge = float(bottom)
            for number, look in ((stretch.corrected, solid), (stretch.confirmed, outlined)):
                height = bar.height() * number / count
                look.paint(painter, QRectF(bar.left(), edge - height, bar.width(), height))
                edge -= height
            centred = Qt.AlignmentFlag.AlignCenter
            painter.setPen(QColor(theme.text))
            painter.drawText(
                QRectF(at * pitch, top - line, pitch, line), centred, f"{count - stretch.untouched}/{count}"
            )
            painter.setPen(QColor(theme.muted))
            span = f"{first}–{first + count - 1}"
            fits = painter.fontMetrics().horizontalAdvance(span) < pitch - 4
            painter.drawText(QRectF(at * pitch, bottom + 2, pitch, line), centred, span if fits else f"{first}…")
            first += count

    def _paint_legend(self, painter: QPainter, keys: Sequence[tuple[_Look, str]]) -> None:
        left, line = 5, self.fontMetrics().height()
        painter.setPen(QColor(colours().muted))
        for look, text in keys:
            look.paint(painter, QRectF(left, line / 2 - 6, 12, 12))
            painter.drawText(QRectF(left + 17, 0, self.width(), line), Qt.AlignmentFlag.AlignVCenter, text)
            left += painter.fontMetrics().horizontalAdvance(text) + 36


class ShareBar(QWidget):
    def __init__(self, share: float) -> None:
        super().__init__()
        self._share = share
        self.setFixedSize(QSize(90, 8))

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.fillRect(self.rect(), QColor(colours().hover))
        painter.fillRect(QRectF(0, 0, self.width() * self._share, self.height()), QColor(colours().accent))
