"""Draws one tile: the crop, the value beside it, and what is odd about it."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from core.review.slots import on_paper
from ui.canvas.crop import rounded
from ui.canvas.geometry import Mark
from ui.canvas.painting import HINTS
from ui.columns.snippets import SIZE, Snippets
from ui.columns.tiles import Shown, Tiles
from ui.review.editor import ocr_of
from ui.state.project import Project
from ui.theme import colours, icon
from ui.widgets import wording
from ui.widgets.tables import Index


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
