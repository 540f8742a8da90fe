"""A document on screen: a toolbar, its pages, the canvas and the line items."""

from collections.abc import Hashable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from core.document import Box
from core.errors import StudioError
from ui.canvas.canvas import Canvas
from ui.canvas.crop import crop_side
from ui.canvas.geometry import Mark
from ui.canvas.thumbnails import Thumbnails
from ui.state.readings import Reading
from ui.state.studio import Studio
from ui.widgets.basics import Part, button, column, frame, icon_button, row, shortcut
from ui.widgets.empty import EmptyState

_ZOOM_STEP = 1.25


class Viewer(QWidget):
    def __init__(self, studio: Studio, table: QWidget, *tools: Part) -> None:
        super().__init__()
        self._studio = studio
        self._shown: tuple[Path, Reading, Sequence[Mark], Hashable] | None = None
        self._numbers: Sequence[int] = ()
        self._number = 0
        self._revealed: Hashable = None
        self.canvas = canvas = Canvas(studio.images)
        self.thumbnails = Thumbnails(studio.images)
        self.retry_button = button(self.tr("Try again"), studio.readings.retry)
        self._message = EmptyState("file", "", "", self.retry_button)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._message)
        self._pages.addWidget(frame("", row(self.thumbnails, canvas, gap=0)))
        zoom = (
            icon_button("minus", self.tr("Zoom out"), lambda: canvas.set_zoom(canvas.zoom / _ZOOM_STEP), "Ctrl+-"),
            icon_button("plus", self.tr("Zoom in"), self._zoom_in, "Ctrl++"),
            icon_button("fit", self.tr("Fit the width, or the whole page"), canvas.fit, "Ctrl+0"),
        )
        toolbar = frame("top", row(*tools, 10, *zoom, margins=(8, 0, 8, 0), gap=2))
        toolbar.setFixedHeight(self.fontMetrics().height() + 21)
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        for widget, stretch in ((self._pages, 1), (table, 0)):
            splitter.addWidget(widget)
            splitter.setStretchFactor(splitter.count() - 1, stretch)
        splitter.setSizes([1000, 180])
        self.setLayout(column(toolbar, splitter, gap=0))

        self.thumbnails.turned.connect(self.turn_to)
        canvas.missed.connect(lambda: studio.say(self.tr("There are no words there. Draw the box round printed text.")))
        shortcut(self, "Ctrl+=", self._zoom_in)
        shortcut(self, "Ctrl+PgDown", lambda: self._leaf(1))
        shortcut(self, "Ctrl+PgUp", lambda: self._leaf(-1))

    def present_wait(self, name: str, error: StudioError | None) -> None:
        self._shown = None
        if error:
            self._message.say(self.tr("This file cannot be read"), str(error))
        else:
            self._message.say(self.tr("Reading…"), name)
        self.retry_button.setVisible(error is not None)
        self._pages.setCurrentIndex(0)

    def present(
        self, file: str, reading: Reading, marks: Sequence[Mark], selected: Hashable, pages: Sequence[int] | None = None
    ) -> None:
        """`pages` are the only ones to show. A mark that is newly selected, or has moved, is brought into view."""
        path, numbers = self._studio.workspace.files.path(file), pages or range(len(reading.document.pages))
        same = self._shown is not None and (self._shown[0], self._numbers) == (path, numbers)
        self._shown, self._numbers = (path, reading, marks, selected), numbers
        self._pages.setCurrentIndex(1)
        target = next((mark for mark in marks if mark.id == selected), None)
        before, self._revealed = self._revealed, target and (selected, target.page, target.boxes)
        if same and before == self._revealed:
            target = None
        self.turn_to(target.page if target else self._number if same else numbers[0])
        if target in self.canvas.marks:
            self.canvas.reveal(Box.around(self.canvas.marks[target]))

    def turn_to(self, number: int) -> None:
        if self._shown:
            path, reading, marks, selected = self._shown
            self._number = min(self._numbers, key=lambda shown: abs(shown - number))
            self.thumbnails.present(path, reading.document.pages, self._numbers, self._number)
            self.canvas.present(path, reading, self._number, marks, selected)

    def prefetch(self, file: str, reading: Reading, number: int) -> None:
        path, images = self._studio.workspace.files.path(file), self._studio.images
        images.get(path, number, "page", self.canvas.long_side(reading.document.pages[number]))
        images.get(path, number, "crop", crop_side(self))

    def _leaf(self, step: int) -> None:
        if self._shown and 0 <= (position := self._numbers.index(self._number) + step) < len(self._numbers):
            self.turn_to(self._numbers[position])

    def _zoom_in(self) -> None:
        self.canvas.set_zoom(self.canvas.zoom * _ZOOM_STEP)
