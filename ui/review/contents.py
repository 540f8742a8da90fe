"""What Review shows of a document: its cards, its marks and its table."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject

from core.document import TICKED, UNTICKED
from core.schema import Value
from core.workspace.entries import is_typed
from core.workspace.lesson import Field
from ui.canvas.geometry import Mark
from ui.review.editor import DocumentEditor, Slot
from ui.widgets import wording
from ui.widgets.basics import Action
from ui.widgets.cards import Content
from ui.widgets.item_table import Cell


class Contents(QObject):
    def __init__(self, editor: DocumentEditor, select: Callable[[Slot], None]) -> None:
        super().__init__()
        self._editor, self._select = editor, select
        self._numbers = {field_id: number for number, field_id in enumerate(editor.fields, 1)}

    def marks(self) -> list[Mark]:
        marks, captioned = [], set()
        for slot, value in self._editor.values.items():
            if value.page is None or not value.boxes:
                continue
            repeated = (value.key, value.page) in captioned and not value.flags
            captioned.add((value.key, value.page))
            caption = "" if repeated else self._editor.fields[value.key].key.name
            mark = partial(Mark, slot, value.page, value.boxes, self._numbers[value.key], caption)
            marks.append(mark("flagged") if value.flags else mark())
        return marks

    def table(self) -> list[list[Cell]]:
        return [[self._cell(row.get(column.id)) for column in self._editor.columns] for row in self._editor.rows]

    def cards(self, selected: Slot | None) -> list[Content]:
        """A card for each value outside the table, and one for the selected cell, to show its crop and its flags."""
        cards = []
        for field in self._editor.fields.values():
            count = 0 if field.is_column else max(1, len(self._editor.entry.values_of(field.id)))
            slots = [Slot(field.id, position) for position in range(count)]
            if selected and selected.field_id == field.id and selected not in slots:
                slots.append(selected)
            cards += [self._card(field, slot, slot == selected) for slot in slots]
            if field.is_column and (flags := self._column_flags(field)):
                cards.append(Content(field.id, self._numbers[field.id], field.key.name, warning="\n".join(flags)))
        return cards

    def _column_flags(self, field: Field) -> list[str]:
        """Those about the column as a whole, which have no cell to be shown in."""
        return [flag for value in self._editor.entry.values_of(field.id) if value.row is None for flag in value.flags]

    def _cell(self, value: Value | None) -> Cell:
        if value is None:
            return Cell()
        notes = [*value.flags, *([self.tr("Typed")] if is_typed(value) else [])]
        return Cell(value.text or "", "\n".join(notes), bool(value.flags), is_typed(value))

    def _card(self, field: Field, slot: Slot, selected: bool) -> Content:
        editor = self._editor
        value = editor.values.get(slot) or Value(field.id)
        details = [self._meaning(field, value)]
        if is_typed(value):
            details.append(self.tr("Typed"))
        elif field.key.repeats == "one" and editor.entry.is_corrected(field.id):
            details.append(self.tr("Corrected"))
        actions: list[tuple[str, Action]] = []
        if selected and field.key.repeats == "many" and value.text is not None:
            after_last = Slot(field.id, len(editor.entry.values_of(field.id)))
            actions.append((self.tr("Add another"), partial(self._select, after_last)))
        if selected and field.key.kind == "tick":
            ticked = value.value == "true"
            text = self.tr("It is not ticked") if ticked else self.tr("It is ticked")
            actions.append((text, partial(editor.type_in, slot, UNTICKED if ticked else TICKED)))
        return Content(
            slot,
            self._numbers[field.id],
            self.tr("{0}, row {1}").format(field.key.name, slot.position + 1) if field.is_column else field.key.name,
            " · ".join(filter(None, details)),
            value.text or "",
            self.tr("Type it, or draw a box round it") if selected else self.tr("Not found"),
            "\n".join(value.flags),
            actions,
            typed=partial(editor.type_in, slot),
        )

    def _meaning(self, field: Field, value: Value) -> str:
        """What will be exported, where that is not just the printed text."""
        if value.value is None:
            return ""
        if field.key.kind == "date":
            return wording.spelt_date(value.value)
        if field.key.kind == "tick":
            return self.tr("Ticked") if value.value == "true" else self.tr("Not ticked")
        return value.value if value.value != value.text else ""
