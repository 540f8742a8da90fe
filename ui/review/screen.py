"""Review: one document at a time, those that need a look first, or one field across the batch."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QApplication, QPushButton

from core.review.entries import REVIEWABLE
from core.review.slots import Slot
from ui.columns.view import ColumnReview
from ui.review.decisions import Decisions
from ui.review.desk import Desk
from ui.review.key_sheet import KeySheet
from ui.review.queue import VIEWABLE, Queue
from ui.state.project import Project, Step
from ui.widgets import wording
from ui.widgets.basics import ShortLabel, below, button, icon_button, label, shortcut, tooltip
from ui.widgets.empty import EmptyState
from ui.widgets.screen import Screen


class ReviewScreen(Screen):
    def __init__(self, project: Project, queue: Queue) -> None:
        super().__init__(project)
        self._queue = queue
        self.document_id: int | None = None
        self._decisions = Decisions(self, project)
        self._columns: ColumnReview | None = None
        self._prefetching = QTimer(self, singleShot=True, interval=40)  # once this document has been painted
        self._build()
        self.viewer, self.cards, self.table = self.desk.viewer, self.desk.cards, self.desk.table
        self.approve_button: QPushButton = self.desk.panel.main_button

        self.desk.settled.connect(self._approve)
        self._prefetching.timeout.connect(self._prefetch)
        self.studio.readings.arrived.connect(self._follow_readings)
        project.documents_changed.connect(self._follow_documents)
        project.document_wanted.connect(self._show_wanted)
        shortcut(self.desk, "Ctrl+Enter", self._approve, repeats=False)
        shortcut(self.desk, "F7", self.open_columns)
        shortcut(self.desk, "F8", self._reject, repeats=False)
        shortcut(self, "F1", self._show_keys)

    def _build(self) -> None:
        go = button(self.tr("Go to Extract"), partial(self.project.step_wanted.emit, Step.EXTRACT), "primary")
        self._empty = EmptyState("tray", "", "", go)
        self.addWidget(self._empty)

        self.previous_button = icon_button("left", self.tr("Previous document"), partial(self._step, -1), "Alt+Left")
        self.next_button = icon_button("right", self.tr("Next document"), partial(self._step, 1), "Alt+Right")
        self._name, self._position = ShortLabel("strong"), label(look="muted")
        across = button(self.tr("Review by field"), self.open_columns, "quiet")
        across.setToolTip(self.tr("The selected field of every document, side by side (F7)"))
        self.more_button = icon_button("more", self.tr("More for this document"), self._offer, "F9")
        left = (self.previous_button, self.next_button, 8, self._name, 10, self._position)
        tools = (*left, None, across, self.more_button)
        self.desk = Desk(self.project, self._go_on, self._reject, self._show_keys, *tools)
        self.addWidget(self.desk)

    @property
    def columns(self) -> ColumnReview:
        if self._columns is None:
            self._columns = ColumnReview(self.project)
            self._columns.left.connect(self.open_document)
            self.addWidget(self._columns)
        return self._columns

    def open_document(self, document_id: int | None, slot: Slot | None = None) -> None:
        if document_id not in (None, self.document_id):
            self.save_typing()
            self.document_id = document_id
        if self._by_field:
            self.setCurrentWidget(self.desk)
        self.refresh()
        if self.desk.isVisible():
            self.desk.go_to(Slot(*slot)) if slot else self.desk.take_focus()

    def open_columns(self) -> None:
        if self.save_typing():
            self.setCurrentWidget(self.columns)
            self.columns.open_field(self.desk.slot.field_id if self.desk.slot else None)

    def save_typing(self) -> bool:
        return self.columns.save_typing() if self._by_field else self.desk.save_typing()

    def take_focus(self) -> None:
        if self._by_field:
            self.columns.grid.setFocus()
        elif self.desk.editor:
            self.desk.take_focus()
        else:
            self.setFocus()

    def redraw(self) -> None:
        if self._by_field:
            self.columns.follow_fields()
            return
        if self._has_gone():
            self.save_typing()  # or it would be saved into the next document
        if self._has_gone():  # saving redraws, and may have moved on already
            self.document_id = self._queue.following(self.document_id, "review", *VIEWABLE)
        entry = self.project.entry(self.document_id)
        focus = QApplication.focusWidget()
        opening = self.desk.editor is None and focus is not None and self.isAncestorOf(focus)
        if entry and entry.file:
            self.setCurrentWidget(self.desk)
            self.desk.present(entry, entry.file)
            self._name.setText(wording.title(entry))
            self._name.setToolTip(tooltip(entry.source))
            self._show_position()
            self._prefetching.start()
            if opening:
                self.desk.take_focus()
            return
        self.desk.editor = None
        self.setCurrentWidget(self._empty)
        if self.project.model and self.project.counts["waiting"]:
            self._empty.say(self.tr("Reading your documents…"), self.tr("The first result will appear here."))
        else:
            self._empty.say(self.tr("Nothing to review yet"), self.tr("Extracted documents appear here for checking."))

    def hideEvent(self, event: QHideEvent) -> None:
        if self._by_field and not event.spontaneous():
            self.setCurrentWidget(self.desk)

    @property
    def _by_field(self) -> bool:
        return self.currentWidget() is self._columns

    @property
    def _state(self) -> str | None:
        return self.project.states.get(self.document_id or 0)

    def _has_gone(self) -> bool:
        """A document that is being extracted again stays open, since the clerk may be typing in it."""
        return self._state not in (*VIEWABLE, "waiting")

    def _neighbour(self, step: int) -> int | None:
        listed = self._queue.in_order(self.document_id)
        position = listed.index(self.document_id) + step if self.document_id in listed else -1
        return listed[position] if 0 <= position < len(listed) else None

    def _undecided(self) -> int | None:
        return self._queue.following(self.document_id, "review", "ok")

    def _show_position(self) -> None:
        if self.document_id in (listed := self._queue.in_order(self.document_id)):
            position = listed.index(self.document_id) + 1
            self._position.setText(self.tr("{0:,} of {1:,}").format(position, len(listed)))
            self.previous_button.setEnabled(position > 1)
            self.next_button.setEnabled(position < len(listed))

    def _prefetch(self) -> None:
        if self.desk.isVisible():
            for entry in filter(None, map(self.project.entry, dict.fromkeys((self._undecided(), self._neighbour(1))))):
                self.desk.prefetch(entry)

    def _follow_readings(self) -> None:
        if self.desk.editor and self.desk.editor.reading:
            self._prefetching.start()
        elif not self._by_field:
            self.refresh()

    def _follow_documents(self, document_ids: list[int] | None) -> None:
        if self._by_field:
            return
        if document_ids is None or self.document_id is None or self.document_id in document_ids:
            self.refresh()
        elif self.isVisible():
            self._show_position()

    def _show_wanted(self, document_id: int) -> None:
        """An undo in column review is shown there."""
        if not (self._by_field and self.columns.reveal(document_id)):
            self.open_document(document_id)

    def _step(self, step: int) -> None:
        if document_id := self._neighbour(step):
            self.open_document(document_id)

    def _go_on(self) -> None:
        if self.document_id and self._state == "duplicate":
            self.project.not_duplicates([self.document_id])
        elif self._state == "rejected":
            self._reject()
        else:
            self._approve()

    def _approve(self) -> None:
        # If what was being typed is refused or breaks a check, it must not be approved unseen.
        if not self.save_typing():
            self.desk.show_objection()
        elif (
            self._state in VIEWABLE
            and (editor := self.desk.editor)
            and (self._state not in REVIEWABLE or editor.approve())
        ):
            self._open_next()

    def _reject(self) -> None:
        self.save_typing()
        if self.document_id and self._state == "rejected":
            self._decisions.bring_back([self.document_id])
        elif self.document_id and self._state in REVIEWABLE:
            self._decisions.reject([self.document_id])
            self._open_next()

    def _open_next(self) -> None:
        """Those that are ready come after the last that needs a look, for a clerk who wants to see them all."""
        entry, counts = self.project.entry(self.document_id), self.project.counts
        was_in_doubt = entry is not None and bool(entry.message or any(value.flags for value in entry.extracted))
        if next_id := self._undecided():
            self.open_document(next_id)
        if counts["review"] or (next_id and not was_in_doubt):
            return
        export = partial(self.project.step_wanted.emit, Step.EXPORT)
        if counts["waiting"]:
            self.studio.say(self.tr("Nothing else needs a look so far. More documents are being read."))
        elif next_id:
            approve_all = partial(self._decisions.bulk.approve_unflagged, export)
            self.studio.say(self.tr("Nothing else needs a look."), (self.tr("Approve all unflagged"), approve_all))
        else:
            self.studio.say(self.tr("Nothing else needs a look."), (self.tr("Export"), export))

    def _offer(self) -> None:
        self.save_typing()
        if self.document_id:
            self._decisions.offer([self.document_id], below(self.more_button))

    def _show_keys(self) -> None:
        KeySheet(self).open()
