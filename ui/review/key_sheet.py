"""The sheet that lists Review's keys."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from ui.widgets.basics import button, column, key_name, label, row, shortcut


class KeySheet(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(self.tr("Keys for reviewing"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        value = {
            "Enter": self.tr("Accept, and go to the next doubt"),
            "Tab; Shift+Tab": self.tr("Next and previous value"),
            "F2": self.tr("Edit it. Just typing overwrites it"),
            "F3": self.tr("Try the next-best value"),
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
            names = map(key_name, sequences.split("; "))
            grid.addLayout(row(*(label(name, "key") for name in names), None, gap=4), line, left)
            grid.addWidget(label(meaning), line, left + 1)
