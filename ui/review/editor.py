"""Everything that a clerk can do to the open document, each as one named undo step."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QObject

from core.document import Box
from core.errors import StudioError
from core.extraction.parsing import Style, adapt_styles
from core.schema import Label, Value
from core.workspace import items
from core.workspace.entries import Corrections, Entry, read_as, typed
from core.workspace.lesson import Field
from ui.state.project import Project
from ui.state.readings import Reading


class Slot(NamedTuple):
    """Where a value is, or could be."""

    field_id: str
    position: int = 0  # the row of a column, or the place in a list


class DocumentEditor(QObject):
    def __init__(self, project: Project, entry: Entry, reading: Reading | None) -> None:
        super().__init__()
        self._project, self.entry, self.reading = project, entry, reading
        self.refusals = 0  # of typed text
        lesson = project.extracting
        self.fields = {field.id: field for field in lesson.fields}
        self.columns = lesson.columns
        self.rows = items.rows_of(entry, self.columns)
        self.values: dict[Slot, Value] = {
            Slot(field.id, position): value
            for field in self.fields.values()
            if not field.is_column
            for position, value in enumerate(entry.values_of(field.id))
        } | {Slot(key, number): cell for number, row in enumerate(self.rows) for key, cell in row.items()}

    def type_in(self, slot: Slot, text: str) -> None:
        field = self.fields[slot.field_id]
        try:
            self._put(slot, typed(field, text, self._style(field), self.values.get(slot)))
        except StudioError as error:
            self.refusals += 1
            self._project.studio.warn(error)

    def draw(self, slot: Slot, page: int, boxes: Sequence[Box], text: str) -> None:
        self._put(slot, self._on_page(self.fields[slot.field_id], page, boxes, text))

    def clear(self, slot: Slot) -> None:
        if slot in self.values:
            self._put(slot, None)

    def add_row(self, position: int) -> None:
        self._set_rows(self.tr("Add row"), position, position, [{}])

    def remove_row(self, position: int) -> None:
        self._set_rows(self.tr("Remove row"), position, position + 1, [])

    def merge_with_next(self, position: int) -> None:
        row = items.merged(self.rows[position], self.rows[position + 1], self.columns)
        self._set_rows(self.tr("Merge rows"), position, position + 2, [row])

    def split_row(self, position: int) -> None:
        if self.reading is None:
            return
        try:
            halves = items.split(self.rows[position], self.columns, self.reading.document, self._reread)
        except StudioError as error:
            self._project.studio.say(str(error))
        else:
            self._set_rows(self.tr("Split row"), position, position + 1, halves)

    def approve(self) -> bool:
        if unreadable := [value for value in self.values.values() if value.text is not None and value.value is None]:
            text = self.tr("“{0}” would be exported as an empty {1}. Correct it or clear it first.")
            self._project.studio.warn(text.format(unreadable[0].text, self.fields[unreadable[0].key].key.name))
            return False
        if not self.entry.approved and (model := self._project.model):
            # A field that is not trained yet was never looked for, so its emptiness is not approved.
            self._project.review(self.tr("Approve"), self.entry, self.entry.approving(model.lesson.fields), True)
        return True

    def _style(self, field: Field) -> Style:
        """The template's way of writing the field, unless this document plainly uses another."""
        learned = self._project.model.styles if self._project.model else {}
        keys = [replace(one.key, name=one.id) for one in self.fields.values()]
        texts = {
            key.name: [one.text for one in self.entry.extracted if one.key == key.name and one.text] for key in keys
        }
        return adapt_styles(keys, learned, texts)[field.id]

    def _on_page(self, field: Field, page: int, boxes: Sequence[Box], text: str) -> Value:
        return replace(read_as(field, text, self._style(field)), page=page, boxes=tuple(boxes))

    def _reread(self, cell: Value, boxes: Sequence[Box]) -> Value | None:
        label = Label(cell.key, cell.page or 0, tuple(boxes))
        text = self.reading.text(label) if self.reading else ""
        return self._on_page(self.fields[cell.key], label.page, boxes, text) if text else None

    def _put(self, slot: Slot, value: Value | None) -> None:
        field = self.fields[slot.field_id]
        text = self.tr("Correct {0}").format(field.key.name)
        if not field.is_column:
            self._save(text, self.entry.correcting(field, slot.position, value))
            return
        row = {key: cell for key, cell in self.rows[slot.position].items() if key != field.id}
        self._set_rows(text, slot.position, slot.position + 1, [row | ({field.id: value} if value else {})])

    def _set_rows(self, text: str, start: int, stop: int, rows: Sequence[items.Row]) -> None:
        self._save(text, items.correcting(self.entry, self.columns, [*self.rows[:start], *rows, *self.rows[stop:]]))

    def _save(self, text: str, corrections: Corrections) -> None:
        self._project.review(text, self.entry, corrections, self.entry.approved)
