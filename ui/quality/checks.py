"""The clerk's say in what is flagged."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import pairwise

from PySide6.QtWidgets import QButtonGroup, QCheckBox, QComboBox, QGridLayout, QRadioButton, QSizePolicy

from core.extraction.checks import describe, renamed
from core.extraction.discovery import possible_checks
from core.learning.rules import adding, subject, switching
from core.schema import Check, Strictness
from ui.quality.parts import Replaceable
from ui.quality.table import field_names
from ui.state.project import Project
from ui.state.training import Training
from ui.widgets.basics import button, column, label, literal, named, row, tooltip
from ui.widgets.screen import Screen
from ui.widgets.sheet import section, sheet


class ChecksPage(Screen):
    def __init__(self, project: Project, training: Training) -> None:
        super().__init__(project)
        self._rulebook, self._approvals = training.rulebook, training.learner.approvals
        self.boxes: dict[Check, QCheckBox] = {}
        self._listed, self._shown = Replaceable(), object()
        self._addable: list[Check] = []
        self.field, self.check = named(QComboBox(), self.tr("Field to check")), named(QComboBox(), self.tr("New check"))
        self.identifier = named(QComboBox(), self.tr("Identifying field"))
        for box in (self.field, self.check, self.identifier):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.field.setFixedWidth(170)
        self.check.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.add_button = button(self.tr("Add check"), self._add)
        self.add_button.setEnabled(False)
        self._levels: dict[Strictness, str] = {
            "relaxed": self.tr("Relaxed: fewer flags, and more mistakes get through"),
            "normal": self.tr("Normal"),
            "strict": self.tr("Strict: more flags, and fewer mistakes get through"),
        }
        self.strictness, group = {level: QRadioButton(text) for level, text in self._levels.items()}, QButtonGroup(self)
        for level, choice in self.strictness.items():
            group.addButton(choice)
            choice.clicked.connect(partial(self._set_strictness, level))

        about = self.tr(
            "A value that breaks a check is flagged, never changed. "
            "What you choose here applies at once to the documents that are not approved yet."
        )
        duplicates = self.tr("Two documents are the same if they agree in:")
        adder = row(self.field, self.check, self.add_button)
        self.addWidget(
            sheet(
                section(self.tr("What should be true"), label(about, "muted", wrap=True), 4, self._listed, 6, adder),
                section(self.tr("How much to flag"), *self.strictness.values()),
                section(self.tr("Duplicates"), label(duplicates, "muted", wrap=True), 2, self.identifier),
            )
        )
        self.check.currentIndexChanged.connect(lambda at: self.add_button.setEnabled(at >= 0))
        self.field.activated.connect(self._offer_checks)
        self.identifier.activated.connect(self._set_identifier)
        self._rulebook.changed.connect(self.refresh)

    def redraw(self) -> None:
        if (model := self.project.model) is None:
            return
        checking, names = self._rulebook.checking, field_names(self.project)
        listed = {check: on for check, on in checking.listed(model.checks).items() if renamed(check, names)}
        if (shown := (list(listed), names, model.lesson.fields)) != self._shown:  # or the keyboard would lose its place
            self._shown = shown
            self._list(list(listed), names)
            self._list_fields(names)
        for check, on in listed.items():
            self.boxes[check].setChecked(on)
        self.strictness[checking.rules.strictness].setChecked(True)
        self.identifier.setCurrentIndex(max(0, self.identifier.findData(checking.rules.identifier)))
        self._offer_checks()

    def _list(self, checks: list[Check], names: Mapping[str, str]) -> None:
        required = [check for check in checks if check.rule == "required"]
        others = [check for check in checks if check not in required]
        self.boxes = {check: QCheckBox() for check in (*others, *required)}
        for check, box in self.boxes.items():
            box.setText(literal(names[check.key] if check in required else self._words(check)))
            box.setAccessibleName(self._words(check))
            box.setToolTip(tooltip(self._words(check)))
            box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            box.clicked.connect(partial(self._switch, check))
        grid = QGridLayout()
        for at, check in enumerate(required):
            grid.addWidget(self.boxes[check], *divmod(at, 3))
        for at in range(3):
            grid.setColumnStretch(at, 1)
        never_empty = (4, label(self.tr("Never empty"), "muted"), grid) if required else ()
        none = () if checks else (label(self.tr("The samples showed no checks. Add your own below.")),)
        self._listed.present(column(*none, *(self.boxes[check] for check in others), *never_empty, gap=6))
        below = (self.field, self.check, self.add_button, *self.strictness.values(), self.identifier)
        for one, following in pairwise((*self.boxes.values(), *below)):
            self.setTabOrder(one, following)

    def _list_fields(self, names: Mapping[str, str]) -> None:
        chosen = self.field.currentData()
        self.field.clear()
        self.identifier.clear()
        self.identifier.addItem(self.tr("All their codes, dates and amounts"), None)
        for field in self.project.model.lesson.fields if self.project.model else ():
            self.field.addItem(names[field.id], field.id)
            if field.key.repeats == "one" and field.key.kind in ("text", "number"):
                self.identifier.addItem(names[field.id], field.id)
        self.field.setCurrentIndex(max(0, self.field.findData(chosen)))

    def _offer_checks(self) -> None:
        fields = self.project.model.lesson.fields if self.project.model else ()
        possible = list(possible_checks([replace(field.key, name=field.id) for field in fields]))
        for outcome in self._approvals.outcomes(limit=1).values():
            possible += [Check("constant", field_id, texts=(text,)) for field_id, text in outcome.texts.items()]
        had = set(map(subject, self.boxes))
        addable = [check for check in possible if check.key == self.field.currentData() and subject(check) not in had]
        words = [self._words(check) for check in addable]
        if words != [self.check.itemText(at) for at in range(self.check.count())]:
            self.check.clear()
            self.check.addItems(words)
            self.check.setCurrentIndex(-1)
        self._addable = addable
        none = self.tr("This field has every check that it can have")
        self.check.setPlaceholderText(self.tr("Choose a check to add") if addable else none)
        self.check.setEnabled(bool(addable))

    def _words(self, check: Check) -> str:
        return describe(renamed(check, field_names(self.project)) or check)

    def _switch(self, check: Check) -> None:
        on = self.boxes[check].isChecked()
        text = self.tr("Switch on “{0}”") if on else self.tr("Switch off “{0}”")
        self._rulebook.choose(text.format(self._words(check)), switching(self._rulebook.checking.rules, check, on))

    def _add(self) -> None:
        check = self._addable[self.check.currentIndex()]
        text = self.tr("Add the check “{0}”").format(self._words(check))
        self._rulebook.choose(text, adding(self._rulebook.checking.rules, check))

    def _set_strictness(self, level: Strictness) -> None:
        self._rulebook.choose(self._levels[level], replace(self._rulebook.checking.rules, strictness=level))

    def _set_identifier(self) -> None:
        text = self.tr("Tell duplicates by: {0}").format(self.identifier.currentText())
        self._rulebook.choose(text, replace(self._rulebook.checking.rules, identifier=self.identifier.currentData()))
