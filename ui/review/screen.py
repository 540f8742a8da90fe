"""Review: one document at a time, those that need a look first."""

from collections.abc import Callable, Sequence
from functools import partial

from core.layout.snapping import Snapped
from core.schema import OcrEngine
from core.workspace.entries import REVIEWABLE, Entry, State
from ui.canvas.crop import Crop
from ui.canvas.viewer import Viewer
from ui.review.contents import Contents
from ui.review.editor import DocumentEditor, Slot
from ui.state.project import Project, Step
from ui.state.readings import Reading
from ui.theme import icon
from ui.widgets import wording
from ui.widgets.basics import ShortLabel, button, column, frame, icon_button, label, row, shortcut, tooltip
from ui.widgets.cards import PANEL_WIDTH, CardList
from ui.widgets.empty import EmptyState
from ui.widgets.item_table import ItemTable
from ui.widgets.screen import Screen


class ReviewScreen(Screen):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.document_id: int | None = None
        self._editor: DocumentEditor | None = None
        self._slot: Slot | None = None
        self._build()

        canvas = self.viewer.canvas
        canvas.drawn.connect(self._drawn)
        canvas.reshaped.connect(self._reshaped)
        canvas.chosen.connect(lambda slot: self.select(Slot(*slot)) if slot else None)
        canvas.deleted.connect(self._clear)
        self.cards.chosen.connect(lambda slot: self.select(Slot(*slot)) if isinstance(slot, tuple) else None)
        self.table.chosen.connect(lambda *cell: self.select(self._slot_at(*cell)))
        self.table.typed.connect(self._typed_in_table)
        self.table.cleared.connect(self._clear)
        self.studio.readings.arrived.connect(self.refresh)
        project.documents_changed.connect(self._follow_documents)
        project.document_wanted.connect(self.open_document)
        shortcut(self, "F6", lambda: self.cards.trade_focus(canvas))
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            shortcut(self, keys, self.approve_button.click)

    def _build(self) -> None:
        go = button(self.tr("Go to Extract"), partial(self.project.step_wanted.emit, Step.EXTRACT), "primary")
        self._empty = EmptyState("tray", "", "", go)
        self.addWidget(self._empty)

        self.add_row_button = button(self.tr("Add row"), self._add_row, "quiet")
        self.remove_row_button = button(self.tr("Remove"), partial(self._on_row, DocumentEditor.remove_row), "quiet")
        self.split_button = button(self.tr("Split"), partial(self._on_row, DocumentEditor.split_row), "quiet")
        merge = partial(self._on_row, DocumentEditor.merge_with_next)
        self.merge_button = button(self.tr("Merge with next"), merge, "quiet")
        self.table = ItemTable(True, self.add_row_button, self.remove_row_button, self.split_button, self.merge_button)
        self.previous_button = icon_button("left", self.tr("Previous document"), partial(self._step, -1), "Alt+Left")
        self.next_button = icon_button("right", self.tr("Next document"), partial(self._step, 1), "Alt+Right")
        self._name, self._position = ShortLabel("strong"), label(look="muted")
        tools = (self.previous_button, self.next_button, 8, self._name, 10, self._position, None)
        self.viewer = Viewer(self.studio, self.table, *tools)

        self.cards = CardList()
        self._crop = Crop(self.studio.images)
        self._state_icon, self._state = label(), label(look="heading")
        self._message = label(look="warning", wrap=True)
        self.approve_button = button(self.tr("Approve and next"), self._approve, "primary")
        self.approve_button.setToolTip(self.tr("Ctrl+Enter"))
        top = column(row(self._state_icon, self._state, None), self._message, margins=(16, 10, 12, 8))
        footer = frame("footer", column(self._crop, self.approve_button, margins=(14, 12, 14, 12), gap=10))
        panel = frame("panel", column(top, self.cards, footer, gap=0))
        panel.setFixedWidth(PANEL_WIDTH)
        self.addWidget(frame("", row(self.viewer, panel, gap=0)))

    def open_document(self, document_id: int) -> None:
        if document_id != self.document_id:
            self.save_typing()
            self.document_id, self._slot = document_id, None
        self.refresh()

    def select(self, slot: Slot) -> None:
        if slot != self._slot:
            self.save_typing()
            self._slot = slot
            self.refresh()

    def take_focus(self) -> None:
        self.viewer.canvas.setFocus()

    def redraw(self) -> None:
        if self._has_gone():
            self.save_typing()  # or it would be saved into the next document
        if self._has_gone():  # saving redraws, and may have moved on already
            self.document_id = self._next(("review",)) or self._next(REVIEWABLE)
            self._slot = None
        entry = self.project.entry(self.document_id)
        self.setCurrentIndex(1 if entry else 0)
        if entry and entry.file:
            self._present(entry, entry.file)
        elif self.project.model and self.project.counts["waiting"]:
            self._editor = None
            self._empty.say(self.tr("Reading your documents…"), self.tr("The first result will appear here."))
        else:
            self._editor = None
            self._empty.say(self.tr("Nothing to review yet"), self.tr("Extracted documents appear here for checking."))

    def _has_gone(self) -> bool:
        """A document that is being extracted again stays open, since the clerk may be typing in it."""
        return self.project.states.get(self.document_id or 0) not in (*REVIEWABLE, "waiting")

    def _present(self, entry: Entry, file: str) -> None:
        reading = self.studio.readings.get(file, self._ocr, urgent=True)
        self._editor = editor = DocumentEditor(self.project, entry, reading if isinstance(reading, Reading) else None)
        contents, slot = Contents(editor, self.select), self._valid_slot(editor)
        self._slot, marks = slot, contents.marks()
        if isinstance(reading, Reading):
            self.viewer.present(file, reading, marks, slot)
        else:
            self.viewer.present_wait(entry.name, reading)
        self.cards.present(contents.cards(slot), slot)

        mark = next((mark for mark in marks if mark.id == slot), None)
        if mark and editor.reading:
            self._crop.present(self.studio.workspace.files.path(file), editor.reading.document.pages[mark.page], mark)
        self._crop.setVisible(bool(mark and editor.reading))

        columns = [field.id for field in editor.columns]
        at = (slot.position, columns.index(slot.field_id)) if slot and slot.field_id in columns else None
        self.table.present(editor.columns, contents.table(), at)
        flagged = sum(bool(cell.flags) for cells in editor.rows for cell in cells.values())
        self.table.note.setText(self.tr("Cells to check: {0}").format(flagged) if flagged else "")
        self.remove_row_button.setEnabled(at is not None)
        self.split_button.setEnabled(at is not None)
        self.merge_button.setEnabled(at is not None and at[0] + 1 < len(editor.rows))

        self._name.setText(entry.name)
        self._name.setToolTip(tooltip(entry.source))
        self._state_icon.setPixmap(icon(entry.state).pixmap(20, 20))
        self._state.setText(wording.states()[entry.state])
        self._message.setText(entry.message or "")
        self._message.setVisible(bool(entry.message) and entry.state != "approved")
        self.approve_button.setEnabled(entry.state != "waiting")
        self._show_position()
        self._prefetch()

    @property
    def _ocr(self) -> OcrEngine:
        return (self.project.model or self.project).settings.ocr

    def _valid_slot(self, editor: DocumentEditor) -> Slot | None:
        """The selection if it still exists, or else the first value in doubt."""
        slot = self._slot
        field = editor.fields.get(slot.field_id) if slot else None
        if slot and field and field.is_column and editor.rows:
            return Slot(field.id, min(slot.position, len(editor.rows) - 1))
        if slot and field and not field.is_column:
            return Slot(field.id, min(slot.position, len(editor.entry.values_of(field.id))))
        flagged = (slot for slot, value in editor.values.items() if value.flags)
        return next(flagged, next((Slot(one.id) for one in editor.fields.values() if not one.is_column), None))

    def _listed(self) -> list[int]:
        return [one for one, state in self.project.states.items() if state in REVIEWABLE or one == self.document_id]

    def _next(self, states: Sequence[State]) -> int | None:
        """The next document in one of the states, going round to the start."""
        ids = [one for one, state in self.project.states.items() if state in states and one != self.document_id]
        return next((one for one in ids if one > (self.document_id or 0)), ids[0] if ids else None)

    def _neighbour(self, step: int) -> int | None:
        listed = self._listed()
        position = listed.index(self.document_id) + step if self.document_id in listed else -1
        return listed[position] if 0 <= position < len(listed) else None

    def _show_position(self) -> None:
        if self.document_id in (listed := self._listed()):
            position = listed.index(self.document_id) + 1
            self._position.setText(self.tr("{0} of {1}").format(position, len(listed)))
            self.previous_button.setEnabled(position > 1)
            self.next_button.setEnabled(position < len(listed))

    def _prefetch(self) -> None:
        for entry in map(self.project.entry, {self._neighbour(1), self._next(("review",))}):
            if entry and entry.file and isinstance(reading := self.studio.readings.get(entry.file, self._ocr), Reading):
                self.viewer.prefetch(entry.file, reading)

    def _follow_documents(self, document_ids: list[int] | None) -> None:
        if document_ids is None or self.document_id is None or self.document_id in document_ids:
            self.refresh()
        elif self.isVisible():
            self._show_position()

    def save_typing(self) -> None:
        self.cards.commit()
        self.table.commit()

    def _step(self, step: int) -> None:
        if document_id := self._neighbour(step):
            self.open_document(document_id)

    def _approve(self) -> None:
        if (before := self._editor) is None:
            return
        refusals = before.refusals
        self.save_typing()
        # If what was being typed is refused, the old value must not be approved in its place.
        if before.refusals > refusals or self._editor is None or not self._editor.approve():
            return
        if following := self._next(("review",)):
            self.open_document(following)
        elif self.project.counts["waiting"]:
            self.studio.say(self.tr("Nothing else needs a look so far. More documents are being read."))
        else:
            export = (self.tr("Export"), partial(self.project.step_wanted.emit, Step.EXPORT))
            self.studio.say(self.tr("Nothing else needs a look."), export)

    def _slot_at(self, row_number: int, column_number: int) -> Slot:
        return Slot(self.project.extracting.columns[column_number].id, row_number)

    def _typed_in_table(self, row_number: int, column_number: int, text: str) -> None:
        if self._editor:
            self._editor.type_in(self._slot_at(row_number, column_number), text)

    def _drawn(self, page: int, snapped: Snapped) -> None:
        if self._slot:
            self._reshaped(self._slot, page, snapped)
        else:
            self.studio.say(self.tr("Choose a field or a cell first, then draw its box."))

    def _reshaped(self, slot: Slot, page: int, snapped: Snapped) -> None:
        if self._editor:
            self._slot = Slot(*slot)
            self._editor.draw(self._slot, page, snapped.boxes, snapped.text)

    def _clear(self) -> None:
        if self._editor and self._slot:
            self._editor.clear(self._slot)

    def _add_row(self) -> None:
        self.save_typing()
        if editor := self._editor:
            in_table = self._slot is not None and editor.fields[self._slot.field_id].is_column
            position = self._slot.position + 1 if self._slot and in_table else len(editor.rows)
            editor.add_row(position)
            self.select(self._slot_at(position, 0))

    def _on_row(self, change: Callable[[DocumentEditor, int], None]) -> None:
        self.save_typing()
        if self._editor and self._slot:
            change(self._editor, self._slot.position)
