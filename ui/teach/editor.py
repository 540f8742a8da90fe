"""Everything that a clerk can do to the open sample, each as one named undo step."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QObject

from core.errors import StudioError
from core.extraction.parsing import date_readings, learn_styles, parse
from core.extraction.usual import USUAL_KEYS
from core.layout.snapping import Snapped
from core.schema import Key, Kind, Label, Repeats
from core.teaching.lesson import Field, Lesson, MarkedSample
from core.teaching.marking import mark, regrouped
from core.teaching.proposals import Proposal, accepting
from ui.state.project import Project
from ui.state.readings import Reading
from ui.teach.proposer import Proposer


class SampleEditor(QObject):
    """Holds only the sample's id, so a menu or dialog that answers late still edits the current lesson."""

    def __init__(self, project: Project, proposer: Proposer, sample_id: str, reading: Reading) -> None:
        super().__init__()
        self._project, self._proposer = project, proposer
        self.sample_id, self.reading, self.document = sample_id, reading, reading.document

    @property
    def lesson(self) -> Lesson:
        return self._project.lesson

    @property
    def sample(self) -> MarkedSample:
        return next(sample for sample in self.lesson.samples if sample.id == self.sample_id)

    def proposals(self) -> list[Proposal]:
        return self._proposer.standing(self.sample, self.document)

    def declare(self, name: str) -> Field:
        """Adds a field by name alone, and looks for it."""
        if (field := self.lesson.field_named(name)) is None:
            usual = next((key for key in USUAL_KEYS if key.name.casefold() == name.casefold()), None)
            field = Field(replace(usual, name=name)) if usual else Field(Key(name), kind_known=False)
            self._teach(self.tr("Add {0}").format(name), self.lesson.with_field(field))
        if not self.sample.labels_of(field.id):
            self._proposer.find(self.sample, self.document, field)
        return field

    def mark(self, field: Field, page: int, snapped: Snapped, row: int | None = None, old: Label | None = None) -> None:
        """`old` is a label or a proposal that the new box replaces."""
        self.reject([proposal for proposal in self.proposals() if proposal.label == old])
        lesson = self._with_repeats(field) if self.lesson.field(field.id) else self.lesson
        if lesson is None or (sample := lesson.sample(self.sample_id)) is None:
            return
        if old and (old.page, old.boxes) == (page, snapped.boxes) and old in sample.labels:
            return
        lesson = lesson.with_sample(sample.without([old] if old else []))
        label = Label(field.id, page, snapped.boxes, row)
        lesson = mark(lesson, self.sample_id, field, label, snapped.text, self.document)
        self._teach(self.tr("Mark {0}").format(field.key.name), lesson)
        if field.is_column:
            self._proposer.complete_rows(self.sample, self.document)

    def remove(self, labels: Sequence[Label]) -> None:
        self.reject([proposal for proposal in self.proposals() if proposal.label in labels])
        self._teach(self.tr("Remove box"), self.lesson.with_sample(self.sample.without(labels)))

    def mark_absent(self, field: Field) -> None:
        lesson = self.lesson.with_sample(self.sample.with_absent(field.id))
        self._teach(self.tr("Mark {0} as not on this sample").format(field.key.name), lesson)

    def accept(self, proposals: Sequence[Proposal]) -> None:
        self._teach(self.tr("Accept"), accepting(self.lesson, self.sample_id, proposals, self.document))

    def reject(self, proposals: Sequence[Proposal]) -> None:
        if proposals:
            self._proposer.reject(self.sample, proposals)

    def confirm_rows(self) -> None:
        lesson, sample = self._accepting([proposal for proposal in self.proposals() if proposal.field.is_column])
        self._teach(self.tr("Confirm rows"), lesson.with_sample(replace(sample, all_rows=True)))

    def confirm(self) -> None:
        lesson, sample = self._accepting(self.proposals())
        self._teach(self.tr("Confirm sample"), lesson.with_sample(sample.confirming(lesson.fields)))

    def rename(self, field: Field, name: str) -> None:
        self._change(self.tr("Rename {0}"), replace(field, key=replace(field.key, name=name)))

    def set_kind(self, field: Field, kind: Kind) -> None:
        self._change(self.tr("Change {0}"), replace(field, key=replace(field.key, kind=kind), kind_known=True))

    def set_repeats(self, field: Field, repeats: Repeats) -> None:
        self._change(self.tr("Change {0}"), replace(field, key=replace(field.key, repeats=repeats)))
        self._proposer.complete_rows(self.sample, self.document)

    def delete(self, field: Field) -> None:
        self._teach(self.tr("Delete {0}").format(field.key.name), self.lesson.without_field(field.id))

    def answer_date(self, label: Label, meaning: str) -> None:
        labels = tuple(replace(one, value=meaning) if one == label else one for one in self.sample.labels)
        self._teach(self.tr("Choose date"), self.lesson.with_sample(replace(self.sample, labels=labels)))

    def date_question(self) -> tuple[Label, list[str]] | None:
        """A date on this sample that no other date, and no earlier answer, settles."""
        dates = {field.id: field.key for field in self.lesson.fields if field.key.kind == "date"}
        examples: dict[str, list[tuple[str, str | None]]] = {key.name: [] for key in dates.values()}
        for sample in self.lesson.samples:
            if reading := self._reading_of(sample):
                for label in sample.labels:
                    if label.key in dates:
                        examples[dates[label.key].name].append((reading.text(label), label.value))
        styles = learn_styles(list(dates.values()), examples)
        for label in self.sample.labels:
            if label.key in dates and label.value is None:
                text = self.reading.text(label)
                if (
                    len(meanings := date_readings(text)) > 1
                    and parse(text, "date", styles[dates[label.key].name]).flags
                ):
                    return label, meanings
        return None

    def _accepting(self, proposals: Sequence[Proposal]) -> tuple[Lesson, MarkedSample]:
        lesson = accepting(self.lesson, self.sample_id, proposals, self.document)
        return lesson, lesson.sample(self.sample_id) or self.sample

    def _change(self, text: str, field: Field) -> None:
        if lesson := self._with_repeats(field):
            self._teach(text.format(field.key.name), lesson)

    def _with_repeats(self, field: Field) -> Lesson | None:
        """The lesson with the changed field, and its labels moved into or out of rows. None if that is refused."""
        old = self.lesson.field(field.id)
        try:
            lesson = self.lesson.with_field(field)
            for sample in lesson.samples if old and old.is_column != field.is_column else ():
                if not sample.labels_of(field.id):
                    continue
                if (reading := self._reading_of(sample)) is None:
                    raise StudioError(self.tr("{0} has to be read first.").format(sample.name))
                lesson = lesson.with_sample(regrouped(sample, field, reading.document))
        except StudioError as error:
            self._project.studio.warn(error)
            return None
        return lesson

    def _reading_of(self, sample: MarkedSample) -> Reading | None:
        reading = self._project.studio.readings.get(sample.file, self._project.settings.ocr)
        return reading if isinstance(reading, Reading) else None

    def _teach(self, text: str, lesson: Lesson) -> None:
        self._project.teach(text, lesson, self.sample_id)
