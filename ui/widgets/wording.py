"""The clerk's words for our terms."""

from PySide6.QtCore import QCoreApplication, QDate, QLocale, Qt

from core.schema import Kind, Repeats
from core.workspace.entries import State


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


def spelt_date(iso: str) -> str:
    return QLocale().toString(QDate.fromString(iso, Qt.DateFormat.ISODate), "d MMM yyyy")
