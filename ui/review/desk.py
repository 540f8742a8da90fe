"""One document on the desk: its page, its values, and the keys that settle them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from core.layout.snapping import Snapped
from core.review.entries import Entry
from core.review.slots import Slot
from ui.canvas.viewer import Viewer
from ui.review.contents import Commands, Contents
from ui.review.editor import DocumentEditor, ocr_of
from ui.review.keys import DeskKeys
from ui.review.panel import Panel
from ui.state.project import Project
from ui.state.readings import Reading
from ui.widgets.basics import Action, Part, button, key_name, row, shortcut
from ui.widgets.card_list import CardList
from ui.widgets.item_table import ItemTable


class Desk(QWidget):
    settled = Signal()  # Enter was pressed with nothing in doubt

    def __init__(self, project: Project, go_on: Action, reject: Action, show_keys: Action, *tools: Part) -> None:
        super().__init__()
        self._project, self._studio = project, project.studio
        self.editor: DocumentEditor | None = None
        self.slot: Slot | None = None
        self._commands = Commands(
            self._type_in,
            self.accept,
            partial(self._on_value, DocumentEditor.try_next),
            self._mark_absent,
            self._add_another,
        )
        keys = DeskKeys(self)
        self._row_buttons = (
            self._row_button(self.tr("Remove"), "Ctrl+D", partial(self._on_row, DocumentEditor.remove_row)),
            self._row_button(self.tr("Split"), "Ctrl+K", partial(self._on_row, DocumentEditor.split_row)),
            self._row_button(
                self.tr("Merge with next"), "Ctrl+J", partial(self._on_row, DocumentEditor.merge_with_next)
            ),
        )
        add_row = button(self.tr("Add row"), self._add_row, "quiet")
        add_row.setToolTip(key_name("Ctrl+L"))
        self.table = ItemTable(True, add_row, *self._row_buttons)
        self.viewer = Viewer(self._studio, self.table, *tools)
        self.cards = CardList(self._studio.images, keys)
        self.panel = Panel(self.cards, go_on, reject, show_keys)
        self.setLayout(row(self.viewer, self.panel, gap=0))

        canvas = self.viewer.canvas
        canvas.drawn.connect(self._drawn)
        canvas.reshaped.connect(self._reshaped)
        canvas.chosen.connect(lambda slot: self.select(Slot(*slot)) if slot else None)
        canvas.deleted.connect(partial(self._on_value, DocumentEditor.clear))
        self.cards.chosen.connect(lambda slot: self.select(Slot(*slot)) if isinstance(slot, tuple) else None)
        self.table.chosen.connect(lambda *cell: self.select(self._slot_at(*cell)))
        self.table.typed.connect(lambda number, column, text: self._type_in(self._slot_at(number, column), text))
        self.table.cleared.connect(partial(self._on_value, DocumentEditor.clear))
        for watched in (canvas, self.table.view):
            watched.installEventFilter(keys)
        keys.entered.connect(self._enter)
        keys.tabbed.connect(self._walk)
        keys.typed_on_page.connect(self._start_typing)
        keys.editing_wanted.connect(self._edit)
        shortcut(self, "F3", self._commands.try_next, repeats=False)
        shortcut(self, "F4", self._mark_absent, repeats=False)
        shortcut(self, "F6", lambda: self.cards.trade_focus(canvas))
        shortcut(self, "Ctrl+L", self._add_another, repeats=False)

    def _row_button(self, text: str, keys: str, action: Action) -> QPushButton:
        widget = button(text, action, "quiet")
        widget.setToolTip(key_name(keys))
        shortcut(widget, keys, widget.click, repeats=False)
        return widget

    def present(self, entry: Entry, file: str) -> None:
        reading = self._studio.readings.get(file, ocr_of(self._project), urgent=True)
        before = self.editor
        self.editor = DocumentEditor(self._project, entry, reading if isinstance(reading, Reading) else None)
        if before is None or before.entry.id != entry.id:
            self.slot = None
        self.slot = self._valid_slot(self.editor)
        if not isinstance(reading, Reading):
            self.viewer.present_wait(entry.name, reading)
        self._show()

    def prefetch(self, entry: Entry) -> None:
        """Has the page that it will open at drawn in advance."""
        reading = entry.file and self._studio.readings.get(entry.file, ocr_of(self._project))
        if entry.file and isinstance(reading, Reading):
            editor = DocumentEditor(self._project, entry)
            first = editor.values.get(editor.first_slot or Slot(""))
            page = first.page if first and first.page is not None else (entry.pages or (0,))[0]
            self.viewer.prefetch(entry.file, reading, page)

    def select(self, slot: Slot) -> None:
        if slot != self.slot:
            self.save_typing()
            self.slot = slot
            self._show()

    def go_to(self, slot: Slot) -> None:
        self.select(slot)
        self.take_focus()

    def take_focus(self) -> None:
        self.cards.current.take_focus() if self.cards.current else self.viewer.canvas.setFocus()

    def save_typing(self) -> bool:
        """False if the text was refused or has raised a doubt, so that the clerk must look before going on."""
        editor, objections = self.editor, self.editor.objections if self.editor else 0
        self.cards.commit()
        self.table.commit()
        return editor is None or editor.objections == objections

    def accept(self) -> None:
        if not self.save_typing() or self.editor is None or self.slot is None:
            return
        if self.slot not in self.editor.doubts or self.editor.accept(self.slot):
            self.go_to_next_doubt()

    def go_to_next_doubt(self) -> None:
        if self.editor and (doubts := self.editor.doubts):
            slots = list(self.editor.values)
            onward = slots[slots.index(self.slot) :] if self.slot in self.editor.values else slots
            self.select(next((slot for slot in onward if slot in doubts), doubts[0]))
        self.take_focus()

    def show_objection(self) -> None:
        """Refused text leaves the editor that refused it in place. Text that was saved has brought a new one."""
        if self.editor and not self.editor.objections:
            self.go_to_next_doubt()

    def _show(self) -> None:
        if (editor := self.editor) is None or (file := editor.entry.file) is None:
            return
        slot, focus = self.slot, self.focusWidget()
        contents = Contents(editor, self._studio.workspace.files.path(file), slot, self._commands)
        if editor.reading:
            self.viewer.present(file, editor.reading, contents.marks(), slot, editor.entry.pages)
        in_cards = focus is not None and self.cards.isAncestorOf(focus) and focus.hasFocus()
        self.cards.present(contents.cards(), slot)
        if in_cards and self.cards.current and not self.cards.current.editor.hasFocus():
            self.take_focus()
        self.panel.present(editor.entry, contents.hint())

        columns = [field.id for field in editor.columns]
        at = (slot.position, columns.index(slot.field_id)) if slot and slot.field_id in columns else None
        self.table.present(editor.columns, contents.table(), at)
        flagged = sum(one.field_id in columns for one in editor.doubts)
        self.table.note.setText(self.tr("Cells to check: {0}").format(flagged) if flagged else "")
        remove, split, merge = self._row_buttons
        remove.setEnabled(at is not None)
        split.setEnabled(at is not None)
        merge.setEnabled(at is not None and at[0] + 1 < len(editor.rows))

    def _valid_slot(self, editor: DocumentEditor) -> Slot | None:
        """The selection if it still exists, or else the first value in doubt."""
        slot = self.slot
        field = editor.fields.get(slot.field_id) if slot else None
        if slot and field and field.is_column and editor.rows:
            return Slot(field.id, min(slot.position, len(editor.rows) - 1))
        if slot and field and not field.is_column:
            return Slot(field.id, min(slot.position, len(editor.entry.values_of(field.id))))
        return editor.first_slot

    def _enter(self) -> None:
        if (editor := self.editor) is None or self.table.is_editing:  # that Enter only closes the cell
            return
        if self.cards.current and self.cards.current.editor.isModified():
            self.go_to_next_doubt() if self.save_typing() else self.show_objection()
        elif editor.doubts:
            self.accept()
        elif editor.has_wider_doubt:
            self._walk(1, round_about=True)
        else:
            self.settled.emit()

    def _walk(self, step: int, round_about: bool = False) -> None:
        """Past either end, the focus leaves the values, so that the rest of the window stays within reach."""
        self.save_typing()
        if self.editor is None or self.slot is None or not (slots := list(self.editor.values)):
            return
        here = self.slot if self.slot in self.editor.values else self.slot._replace(position=self.slot.position - 1)
        position = slots.index(here) + step if here in self.editor.values else 0
        if round_about or 0 <= position < len(slots):
            self.go_to(slots[position % len(slots)])
        elif step > 0:
            self.panel.main_button.setFocus()
        else:
            self.panel.keys_button.setFocus()

    def _edit(self) -> None:
        if card := self.cards.current:
            card.editor.setFocus()
            card.editor.end(False)

    def _start_typing(self, text: str) -> None:
        if card := self.cards.current:
            card.take_focus()
            card.editor.insert(text)

    def _type_in(self, slot: Slot, text: str) -> None:
        if self.editor:
            self.editor.type_in(slot, text)

    def _on_value(self, change: Callable[[DocumentEditor, Slot], None]) -> None:
        self.save_typing()
        if self.editor and self.slot:
            change(self.editor, self.slot)

    def _mark_absent(self) -> None:
        self._on_value(DocumentEditor.clear)
        self.go_to_next_doubt()

    def _slot_at(self, row_number: int, column_number: int) -> Slot:
        return Slot(self._project.extracting.columns[column_number].id, row_number)

    def _drawn(self, page: int, snapped: Snapped) -> None:
        if self.slot:
            self._reshaped(self.slot, page, snapped)
        else:
            self._studio.say(self.tr("Choose a field or a cell first, then draw its box."))

    def _reshaped(self, slot: Slot, page: int, snapped: Snapped) -> None:
        if self.editor:
            self.slot = Slot(*slot)
            self.editor.draw(self.slot, page, snapped.boxes, snapped.text)

    def _add_another(self) -> None:
        """To the selected list, or else to the table."""
        self.save_typing()
        editor, slot = self.editor, self.slot
        if editor and slot and editor.fields[slot.field_id].key.repeats == "many":
            self.go_to(Slot(slot.field_id, len(editor.entry.values_of(slot.field_id))))
        else:
            self._add_row()

    def _add_row(self) -> None:
        self.save_typing()
        if (editor := self.editor) and editor.columns:
            in_table = self.slot is not None and editor.fields[self.slot.field_id].is_column
            position = self.slot.position + 1 if self.slot and in_table else len(editor.rows)
            editor.add_row(position)
            self.go_to(self._slot_at(position, 0))

    def _on_row(self, change: Callable[[DocumentEditor, int], None]) -> None:
        self._on_value(lambda editor, slot: change(editor, slot.position))
