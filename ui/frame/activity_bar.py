"""The bar at the bottom of the window, with whatever is going on."""

from collections.abc import Hashable

from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from ui.state.studio import Activity
from ui.widgets.basics import ShortLabel, button, label, row


class _Line(QWidget):
    def __init__(self, activity: Activity) -> None:
        super().__init__()
        self.activity = activity
        self._text, self._bar = ShortLabel(), QProgressBar(textVisible=False)
        self._bar.setFixedWidth(120)
        self.button = button("", lambda: self.activity.action and self.activity.action[1](), "small")
        self.setLayout(row(self._bar, self._text, self.button, margins=(0, 0, 20, 0), gap=10))

    def present(self, activity: Activity) -> None:
        self.activity = activity
        self._text.setText(activity.text)
        self._bar.setAccessibleName(activity.text)
        self._bar.setMaximum(0 if activity.done is None else 1000)
        self._bar.setValue(round(1000 * (activity.done or 0)))
        self.button.setText(activity.action[0] if activity.action else "")
        self.button.setVisible(activity.action is not None)


class ActivityBar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("look", "bottom")
        self.lines: dict[Hashable, _Line] = {}
        self._idle = label(self.tr("Saved as you go. Your documents never leave this PC."), "small")
        self._row = row(self._idle, None, margins=(14, 0, 14, 0))
        self.setLayout(self._row)
        self.setFixedHeight(self.fontMetrics().height() + 14)

    def present(self, owner: Hashable, activity: Activity | None) -> None:
        if activity:
            if owner not in self.lines:
                self.lines[owner] = _Line(activity)
                self._row.insertWidget(len(self.lines), self.lines[owner])
            self.lines[owner].present(activity)
        elif line := self.lines.pop(owner, None):
            self._row.removeWidget(line)
            line.hide()
            line.deleteLater()
        self._idle.setVisible(not self.lines)
