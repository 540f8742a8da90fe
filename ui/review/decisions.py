"""What can be decided about whole documents, from Review and from the batch table."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, QPoint
from PySide6.QtWidgets import QWidget

from core.review.entries import REVIEWABLE, Entry, State
from ui.state.bulk import Bulk
from ui.state.project import Project
from ui.widgets.basics import Action, new_menu


class Decisions(QObject):
    def __init__(self, parent: QWidget, project: Project) -> None:
        super().__init__(parent)
        self._widget, self._project, self.bulk = parent, project, Bulk(project)

    def reject(self, document_ids: Sequence[int]) -> None:
        def report(count: int) -> None:
            self.bulk.report(self.tr("Documents rejected, and left out of every export: {0:,}").format(count), count)

        if ids := self._those(document_ids, *REVIEWABLE):
            self.bulk.decide(self.tr("Reject"), ids, lambda entry: (entry, entry.corrections, "rejected"), report)

    def bring_back(self, document_ids: Sequence[int]) -> None:
        ids = self._those(document_ids, "rejected")
        self.bulk.decide(self.tr("Bring back"), ids, lambda entry: (entry, entry.corrections, None))

    def offer(self, document_ids: Sequence[int], where: QPoint) -> None:
        """Opens a menu of what can be done with these documents."""
        project, menu = self._project, new_menu(self._widget)
        choices: list[tuple[str, Action]] = []
        if self._those(document_ids, *REVIEWABLE):
            choices.append((self.tr("Reject"), partial(self.reject, document_ids)))
        if self._those(document_ids, "rejected"):
            choices.append((self.tr("Bring back"), partial(self.bring_back, document_ids)))
        if duplicates := self._those(document_ids, "duplicate"):
            choices.append((self.tr("Not a duplicate"), partial(project.not_duplicates, duplicates)))
        choices.append((self.tr("Move to…"), partial(project.ask_move, list(document_ids))))
        if len(document_ids) == 1 and (entry := project.entry(document_ids[0])) and entry.file:
            if entry.state != "failed":
                choices.append((self.tr("Split the file…"), partial(project.ask_cuts, entry.id)))
            if entry.state in REVIEWABLE:
                choices.append((self.tr("Save a copy with highlights…"), partial(self._save_copy, entry)))
        for text, action in choices:
            menu.addAction(text).triggered.connect(lambda _=False, action=action: action())
        menu.popup(where)

    def _save_copy(self, entry: Entry) -> None:
        from ui.export.highlighted import save_highlighted

        save_highlighted(self._widget, self._project, entry)

    def _those(self, document_ids: Sequence[int], *states: State) -> list[int]:
        return [one for one in document_ids if self._project.states.get(one) in states]
