"""What Review shows of a document: its cards, its marks and its table."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject

from core.review.slots import Slot, on_paper, rivals
from core.schema import Value
from core.teaching.lesson import Field
from ui.canvas.crop import Excerpt
from ui.canvas.geometry import Mark
from ui.review.editor import DocumentEditor
from ui.widgets import wording
from ui.widgets.basics import Action
from ui.widgets.cards import Content
from ui.widgets.item_table import Cell

_LONGEST_OFFER = 10


class Commands(NamedTuple):
    """What a card can ask for. All but typing is about the selected value."""

    type_in: Callable[[Slot, str], None]
    accept: Action
    try_next: Action
    clear: Action
    add: Action


class Contents(QObject):
    def __init__(self, editor: DocumentEditor, path: Path, selected: Slot | None, commands: Commands) -> None:
        super().__init__()
        self._editor, self._path, self._selected, self._commands = editor, path, selected, commands
        self._numbers = {field_id: number for number, field_id in enumerate(editor.fields, 1)}
        self._enlarged = [selected, *editor.flagged_with(selected)] if selected else []

    def marks(self) -> list[Mark]:
        marks, captioned = [], set()
        for slot, value in self._editor.values.items():
            repeated = (value.key, value.page) in captioned and not value.flags
            captioned.add((value.key, value.page))
            marks.append(self._mark(slot, value, "" if repeated else self._editor.fields[value.key].key.name))
        return [mark for mark in marks if mark]

    def table(self) -> list[list[Cell]]:
        return [[self._cell(row.get(column.id)) for column in self._editor.columns] for row in self._editor.rows]

    def cards(self) -> list[Content]:
        """A card for each value outside the table, and for the cells whose crops and flags are being looked at."""
        editor, cards = self._editor, []
        for field in editor.fields.values():
            if not field.is_column:
                count = max(1, len(editor.entry.values_of(field.id)))
                slots = [Slot(field.id, position) for position in range(count + 1)]
                cards += [self._card(slot) for slot in slots if slot in editor.values or slot == self._selected]
            elif flags := self._column_flags(field):
                cards.append(Content(field.id, self._numbers[field.id], field.key.name, warning="\n".join(flags)))
        cells = (slot for slot in editor.values if slot in self._enlarged and editor.fields[slot.field_id].is_column)
        return cards + [self._card(slot) for slot in cells]

    def hint(self) -> str:
        """What Enter will do."""
        editor = self._editor
        if editor.entry.state not in ("ok", "review"):
            return ""
        if self._selected in editor.doubts and len(self._enlarged) > 1:
            names = dict.fromkeys(editor.fields[slot.field_id].key.name for slot in self._enlarged)
            return self.tr("Enter accepts these together: {0}").format(", ".join(names))
        if self._selected in editor.doubts:
            return self.tr("Enter accepts this value. Type to correct it.")
        if editor.doubts:
            return self.tr("Enter goes to the next doubt.")
        if editor.has_wider_doubt:
            return self.tr("Check each value. Ctrl+Enter approves.")
        return self.tr("Nothing is in doubt. Enter approves.")

    def _mark(self, slot: Slot, value: Value, caption: str = "") -> Mark | None:
        if (place := on_paper(value)) is None or place.page is None:
            return None
        mark = partial(Mark, slot, place.page, place.boxes, self._numbers[value.key], caption)
        return mark("flagged" if value.flags else "typed" if value.typed else "firm")

    def _column_flags(self, field: Field) -> list[str]:
        """Those about the column as a whole, which have no cell to be shown in."""
        return [flag for value in self._editor.entry.values_of(field.id) if value.row is None for flag in value.flags]

    def _cell(self, value: Value | None) -> Cell:
        if value is None:
            return Cell()
        notes = [*value.flags, *([self.tr("Typed")] if value.typed else [])]
        return Cell(value.text or "", "\n".join(notes), bool(value.flags), value.typed)

    def _card(self, slot: Slot) -> Content:
        editor, selected = self._editor, slot == self._selected
        field, value = editor.fields[slot.field_id], editor.values.get(slot) or Value(slot.field_id)
        mark, excerpt = self._mark(slot, value) if slot in self._enlarged else None, None
        if mark and editor.reading:
            excerpt = Excerpt(self._path, editor.reading.document.pages[mark.page], mark)
        empty = self.tr("Type it, or draw a box round it") if selected else self.tr("Not found")
        return Content(
            slot,
            self._numbers[field.id],
            self.tr("{0}, row {1}").format(field.key.name, slot.position + 1) if field.is_column else field.key.name,
            " · ".join(filter(None, (wording.meaning(field.key.kind, value), self._origin(field, value)))),
            value.text or "",
            self.tr("Not on this document") if value.accepted else empty,
            "\n".join(value.flags),
            self._actions(field, value) if selected else (),
            typed=partial(self._commands.type_in, slot),
            excerpt=excerpt,
        )

    def _origin(self, field: Field, value: Value) -> str:
        if value.typed:
            return self.tr("Typed")
        if field.key.repeats == "one" and self._editor.entry.is_corrected(field.id):
            return self.tr("Corrected")
        return self.tr("Accepted") if value.accepted and not value.flags else ""

    def _actions(self, field: Field, value: Value) -> list[tuple[str, Action]]:
        commands = self._commands
        actions = [(self.tr("Accept"), commands.accept)] if value.flags and value.text is not None else []
        if field.key.kind == "tick":
            text = self.tr("It is not ticked") if value.value == "true" else self.tr("It is ticked")
            return [*actions, (text, commands.try_next)]
        if value.flags:
            actions.append((self.tr("Absent"), commands.clear))
        elif field.key.repeats == "many" and value.text is not None:
            actions.append((self.tr("Add another"), commands.add))
        # With no doubt about the value, the next best is mostly a stray word. F3 still brings it.
        if (value.flags or self._editor.entry.is_corrected(field.id)) and (others := rivals(value)):
            text = others[0].text or ""
            short = text if len(text) <= _LONGEST_OFFER else text[: _LONGEST_OFFER - 1] + "…"
            actions.append((self.tr("Use “{0}”").format(short), commands.try_next))
        return actions
