"""Asks, right beside a new box, what it is."""

from PySide6.QtCore import QRect, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QCompleter, QFrame, QLineEdit, QWidget

from core.extraction.usual import USUAL_KEYS
from core.schema import Repeats
from core.teaching.lesson import Lesson, MarkedSample
from ui.widgets import wording
from ui.widgets.basics import ShortLabel, button, column, icon_button, label, named, row


def name_box(accessible_name: str, placeholder: str) -> tuple[QLineEdit, QStringListModel]:
    """A box for a field's name, and the names that it offers while one is typed."""
    box = named(QLineEdit(placeholderText=placeholder, maxLength=80), accessible_name)
    names = QStringListModel([key.name for key in USUAL_KEYS], box)
    box.setCompleter(QCompleter(names, box, caseSensitivity=Qt.CaseSensitivity.CaseInsensitive))
    return box, names


class NamePrompt(QFrame):
    named = Signal(str, str)  # and how it repeats
    closed = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setProperty("look", "floating")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setFixedWidth(330)
        self._lesson = Lesson()
        self._marked: set[str] = set()
        self._text, self._note = ShortLabel("strong"), label(look="warning", wrap=True)
        self.name, self._names = name_box(self.tr("Field name"), self.tr("What is this? For example, Total"))
        self.repeats = named(QComboBox(), self.tr("How often it appears"))
        for value, text in wording.repeats().items():
            self.repeats.addItem(text, value)
        heading = row(self._text, None, icon_button("close", self.tr("Cancel"), self.dismiss))
        actions = row(self.repeats, None, button(self.tr("Add"), self._accept, "primary"))
        self.setLayout(column(heading, self.name, actions, self._note, margins=(12, 8, 12, 12), gap=6))
        self.name.returnPressed.connect(self._accept)
        self.name.textChanged.connect(self._follow_name)
        self.repeats.currentIndexChanged.connect(self._explain)
        self.hide()

    def ask(self, beside: QRect, text: str, name: str, repeats: Repeats, lesson: Lesson, sample: MarkedSample) -> None:
        self._lesson, self._marked = lesson, {one.key for one in sample.labels}
        self._names.setStringList(list(dict.fromkeys(key.name for key in (*lesson.keys, *USUAL_KEYS))))
        self._text.setText(text)
        self.repeats.setCurrentIndex(self.repeats.findData(repeats))
        self.name.setText(name)
        self.name.selectAll()
        self._follow_name()
        self.adjustSize()
        room = (self.parentWidget() or self).rect().adjusted(8, 8, -20, -30)
        below = beside.bottom() + 12
        top = below if below + self.height() < room.bottom() else beside.top() - 12 - self.height()
        self.move(max(room.left(), min(beside.left(), room.right() - self.width())), max(room.top(), top))
        self.show()
        self.name.setFocus()

    def dismiss(self) -> None:
        if not self.isHidden():
            (self.parentWidget() or self).setFocus()
            self.hide()
            self.closed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._accept()

    def _typed(self) -> str:
        return wording.tidied(self.name.text())

    def _follow_name(self) -> None:
        if field := self._lesson.field_named(self._typed()):
            self.repeats.setCurrentIndex(self.repeats.findData(field.key.repeats))
        self._explain()

    def _explain(self) -> None:
        field = self._lesson.field_named(self._typed())
        replaces = field is not None and field.id in self._marked and self.repeats.currentData() == "one"
        text = self.tr("{0} has a box already, and this one replaces it. To keep both, choose List.")
        self._note.setText(text.format(field.key.name) if field else "")
        self._note.setVisible(replaces)
        self.adjustSize()

    def _accept(self) -> None:
        if self._typed() and not self.isHidden():  # Enter can arrive twice: from the box, and then as a key
            self.named.emit(self._typed(), self.repeats.currentData())
            self.dismiss()
