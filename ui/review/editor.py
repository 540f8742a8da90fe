"""Everything that a clerk can do to one document, each as one named undo step."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from PySide6.QtCore import QObject

from core.document import TICKED, UNTICKED, Box
from core.errors import StudioError
from core.extraction.parsing import Style, adapt_styles
from core.review import items
from core.review.entries import Corrections, Entry, read_as, typed
from core.review.recheck import Checker
from core.review.slots import Slot, by_slot, next_best, putting, succeeding
from core.schema import Label, OcrEngine, Value
from core.teaching.lesson import Field
from ui.state.project import Project
from ui.state.readings import Reading


def ocr_of(project: Project) -> OcrEngine:
    return (project.model or project).settings.ocr


def checker_of(project: Project) -> Checker:
    fields = project.extracting.fields
    checks = project.studio.workspace.templates.checks(project.id, fields)
    return Checker(fields, checks, project.model.names if project.model else {})


class DocumentEditor(QObject):
    def __init__(self, project: Project, entry: Entry, reading: Reading | None = None) -> None:
        super().__init__()
        self._project, self.entry, self.reading = project, entry, reading
        self.objections = 0  # how often an edit was refused, or raised a doubt that the clerk has not yet seen
        self._lesson = project.extracting
        self.fields = {field.id: field for field in self._lesson.fields}
        self.columns = self._lesson.columns
        self.rows = items.rows_of(entry, self.columns)
        self.values = by_slot(entry, self._lesson.fields)
        self.doubts = [slot for slot, value in self.values.items() if value.flags]
        self.first_slot = next(iter(self.doubts or self.values), None)

    @cached_property
    def _checker(self) -> Checker:
        return checker_of(self._project)

    @property
    def has_wider_doubt(self) -> bool:
        """About the document or a column as a whole, so that no value can be accepted to settle it."""
        return self.entry.state == "review" and not self.doubts

    def flagged_with(self, slot: Slot) -> list[Slot]:
        """The other values that the same failed check casts doubt on."""
        return [one for one in self._checker.shared(self.values, slot) if one != slot] if slot in self.doubts else []

    def type_in(self, slot: Slot, text: str) -> None:
        field, old = self.fields[slot.field_id], self._at(slot)
        try:
            value = typed(field, text, self._style(field), old)
        except StudioError as error:
            self._refuse(str(error))
            return
        if value is None:
            self.clear(slot)
        elif old.boxes and (value.text, value.value) == (old.text, old.value):  # still what the page says
            self._put(slot, replace(old, flags=value.flags, accepted=not value.flags))
        else:
            self._put(slot, succeeding(old, value))

    def draw(self, slot: Slot, page: int, boxes: Sequence[Box], text: str) -> None:
        self._put(slot, succeeding(self._at(slot), self._on_page(self.fields[slot.field_id], page, boxes, text)))

    def clear(self, slot: Slot) -> None:
        """The value is not on the document."""
        if slot not in self.values:
            return
        in_list = Slot(slot.field_id, 1) in self.values and not self.fields[slot.field_id].is_column
        self._put(slot, None if in_list else succeeding(self.values[slot], Value(slot.field_id)))

    def try_next(self, slot: Slot) -> None:
        old = self._at(slot)
        if self.fields[slot.field_id].key.kind == "tick":
            self.type_in(slot, UNTICKED if old.value == "true" else TICKED)
        elif value := next_best(old):
            self._put(slot, value)
        else:
            self._project.studio.say(self.tr("Nothing else on the page fits. Type the value, or draw a box round it."))

    def accept(self, slot: Slot) -> bool:
        if not self._all_readable([self._at(slot)]):
            return False
        text = self.tr("Accept {0}").format(self.fields[slot.field_id].key.name)
        self._save(text, self._checker.accepting(self.entry, slot))
        return True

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
        if not self._all_readable(list(self.values.values())):
            return False
        if not self.entry.approved and (model := self._project.model):
            # A field that is not trained yet was never looked for, so its emptiness is not approved.
            pinned = self.entry.approving(model.lesson.fields)
            self._project.review(self.tr("Approve"), self.entry, pinned, "approved")
        return True

    def _at(self, slot: Slot) -> Value:
        return self.values.get(slot) or Value(slot.field_id)

    def _refuse(self, why: str) -> None:
        self.objections += 1
        self._project.studio.warn(why)

    def _all_readable(self, values: Sequence[Value]) -> bool:
        if unreadable := next((value for value in values if value.text is not None and value.value is None), None):
            text = self.tr("“{0}” would be exported as an empty {1}. Correct it or clear it first.")
            self._refuse(text.format(unreadable.text, self.fields[unreadable.key].key.name))
        return unreadable is None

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
        text = self.tr("Correct {0}").format(self.fields[slot.field_id].key.name)
        self._correct(text, putting(self.entry, self._lesson.fields, {slot: value}))

    def _set_rows(self, text: str, start: int, stop: int, rows: Sequence[items.Row]) -> None:
        self._correct(text, items.correcting(self.entry, self.columns, [*self.rows[:start], *rows, *self.rows[stop:]]))

    def _correct(self, text: str, corrections: Corrections) -> None:
        corrections = self._checker.rechecked(self.entry, corrections)
        seen = {flag for value in self.entry.values() for flag in value.flags}
        self.objections += any(not seen.issuperset(one.flags) for values in corrections.values() for one in values)
        self._save(text, corrections)

    def _save(self, text: str, corrections: Corrections) -> None:
        if corrections != self.entry.corrections:
            self._project.review(text, self.entry, corrections, self.entry.decision)
