"""The groups that no template claims, and the chosen group's documents."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QListView, QWidget

from core.jobs.unsorted import Group
from ui.inbox.tiles import Tile, TileView
from ui.state.inbox import Inbox
from ui.widgets.basics import ShortLabel, button, column, frame, label, row, shortcut


class Unsorted(QWidget):
    def __init__(self, inbox: Inbox) -> None:
        super().__init__()
        self._inbox, images = inbox, inbox.studio.images
        self._groups: list[Group] = []
        self._shown = Group("", [])
        self._picked = False  # whether the clerk has chosen a group
        self.groups = TileView(images, self.tr("Groups of unsorted documents"), in_rows=True)
        self.groups.setFixedWidth(270)
        self.documents = TileView(images, self.tr("The documents of this group"))
        self.documents.setSelectionMode(QListView.SelectionMode.ExtendedSelection)

        self._title, self.note = ShortLabel("heading"), label(look="muted", wrap=True)
        self.teach_button = button(self.tr("Make a template"), self._teach, "primary")
        self.again_button = button(self.tr("Try again"), partial(inbox.extract_again, ("failed",)), "primary")
        self.move_button = button(self.tr("Move to…"), lambda: inbox.ask_move(self._chosen()))
        self.split_button = button(self.tr("Split the file…"), lambda: inbox.ask_cuts(self._chosen()[0]))
        self.split_button.setToolTip(self.tr("See all of its file's pages, and say where each document begins"))
        self.remove_button = button(self.tr("Remove"), self._remove)
        actions = (self.split_button, self.remove_button, self.move_button, self.again_button, self.teach_button)
        head = column(row(self._title, None, *actions), self.note, margins=(16, 8, 14, 8), gap=2)
        side = column(row(label(self.tr("Unsorted"), "small"), margins=(8, 4, 0, 0)), self.groups, margins=(6, 6, 6, 6))
        content = column(frame("top", head), row(self.documents, margins=(8, 8, 0, 0)), gap=0)
        self.setLayout(whole := row(frame("sidebar", side), content, gap=0))
        whole.setStretch(1, 1)

        self.groups.selectionModel().currentChanged.connect(self._pick)
        self.documents.selectionModel().selectionChanged.connect(self._show_actions)
        self.documents.activated.connect(self.split_button.click)
        for view in (self.groups, self.documents):
            shortcut(view, "Del", self.remove_button.click, only_with_focus=True)

    def redraw(self) -> bool:
        """Says whether there is anything to show. The chosen group stays chosen while others come and go."""
        groups = self._inbox.groups
        if failed := self._inbox.having("failed"):
            groups.append(Group(self.tr("Could not be read"), failed))
        if groups != self._groups:
            shown, nearest = set(self._shown.ids), min(max(self.groups.currentIndex().row(), 0), len(groups) - 1)
            at = next((at for at, group in enumerate(groups) if not shown.isdisjoint(group.ids)), nearest)
            if failed and at == len(groups) - 1 and not self._picked:  # it merely was the first to appear
                at = 0
            self._groups = groups
            with QSignalBlocker(self.groups.selectionModel()):
                self.groups.present(len(groups), partial(self._group_tile, groups))
                self.groups.setCurrentIndex(self.groups.tiles.index(at))
            self._show_group()
        return bool(groups)

    def _pick(self) -> None:
        self._picked = True
        self._show_group()

    def _show_group(self) -> None:
        at = self.groups.currentIndex().row()
        group = self._groups[at] if 0 <= at < len(self._groups) else Group("", [])
        if group.ids != self._shown.ids:
            chosen = {self._shown.ids[row] for row in self.documents.chosen()}
            scrolled = self.documents.verticalScrollBar().value() if set(group.ids) & set(self._shown.ids) else 0
            self._shown = group
            self.documents.present(len(group.ids), lambda row: self._tile(group.ids[row]))
            selection = self.documents.selectionModel()
            with QSignalBlocker(selection):
                for place in (place for place, one in enumerate(group.ids) if one in chosen):
                    selection.select(self.documents.tiles.index(place), selection.SelectionFlag.Select)
            self.documents.verticalScrollBar().setValue(scrolled)
        self._title.setText(self._name(group))
        self._show_actions()

    def _show_actions(self) -> None:
        chosen = self._chosen()
        entry = self._inbox.entry(chosen[0]) if chosen else None
        failed = entry is not None and entry.state == "failed"
        if entry and not failed and len(self.documents.chosen()) == 1:
            self.note.setText(entry.message or "")
        elif self.documents.chosen():
            self.note.setText(self.tr("Selected: {0} of {1}").format(len(chosen), len(self._shown.ids)))
        elif failed:
            self.note.setText(self.tr("Put these files right and add them again, or remove them."))
        else:
            self.note.setText(self.tr("No template looks like these. Teach it one, and it reads the rest."))
        self.again_button.setVisible(failed)
        self.teach_button.setVisible(not failed)
        self.move_button.setVisible(not failed)
        self.split_button.setEnabled(len(chosen) == 1 and not failed)
        self.split_button.setVisible(self.split_button.isEnabled())

    def _chosen(self) -> list[int]:
        """With nothing selected, an action is for the whole group."""
        return [self._shown.ids[row] for row in self.documents.chosen()] or self._shown.ids

    def _name(self, group: Group) -> str:
        return group.name or self.tr("Other documents")

    def _group_tile(self, groups: list[Group], row: int) -> Tile:
        count = len(groups[row].ids)
        note = self.tr("1 document") if count == 1 else self.tr("{0} documents").format(count)
        return self._tile(groups[row].ids[0])._replace(title=self._name(groups[row]), note=note, hint="")

    def _tile(self, document_id: int) -> Tile:
        if (entry := self._inbox.entry(document_id)) is None:
            return Tile(None, 0, "", "")
        if entry.state == "failed" or entry.file is None:
            return Tile(None, 0, entry.name, "", hint=entry.message or "")
        first, note = 0, ""
        if entry.pages:
            first, last = entry.pages[0], entry.pages[-1]
            note = (self.tr("Page {0}") if first == last else self.tr("Pages {0} to {1}")).format(first + 1, last + 1)
        return Tile(
            self._inbox.studio.workspace.files.path(entry.file), first, entry.name, note, hint=entry.message or ""
        )

    def _teach(self) -> None:
        """A single selected document is the sample, and the whole group still goes with it."""
        chosen = self._chosen()
        ids = list(dict.fromkeys((*chosen, *self._shown.ids))) if len(chosen) == 1 else chosen
        self._inbox.make_template(self._shown.name, ids)

    def _remove(self) -> None:
        chosen = self._chosen()
        self._inbox.remove_documents(chosen)
        self._inbox.offer_undo(self.tr("Documents removed: {0}. The original files are untouched.").format(len(chosen)))
