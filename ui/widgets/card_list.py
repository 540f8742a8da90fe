"""The list of fields beside the page. Cards are updated in place, so that focus and half-typed text survive."""

from collections.abc import Hashable, Sequence

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QScrollArea, QWidget

from ui.canvas.crop import Excerpt
from ui.state.page_images import PageImages
from ui.widgets.basics import column
from ui.widgets.cards import Card, Content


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
