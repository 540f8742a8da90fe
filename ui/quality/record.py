"""How well the template has done, and which document would teach it most."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QGridLayout

from core.learning.record import REMEMBERED, Advice, FieldRecord, Record, record_of, worth_labelling
from core.teaching.lesson import MarkedSample
from ui.quality.chart import ShareBar, TrendChart
from ui.quality.parts import Replaceable
from ui.quality.table import field_names
from ui.state.project import Project
from ui.state.training import Training
from ui.widgets.basics import ShortLabel, button, label, row
from ui.widgets.screen import Screen
from ui.widgets.sheet import section, sheet

_DOUBTFUL_WEIGHED = 100


class RecordPage(Screen):
    def __init__(self, project: Project, training: Training) -> None:
        super().__init__(project)
        self._approvals = training.learner.approvals
        self._advice: Advice | None = None
        self._shown: object = None
        self.summary, self.chart, self.fields = label(wrap=True), TrendChart(), Replaceable()
        self.advised, self.reason = ShortLabel(), label(look="muted", wrap=True)
        self.add_button = button(self.tr("Add as a sample"), self._add_sample)
        review = button(self.tr("Review it"), self._review)
        self._next = section(
            self.tr("Best next sample"), self.advised, self.reason, 4, row(self.add_button, review, None)
        )
        self._by_field = section(self.tr("Fields"), 2, self.fields)
        documents = section(self.tr("Approved documents"), self.summary, 6, self.chart)
        self.addWidget(sheet(documents, self._next, self._by_field))
        self._soon = QTimer(self, singleShot=True, interval=500)
        self._soon.timeout.connect(self.refresh)
        project.documents_changed.connect(lambda: self._soon.isActive() or self._soon.start())
        training.learner.approvals_changed.connect(self.refresh)

    def redraw(self) -> None:
        names = field_names(self.project)
        if (shown := (record_of(list(self._approvals.outcomes(limit=REMEMBERED).values())), names)) != self._shown:
            self._shown = shown
            self._show_record(*shown)
        self._show_advice(names)

    def _show_record(self, record: Record, names: dict[str, str]) -> None:
        approved = sum(record.whole)
        if not approved:
            text = self.tr("None yet. Approve documents in Review, and this page shows how often they were right.")
        elif approved < REMEMBERED:
            text = self.tr("Right {0} of {1} before correction. Right with no flag at all: {2}.")
        else:
            text = self.tr("Right {0} of the latest {1} before correction. Right with no flag at all: {2}.")
        self.summary.setText(text.format(approved - record.whole.corrected, approved, record.whole.untouched))
        self.chart.present(record.stretches)
        self.chart.setVisible(bool(approved))
        self._by_field.setVisible(bool(approved))
        grid = QGridLayout()
        grid.setHorizontalSpacing(14)
        grid.setColumnStretch(0, 1)
        for at, (field_id, name) in enumerate(names.items()):
            own, title = record.fields.get(field_id, FieldRecord()), ShortLabel()
            title.setText(name)
            grid.addWidget(title, at, 0)
            grid.addWidget(ShareBar(own.right / max(own.approved, 1)), at, 1)
            grid.addWidget(label(self._sentence(own), "" if own.right < own.approved else "muted"), at, 2)
        self.fields.present(grid)

    def _sentence(self, own: FieldRecord) -> str:
        if not own.approved:
            return self.tr("Not in any approved document yet")
        text = self.tr("Right {0} of {1} before correction").format(own.right, own.approved)
        return text + (self.tr("; {0} wrong with no flag").format(own.unflagged_wrong) if own.unflagged_wrong else "")

    def _show_advice(self, names: dict[str, str]) -> None:
        project = self.project
        doubtful = [one for one, state in project.states.items() if state == "review"]
        spread = doubtful[:: len(doubtful) // _DOUBTFUL_WEIGHED + 1]
        samples = {(sample.file, sample.pages) for sample in project.lesson.samples}
        entries = self.studio.workspace.documents.some(spread)
        self._advice = advice = worth_labelling(one for one in entries if (one.file, one.pages) not in samples)
        self._next.setVisible(advice is not None)
        if advice is None:
            return
        fields = ", ".join(name for field_id, name in names.items() if field_id in advice.field_ids)
        reason = self.tr("In doubt: {0}.").format(fields) if fields else advice.entry.message or ""
        if advice.alike:
            text = self.tr(" Other documents with the same doubts: {0}.")
            text = text if spread == doubtful else self.tr(" Other documents with the same doubts: at least {0}.")
            reason += text.format(advice.alike)
        self.advised.setText(advice.entry.name)
        self.reason.setText(reason)
        self.add_button.setVisible(project.lesson.room > 0)

    def _add_sample(self) -> None:
        if self._advice and (entry := self._advice.entry).file:
            sample = MarkedSample(entry.name, entry.file, pages=entry.pages)
            self.project.teach(self.tr("Add samples"), self.project.lesson.with_sample(sample), sample.id)
            self.project.sample_wanted.emit(sample.id)

    def _review(self) -> None:
        if self._advice:
            self.project.document_wanted.emit(self._advice.entry.id)
