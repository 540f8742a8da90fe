"""One field beside the page: its name, its value, its doubts and what can be done about them."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QMenu, QPushButton

from ui.canvas.crop import Crop, Excerpt
from ui.state.page_images import PageImages
from ui.theme import field_colour
from ui.widgets.basics import (
    Action,
    ShortLabel,
    below,
    button,
    column,
    icon_button,
    label,
    new_menu,
    row,
    set_look,
    tooltip,
)

PANEL_WIDTH = 336
_TEXT_WIDTH = PANEL_WIDTH - 92
_FOCUS_RETURNING = (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason)


@dataclass(frozen=True)
class Content:
    id: Hashable
    number: int
    name: str
    detail: str = ""  # beside the name
    text: str = ""
    placeholder: str = ""  # in place of an empty text
    warning: str = ""
    actions: Sequence[tuple[str, Action]] = ()
    typed: Callable[[str], None] | None = None  # makes the text editable
    fill_menu: Callable[[QMenu], None] | None = None
    excerpt: Excerpt | None = None  # shown enlarged, above the text


class Card(QFrame):
    chosen = Signal(object)
    stepped = Signal(int)

    def __init__(self, content: Content, images: PageImages) -> None:
        super().__init__()
        self.content = content
        self._chip, self._name, self._detail = label(), ShortLabel("muted"), ShortLabel("small")
        self._chip.setFixedSize(20, 20)
        self._chip.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._name.setMinimumWidth(60)
        self._more = icon_button("more", self.tr("Field options"), self.open_menu)
        self._more.setFixedSize(24, 20)
        self.crop = Crop(images)
        self.editor = QLineEdit()
        self.editor.setProperty("look", "value")
        self.editor.editingFinished.connect(self.commit)
        self._whole_text = label(wrap=True)
        self._whole_text.setContentsMargins(6, 0, 0, 2)
        self._warning = label(look="warning", wrap=True)
        self._buttons: list[QPushButton] = []
        self._actions = row(None, margins=(4, 0, 0, 0), gap=6)
        heading = row(self._name, None, self._detail, self._more, margins=(4, 0, 0, 0), gap=4)
        body = column(heading, self.crop, self.editor, self._whole_text, self._warning, self._actions, gap=2)
        self.setLayout(row(column(self._chip, None), body, margins=(8, 5, 6, 5), gap=4))
        self.editor.installEventFilter(self)

    def present(self, content: Content, selected: bool) -> None:
        self.content = content
        set_look(self, "selected-card" if selected else "card")
        if self._chip.text() != str(content.number):
            self._chip.setText(str(content.number))
            colour = field_colour(content.number).name()
            self._chip.setStyleSheet(f"background: {colour}; color: white; border-radius: 5px; font-weight: 600")
        self._name.setText(content.name)
        self._detail.setText(content.detail)
        self._more.setAccessibleName(self.tr("Options for {0}").format(content.name))
        self._more.setVisible(content.fill_menu is not None)
        short = self.editor.fontMetrics().elidedText(content.text, Qt.TextElideMode.ElideRight, _TEXT_WIDTH)
        text = content.text if content.typed and selected else short
        self._whole_text.setText(content.text)
        self._whole_text.setVisible(selected and short != content.text)
        if not self.editor.isModified() and self.editor.text() != text:
            self._show_text(text)
        self.crop.present(content.excerpt)
        self.editor.setReadOnly(content.typed is None)
        self.editor.setPlaceholderText(content.placeholder)
        self.editor.setToolTip(tooltip(content.text))
        self.editor.setAccessibleName(content.name)
        self.editor.setAccessibleDescription(f"{content.detail} {content.warning}")
        self._warning.setText(content.warning)
        self._warning.setVisible(bool(content.warning))
        if [old.accessibleName() for old in self._buttons] != [text for text, _ in content.actions]:
            self._make_buttons()

    def commit(self) -> None:
        if self.editor.isModified() and self.content.typed:
            self.editor.setModified(False)
            self.content.typed(self.editor.text())
            self._show_text(self.content.text)  # what is saved, which is the old text if the new was refused

    def open_menu(self) -> None:
        if self.content.fill_menu:
            menu = new_menu(self)
            self.content.fill_menu(menu)
            menu.popup(below(self._more))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.chosen.emit(self.content.id)
        self.take_focus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        entered = isinstance(event, QFocusEvent) and event.gotFocus() and event.reason() not in _FOCUS_RETURNING
        # A key counts too: the whole text must be back in the box before it is edited.
        if entered or event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.KeyPress):
            self.chosen.emit(self.content.id)
        if not isinstance(event, QKeyEvent):
            return False
        if event.type() == QEvent.Type.ShortcutOverride:
            return not self.editor.isModified()  # with nothing typed, Ctrl+Z is the window's undo
        if event.type() == QEvent.Type.KeyPress and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.stepped.emit(1 if event.key() == Qt.Key.Key_Down else -1)
            return True
        if event.type() == QEvent.Type.KeyPress and event.key() == Qt.Key.Key_Escape:
            self._show_text(self.content.text)
        return False

    def take_focus(self) -> None:
        """With all of the text selected, so that typing overwrites it."""
        self.editor.setFocus()
        if not self.editor.isModified():
            self._show_text(self.editor.text())

    def _show_text(self, text: str) -> None:
        self.editor.setText(text)
        self.editor.home(self.content.typed is not None and self.window().focusWidget() is self.editor)

    def _make_buttons(self) -> None:
        for old in self._buttons:
            old.hide()
            old.deleteLater()
        self._buttons = []
        for index, (text, _) in enumerate(self.content.actions):
            new = button(text, self._action_at(index), "small")
            new.setAccessibleName(text)
            self._actions.insertWidget(index, new)
            self._buttons.append(new)

    def _action_at(self, index: int) -> Action:
        return lambda: self.content.actions[index][1]()
