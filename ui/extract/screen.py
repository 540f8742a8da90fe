"""Extract: add files, and see what became of each."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QModelIndex, QPoint
from PySide6.QtWidgets import QLineEdit, QPushButton

from core.review.entries import State
from core.workspace.documents.listing import Query
from ui.extract.table_model import NOTE
from ui.extract.table_view import DocumentView
from ui.review.decisions import Decisions
from ui.review.queue import VIEWABLE, Queue
from ui.state.project import Project, Step
from ui.widgets import wording
from ui.widgets.basics import (
    below,
    button,
    column,
    frame,
    icon_button,
    label,
    named,
    row,
    set_look,
    shortcut,
    tab_buttons,
)
from ui.widgets.dialogs import choose_documents, choose_folder
from ui.widgets.empty import EmptyState
from ui.widgets.screen import Screen


class ExtractScreen(Screen):
    def __init__(self, project: Project, queue: Queue) -> None:
        super().__init__(project)
        self._queue = queue
        self.view = DocumentView(project)
        self.documents, self._decisions = self.view.documents, Decisions(self, project)
        self._build()
        self.view.activated.connect(self._open)
        self.view.selectionModel().selectionChanged.connect(self._show_selection)
        self.view.relisted.connect(self._show_selection)
        self.view.relisted.connect(self._arrange_queue)
        self.view.customContextMenuRequested.connect(lambda at: self._offer(self.view.viewport().mapToGlobal(at)))
        self.search.textChanged.connect(lambda words: self.view.ask(replace(self.view.query, words=words)))
        self.search.returnPressed.connect(self._go_to_first)
        project.documents_changed.connect(self.refresh)
        shortcut(self, "Ctrl+F", self._start_search)
        shortcut(self.search, "Esc", self.search.clear, only_with_focus=True)
        shortcut(self.search, "Down", self._go_to_first, only_with_focus=True)
        shortcut(self, "Ctrl+R", self.view.sort_by_current)
        shortcut(self, "F8", lambda: self._decisions.reject(self.view.selected_ids()))
        shortcut(self, "Ctrl+O", self._choose_files)
        shortcut(self.view, "Del", self._remove, only_with_focus=True)

    def _build(self) -> None:
        title = self.tr("Drop files or a folder here")
        text = self.tr("They are read in the background, and results appear as they come. Originals are not changed.")
        files = button(self.tr("Choose files…"), self._choose_files, "primary")
        folder = button(self.tr("Choose a folder…"), self._choose_folder)
        self.addWidget(EmptyState("tray", title, text, files, folder, takes_drops=True))

        states = (None, *wording.states())
        tabs = tab_buttons(self, (("", partial(self._filter, state)) for state in states))
        self.filters: dict[State | None, QPushButton] = dict(zip(states, tabs, strict=True))
        self.filters[None].setChecked(True)
        self.search = named(QLineEdit(placeholderText=self.tr("Search names and values")), self.tr("Search"))
        self.search.setClearButtonEnabled(True)
        self.search.setMaximumWidth(340)
        self._found = label(look="muted")
        add_files = button(self.tr("Add files…"), self._choose_files, icon_name="plus")
        add_folder = button(self.tr("Add a folder…"), self._choose_folder, icon_name="folder")
        finding = row(self.search, self._found, None, add_files, add_folder)
        finding.setStretch(0, 3)
        top = frame("top", column(finding, row(*self.filters.values(), None, gap=2), margins=(12, 8, 14, 6), gap=6))

        self.note = label(look="muted", wrap=True)
        self.remove_button = button(self.tr("Remove"), self._remove)
        again = partial(self.project.extract_again, ("ok", "review", "failed"))
        self.again_button = button(self.tr("Extract again"), again)
        self.again_button.setToolTip(self.tr("Reads all but the approved documents again. Your corrections are kept."))
        self._next = button(self.tr("Review"), self._go_on, "primary")
        self.approve_button = button("", self._decisions.bulk.approve_unflagged)
        self.approve_button.setToolTip(self.tr("Approves every document that is Ready, whatever the list shows."))
        self.more_button = icon_button("more", self.tr("More for the selected documents"), self._offer, "F9")
        buttons = (self.more_button, self.remove_button, self.again_button, self.approve_button, self._next)
        actions = row(self.note, *buttons, margins=(14, 10, 14, 10))
        actions.setStretch(0, 1)
        self.addWidget(frame("", column(top, self.view, frame("bottom", actions), gap=0)))

    def take_focus(self) -> None:
        self.view.setFocus()

    def redraw(self) -> None:
        counts = self.project.counts
        self.setCurrentIndex(1 if self.project.states else 0)
        self.view.follow()
        for state, tab in self.filters.items():
            count = counts[state] if state else counts.total()
            tab.setText(f"{wording.states()[state] if state else self.tr('All')}  {count:,}")
            tab.setVisible(bool(count) or state == self.view.query.state)
        self.again_button.setEnabled(self.project.model is not None)
        self.approve_button.setText(self.tr("Approve {0:,} unflagged").format(counts["ok"]))
        self.approve_button.setVisible(bool(counts["ok"]))
        self._next.setText(self.tr("Review") if counts["review"] else self.tr("Export"))
        self._next.setVisible(bool(counts["review"] or counts["approved"]))
        approving = counts["ok"] and not counts["review"]
        set_look(self.approve_button, "primary" if approving else "")
        set_look(self._next, "" if approving else "primary")
        self._show_selection()

    def _show_selection(self) -> None:
        selection = self.view.selectionModel().selection()
        first = self.documents.row(selection.first().top()) if selection.count() else None
        note = first and first.texts[NOTE]
        self.remove_button.setVisible(first is not None)
        self.more_button.setVisible(first is not None)
        found = self.tr("Found: {0:,}").format(len(self.documents.ids)) if self.documents.ids else self.tr("No match")
        self._found.setText(found if self.view.query.words.strip() else "")
        set_look(self.note, "warning" if note else "muted")
        if note:
            self.note.setText("\n".join(note.splitlines()[:4]))
        elif self.project.model is None:
            self.note.setText(self.tr("These files will be read as soon as you click Train."))
        else:
            self.note.setText(self.tr("Double-click a document to open it."))

    def _arrange_queue(self) -> None:
        self._queue.arranged = () if self.view.query == Query() else self.documents.ids

    def _filter(self, state: State | None) -> None:
        self.view.ask(replace(self.view.query, state=state))

    def _start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _go_to_first(self) -> None:
        self.view.setFocus()
        self.view.setCurrentIndex(self.documents.index(0, 0))

    def _offer(self, where: QPoint | None = None) -> None:
        if ids := self.view.selected_ids():
            self._decisions.offer(ids, where or below(self.more_button))

    def _open(self, index: QModelIndex) -> None:
        if self.project.states.get(document_id := self.documents.ids[index.row()]) in VIEWABLE:
            self.project.document_wanted.emit(document_id)

    def _go_on(self) -> None:
        if first := self._queue.following(None, "review"):
            self.project.document_wanted.emit(first)
        else:
            self.project.step_wanted.emit(Step.EXPORT)

    def _remove(self) -> None:
        if ids := self.view.selected_ids():
            self.project.remove_documents(ids)
            self.project.offer_undo(self.tr("Documents removed: {0:,}").format(len(ids)))

    def _choose_files(self) -> None:
        choose_documents(self, self.tr("Choose files to extract"), self.take_files)

    def _choose_folder(self) -> None:
        choose_folder(self, self.tr("Choose a folder to extract"), self.take_files)
