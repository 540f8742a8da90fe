"""The grid of one field's values, oddest first, to be corrected in place and approved together."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QHeaderView, QStackedWidget, QTableView, QWidget

from core.review.entries import Entry
from core.review.oddness import Seen, oddest_first
from core.review.slots import Slot, by_slot
from core.teaching.lesson import Field
from core.workspace.documents.one_field import Place, unapproved_values
from core.workspace.documents.rereading import UNDECIDED
from ui.columns.painter import TilePainter
from ui.columns.tiles import HEIGHT, LEAST_WIDTH, Tile, Tiles
from ui.review.editor import DocumentEditor, checker_of
from ui.state.bulk import Bulk
from ui.state.project import Decision, Project
from ui.state.stepper import Stepper
from ui.widgets.basics import ShortLabel, button, column, frame, key_name, label, named, row, shortcut
from ui.widgets.empty import EmptyState


class ColumnReview(QWidget):
    left = Signal(object, object)  # for this document and slot, or None and None

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project, self._studio = project, project.studio
        self._fields: Sequence[Field] = ()
        self._loads = self._objections = 0
        self._listed: list[int] = []  # the documents that the tiles were gathered from
        self._gathering, self._bulk = Stepper(self), Bulk(project)
        self.tiles = Tiles(self, project)
        self._build()
        self._looking_ahead = QTimer(self, singleShot=True, interval=30)

        self.chooser.activated.connect(self._load)
        self.tiles.typed.connect(self._type_in)
        self._gathering.progressed.connect(self._show_progress)
        self._painter.snippets.arrived.connect(self.grid.viewport().update)
        self._painter.snippets.arrived.connect(self._looking_ahead.start)
        self.grid.verticalScrollBar().valueChanged.connect(lambda: self._looking_ahead.start())
        self._looking_ahead.timeout.connect(self._look_ahead)
        project.documents_changed.connect(self._follow_documents)
        self.grid.installEventFilter(self)
        shortcut(self, "Ctrl+Enter", self.approve_button.click, repeats=False)
        shortcut(self, "F3", partial(self._on_value, DocumentEditor.try_next), repeats=False)
        shortcut(self, "F4", partial(self._on_value, DocumentEditor.clear), repeats=False)
        shortcut(self, "F7", self._open_document)

    def _build(self) -> None:
        back = button(self.tr("Documents"), partial(self.left.emit, None, None), "quiet", "left")
        self.chooser = named(QComboBox(), self.tr("Field"))
        self.chooser.setFixedWidth(220)
        self._count = label(look="muted")
        show = button(self.tr("Open the document"), self._open_document, "quiet")
        show.setToolTip("F7")
        top = frame("top", row(back, self.chooser, self._count, None, show, margins=(8, 5, 10, 5), gap=10))

        self.grid = named(QTableView(showGrid=False), self.tr("Values across the batch"))
        self.grid.setProperty("look", "tiles")
        self.grid.setTabKeyNavigation(False)
        self.grid.setModel(self.tiles)
        self._painter = TilePainter(self.grid, self._project, self.tiles)
        self.grid.setItemDelegate(self._painter)
        self.grid.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.grid.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.grid.verticalHeader().setDefaultSectionSize(HEIGHT)
        self.grid.horizontalHeader().hide()
        self.grid.verticalHeader().hide()
        self._onward = button(self.tr("Next field"), self._next_field, "primary")
        self._empty = EmptyState("approved", "", "", self._onward)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._empty)
        self._pages.addWidget(self.grid)

        hint = ShortLabel("muted")
        hint.setText(self.tr("Compare each crop with its value, and type over any that is wrong."))
        self.rest_button = button(self.tr("Approve all unflagged values"), self._approve_unflagged)
        self.approve_button = button(self.tr("Approve those in view"), self._approve_in_view, "primary")
        self.approve_button.setToolTip(key_name("Ctrl+Enter"))
        actions = row(hint, None, self.rest_button, self.approve_button, margins=(14, 10, 14, 10))
        self.setLayout(column(top, self._pages, frame("bottom", actions), gap=0))

    def open_field(self, field_id: str | None) -> None:
        """Coming back to the field that was left finds its tiles where they were."""
        lesson = self._project.extracting
        self._fields = lesson.fields
        self.chooser.clear()
        self.chooser.addItems([field.key.name for field in self._fields])
        self.chooser.setCurrentIndex(next((at for at, one in enumerate(self._fields) if one.id == field_id), 0))
        if self.tiles.tiles and self.tiles.field == lesson.field(field_id) and self._listed == self._batch():
            self.grid.setFocus()
        else:
            self._load()

    def follow_fields(self) -> None:
        if self._fields != self._project.extracting.fields:
            self.open_field(self.tiles.field.id if self.tiles.field else None)

    def reveal(self, document_id: int) -> bool:
        """Goes to one of the document's values, if it has any here."""
        numbers = [number for number, tile in enumerate(self.tiles.tiles) if tile.document_id == document_id]
        if numbers and self._current not in numbers:
            self._go_to(numbers[0])
        return bool(numbers)

    def save_typing(self) -> bool:
        """False if the text was refused or has raised a doubt."""
        objections = self._objections
        if self.grid.state() == QTableView.State.EditingState:
            self.grid.setFocus()
        return self._objections == objections

    def is_drawn(self) -> bool:
        return all(map(self._is_on_screen, self._in_view()))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self._across != self.tiles.across:
            current = self._current
            self.save_typing()
            self.tiles.present(self.tiles.field, self.tiles.tiles, self._across)
            self._go_to(current)
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        editing = self.grid.state() == QTableView.State.EditingState
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            return False
        if editing:  # the text is saved once this key has been dealt with
            QTimer.singleShot(0, self, partial(self._leave_typed, self._current, self._objections))
        elif not event.isAutoRepeat():
            self._approve_current()
        return True

    @property
    def _across(self) -> int:
        return max(1, (self.grid.width() - 20) // LEAST_WIDTH)

    @property
    def _current(self) -> int:
        return self.tiles.number(self.grid.currentIndex())

    def _batch(self) -> list[int]:
        return [one for one, state in self._project.states.items() if state in UNDECIDED]

    def _in_view(self) -> range:
        """The tiles that can be seen in full."""
        rows = max(1, self.grid.viewport().height() // HEIGHT)
        top = max(0, self.grid.rowAt(0))
        return range(top * self.tiles.across, min((top + rows) * self.tiles.across, len(self.tiles.tiles)))

    def _go_to(self, number: int) -> None:
        if self.tiles.tiles:
            self.grid.setCurrentIndex(self.tiles.index_of(min(max(number, 0), len(self.tiles.tiles) - 1)))

    def _load(self) -> None:
        self.save_typing()
        self._loads += 1
        self._listed = self._batch()
        field = self._fields[self.chooser.currentIndex()] if self._fields else None
        self._present(field, [])
        if field:
            self._show_progress(0)
            sessions, columns = self._studio.workspace.sessions, self._project.extracting.columns
            self._gathering.run(
                unapproved_values(sessions, self._listed, field, columns), lambda found: self._rank(field, *found)
            )

    def _rank(self, field: Field, places: list[Place], seen: list[Seen]) -> None:
        def rank() -> list[Tile]:
            return [Tile(*places[index], oddity) for index, oddity in oddest_first(seen, field.key.kind)]

        def ranked(load: int, tiles: list[Tile]) -> None:
            if load == self._loads and not self._project.closed:
                self._present(field, tiles)

        self._studio.threads.run(rank, partial(ranked, self._loads), self._studio.warn)

    def _show_progress(self, share: float) -> None:
        self._empty.say(self.tr("Gathering the values…"), f"{share:.0%}")
        self._onward.hide()

    def _present(self, field: Field | None, tiles: list[Tile]) -> None:
        self.tiles.present(field, tiles, self._across)
        self._pages.setCurrentIndex(1 if tiles else 0)
        self._empty.say(self.tr("Nothing to check in this field"), self.tr("Every value of it has been looked at."))
        self._onward.setVisible(len(self._fields) > 1)
        self._count.setText(self.tr("Values: {0:,}, oddest first").format(len(tiles)) if tiles else "")
        self.approve_button.setEnabled(bool(tiles))
        self.rest_button.setEnabled(bool(tiles))
        self._go_to(0)
        if self.isVisible():
            (self.grid if tiles else self.chooser).setFocus()

    def _next_field(self) -> None:
        self.chooser.setCurrentIndex((self.chooser.currentIndex() + 1) % len(self._fields))
        self._load()

    def _look_ahead(self) -> None:
        view = self._in_view()
        for number in range(view.start, view.stop + len(view)) if self.isVisible() else ():
            if shown := self.tiles.shown(number):
                self._painter.snippet(shown)

    def _follow_documents(self) -> None:
        self.tiles.fetch.cache_clear()
        self.grid.viewport().update()

    def _open_document(self) -> None:
        self.save_typing()
        shown = self.tiles.shown(self._current)
        self.left.emit(shown and shown.entry.id, shown and shown.slot)

    def _type_in(self, number: int, text: str) -> None:
        if shown := self.tiles.shown(number):
            editor = DocumentEditor(self._project, shown.entry)
            editor.type_in(shown.slot, text)
            self._objections += editor.objections

    def _leave_typed(self, number: int, objections: int) -> None:
        if (number, objections) == (self._current, self._objections):
            self._go_to(number + 1)

    def _on_value(self, change: Callable[[DocumentEditor, Slot], None]) -> None:
        self.save_typing()
        if shown := self.tiles.shown(self._current):
            change(DocumentEditor(self._project, shown.entry), shown.slot)

    def _is_on_screen(self, number: int) -> bool:
        shown = self.tiles.shown(number)
        return shown is None or self._painter.snippet(shown) is not None

    def _approve_current(self) -> None:
        if (number := self._current) >= 0 and self._is_on_screen(number):
            self._approve([self.tiles.tiles[number]], lambda _: self._go_to(number + 1))

    def _approve_in_view(self) -> None:
        if not self.save_typing():
            return
        view = self._in_view()
        if not self.is_drawn():
            self._studio.say(self.tr("Some crops are still being drawn. Nothing was approved yet."))
            return

        def move_on(_: int) -> None:
            if view.stop < len(self.tiles.tiles):
                self._go_to(view.stop)
                self.grid.scrollTo(self.grid.currentIndex(), QTableView.ScrollHint.PositionAtTop)
            else:
                self._report()

        self._approve(self.tiles.tiles[view.start : view.stop], move_on)

    def _approve_unflagged(self) -> None:
        if self.save_typing():
            self._approve(self.tiles.tiles, lambda _: self._report(), flagged_too=False)

    def _approve(self, tiles: Iterable[Tile], then: Callable[[int], object], flagged_too: bool = True) -> None:
        if (field := self.tiles.field) is None:
            return
        checker, positions = checker_of(self._project), defaultdict(list)
        for tile in tiles:
            positions[tile.document_id].append(tile.position)

        def decide(entry: Entry) -> Decision | None:
            values = by_slot(entry, checker.fields) if entry.state in UNDECIDED else {}
            slots = [slot for at in positions[entry.id] if (slot := Slot(field.id, at)) in values]
            slots = [slot for slot in slots if not values[slot].accepted and (flagged_too or not values[slot].flags)]
            return (entry, checker.accepting_as_printed(entry, slots), entry.decision) if slots else None

        self._bulk.decide(self.tr("Approve {0}").format(field.key.name), list(positions), decide, then)

    def _report(self) -> None:
        text = self.tr("That was the last of {0}. Documents that still need a look: {1}")
        onward = (self.tr("Next field"), self._next_field) if len(self._fields) > 1 else None
        self._studio.say(text.format(self.chooser.currentText(), self._project.counts["review"]), onward)
