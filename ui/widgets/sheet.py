"""A centred page of settings."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea

from ui.widgets.basics import Part, column, frame, label, row


def section(title: str, *parts: Part) -> QFrame:
    return frame("sheet", column(label(title, "strong"), *parts, margins=(18, 12, 18, 12), gap=4))


def sheet(*parts: Part) -> QScrollArea:
    page = frame("", column(*parts, None, margins=(0, 14, 0, 14), gap=10))
    page.setFixedWidth(720)
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(frame("", row(None, page, None)))
    return area
