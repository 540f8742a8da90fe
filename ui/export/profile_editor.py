"""The dialog in which a profile is made, with its first rows in view."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QRegularExpression, QSignalBlocker, Qt
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QCompleter,
    QDialog,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QPushButton,
    QWidget,
)

from core.export.profile import DATE_PATTERN, Column, KeysByTemplate, Profile, standard_columns
from core.schema import Result
from ui.export import choices
from ui.export.choices import Choice
from ui.export.column_form import ColumnForm
from ui.export.preview import Preview
from ui.widgets import wording
from ui.widgets.basics import button, column, key_name, label, named, row, shortcut
from ui.widgets.sheet import section

_DATES = ("", "YYYY-MM-DD", "DD.MM.YYYY", "DD/MM/YYYY", "MM/DD/YYYY", "DD-MM-YYYY", "YYYYMMDD", "DDMMYYYY")


def first_draft(templates: KeysByTemplate) -> Profile:
    """The file's name and each field, which is nearer to what accounting software wants than the standard columns."""
    fields = [one for one in standard_columns(templates, "document", False) if one.shows == "value"]
    return Profile(columns=(Column(choices.about_documents()["file"], "file"), *fields), format=".csv")


class ProfileEditor(QDialog):
    def __init__(
        self,
        parent: QWidget,
        profile: Profile,
        templates: KeysByTemplate,
        results: Sequence[Result],
        taken: Collection[str],
        saved: Callable[[Profile], None],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(self.tr("Export profile"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.profile, self._templates, self._results, self._saved = profile, templates, results, saved
        self._taken = {name.casefold() for name in taken}
        self.name = named(QLineEdit(profile.name), self.tr("Name"))
        self.name.setPlaceholderText(self.tr("Such as the program that imports the file"))
        self.form, self.preview, self.problem = ColumnForm(templates), Preview(), label(look="warning")
        self.problem.hide()
        panes = row(self._build_list(), section(self.tr("This column"), self.form), self._build_options())
        for at, share in enumerate((4, 5, 4)):
            panes.setStretch(at, share)
        self.save_button = button(self.tr("Save"), self._save, "primary")
        end = row(self.problem, None, button(self.tr("Cancel"), self.reject), self.save_button)
        start, preview = row(label(self.tr("Name")), self.name), section(self.tr("Preview"), self.preview)
        layout = column(start, panes, preview, end, margins=(14, 14, 14, 12), gap=10)
        layout.setStretch(1, 5)
        layout.setStretch(2, 3)
        self.setLayout(layout)
        for one in self.findChildren(QPushButton):  # Enter ends a line of typing, and must not end the dialog too
            one.setAutoDefault(False)
        self.resize(1080, 650)

        self.columns.currentRowChanged.connect(lambda at: self.form.present(self.profile.columns[at]))
        self.form.edited.connect(self._replace_column)
        self._list_columns(0)

    def _build_list(self) -> QWidget:
        self.columns = named(QListWidget(), self.tr("Columns"))
        self.columns.setProperty("look", "side")
        self.columns.setStyleSheet("::item { padding: 2px 6px; }")  # so that most profiles fit without scrolling
        self.columns.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._remove = button(self.tr("Remove"), self._remove_column, "small")
        moves = []
        for text, keys, step in ((self.tr("Up"), "Ctrl+Up", -1), (self.tr("Down"), "Ctrl+Down", 1)):
            moves.append(button(text, partial(self._move_column, step), "small"))
            moves[-1].setToolTip(key_name(keys))
            shortcut(self, keys, moves[-1].click)
        shortcut(self.columns, "Delete", self._remove.click, only_with_focus=True)
        buttons = row(button(self.tr("Add"), self._add_column, "small"), self._remove, None, *moves, gap=4)
        return section(self.tr("Columns, from left to right"), self.columns, buttons)

    def _build_options(self) -> QWidget:
        tabular = {suffix: text for suffix, text in choices.formats().items() if suffix != ".jsonl"}
        offers: dict[str, tuple[str, dict[Any, str]]] = {
            "format": (self.tr("Format"), tabular),
            "rows": (self.tr("Rows"), choices.rows()),
            "delimiter": (self.tr("Separator"), choices.delimiters()),
            "decimal": (self.tr("Decimals"), {".": "1234.50", ",": "1234,50"}),
            "encoding": (self.tr("Encoding"), choices.encodings()),
        }
        self._options, self.choices = QFormLayout(), {}
        for setting, (name, options) in offers.items():
            self.choices[setting] = choice = Choice(name, partial(self._set, setting), options)
            choice.select(getattr(self.profile, setting) if getattr(self.profile, setting) in options else ".xlsx")
            self._options.addRow(name, choice)
        self.dates = named(QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert), self.tr("Dates"))
        self.dates.addItems(_DATES)
        self.dates.setCompleter(QCompleter(self))  # an empty one, or a short pattern would be completed to a long one
        self.dates.setValidator(QRegularExpressionValidator(QRegularExpression(f"(?i){DATE_PATTERN}"), self))
        self.dates.setCurrentText(self.profile.dates)
        self.dates.currentTextChanged.connect(lambda text: self._set("dates", text.upper()))
        self.header = QCheckBox(self.tr("Start with a row of headings"))
        self.header.setChecked(self.profile.header)
        self.header.toggled.connect(partial(self._set, "header"))
        self._options.addRow(self.tr("Dates"), self.dates)
        self._options.addRow(self.header)
        return section(self.tr("File"), self._options, None)

    def _set(self, setting: str, value: Any) -> None:
        self.profile = replace(self.profile, **{setting: value})
        self._show_effect()

    def _replace_column(self, changed: Column) -> None:
        columns, at = self.profile.columns, self.columns.currentRow()
        self.columns.item(at).setText(self._line(changed))
        self._set("columns", (*columns[:at], changed, *columns[at + 1 :]))

    def _add_column(self) -> None:
        columns, at = self.profile.columns, self.columns.currentRow() + 1
        self.profile = replace(self.profile, columns=(*columns[:at], Column("", "constant"), *columns[at:]))
        self._list_columns(at)
        self.form.title.setFocus()

    def _remove_column(self) -> None:
        columns, at = self.profile.columns, self.columns.currentRow()
        self.profile = replace(self.profile, columns=(*columns[:at], *columns[at + 1 :]))
        self._list_columns(min(at, len(columns) - 2))

    def _move_column(self, step: int) -> None:
        columns, at = list(self.profile.columns), self.columns.currentRow()
        if 0 <= at + step < len(columns):
            columns.insert(at + step, columns.pop(at))
            self.profile = replace(self.profile, columns=tuple(columns))
            self._list_columns(at + step)

    def _list_columns(self, current: int) -> None:
        with QSignalBlocker(self.columns):
            self.columns.clear()
            self.columns.addItems([self._line(one) for one in self.profile.columns])
        self.columns.setCurrentRow(current)
        self._remove.setEnabled(len(self.profile.columns) > 1)
        self._show_effect()

    def _line(self, shown: Column) -> str:
        title, holds = shown.title or self.tr("(no heading)"), self.form.describe(shown)
        return title if title == holds else f"{title}  ←  {holds}"

    def _show_effect(self) -> None:
        is_csv = self.profile.format == ".csv"
        for setting in ("delimiter", "decimal", "encoding"):
            self._options.setRowVisible(self.choices[setting], is_csv)
        if line := self.dates.lineEdit():
            line.setPlaceholderText("YYYY-MM-DD" if is_csv else self.tr("As on the reader's PC"))
        self.preview.present(self._templates, self.profile, self._results)

    def _save(self) -> None:
        name = wording.tidied(self.name.text())
        if name and name.casefold() not in self._taken:
            self._saved(replace(self.profile, name=name))
            self.accept()
            return
        self.problem.setText(self.tr("Another profile has that name.") if name else self.tr("Give the profile a name."))
        self.problem.show()
        self.name.setFocus()
