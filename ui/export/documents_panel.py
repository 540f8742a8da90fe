"""Choosing which approved documents go, and seeing what is left out."""

from collections import Counter
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QWidget

from core.review.entries import REVIEWABLE
from core.workspace.exporting import Survey
from ui.export.choices import Choice
from ui.state.bulk import Bulk
from ui.state.project import Project, Step
from ui.widgets import wording
from ui.widgets.basics import button, column, label, row, set_look

_EVERYWHERE = "export all templates"
_DUE, _ALL = "due", "all"
_EARLIER_OFFERED = 10


class DocumentsPanel(QWidget):
    changed = Signal()

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project, self._workspace, self._bulk = project, project.studio.workspace, Bulk(project)
        self._wanted: str | float = _DUE  # or the time of an earlier export
        scopes = {False: self.tr("This template"), True: self.tr("All templates, in one file")}
        self.scope = Choice(self.tr("From"), self._set_scope, scopes)
        self.which = Choice(self.tr("Approved"), self._set_wanted)
        self._form = QFormLayout()
        for choice in (self.scope, self.which):
            self._form.addRow(choice.accessibleName(), choice)
        self._ready, self._doubtful, self._left_out = label(wrap=True), label(wrap=True), label("", "muted", True)
        self.approve_button = button(self.tr("Approve them"), self._approve)
        self._review_button = button(self.tr("Review"), partial(project.step_wanted.emit, Step.REVIEW))
        pending = [row(self._ready, self.approve_button), row(self._doubtful, self._review_button)]
        for line in pending:
            line.setStretch(0, 1)
        self.setLayout(column(self._form, *pending, self._left_out, margins=(0, 4, 0, 0), gap=6))

    @property
    def everywhere(self) -> bool:
        return bool(self._workspace.preferences.get(_EVERYWHERE)) and len(self._workspace.templates.all()) > 1

    @property
    def template_ids(self) -> list[int]:
        return [one.id for one in self._workspace.templates.all()] if self.everywhere else [self._project.id]

    @property
    def counts(self) -> Counter[str]:
        return sum((self._project.studio.counts[one] for one in self.template_ids), Counter[str]())

    @property
    def repeats_an_export(self) -> bool:
        return self._wanted not in (_DUE, _ALL)

    def chosen(self, survey: Survey) -> dict[int, int]:
        if isinstance(self._wanted, str):
            return survey.approved if self._wanted == _ALL else survey.due
        return survey.earlier.get(self._wanted, survey.due)

    def choose_those_due(self) -> None:
        self._wanted = _DUE

    def show_choices(self, survey: Survey) -> None:
        options: dict[str | float, str] = {_DUE: self.tr("Not exported yet ({0:,})").format(len(survey.due))}
        for when in sorted(survey.earlier, reverse=True)[:_EARLIER_OFFERED]:
            text = self.tr("Again: the export of {0} ({1:,})")
            options[when] = text.format(wording.spelt_time(when), len(survey.earlier[when]))
        if survey.earlier:
            options[_ALL] = self.tr("All, even those exported before ({0:,})").format(len(survey.approved))
        self._wanted = self._wanted if self._wanted in options else _DUE
        self.which.offer(options)
        self.which.select(self._wanted)
        set_look(self.approve_button, "" if self.chosen(survey) else "primary")

    def show_unapproved(self) -> None:
        counts = self.counts
        self.scope.select(self.everywhere)
        self._form.setRowVisible(self.scope, len(self._workspace.templates.all()) > 1)
        self._ready.setText(self.tr("Ready, but not approved yet: {0:,}").format(counts["ok"]))
        self._doubtful.setText(self.tr("Still need a look: {0:,}").format(counts["review"]))
        for widget in (self._ready, self.approve_button):
            widget.setVisible(bool(counts["ok"]))
        self._doubtful.setVisible(bool(counts["review"]))
        self._review_button.setVisible(bool(self._project.counts["review"]))
        others = {state: text for state, text in wording.states().items() if state not in REVIEWABLE}
        never = [f"{text}: {counts[state]:,}" for state, text in others.items() if counts[state]]
        self._left_out.setText(self.tr("Not included · {0}").format(", ".join(never)))
        self._left_out.setVisible(bool(never))

    def _set_scope(self, everywhere: bool) -> None:
        self._workspace.preferences.set(_EVERYWHERE, everywhere)
        self.changed.emit()

    def _set_wanted(self, wanted: str | float) -> None:
        self._wanted = wanted
        self.changed.emit()

    def _approve(self) -> None:
        self._bulk.approve_unflagged(self.changed.emit, self.template_ids)
