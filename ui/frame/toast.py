"""A message that floats over the window, so that nothing moves under the clerk's pointer."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QWidget

from ui.state.studio import Notice
from ui.theme import icon
from ui.widgets.basics import button, icon_button, label, row

_WIDEST = 480
_ABOVE_BOTTOM = 104  # pixels, which clears the buttons at the foot of a screen


class Toast(QFrame):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setProperty("look", "floating")
        self.notice = Notice("")
        self._over = parent
        self._icon, self._text = label(), label(wrap=True)
        self.button = button("", self._act, "primary")
        dismiss = icon_button("close", self.tr("Dismiss"), self.hide)
        self.setLayout(row(self._icon, self._text, self.button, dismiss, margins=(14, 10, 8, 10), gap=10))
        self._timer = QTimer(self, singleShot=True, interval=7000)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def present(self, notice: Notice) -> None:
        """A problem stays until it is dismissed."""
        self.notice = notice
        self._icon.setPixmap(icon("review" if notice.problem else "info").pixmap(20, 20))
        self._text.setText(notice.text)
        room = self._text.fontMetrics().boundingRect(0, 0, _WIDEST, 0, Qt.TextFlag.TextWordWrap, notice.text)
        self._text.setFixedSize(min(room.width(), _WIDEST) + 4, room.height())
        self.button.setText(notice.action[0] if notice.action else "")
        self.button.setVisible(notice.action is not None)
        self.show()
        self.raise_()
        self.place()
        self._timer.stop() if notice.problem else self._timer.start()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, notice.text))

    def place(self) -> None:
        self.adjustSize()
        self.move((self._over.width() - self.width()) // 2 - 60, self._over.height() - self.height() - _ABOVE_BOTTOM)

    def _act(self) -> None:
        self.hide()
        if self.notice.action:
            self.notice.action[1]()
