"""The page with its marks, on which boxes are drawn, moved and resized by mouse or keyboard.

It changes nothing itself: it reports what a finished gesture covers, and is then given new marks.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication

from core.document import Box
from ui.canvas import painting
from ui.canvas.geometry import BODY, Grip, Mark, Point, dragged, grip_at, holds, neighbour, spanning
from ui.canvas.page_view import PageView
from ui.state.page_images import PageImages
from ui.state.readings import Reading
from ui.theme import LIGHT

_REACH = 5  # pixels
_INK = QColor(LIGHT.accent)
_Key, _Cursor = Qt.Key, Qt.CursorShape
_ARROWS: dict[int, tuple[int, int]] = {
    _Key.Key_Left: (-1, 0),
    _Key.Key_Right: (1, 0),
    _Key.Key_Up: (0, -1),
    _Key.Key_Down: (0, 1),
}


@dataclass
class _Drag:
    start: Point
    mark: Mark | None  # None while a new box is drawn
    grip: Grip
    moved: bool = False


class Canvas(PageView):
    drawn = Signal(int, object)  # the page, and what was snapped to
    reshaped = Signal(object, int, object)  # the same, after the mark's id
    chosen = Signal(object)  # a mark's id, or None
    deleted = Signal()
    missed = Signal()  # a box that holds no words

    def __init__(self, images: PageImages) -> None:
        super().__init__(images)
        self.setAccessibleName(self.tr("Page"))
        self.setAccessibleDescription(self.tr("Arrow keys move between words, Shift extends, Enter marks them."))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setMouseTracking(True)
        self.marks: dict[Mark, list[Box]] = {}  # those on this page, with their upright boxes
        self._reading: Reading | None = None
        self._selected: Hashable = None
        self._tags: tuple[float, list[tuple[Mark, QRectF, str]]] | None = None  # and the scale they were placed at
        self._drag: _Drag | None = None
        self._panning: QPointF | None = None
        self._draft: Box | None = None  # the box under way
        self._word_anchor: Box | None = None
        self._word: Box | None = None

    @property
    def is_drawing(self) -> bool:
        return self._draft is not None

    def present(self, path: Path, reading: Reading, number: int, marks: Sequence[Mark], selected: Hashable) -> None:
        if (path, number) != (self.path, self.number):
            self._drag = self._draft = self._word = None
        self._reading, self._selected = reading, selected
        self.show_page(path, number, reading.document.pages[number])
        here = {mark: [self.page.to_upright(box) for box in mark.boxes] for mark in marks if mark.page == number}
        if here != self.marks:
            self.marks, self._tags = here, None

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setRenderHints(painting.HINTS)
            self.paint_paper(painter)
            painter.setFont(painting.tag_font(self.font()))
            self._paint_marks(painter)
            if self._draft:
                self._paint_draft(painter, self._draft)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._draft = self._word = None
        if event.button() != Qt.MouseButton.LeftButton:
            self._drag, self._panning = None, event.position()
            self.viewport().setCursor(_Cursor.ClosedHandCursor)
            return
        point = self.to_page(event.position())
        self._drag = _Drag(point, *self._hit(point))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self.to_page(event.position())
        if self._panning is not None:
            self.scroll_by(self._panning - event.position())
            self._panning = event.position()
        elif drag := self._drag:
            box = spanning(drag.start, point)
            drag.moved |= (box.width + box.height) * self.scale >= QApplication.startDragDistance() / 2
            if drag.mark in self.marks:
                box = dragged(Box.around(self.marks[drag.mark]), drag.grip, drag.start, point)
            self._draft = box if drag.moved else None
            self.viewport().update()
        else:
            self.viewport().setCursor(_cursor_for(*self._hit(point)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        drag, self._drag, self._panning = self._drag, None, None
        if drag and drag.moved:
            self._finish(drag.mark)
        elif drag:
            self.chosen.emit(drag.mark.id if drag.mark else None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = self.to_page(event.position())
        self._draft = next((word.box for word in self.page.words if holds(word.box, point)), None)
        if self._draft and self._hit(point)[0] is None and event.button() == Qt.MouseButton.LeftButton:
            self._finish(None)
        else:
            self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in _ARROWS and self.page.words:
            self._step(_ARROWS[key], extend=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        elif key in (_Key.Key_Return, _Key.Key_Enter) and self._draft:
            self._finish(None)
        elif key in (_Key.Key_Delete, _Key.Key_Backspace):
            self.deleted.emit()
        elif key == _Key.Key_Escape:
            self._drag = self._draft = None
            self.chosen.emit(None)
        else:
            super().keyPressEvent(event)
        self.viewport().update()

    def _step(self, direction: tuple[int, int], extend: bool) -> None:
        words = [word.box for word in self.page.words]
        if self._word is None:
            selected = next((boxes[0] for mark, boxes in self.marks.items() if mark.id == self._selected), None)
            x, y = selected[:2] if selected else self.to_page(QPointF(0, 0))
            self._word = self._word_anchor = min(words, key=lambda box: abs(box.x0 - x) + 5 * abs(box.y0 - y))
        else:
            self._word = neighbour(words, self._word, direction)
        self._word_anchor = self._word_anchor if extend and self._word_anchor else self._word
        self._draft = Box.around([self._word_anchor, self._word])
        self.reveal(self._word)

    def _hit(self, point: Point) -> tuple[Mark | None, Grip]:
        """The selected mark's edges come first, then any mark's words."""
        reach = _REACH / self.scale
        for mark, boxes in self.marks.items():
            if mark.id == self._selected and (grip := grip_at(Box.around(boxes), point, reach)):
                return mark, grip
        under = (mark for mark, boxes in self.marks.items() if any(holds(box, point) for box in boxes))
        return next(under, None), BODY

    def _finish(self, mark: Mark | None) -> None:
        box, self._draft = self._draft, None
        self.viewport().update()
        snapped = self._reading.under(self.number, box) if self._reading and box else None
        if snapped is None:
            self.missed.emit()
        elif mark:
            self.reshaped.emit(mark.id, self.number, snapped)
        else:
            self.drawn.emit(self.number, snapped)

    def _paint_marks(self, painter: QPainter) -> None:
        for mark, boxes in self.marks.items():
            colour, selected = painting.colour_of(mark), mark.id == self._selected
            for box in boxes:
                painting.draw_highlight(
                    painter, self.to_view(box), colour, selected, mark.style in ("proposed", "typed")
                )
            if selected:
                painting.draw_handles(painter, self.to_view(Box.around(boxes)), colour)
        if self._tags is None or self._tags[0] != self.scale:
            self._tags = (self.scale, self._place_tags(painter))
        for mark, spot, text in self._tags[1]:
            painting.draw_tag(painter, spot.translated(self.paper.topLeft()), text, painting.colour_of(mark))

    def _place_tags(self, painter: QPainter) -> list[tuple[Mark, QRectF, str]]:
        scale = self.scale

        def on_paper(box: Box) -> QRectF:
            return painting.rect_of(Box(*(edge * scale for edge in box)))

        marks = [(mark, on_paper(boxes[0])) for mark, boxes in self.marks.items()]
        words = [on_paper(word.box) for word in self.page.words]
        return painting.place_tags(marks, words, QRectF(QPointF(), self.paper.size()), painter.font())

    def _paint_draft(self, painter: QPainter, box: Box) -> None:
        rect = self.to_view(box)
        painting.draw_highlight(painter, rect, _INK, dashed=True)
        if not self._reading or not (snapped := self._reading.under(self.number, box)):
            return
        for line in snapped.boxes:
            painting.draw_highlight(painter, self.to_view(self.page.to_upright(line)), _INK, strong=True)
        painter.setFont(self.font())
        text = self.fontMetrics().elidedText(snapped.text, Qt.TextElideMode.ElideMiddle, 360)
        size = painting.tag_size(self.font(), text)
        corner = QPointF(min(rect.left(), self.viewport().width() - size.width()), rect.bottom() + 8)
        painting.draw_tag(painter, QRectF(corner, size), text, QColor(LIGHT.text))


def _cursor_for(mark: Mark | None, grip: Grip) -> Qt.CursorShape:
    across, down = grip.left or grip.right, grip.top or grip.bottom
    if mark is None:
        return _Cursor.CrossCursor
    if grip == BODY:
        return _Cursor.SizeAllCursor
    if across and down:
        return _Cursor.SizeFDiagCursor if grip.left == grip.top else _Cursor.SizeBDiagCursor
    return _Cursor.SizeHorCursor if across else _Cursor.SizeVerCursor
