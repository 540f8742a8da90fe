"""Short ways to make the plain widgets. `look` picks a rule in theme.qss. Text is never taken for markup."""

import html
from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QSize, Qt
from PySide6.QtGui import QKeySequence, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QFrame,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QToolButton,
    QWidget,
)

from ui.theme import button_icon, icon

Action = Callable[[], object]
Part = QWidget | QLayout | int | None  # a number is a gap; None is a stretch
Margins = tuple[int, int, int, int]
_Widget = TypeVar("_Widget", bound=QWidget)


def named(widget: _Widget, name: str) -> _Widget:
    """Gives the name that a screen reader says."""
    widget.setAccessibleName(name)
    return widget


def set_look(widget: QWidget, look: str) -> None:
    if widget.property("look") != look:
        widget.setProperty("look", look)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        QCoreApplication.sendEvent(widget, QEvent(QEvent.Type.StyleChange))  # or it keeps its old padding


def tooltip(text: str) -> str:
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def literal(text: str) -> str:
    """For buttons, tabs and menus, where "&" would mark a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", look: str = "", wrap: bool = False) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("look", look)
    return widget


def picture(name: str, size: int) -> QLabel:
    widget = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
    widget.setPixmap(icon(name).pixmap(size, size))
    return widget


class ShortLabel(QLabel):
    """One line that gives way with an ellipsis, so that a long name cannot widen the window."""

    def __init__(self, look: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("look", look)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
        QPainter(self).drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


def button(text: str, action: Action, look: str = "", icon_name: str = "") -> QPushButton:
    widget = QPushButton(icon(icon_name), " " + literal(text)) if icon_name else QPushButton(literal(text))
    widget.setProperty("look", look)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.clicked.connect(lambda: action())
    return widget


def tab_buttons(parent: QWidget, tabs: Iterable[tuple[str, Action]]) -> list[QPushButton]:
    """One of them is checked at a time."""
    group, buttons = QButtonGroup(parent), [button(text, action, "tab") for text, action in tabs]
    for tab in buttons:
        tab.setCheckable(True)
        group.addButton(tab)
    return buttons


def icon_button(icon_name: str, name: str, action: Action, keys: str = "") -> QToolButton:
    widget = named(QToolButton(), name)
    widget.setIcon(button_icon(icon_name))
    widget.setIconSize(QSize(18, 18))
    if keys:  # a button's own shortcut clicks after a delay, and swallows quick repeats
        shortcut(widget, keys, widget.click)
    widget.setToolTip(f"{name} ({key_name(keys)})" if keys else name)
    widget.clicked.connect(lambda: action())
    return widget


def shortcut(widget: QWidget, keys: str, action: Action, only_with_focus: bool = False, repeats: bool = True) -> None:
    context = Qt.ShortcutContext.WidgetShortcut if only_with_focus else Qt.ShortcutContext.WindowShortcut
    for one in dict.fromkeys((keys, keys.replace("Enter", "Return"))):  # to Qt, Enter is only the number pad's
        QShortcut(QKeySequence(one), widget, context=context, autoRepeat=repeats).activated.connect(action)


def key_name(keys: str) -> str:
    """As this system writes them, which on a Mac is with signs."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def new_menu(parent: QWidget) -> QMenu:
    """For showing once."""
    menu = QMenu(parent.window())
    menu.aboutToHide.connect(menu.deleteLater)
    return menu


def below(widget: QWidget) -> QPoint:
    """Where a button's menu opens."""
    return widget.mapToGlobal(widget.rect().bottomLeft())


def row(*parts: Part, margins: Margins = (0, 0, 0, 0), gap: int = 8) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, margins, gap)


def column(*parts: Part, margins: Margins = (0, 0, 0, 0), gap: int = 8) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, margins, gap)


def frame(look: str, layout: QLayout) -> QFrame:
    widget = QFrame()
    widget.setProperty("look", look)
    widget.setLayout(layout)
    return widget


def _box(direction: QBoxLayout.Direction, parts: tuple[Part, ...], margins: Margins, gap: int) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setContentsMargins(*margins)
    layout.setSpacing(gap)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout
