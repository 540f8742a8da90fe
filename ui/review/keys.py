"""The keys that Qt would otherwise give to the text box, and the sheet that lists all keys."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from ui.canvas.canvas import Canvas
from ui.widgets.basics import button, column, label, row, shortcut

_Key, _Modifier = Qt.Key, Qt.KeyboardModifier


class DeskKeys(QObject):
    """An event filter for the values, the table and the page."""

    entered = Signal()
    tabbed = Signal(int)
    editing_wanted = Signal()
    typed_on_page = Signal(str)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        plain = not event.modifiers() & ~(_Modifier.KeypadModifier | _Modifier.ShiftModifier)
        on_page = isinstance(watched, Canvas)
        if event.key() in (_Key.Key_Return, _Key.Key_Enter) and plain:
            if isinstance(watched, Canvas) and watched.is_drawing:
                return False
            if not event.isAutoRepeat():  # a key held a moment too long must not accept what nobody has seen
                self.entered.emit()
        elif event.key() in (_Key.Key_Tab, _Key.Key_Backtab) and plain and not on_page:
            back = event.key() == _Key.Key_Backtab or event.modifiers() & _Modifier.ShiftModifier
            self.tabbed.emit(-1 if back else 1)
        elif event.key() == _Key.Key_F2:
            self.editing_wanted.emit()
        elif on_page and plain and event.text().strip() and event.text().isprintable():
            self.typed_on_page.emit(event.text())
        else:
            return False
        return True


class KeySheet(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(self.tr("Keys for reviewing"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        value = {
            "Enter": self.tr("Accept, and go to the next doubt"),
            "Tab; Shift+Tab": self.tr("Next and previous value"),
            "F2": self.tr("Edit it. Just typing overwrites it"),
            "F3": self.tr("Use the next candidate"),
            "F4": self.tr("It is absent"),
            "Esc": self.tr("Drop what you typed"),
            "Ctrl+Z; Ctrl+Y": self.tr("Undo and redo"),
        }
        document = {
            "Ctrl+Enter": self.tr("Approve, and open the next"),
            "F8": self.tr("Reject it, or bring it back"),
            "Alt+Left; Alt+Right": self.tr("Previous and next document"),
            "Ctrl+PgUp; Ctrl+PgDown": self.tr("Previous and next page"),
            "F6": self.tr("To the page to draw a box, and back"),
            "F7": self.tr("This field across the batch, and back"),
            "F9": self.tr("More for this document"),
        }
        rows = {"Ctrl+L; Ctrl+D": self.tr("Add and remove a row"), "Ctrl+J; Ctrl+K": self.tr("Merge and split rows")}
        field = {"Enter": self.tr("Approve this value"), "Ctrl+Enter": self.tr("Approve those in view")}
        grid = QGridLayout()
        grid.setHorizontalSpacing(16)
        grid.setVerticalSpacing(7)
        self._add_section(grid, 0, 0, self.tr("A value"), value)
        self._add_section(grid, 0, 3, self.tr("The document"), document)
        self._add_section(grid, len(value) + 2, 0, self.tr("Line items"), rows)
        self._add_section(grid, len(value) + 2, 3, self.tr("One field across the batch"), field)
        grid.setRowMinimumHeight(len(value) + 1, 8)
        grid.setColumnMinimumWidth(2, 12)
        self.setLayout(column(grid, row(None, button(self.tr("Close"), self.accept)), margins=(24, 20, 24, 16), gap=14))
        shortcut(self, "F1", self.accept)

    def _add_section(self, grid: QGridLayout, top: int, left: int, title: str, keys: dict[str, str]) -> None:
        grid.addWidget(label(title, "heading"), top, left, 1, 2)
        for line, (sequences, meaning) in enumerate(keys.items(), top + 1):
            names = (
                one.toString(QKeySequence.SequenceFormat.NativeText) for one in QKeySequence.listFromString(sequences)
            )
            grid.addLayout(row(*(label(name, "key") for name in names), None, gap=4), line, left)
            grid.addWidget(label(meaning), line, left + 1)
