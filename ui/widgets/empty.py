"""What a screen shows while it has nothing: what to do next."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from ui.widgets.basics import column, frame, label, picture, row


class EmptyState(QWidget):
    def __init__(self, icon_name: str, title: str, text: str, *buttons: QPushButton, takes_drops: bool = False) -> None:
        super().__init__()
        self.title, self.text = label(title, "title", wrap=True), label(text, "muted", wrap=True)
        for line in (self.title, self.text):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        content = column(picture(icon_name, 48), self.title, self.text, 8, row(None, *buttons, None), gap=10)
        content.setContentsMargins(40, 44, 40, 44)
        box = frame("drop" if takes_drops else "", content)
        box.setFixedWidth(520)
        self.setLayout(column(None, row(None, box, None), None))

    def say(self, title: str, text: str) -> None:
        self.title.setText(title)
        self.text.setText(text)
