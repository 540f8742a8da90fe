"""Where the documents of one file begin: the clerk clicks each first page."""

from bisect import bisect_right
from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QModelIndex, QSize, Qt
from PySide6.QtWidgets import QDialog, QListView, QWidget

from core.reading.files import page_sizes
from core.review.entries import Entry
from core.routing.splitting import parts_at
from ui.inbox.tiles import Tile, TileView
from ui.state.pile import Pile
from ui.widgets.basics import button, column, label, row, shortcut


def ask_cuts(parent: QWidget, pile: Pile, document_id: int) -> None:
    studio, entry = pile.studio, pile.entry(document_id)
    if entry is None or entry.file is None:
        return
    path = studio.workspace.files.path(entry.file)

    def show(sizes: list[tuple[float, float]]) -> None:
        if len(sizes) < 2:
            studio.say(QCoreApplication.translate("CutsDialog", "This file has only one page, so it cannot be split."))
        elif not pile.closed:
            CutsDialog(parent, pile, entry, path, len(sizes)).open()

    studio.threads.run(partial(page_sizes, path), show, studio.warn)


class CutsDialog(QDialog):
    def __init__(self, parent: QWidget, pile: Pile, entry: Entry, path: Path, page_count: int) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(self.tr("Split {0}").format(entry.name))
        self._pile, self._entry, self._path, self._count = pile, entry, path, page_count
        self._old = pile.studio.workspace.filing.parts(entry.id)
        edges = (edge for part in self._old if part.pages for edge in (part.pages[0], part.pages[-1] + 1))
        self.firsts = {0, *edges} - {page_count}

        self.pages = TileView(pile.studio.images, self.tr("Pages"))
        self.pages.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.pages.clicked.connect(self._toggle)
        shortcut(self.pages, "Space", lambda: self._toggle(self.pages.currentIndex()), only_with_focus=True)
        self._warning, self.save_button = label(look="warning", wrap=True), button("", self._save, "primary")
        self.save_button.setDefault(True)
        whole = button(self.tr("All one document"), partial(self._set, {0}))
        each = button(self.tr("Each page alone"), partial(self._set, set(range(page_count))))
        heading = label(self.tr("Click the first page of each document"), "heading")
        hint = label(
            self.tr("Click it again to join it to the one before. The arrow keys and Space work too."), "muted"
        )
        actions = row(whole, each, None, button(self.tr("Cancel"), self.reject), self.save_button)
        self.setLayout(column(heading, hint, self.pages, self._warning, actions, margins=(16, 14, 16, 14)))
        self.resize(QSize(920, 780).boundedTo(parent.size() - QSize(40, 40)))

        self.pages.present(page_count, partial(self._tile, [0]))
        self._set(self.firsts)
        self.pages.setCurrentIndex(self.pages.tiles.index(entry.pages[0] if entry.pages else 0))
        self.pages.setFocus()

    def _parts(self) -> list[tuple[int, ...]]:
        return [part.pages for part in parts_at(sorted(self.firsts), self._count)]

    def _toggle(self, index: QModelIndex) -> None:
        if index.row() > 0:
            self._set(self.firsts ^ {index.row()})

    def _set(self, firsts: set[int]) -> None:
        self.firsts = firsts
        self.pages.present(self._count, partial(self._tile, sorted(firsts)), anew=False)
        several = self.tr("Split into {0} documents").format(len(firsts))
        self.save_button.setText(several if len(firsts) > 1 else self.tr("Keep as one document"))
        kept = set(self._parts())
        replaced = [part for part in self._old if (part.pages or tuple(range(self._count))) not in kept]
        text = ""
        if exported := sum(part.exported is not None for part in replaced):
            text = self.tr("Documents that were exported already, and will be offered for export again: {0}")
        elif reviewed := sum(bool(part.corrections) for part in replaced):
            text = self.tr("Documents that you have reviewed, and that will be read again from the start: {0}")
        self._warning.setText(text and text.format(exported or reviewed))
        self._warning.setVisible(bool(text))

    def _tile(self, firsts: list[int], page: int) -> Tile:
        number = bisect_right(firsts, page)
        begins = firsts[number - 1] == page
        title = self.tr("Document {0} begins") if begins else self.tr("Document {0} goes on")
        return Tile(self._path, page, title.format(number), self.tr("Page {0}").format(page + 1), begins)

    def _save(self) -> None:
        self._pile.cut(self._entry.id, self._parts())
        self.accept()
