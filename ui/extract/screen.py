"""Extract: add files, and see what became of each."""

from functools import partial

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QButtonGroup, QPushButton, QTableView

from core.workspace.entries import REVIEWABLE, State
from ui.extract.table_model import DocumentTable, note_on
from ui.state.project import Project, Step
from ui.widgets import wording
from ui.widgets.basics import button, column, frame, label, named, row, set_look, shortcut
from ui.widgets.dialogs import choose_documents, choose_folder, confirm
from ui.widgets.empty import EmptyState
from ui.widgets.screen import Screen


class ExtractScreen(Screen):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._only: State | None = None
        self.documents = DocumentTable(project)
        self._build()
        self.view.activated.connect(self._open)
        self.view.selectionModel().selectionChanged.connect(self._show_selection)
        project.documents_changed.connect(self.refresh)
        shortcut(self, "Ctrl+O", self._choose_files)
        shortcut(self.view, "Del", self.remove_button.click, only_with_focus=True)

    def _build(self) -> None:
        title = self.tr("Drop files or a folder here")
        text = self.tr("They are read in the background, and results appear as they come. Originals are not changed.")
        files = button(self.tr("Choose files…"), self._choose_files, "primary")
        folder = button(self.tr("Choose a folder…"), self._choose_folder)
        self.addWidget(EmptyState("tray", title, text, files, folder, takes_drops=True))

        self.filters: dict[State | None, QPushButton] = {}
        group = QButtonGroup(self)
        for state in (None, *wording.states()):
            self.filters[state] = button("", partial(self._filter, state), "tab")
            self.filters[state].setCheckable(True)
            group.addButton(self.filters[state])
        self.filters[None].setChecked(True)
        add_files = button(self.tr("Add files"), self._choose_files, icon_name="plus")
        add_folder = button(self.tr("Add a folder"), self._choose_folder, icon_name="folder")
        top = frame("top", row(*self.filters.values(), None, add_files, 4, add_folder, margins=(12, 8, 14, 8), gap=4))

        self.view = named(QTableView(showGrid=False), self.tr("Documents"))
        self.view.setAlternatingRowColors(True)
        self.view.setModel(self.documents)
        self.view.setTabKeyNavigation(False)
        self.view.setWordWrap(False)
        self.view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.view.verticalHeader().hide()
        self.view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 14)
        self.view.horizontalHeader().setHighlightSections(False)
        self.view.horizontalHeader().setStretchLastSection(True)

        self.note = label(look="muted", wrap=True)
        self.remove_button = button(self.tr("Remove…"), self._remove)
        again = partial(self.project.extract_again, ("ok", "review", "failed"))
        self.again_button = button(self.tr("Extract again"), again)
        self.again_button.setToolTip(self.tr("Reads all but the approved documents again. Your corrections are kept."))
        self._next = button(self.tr("Review"), self._go_on, "primary")
        actions = row(self.note, self.remove_button, self.again_button, self._next, margins=(14, 10, 14, 10))
        actions.setStretch(0, 1)
        self.addWidget(frame("", column(top, self.view, frame("bottom", actions), gap=0)))

    def take_focus(self) -> None:
        self.view.setFocus()

    def redraw(self) -> None:
        counts = self.project.counts
        self.setCurrentIndex(1 if self.project.states else 0)
        if self.documents.follow(self._only):
            for section, width in enumerate(self.documents.widths()):
                self.view.setColumnWidth(section, width)
        for state, tab in self.filters.items():
            count = counts[state] if state else counts.total()
            tab.setText(f"{wording.states()[state] if state else self.tr('All')}  {count}")
            tab.setVisible(bool(count) or state == self._only)
        self.again_button.setEnabled(self.project.model is not None)
        self._next.setText(self.tr("Review") if counts["review"] else self.tr("Export"))
        self._next.setEnabled(any(counts[state] for state in REVIEWABLE))
        self._show_selection()

    def _show_selection(self) -> None:
        selection = self.view.selectionModel().selection()
        entry = self.documents.entry(self.documents.ids[selection.first().top()]) if selection.count() else None
        note = entry and note_on(entry, self.project.extracting.fields)
        self.remove_button.setEnabled(entry is not None)
        set_look(self.note, "warning" if note else "muted")
        if note:
            self.note.setText("\n".join(note.splitlines()[:4]))
        elif self.project.model is None:
            self.note.setText(self.tr("These files will be read as soon as you click Train."))
        else:
            self.note.setText(self.tr("Double-click a document to open it."))

    def _filter(self, state: State | None) -> None:
        self._only = state
        self.redraw()

    def _open(self, index: QModelIndex) -> None:
        if self.project.states.get(document_id := self.documents.ids[index.row()]) in REVIEWABLE:
            self.project.document_wanted.emit(document_id)

    def _go_on(self) -> None:
        if first := next((one for one, state in self.project.states.items() if state == "review"), None):
            self.project.document_wanted.emit(first)
        else:
            self.project.step_wanted.emit(Step.EXPORT)

    def _remove(self) -> None:
        selection = self.view.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        ids = {one for span in spans for one in self.documents.ids[span.top() : span.bottom() + 1]}
        question = self.tr(
            "Remove the selected documents ({0}) with their results and corrections? This cannot be undone. "
            "The original files stay where they are."
        )
        confirm(self, question.format(len(ids)), self.tr("Remove"), partial(self.project.remove_documents, ids))

    def _choose_files(self) -> None:
        choose_documents(self, self.tr("Choose files to extract"), self.take_files)

    def _choose_folder(self) -> None:
        choose_folder(self, self.tr("Choose a folder to extract"), self.take_files)
