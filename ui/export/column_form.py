"""One column of a profile: its heading, what it holds, and what that is in each template."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QFormLayout,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from core.export.profile import OF_A_FIELD, Column, KeysByTemplate, Shows, standard_columns
from ui.export import choices
from ui.export.choices import Choice
from ui.widgets.basics import column, named
from ui.widgets.tables import Index

_SAME, _EACH = "same", "each"
_Holds = tuple[Shows, str]


class _Editors(QStyledItemDelegate):
    """A constant is typed, and takes effect with each key. A field is picked from its template's own."""

    def __init__(self, form: "ColumnForm") -> None:
        super().__init__(form)
        self._form = form

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        if self._form.column.shows == "constant":
            text = QLineEdit(parent)
            text.textEdited.connect(lambda: self.commitData.emit(text))
            return text
        fields = QComboBox(parent)
        fields.addItems(["", *(key.name for key in list(self._form.templates.values())[index.row()])])
        fields.activated.connect(lambda: self.commitData.emit(fields))
        return fields


class ColumnForm(QWidget):
    edited = Signal(object)

    def __init__(self, templates: KeysByTemplate) -> None:
        """The template that is open comes first."""
        super().__init__()
        self.templates, self.column = templates, Column("")
        self._own = next(iter(templates))
        self.title = named(QLineEdit(), self.tr("Heading"))
        self.holds = Choice(self.tr("Holds"), self._hold)
        self.text = named(QLineEdit(), self.tr("Text"))
        self.each = named(QTableWidget(len(templates), 2), self.tr("For each template"))
        self.each.setItemDelegate(_Editors(self))
        self.each.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers)
        self.each.setTabKeyNavigation(False)
        self.each.verticalHeader().hide()
        self.each.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.each.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        for at, name in enumerate(templates):
            fixed = QTableWidgetItem(name)
            fixed.setFlags(Qt.ItemFlag.NoItemFlags)
            self.each.setItem(at, 0, fixed)
        self._form = QFormLayout()
        for line in (self.title, self.holds, self.text):
            self._form.addRow(line.accessibleName(), line)
        layout = column(self._form, self.each)
        layout.setStretchFactor(self.each, 100)
        layout.addStretch(1)
        self.setLayout(layout)
        self._options = self._all_options()

        self.title.textEdited.connect(lambda title: self._change(replace(self.column, title=title)))
        self.text.textEdited.connect(lambda text: self._change(replace(self.column, content=text)))
        self.each.itemChanged.connect(self._set_own)

    def present(self, shown: Column, holds: _Holds | None = None) -> None:
        self.column, holds = shown, holds or self._holds_of(shown)
        self.title.setText(shown.title)
        self.holds.offer(self._options | {holds: self.describe(shown, holds)})
        self.holds.select(holds)
        self.text.setText(shown.content)
        self._form.setRowVisible(self.text, holds == ("constant", _SAME))
        self.each.setVisible(holds == ("constant", _EACH) or (shown.shows in OF_A_FIELD and len(self.templates) > 1))
        what = self.tr("Its text") if shown.shows == "constant" else self.tr("Its field")
        self.each.setHorizontalHeaderLabels([self.tr("Template"), what])
        with QSignalBlocker(self.each):
            self.each.reset()  # closes an editor that was for the previous column
            for at, (name, keys) in enumerate(self.templates.items()):
                key = shown.key_in(keys, name)
                text = shown.content_for(name) if shown.shows == "constant" else key.name if key else ""
                self.each.setItem(at, 1, QTableWidgetItem(text))

    def describe(self, shown: Column, holds: _Holds | None = None) -> str:
        shows, name = holds or self._holds_of(shown)
        return self._options.get((shows, name)) or choices.of_field(shows, name)

    def _all_options(self) -> dict[_Holds, str]:
        fields = [one for one in standard_columns(self.templates, "document", False) if one.shows in OF_A_FIELD]
        fields.sort(key=lambda one: OF_A_FIELD.index(one.shows))
        return {
            ("constant", _EACH): self.tr("A fixed text for each template"),
            ("constant", _SAME): self.tr("The same fixed text for all"),
            **{(one.shows, one.content): choices.of_field(one.shows, one.content) for one in fields},
            **{(shows, ""): text for shows, text in choices.about_documents().items()},
        }

    def _holds_of(self, shown: Column) -> _Holds:
        if shown.shows == "constant":
            return "constant", _SAME if shown.content and not shown.by_template else _EACH
        if shown.shows in OF_A_FIELD:
            return shown.shows, shown.content_for(self._own) or shown.content
        return shown.shows, ""

    def _hold(self, holds: _Holds) -> None:
        if holds != self._holds_of(self.column):
            shows, name = holds
            named_so = self.column.title in ("", self.describe(self.column)) and shows != "constant"
            title = self.describe(self.column, holds) if named_so else self.column.title
            self._change(Column(title, shows, name if shows in OF_A_FIELD else ""))
        self.present(self.column, holds)

    def _set_own(self, item: QTableWidgetItem) -> None:
        self._change(self.column.with_content(list(self.templates)[item.row()], item.text()))

    def _change(self, changed: Column) -> None:
        self.column = changed
        self.edited.emit(changed)
