"""The keys that Qt would otherwise give to the text box."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent

from ui.canvas.canvas import Canvas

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
