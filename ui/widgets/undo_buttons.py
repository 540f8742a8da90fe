"""Undo and redo, which say what they would do."""

from PySide6.QtGui import QUndoStack
from PySide6.QtWidgets import QWidget

from ui.widgets.basics import icon_button, row, shortcut, tooltip


class UndoButtons(QWidget):
    def __init__(self, stack: QUndoStack) -> None:
        super().__init__()
        self._stack = stack
        self._undo = icon_button("undo", self.tr("Undo"), stack.undo, "Ctrl+Z")
        self._redo = icon_button("redo", self.tr("Redo"), stack.redo, "Ctrl+Shift+Z")
        self.setLayout(row(self._undo, self._redo, gap=3))
        shortcut(self, "Ctrl+Y", self._redo.click)
        stack.indexChanged.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        stack = self._stack
        self._undo.setEnabled(stack.canUndo())
        self._redo.setEnabled(stack.canRedo())
        self._undo.setToolTip(tooltip(stack.undoText() and self.tr("Undo: {0}").format(stack.undoText())))
        self._redo.setToolTip(tooltip(stack.redoText() and self.tr("Redo: {0}").format(stack.redoText())))
