"""Export: which approved documents, in which layout, and what they add up to."""

import heapq
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame, QWidget

from core.export import SUFFIXES
from core.export.profile import Profile, standard_columns
from core.export.spool import keys_by_name, results_of
from core.export.totals import Totals
from core.review.entries import REVIEWABLE
from core.schema import Key, Result
from core.workspace.exporting import Survey
from core.workspace.profiles import Profiles
from ui.export.documents_panel import DocumentsPanel
from ui.export.exporter import Exporter
from ui.export.layout_panel import LayoutPanel
from ui.export.preview import Preview
from ui.state.project import Project, Step
from ui.state.slices import Slices
from ui.widgets.basics import button, column, frame, label, row, shortcut
from ui.widgets.dialogs import choose_target
from ui.widgets.empty import EmptyState
from ui.widgets.screen import Screen
from ui.widgets.sheet import section

_EXAMPLES, _MOST_LINES = 8, 5


class ExportScreen(Screen):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._exporter = Exporter.of(project.studio)
        self._surveying, self._adding = Slices(), Slices()
        self._survey = Survey({}, {}, {}, 0, {})
        self._added: object = None  # what the control totals are of
        self._soon = QTimer(self, singleShot=True, interval=400)

        go = button(self.tr("Go to Extract"), partial(project.step_wanted.emit, Step.EXTRACT), "primary")
        text = self.tr("Once documents are extracted and approved, you can save them as a spreadsheet here.")
        self.addWidget(EmptyState("tray", self.tr("Nothing to export yet"), text, go))
        self.addWidget(self._build())

        self._soon.timeout.connect(self.refresh)
        self.studio.documents_changed.connect(self._refresh_soon)
        self.studio.templates_changed.connect(self._refresh_soon)
        self._exporter.changed.connect(self._forget_survey)
        self.panel.changed.connect(self.refresh)
        self.documents.changed.connect(self.refresh)

    @property
    def settled(self) -> bool:
        """Whether all that is shown has been worked out."""
        return not (self._surveying.busy or self._adding.busy or self._soon.isActive() or self._exporter.busy)

    def redraw(self) -> None:
        self._soon.stop()
        self._surveying.drop()
        self.panel.load()
        self.documents.show_unapproved()
        counts = self.documents.counts
        self.setCurrentIndex(1 if counts.total() > counts["waiting"] else 0)
        if self._exporter.busy:
            self.export_button.setEnabled(False)
            self._rest()
        else:
            self._surveying.run(self._looking())

    def take_focus(self) -> None:
        (self.documents.which if self.currentIndex() else self).setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        self._rest()

    def export_to(self, path: Path) -> None:
        if not self._survey.approved:
            self._surveying.finish()
        if chosen := self._chosen():
            self._exporter.start(sorted(chosen), self._survey.shapes, self._profile(), path)
            self.documents.choose_those_due()
        else:
            self.studio.warn(self.tr("There is nothing left to export."))

    def _build(self) -> QWidget:
        self.documents = DocumentsPanel(self.project)
        documents = section(self.tr("Documents"), self.documents, None)

        self.panel, self.preview, self.warning = (
            LayoutPanel(self.project, self._examples),
            Preview(),
            label("", "warning", True),
        )
        top = row(documents, section(self.tr("Layout"), self.panel, None), gap=10)
        for at in range(2):
            top.setStretch(at, 1)
        body = column(top, self.warning, section(self.tr("Preview"), self.preview), margins=(16, 14, 16, 12), gap=10)
        body.setStretch(2, 1)
        return frame("", column(body, self._build_footer(), gap=0))

    def _build_footer(self) -> QFrame:
        self.headline, self.totals = label(look="heading"), label(look="muted", wrap=True)
        self.totals.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.export_button = button(self.tr("Export…"), self._choose_target, "primary")
        self.export_button.setMinimumWidth(120)
        self.export_button.setEnabled(False)
        shortcut(self, "Ctrl+E", self.export_button.click)
        footer = row(column(self.headline, self.totals, gap=2), self.export_button, margins=(20, 10, 16, 12), gap=16)
        footer.setStretch(0, 1)
        return frame("bottom", footer)

    def _chosen(self) -> dict[int, int]:
        return self.documents.chosen(self._survey)

    def _keys(self) -> dict[str, list[Key]]:
        return keys_by_name(self._survey.shapes) or {self._own_name(): self.project.extracting.keys}

    def _own_name(self) -> str:
        return Profiles(self.studio.workspace).templates[self.project.id].name

    def _profile(self) -> Profile:
        profile = self.panel.profile
        return replace(
            profile, columns=profile.columns or standard_columns(self._keys(), profile.rows, self.documents.everywhere)
        )

    def _examples(self) -> list[Result]:
        """The first documents of the export or, while there are none, one that shows what the layout will be."""
        shapes = self._survey.shapes
        if ids := heapq.nsmallest(_EXAMPLES, self._chosen() or self._survey.approved):
            return [
                one for some in self._exporter.exports.read(ids, shapes) for one in results_of(some.values(), shapes)
            ]
        entry = self.project.entry(
            next((one for one, state in self.project.states.items() if state in REVIEWABLE), None)
        )
        return [replace(entry.result(self.project.extracting.fields), template=self._own_name())] if entry else []

    def _looking(self) -> Iterator[None]:
        self._survey = yield from self._exporter.exports.survey(self.documents.template_ids)
        self.documents.show_choices(self._survey)
        chosen, profile = self._chosen(), self._profile()
        self.export_button.setEnabled(bool(chosen))
        texts = {0: self.tr("Nothing to export"), 1: self.tr("1 document to export")}
        self.headline.setText(texts.get(len(chosen), self.tr("{0:,} documents to export").format(len(chosen))))
        self._show_warnings(profile)
        yield
        self.preview.present(self._keys(), profile, self._examples())
        if self._added != (basis := (chosen, self._survey.shapes, profile.columns)):
            self._added = basis
            self._adding.drop()
            self._adding.run(self._adding_up(profile))

    def _adding_up(self, profile: Profile) -> Iterator[None]:
        ids, shapes, totals = sorted(self._chosen()), self._survey.shapes, Totals(self._keys(), profile)
        self.totals.setText(self.tr("Adding up the control totals…"))
        for some in self._exporter.exports.read(ids, shapes):
            for result in results_of(some.values(), shapes):
                totals.add(result)
            yield
        if ids:
            self.totals.setText("   ·   ".join(totals.lines()))
        elif self._survey.approved:
            self.totals.setText(self.tr("All are exported. To see an export's totals, choose it above."))
        else:
            self.totals.setText(self.tr("Only approved documents are exported, and none is approved yet."))

    def _show_warnings(self, profile: Profile) -> None:
        lines, model = [], self.project.model
        if self._survey.changed and not self.documents.repeats_an_export:
            text = self.tr(
                "Changed since they were exported, and so included again: {0:,}. Take care not to book them twice."
            )
            lines.append(text.format(self._survey.changed))
        if model and self.project.lesson.changed_since(model.lesson):
            lines.append(self.tr("New and changed fields take effect when you click Train."))
        for name, keys in self._keys().items() if profile.name else ():
            if titles := [one.title for one in profile.columns if one.lacks(keys, name)]:
                text = self.tr("{0} has nothing for {1}. Click Edit to say what goes there.")
                lines.append(text.format(name, ", ".join(titles)))
        more = [self.tr("And {0} more.").format(len(lines) - _MOST_LINES)] if len(lines) > _MOST_LINES else []
        self.warning.setText("\n".join((*lines[:_MOST_LINES], *more)))
        self.warning.setVisible(bool(lines))

    def _choose_target(self) -> None:
        """The name has the time in it, so that a file which is still to be imported is not replaced by the next."""
        name = self.panel.profile.name or self.tr("Documents") if self.documents.everywhere else self.project.name
        stamped = f"{name} {time.strftime('%Y-%m-%d %H.%M')}"
        choose_target(self, self.tr("Export"), stamped, self.panel.profile.format, self.export_to, SUFFIXES)

    def _forget_survey(self) -> None:
        """Also while out of sight, or what another template's screen has exported could go again."""
        self._survey = Survey({}, {}, {}, 0, {})
        self.export_button.setEnabled(False)
        self.refresh()

    def _refresh_soon(self) -> None:
        if self.isVisible() and not self._soon.isActive():
            self._soon.start()

    def _rest(self) -> None:
        self._soon.stop()
        self._surveying.drop()
        self._adding.drop()
        self._added = None
