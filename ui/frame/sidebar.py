"""The list of templates, each with the number of its documents that need a look."""

from PySide6.QtCore import QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QMenu, QStyledItemDelegate, QStyleOptionViewItem

from ui.state.studio import Studio
from ui.theme import colours
from ui.widgets.basics import button, column, icon_button, label, named, picture, row, shortcut, tooltip
from ui.widgets.item_table import Index, Role

_ID, _DOUBTFUL = Role.UserRole, Role.UserRole + 1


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
    delete_wanted = Signal()

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._studio = studio
        self.setProperty("look", "sidebar")
        self.setFixedWidth(196)
        self.list = named(QListWidget(), self.tr("Templates"))
        self.list.setProperty("look", "side")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.setItemDelegate(_WithCount(self))
        self.more_button = icon_button("more", self.tr("Rename or delete this template"), self._menu_at_button)
        self.new_button = button(self.tr("New template"), self.new_wanted.emit, icon_name="plus")
        brand = row(picture("app", 26), label(self.tr("GC Studio"), "heading"), None, margins=(6, 0, 0, 0))
        heading = row(label(self.tr("Templates"), "small"), None, self.more_button, margins=(8, 0, 0, 0))
        self.setLayout(column(brand, 10, heading, self.list, self.new_button, margins=(8, 11, 8, 12), gap=2))

        self.list.currentItemChanged.connect(lambda item: self.chosen.emit(item.data(_ID)) if item else None)
        self.list.customContextMenuRequested.connect(lambda point: self._menu_at(self.list.mapToGlobal(point)))
        studio.documents_changed.connect(self._show_counts)
        shortcut(self.list, "F2", self.rename_wanted.emit, only_with_focus=True)

    def present(self, current: int | None) -> None:
        with QSignalBlocker(self.list):
            self.list.clear()
            for template in self._studio.workspace.templates.all():
                item = QListWidgetItem(template.name, self.list)
                item.setData(_ID, template.id)
                if template.id == current:
                    self.list.setCurrentItem(item)
        self.more_button.setEnabled(current is not None)
        self._show_counts()

    def _show_counts(self) -> None:
        for item in map(self.list.item, range(self.list.count())):
            count = self._studio.counts[item.data(_ID)]["review"]
            described = self.tr("{0}. Documents that need a look: {1}").format(item.text(), count)
            item.setData(_DOUBTFUL, count)
            item.setData(Role.AccessibleTextRole, described)
            item.setToolTip(tooltip(described))

    def _menu_at_button(self) -> None:
        self._menu_at(self.more_button.mapToGlobal(self.more_button.rect().bottomLeft()))

    def _menu_at(self, point: QPoint) -> None:
        if self.list.currentItem():
            menu = QMenu(self)
            menu.aboutToHide.connect(menu.deleteLater)
            menu.addAction(self.tr("Rename…"), self.rename_wanted.emit)
            menu.addAction(self.tr("Delete…"), self.delete_wanted.emit)
            menu.popup(point)
