"""What Teach shows of a sample: its cards, its marks and its table."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from core.extraction.parsing import Style, parse
from core.schema import Label
from core.teaching.lesson import Field, place, rows_in_order
from ui.canvas.geometry import Mark
from ui.teach.editor import SampleEditor
from ui.widgets import wording
from ui.widgets.basics import Action
from ui.widgets.cards import Content
from ui.widgets.dialogs import ask_name
from ui.widgets.item_table import Cell


class Selection(NamedTuple):
    field_id: str
    label: Label | None = None  # the box, if one is selected
    row: int | None = None
    armed: bool = False  # the next box drawn goes to this field


class Contents(QObject):
    def __init__(self, editor: SampleEditor, owner: QWidget) -> None:
        super().__init__()
        self._editor, self._owner = editor, owner
        self.proposals = editor.proposals()
        self._proposed = {proposal.label for proposal in self.proposals}
        both = (*editor.lesson.fields, *(proposal.field for proposal in self.proposals))
        self.fields = {field.id: field for field in both}
        self.numbers = {field_id: number for number, field_id in enumerate(self.fields, 1)}
        self.labels = sorted((*editor.sample.labels, *self._proposed), key=lambda one: place(one, editor.document))
        self.columns = [field for field in self.fields.values() if field.is_column]
        self.rows = rows_in_order(self.labels, editor.document)
        self.cells = {(label.row, label.key): label for label in self.labels if label.row is not None}

    def marks(self) -> list[Mark]:
        marks, captioned = [], set()
        for label in self.labels:
            caption = "" if (label.key, label.page) in captioned else self.fields[label.key].key.name
            captioned.add((label.key, label.page))
            mark = partial(Mark, label, label.page, label.boxes, self.numbers[label.key], caption)
            marks.append(mark("proposed") if label in self._proposed else mark())
        return marks

    def table(self) -> list[list[Cell]]:
        return [[self._cell(self.cells.get((row, column.id))) for column in self.columns] for row in self.rows]

    def cards(self, selected: str | None, busy: bool) -> list[Content]:
        question = self._editor.date_question()
        return [self._card(field, question, field.id == selected, busy) for field in self.fields.values()]

    def _cell(self, label: Label | None) -> Cell:
        if label is None:
            return Cell()
        proposed = label in self._proposed
        return Cell(self._editor.reading.text(label), self.tr("Proposed") if proposed else "", tentative=proposed)

    def _card(self, field: Field, question: tuple[Label, list[str]] | None, selected: bool, busy: bool) -> Content:
        editor = self._editor
        labels = [label for label in self.labels if label.key == field.id]
        proposals = [proposal for proposal in self.proposals if proposal.field.id == field.id]
        texts = [editor.reading.text(label) for label in labels]
        absent, suggested = field.id in editor.sample.absent, editor.lesson.field(field.id) is None
        details = [wording.kinds()[field.key.kind]] if field.kind_known else []
        details += [wording.repeats()[field.key.repeats]] if field.key.repeats != "one" else []
        actions: list[tuple[str, Action]] = []
        warning = ""
        if question and question[0].key == field.id:
            label, meanings = question
            warning = self.tr("Which date is {0}?").format(editor.reading.text(label))
            actions = [(wording.spelt_date(one), partial(editor.answer_date, label, one)) for one in meanings[:3]]
        elif proposals:
            details = [self.tr("Suggested") if suggested else self.tr("Proposed")]
            if suggested or (selected and not field.is_column):
                actions = [(self.tr("Accept"), partial(editor.accept, proposals))]
                actions.append((self.tr("Reject"), partial(editor.reject, proposals)))
        elif not labels and not absent and selected:
            actions = [(self.tr("Not on this sample"), partial(editor.mark_absent, field))]
        elif "" in texts:
            warning = self.tr("One of its boxes holds no words. Draw it again.")
        elif unfit := [text for text in texts if parse(text, field.key.kind, Style()).value is None]:
            warning = self.tr("“{0}” is not of this field's kind. Redraw the box, or change the kind.").format(unfit[0])
        if absent:
            placeholder = self.tr("Not on this sample")
        else:
            placeholder = self.tr("Looking…") if busy else self.tr("Draw a box round it")
        return Content(
            field.id,
            self.numbers[field.id],
            field.key.name,
            " · ".join(details),
            self._summary(field, texts),
            placeholder,
            warning,
            actions,
            fill_menu=None if suggested else partial(self._fill_menu, field),
        )

    def _summary(self, field: Field, texts: list[str]) -> str:
        if field.is_column and len(texts) > 1:  # the table has them all
            return self.tr("{0} rows").format(len(texts))
        return ";  ".join(texts[:4]) + (";  …" if len(texts) > 4 else "")

    def _fill_menu(self, field: Field, menu: QMenu) -> None:
        editor = self._editor
        rename = partial(ask_name, self._owner, self.tr("Rename field"), field.key.name, partial(editor.rename, field))
        menu.addAction(self.tr("Rename…"), rename)
        kinds = [
            (text, kind == field.key.kind, partial(editor.set_kind, field, kind))
            for kind, text in wording.kinds().items()
        ]
        repeats = [
            (text, one == field.key.repeats, partial(editor.set_repeats, field, one))
            for one, text in wording.repeats().items()
        ]
        for choices in (kinds, repeats):
            menu.addSeparator()
            group = QActionGroup(menu)
            for text, chosen, choose in choices:
                action = group.addAction(menu.addAction(text, choose))
                action.setCheckable(True)
                action.setChecked(chosen)
        menu.addSeparator()
        menu.addAction(self.tr("Remove its boxes"), partial(editor.remove, editor.sample.labels_of(field.id)))
        menu.addAction(self.tr("Not on this sample"), partial(editor.mark_absent, field))
        menu.addAction(self.tr("Delete field"), partial(editor.delete, field))
