"""The inbox: a mixed pile goes in, and what no template claims stays here, grouped by look."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from core.workspace.files import printable
from ui.inbox.unsorted import Unsorted
from ui.state.inbox import Inbox
from ui.state.watch import Watch
from ui.widgets.basics import ShortLabel, button, column, frame, label, literal, row, shortcut
from ui.widgets.dialogs import choose_documents, choose_folder
from ui.widgets.empty import EmptyState
from ui.widgets.undo_buttons import UndoButtons

_NAMED = 4


class InboxView(QWidget):
    def __init__(self, inbox: Inbox, watch: Watch) -> None:
        super().__init__()
        self.inbox, self._watch, self._studio = inbox, watch, inbox.studio
        self.unsorted = Unsorted(inbox)
        self._choose_button = files = button(self.tr("Choose files…"), self._choose_files, "primary")
        self.empty = EmptyState(
            "tray", "", "", files, button(self.tr("Choose a folder…"), self._choose_folder), takes_drops=True
        )
        self._stack = QStackedWidget()
        self._stack.addWidget(self.empty)
        self._stack.addWidget(self.unsorted)
        self._problem = label(look="warning", wrap=True)
        self.setLayout(column(self._build_header(), self._problem, self._build_tally(), self._stack, gap=0))

        for signal in (self._studio.documents_changed, inbox.grouped, inbox.undo_stack.indexChanged, watch.changed):
            signal.connect(self._refresh)
        shortcut(self, "Ctrl+O", self._choose_files)

    def _build_header(self) -> QWidget:
        self._watching, self.watch_button = ShortLabel("muted"), button("", self._toggle_watch)
        files = button(self.tr("Add files…"), self._choose_files, icon_name="plus")
        folder = button(self.tr("Add a folder…"), self._choose_folder, icon_name="folder")
        left = (label(self.tr("Inbox"), "heading"), 10, self._watching, None)
        right = (UndoButtons(self.inbox.undo_stack), files, folder, self.watch_button)
        return frame("top", row(*left, *right, margins=(16, 8, 14, 8)))

    def _build_tally(self) -> QWidget:
        self._tallied: list[int] = []
        self.tally = [button("", partial(self._open_tallied, at), "quiet") for at in range(_NAMED)]
        self._others = label(look="muted")
        parts = (label(self.tr("Sorted into"), "muted"), *self.tally, self._others, None)
        self._tally_bar = frame("top", row(*parts, margins=(16, 4, 14, 4), gap=4))
        return self._tally_bar

    def take_files(self, paths: list[Path]) -> None:
        self.inbox.add_documents(paths)

    def take_focus(self) -> None:
        (self.unsorted.groups if self.unsorted.isVisible() else self._choose_button).setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        self.inbox.regroup()
        self._stack.setCurrentWidget(self.unsorted if self.unsorted.redraw() else self.empty)
        self._show_watch()
        self._show_tally()
        text = self.tr("Each document goes to the template that it looks like. The rest stay here, grouped by look.")
        if self.inbox.states:
            title = self.tr("Paused") if self._studio.batch.paused else self.tr("Sorting…")
        elif self._tallied:
            title, text = self.tr("Everything is sorted"), self.tr("Open a template to review it, or drop more here.")
        else:
            title = self.tr("Drop a mixed pile here")
        self.empty.say(title, text)

    def _show_watch(self) -> None:
        folder, problem = self._watch.folder, self._watch.problem
        self._watching.setText(self.tr("Watching {0}").format(printable(folder)) if folder else "")
        self.watch_button.setText(self.tr("Stop watching") if folder else self.tr("Watch a folder…"))
        self._problem.setText(self.tr("{0} GC Studio keeps trying.").format(problem))
        self._problem.setVisible(problem is not None)

    def _show_tally(self) -> None:
        batch = self._studio.batch
        counts = [(one, count) for one, count in batch.routed.most_common() if one in batch.shelved.models]
        self._tallied = [one for one, _ in counts]
        for at, link in enumerate(self.tally):
            link.setVisible(at < len(counts))
            if at < len(counts):
                name = batch.shelved.models[counts[at][0]][0]
                link.setText(literal(f"{name if len(name) < 24 else name[:22] + '…'} ({counts[at][1]})"))
        rest = sum(count for _, count in counts[_NAMED:])
        self._others.setText(self.tr("and other templates ({0})").format(rest) if rest else "")
        self._tally_bar.setVisible(bool(counts))

    def _open_tallied(self, at: int) -> None:
        self._studio.template_wanted.emit(self._tallied[at])

    def _choose_files(self) -> None:
        choose_documents(self, self.tr("Documents to sort"), self.take_files)

    def _choose_folder(self) -> None:
        choose_folder(self, self.tr("A folder to sort"), self.take_files)

    def _toggle_watch(self) -> None:
        if self._watch.folder:
            self._watch.choose(None)
        else:
            choose_folder(self, self.tr("A folder to watch"), lambda folders: self._watch.choose(folders[0]))
