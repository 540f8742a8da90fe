"""Beside the page: the document's state, its values, and the one next step."""

from PySide6.QtWidgets import QFrame

from core.review.entries import Entry
from ui.theme import icon
from ui.widgets import wording
from ui.widgets.basics import Action, button, column, frame, key_name, label, row
from ui.widgets.card_list import CardList
from ui.widgets.cards import PANEL_WIDTH


class Panel(QFrame):
    def __init__(self, cards: CardList, go_on: Action, reject: Action, show_keys: Action) -> None:
        super().__init__()
        self.setProperty("look", "panel")
        self.setFixedWidth(PANEL_WIDTH)
        self._icon, self._state = label(), label(look="heading")
        self.message, self.hint = label(look="warning", wrap=True), label(look="small", wrap=True)
        self.main_button, self.reject_button = button("", go_on, "primary"), button(self.tr("Reject"), reject)
        self.reject_button.setToolTip(self.tr("Leaves the document out of every export (F8)"))
        self.keys_button = button(self.tr("Keys (F1)"), show_keys, "quiet")
        top = column(row(self._icon, self._state, None, self.keys_button), self.message, margins=(16, 8, 10, 6))
        buttons = row(self.reject_button, self.main_button)
        buttons.setStretch(1, 1)
        footer = frame("footer", column(self.hint, buttons, margins=(14, 8, 14, 12)))
        self.setLayout(column(top, cards, footer, gap=0))

    def present(self, entry: Entry, hint: str) -> None:
        self._icon.setPixmap(icon(entry.state).pixmap(20, 20))
        self._state.setText(wording.status(entry))
        messages = {"approved": None, "rejected": self.tr("This document is left out of every export.")}
        message = messages.get(entry.state, entry.message)
        self.message.setText(message or "")
        self.message.setVisible(bool(message))
        self.hint.setText(hint)
        self.hint.setVisible(bool(hint))
        other = {"duplicate": self.tr("Not a duplicate"), "rejected": self.tr("Bring back")}.get(entry.state)
        self.main_button.setText(other or self.tr("Approve and next"))
        self.main_button.setToolTip("" if other else key_name("Ctrl+Enter"))
        self.main_button.setEnabled(entry.state != "waiting")
        self.reject_button.setVisible(other is None)
        self.reject_button.setEnabled(entry.state != "waiting")
