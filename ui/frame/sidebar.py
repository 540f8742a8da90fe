"""The inbox and the templates, each with the number of its documents that need a look."""

from functools import partial

from PySide6.QtCore import QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QFrame, QLineEdit, QListWidget, QListWidgetItem, QStyledItemDelegate, QStyleOptionViewItem

from core.text import folded
from ui.state.studio import Studio
from ui.theme import colours, icon
from ui.widgets.basics import below, button, column, icon_button, label, named, picture, row, shortcut, tooltip
from ui.widgets.tables import Index, Role

INBOX = 0  # in place of a template's id
_ID, _DOUBTFUL = Role.UserRole, Role.UserRole + 1
_FEW = 12  # templates, which need no search box


class _WithCount(QStyledItemDelegate):
    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        room = option.rect.width() - 26 - option.fontMetrics.horizontalAdvance(f"{index.data(_DOUBTFUL) or ''}")
        option.text = option.fontMetrics.elidedText(option.text, Qt.TextElideMode.ElideRight, room)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if count := index.data(_DOUBTFUL):
            painter.setPen(QColor(colours().warning))
            right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(option.rect.adjusted(0, 0, -10, 0), right, str(count))


class Sidebar(QFrame):
    chosen = Signal(int)
    new_wanted = Signal()
    rename_wanted = Signal()
    menu_wanted = Signal(QPoint)

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._studio = studio
        self._shown: dict[int, int] = {}  # the counts on display
        self._items: dict[int, QListWidgetItem] = {}
        self.setProperty("look", "sidebar")
        self.setFixedWidth(196)
        self.inbox, self.list = self._build_list(self.tr("Inbox")), self._build_list(self.tr("Templates"))
        self._inbox_item = QListWidgetItem(icon("tray"), self.tr("Inbox"), self.inbox)
        self._inbox_item.setData(_ID, INBOX)
        self.inbox.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.inbox.setFixedHeight(max(self.fontMetrics().height(), 16) + 22)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.search = named(
            QLineEdit(placeholderText=self.tr("Find"), clearButtonEnabled=True), self.tr("Find a template")
        )
        self.more_button = icon_button("more", self.tr("Templates and backups"), self._menu_at_button)
        self.new_button = button(self.tr("New template"), self.new_wanted.emit, icon_name="plus")
        brand = row(picture("app", 26), label(self.tr("GC Studio"), "heading"), None, margins=(6, 0, 0, 0))
        heading = row(label(self.tr("Templates"), "small"), None, self.more_button, margins=(8, 0, 0, 0))
        parts = (brand, 10, self.inbox, heading, self.search, self.list, self.new_button)
        self.setLayout(column(*parts, margins=(8, 11, 8, 12), gap=2))

        self.list.customContextMenuRequested.connect(lambda point: self.menu_wanted.emit(self.list.mapToGlobal(point)))
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._choose_first)
        studio.documents_changed.connect(self._show_counts)
        shortcut(self.list, "F2", self.rename_wanted.emit, only_with_focus=True)

    def _build_list(self, name: str) -> QListWidget:
        view = named(QListWidget(), name)
        view.setProperty("look", "side")
        view.setUniformItemSizes(True)
        view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        view.setItemDelegate(_WithCount(self))
        # Not the current item, which merely tabbing into a list sets.
        view.itemSelectionChanged.connect(partial(self._choose_selected, view))
        view.itemActivated.connect(lambda item: self.chosen.emit(item.data(_ID)))
        return view

    def present(self, current: int | None) -> None:
        self._items, self._shown = {INBOX: self._inbox_item}, {}
        with QSignalBlocker(self.list):
            self.list.clear()
            for template in sorted(self._studio.workspace.templates.all(), key=lambda one: folded(one.name)):
                self._items[template.id] = QListWidgetItem(template.name, self.list)
                self._items[template.id].setData(_ID, template.id)
        self.search.setVisible(self.list.count() > _FEW or bool(self.search.text()))
        self._filter()
        self.mark(current)
        self._show_counts()

    def mark(self, current: int | None) -> None:
        item = self._items.get(-1 if current is None else current)
        for view in (self.inbox, self.list):
            with QSignalBlocker(view):
                view.clearSelection()
                if item is not None and item.listWidget() is view:
                    view.setCurrentItem(item)
                    item.setSelected(True)

    def _show_counts(self) -> None:
        counts = self._studio.counts
        for one, item in self._items.items():
            count = counts[one]["review"] if one else counts[None]["unsorted"] + counts[None]["failed"]
            if count != self._shown.get(one):
                self._shown[one] = count
                described = self.tr("{0}. Documents that need a look: {1}").format(item.text(), count)
                item.setData(_DOUBTFUL, count)
                item.setData(Role.AccessibleTextRole, described)
                item.setToolTip(tooltip(described))

    def _filter(self) -> None:
        wanted = folded(self.search.text().strip())
        for item in map(self.list.item, range(self.list.count())):
            item.setHidden(wanted not in folded(item.text()))

    def _choose_selected(self, view: QListWidget) -> None:
        for item in view.selectedItems():
            self.chosen.emit(item.data(_ID))

    def _choose_first(self) -> None:
        if found := [item for item in map(self.list.item, range(self.list.count())) if not item.isHidden()]:
            self.chosen.emit(found[0].data(_ID))
            self.search.clear()

    def _menu_at_button(self) -> None:
        self.menu_wanted.emit(below(self.more_button))
