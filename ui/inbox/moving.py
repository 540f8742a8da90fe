"""Which template some documents belong in."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QListWidgetItem, QWidget

from core.text import folded
from ui.state.pile import Pile
from ui.theme import icon
from ui.widgets import wording
from ui.widgets.basics import button, column, named, row
from ui.widgets.tables import Role


class MoveDialog(QDialog):
    def __init__(self, parent: QWidget, pile: Pile, document_ids: list[int]) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(self.tr("Move to a template"))
        self._pile, self._ids = pile, document_ids
        others = (template for template in pile.studio.workspace.templates.all() if template.id != pile.home)
        self._templates = sorted(others, key=lambda template: folded(template.name))

        self.name = named(QLineEdit(placeholderText=self.tr("Type a template's name")), self.tr("Template"))
        self.list = named(QListWidget(), self.tr("Templates"))
        self.list.setProperty("look", "side")
        self._move = button(self.tr("Move"), self._save, "primary")
        self._move.setDefault(True)
        actions = row(None, button(self.tr("Cancel"), self.reject), self._move)
        self.setLayout(column(self.name, self.list, actions, margins=(16, 14, 16, 14)))
        self.resize(400, 440)
        self.name.textChanged.connect(self._list)
        self.list.doubleClicked.connect(self._save)
        self._list()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.name.hasFocus() and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _typed(self) -> str:
        return wording.tidied(self.name.text())

    def _list(self) -> None:
        self.list.clear()
        for template in self._templates:
            if folded(self._typed()) in folded(template.name):
                QListWidgetItem(template.name, self.list).setData(Role.UserRole, template.id)
        new = self.tr("A new template, “{0}”").format(self._typed()) if self._typed() else self.tr("A new template")
        QListWidgetItem(icon("plus"), new, self.list)
        self.list.setCurrentRow(0)

    def _save(self) -> None:
        pile, item = self._pile, self.list.currentItem()
        if (template_id := item.data(Role.UserRole)) is None:
            pile.make_template(self._typed(), self._ids)
        else:
            pile.move_documents(self._ids, template_id)
            pile.offer_undo(self.tr("Documents moved to {0}: {1}").format(item.text(), len(self._ids)))
        self.accept()
