"""Teach: joins the page, the fields and the table to the open sample."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QTimer, Signal

from core.document import Box
from core.layout.snapping import Snapped
from core.schema import Key, Label, Repeats
from core.teaching.lesson import Field
from core.teaching.marking import column_at, looks_like_a_cell
from ui.canvas.geometry import Mark
from ui.canvas.viewer import Viewer
from ui.state.project import Project
from ui.state.readings import Reading
from ui.state.training import Training
from ui.teach.contents import Contents, Selection
from ui.teach.editor import SampleEditor
from ui.teach.name_prompt import NamePrompt, name_box
from ui.teach.proposer import Proposer
from ui.teach.sample_tabs import SampleTabs
from ui.widgets import wording
from ui.widgets.basics import button, column, frame, key_name, label, row, set_look, shortcut
from ui.widgets.card_list import CardList
from ui.widgets.cards import PANEL_WIDTH
from ui.widgets.dialogs import choose_documents
from ui.widgets.empty import EmptyState
from ui.widgets.item_table import ItemTable
from ui.widgets.screen import Screen


class TeachScreen(Screen):
    redrawn = Signal()

    def __init__(self, project: Project, training: Training) -> None:
        super().__init__(project)
        self._training = training
        self.proposer = Proposer(project)
        self._sample_id: str | None = None
        self._open: tuple[SampleEditor, Contents] | None = None  # once the sample has been read
        self._selection: Selection | None = None
        self._unnamed: tuple[int, Snapped] | None = None
        self._build()

        canvas = self.viewer.canvas
        canvas.drawn.connect(self._drawn)
        canvas.reshaped.connect(self._reshaped)
        canvas.chosen.connect(self._select_label)
        canvas.deleted.connect(self._remove_selected)
        self.prompt.named.connect(self._named)
        self.prompt.closed.connect(self._forget_unnamed)
        self.cards.chosen.connect(self._select_field)
        self.table.chosen.connect(self._select_cell)
        self.table.cleared.connect(self._remove_selected)
        self.tabs.chosen.connect(self.open_sample)
        self.new_field.returnPressed.connect(self._declare)
        self.proposer.changed.connect(self.refresh)
        self.studio.readings.arrived.connect(self.refresh)
        project.sample_wanted.connect(self.open_sample)
        shortcut(self, "F6", lambda: self.cards.trade_focus(canvas))
        shortcut(self, "Ctrl+O", self._choose_samples)
        shortcut(self, "Ctrl+Enter", lambda: self.confirm_button.click() if self.asks_to_confirm else None)

    def _build(self) -> None:
        title = self.tr("Drop a sample here")
        text = self.tr("One invoice is enough to start. It can be a PDF, a scan or a photo, and it stays on this PC.")
        choose = button(self.tr("Choose a file…"), self._choose_samples, "primary")
        self.addWidget(EmptyState("teach", title, text, choose, takes_drops=True))

        self.tabs = SampleTabs()
        self._add_button = button(self.tr("Add sample"), self._choose_samples, "quiet", "plus")
        self.remove_button = button(self.tr("Remove sample"), self._remove_sample, "quiet")
        self.remove_row_button = button(self.tr("Remove row"), self._remove_row, "quiet")
        self.rows_button = button(self.tr("Confirm rows"), self._confirm_rows, "small")
        self.table = ItemTable(False, self.remove_row_button, self.rows_button)
        self.viewer = Viewer(self.studio, self.table, self.tabs, self._add_button, None, self.remove_button)
        self.prompt = NamePrompt(self.viewer.canvas)

        self.cards = CardList(self.studio.images)
        self.suggest_button = button(self.tr("Suggest fields"), self._suggest, "quiet", "sparkle")
        self.new_field, _ = name_box(self.tr("New field"), self.tr("Type a field's name to find it"))
        self._hint = label(look="muted", wrap=True)
        self.confirm_button = button(self.tr("Confirm sample"), self._confirm, "primary")
        self.confirm_button.setToolTip(key_name("Ctrl+Enter"))
        heading = row(label(self.tr("Fields"), "heading"), None, self.suggest_button)
        top = column(heading, self.new_field, margins=(14, 8, 12, 8), gap=6)
        footer = frame("footer", column(self._hint, self.confirm_button, margins=(14, 10, 14, 12)))
        self._panel = frame("panel", column(top, self.cards, footer, gap=0))
        self._panel.setFixedWidth(PANEL_WIDTH)
        self.addWidget(frame("", row(self.viewer, self._panel, gap=0)))

    @property
    def asks_to_confirm(self) -> bool:
        """Whether confirming the sample is the next step, rather than Train."""
        if self._open is None:
            return False
        contents, unconfirmed = self._open[1], not self._open[0].sample.confirmed
        return bool(contents.labels and (contents.proposals or (unconfirmed and self.project.model)))

    def take_files(self, paths: list[Path]) -> None:
        self.project.add_samples(paths)

    def open_sample(self, sample_id: str | None) -> None:
        self.prompt.dismiss()
        self._sample_id = sample_id or self._sample_id
        self._select(None)

    def take_focus(self) -> None:
        self.viewer.canvas.setFocus()

    def redraw(self) -> None:
        lesson = self.project.lesson
        self._open = None
        self.setCurrentIndex(1 if lesson.samples else 0)
        if not lesson.samples:
            self.redrawn.emit()
            return
        sample = lesson.sample(self._sample_id) or lesson.samples[0]
        self._sample_id = sample.id
        reading = self.studio.readings.get(sample.file, self.project.settings.ocr, urgent=True)
        self._read_ahead()
        self.tabs.present(lesson.samples, sample)
        self._add_button.setEnabled(lesson.room > 0)
        self._panel.setEnabled(isinstance(reading, Reading))
        if isinstance(reading, Reading):
            editor = SampleEditor(self.project, self.proposer, sample.id, reading)
            self._open = (editor, Contents(editor, self))
            self._present(*self._open)
        else:
            self.viewer.present_wait(sample.name, reading)
            self.cards.present([], None)
            self.table.present([], [], None)
            self._hint.clear()
            self.confirm_button.hide()
        self.redrawn.emit()

    def _read_ahead(self) -> None:
        for sample in self.project.lesson.samples:
            if isinstance(reading := self.studio.readings.get(sample.file, self.project.settings.ocr), Reading):
                self._training.prepare(sample.file, reading.document)
                own = reading.document if sample.pages is None else reading.document.only(sample.pages)
                self.proposer.prefill(sample, own)

    def _present(self, editor: SampleEditor, contents: Contents) -> None:
        sample, busy = editor.sample, self.proposer.busy(editor.sample)
        field_id, chosen, row_id, armed = self._selection or Selection("")
        if armed and row_id is None and chosen not in contents.labels:  # a proposal may have come since
            chosen = next((one for one in contents.labels if one.key == field_id), None)
        marks = contents.marks()
        if self._unnamed:
            marks.append(Mark("unnamed", self._unnamed[0], self._unnamed[1].boxes, 1, style="proposed"))
        self.viewer.present(sample.file, editor.reading, marks, chosen, sample.pages)
        self.cards.present(contents.cards(field_id, busy), field_id)

        columns = [field.id for field in contents.columns]
        in_table = row_id in contents.rows and field_id in columns
        at = (contents.rows.index(row_id or 0), columns.index(field_id)) if in_table else None
        self.table.present(contents.columns, contents.table(), at)
        rows_proposed = any(proposal.field.is_column for proposal in contents.proposals)
        self.remove_row_button.setEnabled(in_table)
        self.rows_button.setVisible(bool(contents.rows) and (rows_proposed or not sample.all_rows))
        self.rows_button.setEnabled(not busy)  # or the rows still to be proposed would be taught as no items
        if rows_proposed:
            self.table.note.setText(self.tr("Rows in italics are proposed."))
        else:
            self.table.note.setText("" if sample.all_rows else self.tr("Mark the first row, and the rest is proposed."))

        self.confirm_button.setVisible(self.asks_to_confirm)  # the first Train confirms what is marked by itself
        self.confirm_button.setEnabled(not busy)  # or what is still to be proposed would be taught as absent
        self._hint.setText(self._next_step(contents))
        set_look(self._hint, "muted" if contents.labels else "hint")

    def _next_step(self, contents: Contents) -> str:
        if not contents.labels:
            return self.tr("Draw a box round a value on the page, such as the total, and give it a name.")
        if self.asks_to_confirm:
            return self.tr("Check the boxes, then confirm. A field with no box counts as not on this sample.")
        if self.project.needs_training:
            return self.tr("Mark every value that you want, then click Train.")
        return self.tr("Trained. Go on to Extract, or add a sample to make it surer.")

    def _select(self, selection: Selection | None) -> None:
        self._selection = selection
        self.refresh()

    def _select_label(self, chosen: Label | str | None) -> None:
        self.prompt.dismiss()
        self._select(Selection(chosen.key, chosen, chosen.row) if isinstance(chosen, Label) else None)

    def _select_field(self, field_id: str) -> None:
        if self._open:
            editor, contents = self._open
            first = next((one for one in contents.labels if one.key == field_id), None)
            # A field that has its one box is only being looked at: the next box is for something new.
            settled = contents.fields[field_id].key.repeats == "one" and first in editor.sample.labels
            self._select(Selection(field_id, first, armed=not settled))

    def _select_cell(self, row_number: int, column_number: int) -> None:
        if self._open:
            contents = self._open[1]
            field_id, row_id = contents.columns[column_number].id, contents.rows[row_number]
            self._select(Selection(field_id, contents.cells.get((row_id, field_id)), row_id, armed=True))

    def _drawn(self, page: int, snapped: Snapped) -> None:
        """The box goes to the field that is waiting for one. Otherwise the clerk is asked what it is."""
        if self._open is None:
            return
        editor, contents = self._open
        field = contents.fields.get(self._selection.field_id) if self._selection else None
        if self._selection and field and self._selection.armed:
            self._mark(field, page, snapped, self._selection.row)
            return
        new, labels = Label("", page, snapped.boxes), editor.sample.labels
        above = editor.lesson.field(column_at(new, labels, editor.document))
        is_cell = looks_like_a_cell(new, labels, editor.document)
        name = above.key.name if above and is_cell else ""
        self._unnamed = (page, snapped)
        self._select(None)
        beside = self.viewer.canvas.to_view(editor.document.pages[page].to_upright(Box.around(snapped.boxes))).toRect()
        self.prompt.ask(beside, snapped.text, name, "column" if is_cell else "one", editor.lesson, editor.sample)

    def _named(self, name: str, repeats: Repeats) -> None:
        if self._unnamed:
            field = self.project.lesson.field_named(name) or Field(Key(name), kind_known=False)
            self._mark(replace(field, key=replace(field.key, repeats=repeats)), *self._unnamed)

    def _forget_unnamed(self) -> None:
        self._unnamed = None
        self.refresh()

    def _reshaped(self, old: Label | str, page: int, snapped: Snapped) -> None:
        if self._open and isinstance(old, Label):
            self._mark(self._open[1].fields[old.key], page, snapped, old=old)
        else:
            self._drawn(page, snapped)

    def _mark(
        self, field: Field, page: int, snapped: Snapped, row_id: int | None = None, old: Label | None = None
    ) -> None:
        if self._open:
            editor = self._open[0]
            editor.mark(field, page, snapped, row_id, old)
            own = editor.sample.labels_of(field.id)
            self._select_label(next((one for one in own if (one.page, one.boxes) == (page, snapped.boxes)), None))

    def _remove_selected(self) -> None:
        if self._open and self._selection and self._selection.label:
            self._open[0].remove([self._selection.label])
            self._select(None)

    def _remove_row(self) -> None:
        if self._open and self._selection and self._selection.row is not None:
            self._open[0].remove([one for one in self._open[1].labels if one.row == self._selection.row])
            self._select(None)

    def _declare(self) -> None:
        if self._open and (name := wording.tidied(self.new_field.text())):
            QTimer.singleShot(0, self, self.new_field.clear)  # the completer puts its text back after Enter
            self._select(Selection(self._open[0].declare(name).id, armed=True))

    def _confirm_rows(self) -> None:
        if self._open:
            self._open[0].confirm_rows()

    def _confirm(self) -> None:
        """Goes on to the next sample that is still to be confirmed."""
        if self._open:
            self._open[0].confirm()
            self.open_sample(next((sample.id for sample in self.project.lesson.samples if not sample.confirmed), None))

    def _suggest(self) -> None:
        if self._open:
            self.proposer.suggest(self._open[0].sample, self._open[0].document)

    def _choose_samples(self) -> None:
        choose_documents(self, self.tr("Choose samples"), self.take_files)

    def _remove_sample(self) -> None:
        if sample_id := self._sample_id:
            self.project.teach(self.tr("Remove sample"), self.project.lesson.without_sample(sample_id), sample_id)
            self.open_sample(None)
