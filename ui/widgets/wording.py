"""The clerk's words for our terms."""

from PySide6.QtCore import QCoreApplication, QDate, QDateTime, QLocale, Qt

from core.review.entries import Entry, State
from core.schema import Kind, Repeats, Value


def kinds() -> dict[Kind, str]:
    return {
        "text": QCoreApplication.translate("Wording", "Text"),
        "date": QCoreApplication.translate("Wording", "Date"),
        "amount": QCoreApplication.translate("Wording", "Amount"),
        "number": QCoreApplication.translate("Wording", "Number"),
        "tick": QCoreApplication.translate("Wording", "Tick box"),
    }


def repeats() -> dict[Repeats, str]:
    return {
        "one": QCoreApplication.translate("Wording", "One value"),
        "many": QCoreApplication.translate("Wording", "List"),
        "column": QCoreApplication.translate("Wording", "Table column"),
    }


def states() -> dict[State, str]:
    return {
        "review": QCoreApplication.translate("Wording", "Needs a look"),
        "ok": QCoreApplication.translate("Wording", "Ready"),
        "approved": QCoreApplication.translate("Wording", "Approved"),
        "rejected": QCoreApplication.translate("Wording", "Rejected"),
        "duplicate": QCoreApplication.translate("Wording", "Duplicate"),
        "failed": QCoreApplication.translate("Wording", "Failed"),
        "waiting": QCoreApplication.translate("Wording", "Waiting"),
    }


def status(entry: Entry) -> str:
    if entry.exported and entry.state == "approved":
        return QCoreApplication.translate("Wording", "Exported")
    return states()[entry.state]


def title(entry: Entry) -> str:
    """The file's name, and which part of it the document is."""
    if not entry.pages:
        return entry.name
    first, last = entry.pages[0] + 1, entry.pages[-1] + 1
    pages = str(first) if first == last else f"{first}–{last}"
    return QCoreApplication.translate("Wording", "{0}, p. {1}").format(entry.name, pages)


def spelt_date(iso: str) -> str:
    return QLocale().toString(QDate.fromString(iso, Qt.DateFormat.ISODate), "d MMM yyyy")


def spelt_time(seconds: float) -> str:
    return QLocale().toString(QDateTime.fromSecsSinceEpoch(int(seconds)), "d MMM yyyy, HH:mm")


def tidied(typed: str) -> str:
    """A name without stray spaces."""
    return " ".join(typed.split())


def meaning(kind: Kind, value: Value) -> str:
    """What will be exported, where that is not just the printed text."""
    if value.value is None:
        return ""
    if kind == "date":
        return spelt_date(value.value)
    if kind == "tick" and value.value == "true":
        return QCoreApplication.translate("Wording", "Ticked")
    if kind == "tick":
        return QCoreApplication.translate("Wording", "Not ticked")
    return value.value if value.value != value.text else ""
