"""The clerk's words for what a profile can say, and a drop-down list that holds values."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QComboBox

from core.export.profile import Encoding, Format, Rows, Shows


class Choice(QComboBox):
    """`chosen` is called only for what the clerk picks."""

    def __init__(self, name: str, chosen: Callable[[Any], object], options: Mapping[Any, str] | None = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(14)
        self.setMaxVisibleItems(20)
        self._options: dict[Any, str] = {}
        self.offer(options or {})
        self.activated.connect(lambda: chosen(self.value))

    @property
    def value(self) -> Any:
        return list(self._options)[self.currentIndex()]

    def offer(self, options: Mapping[Any, str]) -> None:
        if list(options.items()) != list(self._options.items()):
            self._options = dict(options)
            self.clear()
            self.addItems(list(options.values()))

    def select(self, value: Any) -> None:
        self.setCurrentIndex(list(self._options).index(value))

    def pick(self, value: Any) -> None:
        """As the clerk would."""
        self.select(value)
        self.activated.emit(self.currentIndex())


def formats() -> dict[Format, str]:
    return {
        ".xlsx": QCoreApplication.translate("Export", "Excel workbook"),
        ".csv": QCoreApplication.translate("Export", "CSV"),
        ".jsonl": QCoreApplication.translate("Export", "JSON Lines"),
    }


def rows() -> dict[Rows, str]:
    return {
        "item": QCoreApplication.translate("Export", "One for each line item"),
        "document": QCoreApplication.translate("Export", "One for each document"),
    }


def delimiters() -> dict[str, str]:
    return {
        ",": QCoreApplication.translate("Export", "Comma"),
        ";": QCoreApplication.translate("Export", "Semicolon"),
        "\t": QCoreApplication.translate("Export", "Tab"),
        "|": QCoreApplication.translate("Export", "Vertical bar"),
    }


def encodings() -> dict[Encoding, str]:
    return {
        "utf-8-sig": QCoreApplication.translate("Export", "UTF-8, for Excel"),
        "utf-8": QCoreApplication.translate("Export", "UTF-8, with no BOM"),
        "cp1252": QCoreApplication.translate("Export", "Windows-1252 (ANSI)"),
    }


def about_documents() -> dict[Shows, str]:
    return {
        "file": QCoreApplication.translate("Export", "File name"),
        "source": QCoreApplication.translate("Export", "File name with its folder"),
        "template": QCoreApplication.translate("Export", "Template"),
        "pages": QCoreApplication.translate("Export", "Pages of a split file"),
        "item": QCoreApplication.translate("Export", "Line item number"),
        "table": QCoreApplication.translate("Export", "Table name"),
        "status": QCoreApplication.translate("Export", "Status"),
        "notes": QCoreApplication.translate("Export", "Notes: what was typed by hand"),
    }


def of_field(shows: Shows, name: str) -> str:
    return {
        "value": "{0}",
        "currency": QCoreApplication.translate("Export", "{0} (currency)"),
        "printed": QCoreApplication.translate("Export", "{0} (as printed)"),
    }[shows].format(name)
