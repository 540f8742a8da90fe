"""The list of fields beside the page. Cards are updated in place, so that focus and half-typed text survive."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QMenu, QPushButton, QScrollArea, QWidget

from ui.canvas.crop import Crop, Excerpt
from ui.state.page_images import PageImages
from ui.theme import field_colour
from ui.widgets.basics import Action, ShortLabel, button, column, icon_button, label, row, set_look, tooltip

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
            menu = QMenu(self.window())
            menu.aboutToHide.connect(menu.deleteLater)
            self.content.fill_menu(menu)
            menu.popup(self._more.mapToGlobal(self._more.rect().bottomLeft()))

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


class CardList(QScrollArea):
    chosen = Signal(object)

    def __init__(self, images: PageImages, keys: QObject | None = None) -> None:
        """`keys` is an event filter, which sees each card's keys first."""
        super().__init__(widgetResizable=True)
        self._images, self._keys = images, keys
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.cards: dict[Hashable, Card] = {}
        self._selected: Hashable = None
        self._excerpts: list[Excerpt] = []
        self._stack = column(None, margins=(8, 0, 8, 8), gap=1)
        self._holder = QWidget()
        self._holder.setLayout(self._stack)
        self.setWidget(self._holder)
        self.verticalScrollBar().rangeChanged.connect(self._reveal)

    def present(self, contents: Sequence[Content], selected: Hashable) -> None:
        old = self.cards
        self.cards = {content.id: old.get(content.id) or self._new_card(content) for content in contents}
        for gone in old.keys() - self.cards.keys():
            old[gone].blockSignals(True)
            self._stack.removeWidget(old[gone])
            if old[gone].isAncestorOf(self.window().focusWidget()):
                self._holder.setFocus()  # or focus would pass to the next card, and select it
            old[gone].hide()
            old[gone].deleteLater()
        for position, content in enumerate(contents):
            card = self.cards[content.id]
            if self._stack.indexOf(card) != position:
                self._stack.insertWidget(position, card)
            card.present(content, content.id == selected)
        excerpts = [content.excerpt for content in contents if content.excerpt]
        if (selected, excerpts) != (self._selected, self._excerpts):
            self._selected, self._excerpts = selected, excerpts
            QTimer.singleShot(10, self, self._reveal)  # once the cards have been laid out

    @property
    def current(self) -> Card | None:
        return self.cards.get(self._selected)

    def commit(self) -> None:
        """Saves what is being typed, before something that does not take the focus moves on."""
        for card in list(self.cards.values()):
            card.commit()

    def trade_focus(self, page: QWidget) -> None:
        """Tabbing to the page would select each card on the way, and lose the one that is to be redrawn."""
        if not page.hasFocus():
            page.setFocus()
        elif card := self.current or next(iter(self.cards.values()), None):
            card.editor.setFocus(Qt.FocusReason.TabFocusReason)

    def _new_card(self, content: Content) -> Card:
        card = Card(content, self._images)
        if self._keys:
            card.editor.installEventFilter(self._keys)
        card.chosen.connect(self.chosen)
        card.stepped.connect(self._step)
        return card

    def _step(self, step: int) -> None:
        ids = list(self.cards)
        position = ids.index(self._selected) + step if self._selected in ids else 0
        self.cards[ids[position % len(ids)]].editor.setFocus(Qt.FocusReason.TabFocusReason)

    def _reveal(self) -> None:
        """Every card that has a crop if they fit, and the selected one in any case."""
        for card in filter(None, (*(card for card in self.cards.values() if card.crop.excerpt), self.current)):
            self.ensureVisible(0, card.geometry().center().y(), 0, card.height() // 2 + 8)
