"""The table of documents, which keeps its selection while its rows are sorted, searched and added to."""

from dataclasses import replace
from itertools import groupby

from PySide6.QtCore import QCoreApplication, QItemSelection, QItemSelectionModel, Qt, Signal

from core.workspace.documents.listing import Query, listed
from ui.extract.table_model import FILE, NOTE, DocumentTable
from ui.state.project import Project
from ui.state.stepper import Stepper
from ui.widgets.tables import FileNames, RowTable

_MOST_RUNS = 200  # of selected rows. Qt takes seconds over thousands


class DocumentView(RowTable):
    relisted = Signal()

    def __init__(self, project: Project) -> None:
        super().__init__(QCoreApplication.translate("DocumentView", "Documents"))
        self._project = project
        self.documents, self.query = DocumentTable(project), Query()
        self.listing, self._outdated = Stepper(self), False
        self.setModel(self.documents)
        self.setItemDelegateForColumn(FILE, FileNames(self))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header = self.horizontalHeader()
        # Sharing the rows' selection, the header would ask about every selected row each time it is drawn.
        header.setSelectionModel(QItemSelectionModel(self.documents, header))
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sectionPressed.disconnect()  # it would select the whole column
        header.sectionEntered.disconnect()
        header.sortIndicatorChanged.connect(self._sort)

    def selected_ids(self) -> list[int]:
        selection = self.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        return list(dict.fromkeys(one for span in spans for one in self.documents.ids[span.top() : span.bottom() + 1]))

    def ask(self, query: Query) -> None:
        if query != self.query:
            self.query = query
            self._list(afresh=True)

    def follow(self) -> None:
        """Catches up with the project. A listing under way is finished first, or a running batch would starve it."""
        if self.documents.follow_fields():
            for section, column in enumerate(self.documents.columns):
                self.setColumnWidth(section, column.width)
            self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setColumnHidden(NOTE, not any(self._project.counts[state] for state in ("review", "duplicate", "failed")))
        self.documents.follow_values()
        if self.listing.running:
            self._outdated = True
        else:
            self._list(afresh=False)

    def sort_by_current(self) -> None:
        """As a click on the heading does: up, then down, then as they came."""
        header, section = self.horizontalHeader(), max(0, self.currentIndex().column())
        if header.sortIndicatorSection() != section:
            header.setSortIndicator(section, Qt.SortOrder.AscendingOrder)
        else:
            header.setSortIndicator(-1 if self.query.descending else section, Qt.SortOrder.DescendingOrder)

    def _sort(self, section: int, order: Qt.SortOrder) -> None:
        if section < 0:
            self.ask(Query(self.query.state, self.query.words))
            return
        column, descending = self.documents.columns[section], order == Qt.SortOrder.DescendingOrder
        self.ask(replace(self.query, order=column.order, descending=descending))

    def _list(self, afresh: bool) -> None:
        project, self._outdated = self._project, False
        work = listed(project.studio.workspace.sessions, project.states, self.query)
        self.listing.run(work, lambda ids: self._show(ids, afresh))

    def _show(self, ids: list[int], afresh: bool) -> None:
        selected, current, top = self.selected_ids(), self.currentIndex(), self.verticalScrollBar().value()
        current_id = self.documents.ids[current.row()] if current.isValid() else None
        column, left = max(0, current.column()), self.horizontalScrollBar().value()
        if self.documents.show_rows(ids):
            if ids and current.isValid():
                index = self.documents.index(ids.index(current_id) if current_id in ids else 0, column)
                self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.NoUpdate)
            self._select(set(selected))
            self.verticalScrollBar().setValue(0 if afresh else top)
            self.horizontalScrollBar().setValue(left)
        self.relisted.emit()
        if self._outdated:
            self._list(afresh=False)

    def _select(self, ids: set[int]) -> None:
        model, selection, start = self.documents, QItemSelection(), 0
        for chosen, run in groupby(model.ids if ids else (), ids.__contains__):
            stop = start + len(list(run))
            if chosen:
                selection.select(model.index(start, 0), model.index(stop - 1, model.columnCount() - 1))
            if selection.count() > _MOST_RUNS:
                return
            start = stop
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.Select)
