"""Widgets that the pages of Quality share."""

from PySide6.QtWidgets import QFrame, QLayout, QWidget

from ui.widgets.basics import Part, column, frame, label, row


class Replaceable(QWidget):
    """Holds contents that are built anew whenever they change."""

    def __init__(self) -> None:
        super().__init__()
        self._contents: QWidget = frame("", column())
        self._column = column(self._contents)
        self.setLayout(self._column)

    def present(self, layout: QLayout) -> None:
        layout.setContentsMargins(0, 0, 0, 0)
        old, self._contents = self._contents, frame("", layout)
        self._column.replaceWidget(old, self._contents)
        old.hide()
        old.deleteLater()


def banner(title: QWidget | str, text: QWidget | str, *actions: Part) -> QFrame:
    """What a table below it shows, and what can be done about it."""
    heading = label(title, "heading") if isinstance(title, str) else title
    words = frame("", column(heading, label(text, "muted", wrap=True) if isinstance(text, str) else text, gap=2))
    layout = row(words, 12, *actions, margins=(18, 12, 14, 12))
    layout.setStretchFactor(words, 1)
    return frame("top", layout)
