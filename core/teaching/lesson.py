"""What a clerk has taught one template. Each edit returns a new Lesson, so undoing is keeping the old one.

Inside the workspace, `Label.key` and `Value.key` hold a field's id, not its name, so renaming loses nothing.
"""

import dataclasses
import uuid
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from core.document import Document
from core.errors import StudioError
from core.reading.words_file import WORDS_SUFFIX
from core.schema import Key, Label, Sample

MOST_SAMPLES = 10
MOST_LEARNED = 8  # approved documents that serve as samples, beside the clerk's own


def _new_id() -> str:
    return uuid.uuid4().hex[:12]


@dataclass(frozen=True, slots=True)
class Field:
    key: Key
    kind_known: bool = True  # until then, the first marked text decides the kind
    id: str = dataclasses.field(default_factory=_new_id)

    @property
    def is_column(self) -> bool:
        return self.key.repeats == "column"

    @property
    def is_single_text(self) -> bool:
        return (self.key.kind, self.key.repeats) == ("text", "one")


@dataclass(frozen=True, slots=True)
class MarkedSample:
    """A field that is neither labelled nor absent is unknown, and teaches nothing."""

    name: str
    file: str
    labels: tuple[Label, ...] = ()
    absent: frozenset[str] = frozenset()
    confirmed: bool = False
    all_rows: bool = False  # the clerk has said that the table is marked in full
    id: str = dataclasses.field(default_factory=_new_id)
    pages: tuple[int, ...] | None = None  # only where its file holds other documents too
    gaps: frozenset[tuple[str, int]] = frozenset()  # by field id and row: cells that are filled, nobody knows where

    def labels_of(self, field_id: str) -> tuple[Label, ...]:
        return tuple(label for label in self.labels if label.key == field_id)

    def without(self, labels: Iterable[Label]) -> "MarkedSample":
        unwanted = set(labels)
        return replace(self, labels=tuple(label for label in self.labels if label not in unwanted))

    def with_label(self, field: Field, label: Label) -> "MarkedSample":
        """Adds the label in place of any that it rivals: the same cell, the field's one value, or the same words."""
        own = self.labels_of(field.id)
        if field.key.repeats == "many":
            rivals = [other for other in own if overlap(other, label)]
        else:
            rivals = [other for other in own if other.row == label.row]
        return replace(
            self,
            labels=(*self.without(rivals).labels, label),
            absent=self.absent - {field.id},
            all_rows=self.all_rows and not (field.is_column and not own),  # a new column's other cells are unmarked
        )

    def with_absent(self, field_id: str) -> "MarkedSample":
        return replace(self.without(self.labels_of(field_id)), absent=self.absent | {field_id})

    def confirming(self, fields: Iterable[Field]) -> "MarkedSample":
        """The clerk says that it is complete: whatever has no box is not there."""
        absent = frozenset(field.id for field in fields if not self.labels_of(field.id))
        return replace(self, confirmed=True, all_rows=True, absent=absent)


@dataclass(frozen=True, slots=True)
class LearnedSample:
    """An approved document that serves as a sample."""

    approval: int | None  # None once the clerk has chosen to keep it, though its approval was withdrawn
    sample: MarkedSample
    corrected: frozenset[str]  # the fields that were read wrong; none if they were only in doubt


@dataclass(frozen=True, slots=True)
class Lesson:
    fields: tuple[Field, ...] = ()
    samples: tuple[MarkedSample, ...] = ()

    def field(self, field_id: str | None) -> Field | None:
        return next((field for field in self.fields if field.id == field_id), None)

    def field_named(self, name: str) -> Field | None:
        return next((field for field in self.fields if field.key.name.casefold() == name.casefold()), None)

    def sample(self, sample_id: str | None) -> MarkedSample | None:
        return next((sample for sample in self.samples if sample.id == sample_id), None)

    @property
    def keys(self) -> list[Key]:
        return [field.key for field in self.fields]

    @property
    def columns(self) -> list[Field]:
        return [field for field in self.fields if field.is_column]

    @property
    def room(self) -> int:
        """For more samples. Those that were imported without their images take none."""
        return max(0, MOST_SAMPLES - sum(not sample.file.endswith(WORDS_SUFFIX) for sample in self.samples))

    def with_sample(self, sample: MarkedSample) -> "Lesson":
        if self.sample(sample.id):
            return replace(self, samples=tuple(sample if old.id == sample.id else old for old in self.samples))
        return replace(self, samples=(*self.samples, sample))

    def without_sample(self, sample_id: str) -> "Lesson":
        return replace(self, samples=tuple(sample for sample in self.samples if sample.id != sample_id))

    def with_field(self, field: Field) -> "Lesson":
        if (namesake := self.field_named(field.key.name)) and namesake.id != field.id:
            raise StudioError(f"There is already a field called {namesake.key.name}.")
        old = self.field(field.id)
        if old is None:
            return replace(self, fields=(*self.fields, field))
        if field.key.repeats == "one" and any(len(sample.labels_of(field.id)) > 1 for sample in self.samples):
            raise StudioError(f"{old.key.name} has several boxes on a sample. Remove all but one first.")
        samples = self.samples
        if old.key.kind != field.key.kind:  # what a date was said to mean is no meaning for an amount
            samples = tuple(_forgetting_meanings(sample, field.id) for sample in samples)
        return Lesson(tuple(field if other is old else other for other in self.fields), samples)

    def without_field(self, field_id: str) -> "Lesson":
        return Lesson(
            tuple(field for field in self.fields if field.id != field_id),
            tuple(
                replace(sample.without(sample.labels_of(field_id)), absent=sample.absent - {field_id})
                for sample in self.samples
            ),
        )

    def changed_since(self, earlier: "Lesson") -> list[Field]:
        """The fields that are new, or differ in more than their name."""
        pairs = zip(self.fields, self.read_as_in(earlier).fields, strict=True)
        return [field for field, old in pairs if field != old or not earlier.field(field.id)]

    def read_as_in(self, trained: "Lesson") -> "Lesson":
        """Each field under its present name, but of the kind, and repeating, as it is in `trained`."""
        keys = {field.id: field.key for field in trained.fields}
        fields = (replace(one, key=replace(keys.get(one.id, one.key), name=one.key.name)) for one in self.fields)
        return replace(self, fields=tuple(fields))

    def confirmed(self) -> "Lesson":
        """The part that is trained on."""
        return replace(self, samples=tuple(sample for sample in self.samples if sample.confirmed))

    def confirming_marked(self) -> "Lesson":
        """Confirms what was drawn by hand, for the first Train. What has no box yet stays unknown."""
        samples = tuple(replace(sample, confirmed=True) if sample.labels else sample for sample in self.samples)
        return replace(self, samples=samples)

    def for_training(self, sample: MarkedSample, document: Document) -> Sample:
        names = {field.id: field.key.name for field in self.fields}
        rows = {row: number for number, row in enumerate(rows_in_order(sample.labels, document))}
        labels = tuple(
            replace(label, key=names[label.key], row=None if label.row is None else rows[label.row])
            for label in sample.labels
        )
        unknown = {
            name for field_id, name in names.items() if not sample.labels_of(field_id) and field_id not in sample.absent
        }
        if not sample.all_rows:
            marked = {(label.key, label.row) for label in labels}
            unknown.update(
                f"{column.key.name}#{row}"
                for column in self.columns
                for row in rows.values()
                if (column.key.name, row) not in marked and sample.labels_of(column.id)
            )
        unknown.update(f"{names[key]}#{rows[row]}" for key, row in sample.gaps if key in names and row in rows)
        if sample.pages is not None:  # a page that the clerk has marked belongs to it too
            document = document.only({*sample.pages, *(label.page for label in labels)})
        return Sample(sample.name, document, labels, frozenset(unknown), bool(rows) and not sample.all_rows)


def lesson_from(keys: Iterable[Key], sample: Sample, file: str) -> Lesson:
    """A lesson with one confirmed sample that was labelled elsewhere."""
    fields = {key.name: Field(key) for key in keys}
    labels = tuple(replace(label, key=fields[label.key].id) for label in sample.labels)
    judged = [field for name, field in fields.items() if name not in sample.unknown]
    marked = MarkedSample(PurePosixPath(file).name, file, labels).confirming(judged)
    return Lesson(tuple(fields.values()), (replace(marked, all_rows=not sample.partial_rows),))


def overlap(one: Label, other: Label) -> bool:
    return one.page == other.page and any(a.overlaps(b) for a in one.boxes for b in other.boxes)


def place(label: Label, document: Document) -> tuple[int, float, float]:
    """Sorts labels as they are read: by page, then down, then across."""
    x, y = document.pages[label.page].to_upright(label.boxes[0]).centre
    return label.page, y, x


def rows_in_order(labels: Iterable[Label], document: Document) -> list[int]:
    """A label's row only says which cells belong together. This puts the rows in the page's order."""
    cells = sorted(labels, key=lambda label: place(label, document))
    return list(dict.fromkeys(label.row for label in cells if label.row is not None))


def _forgetting_meanings(sample: MarkedSample, field_id: str) -> MarkedSample:
    labels = tuple(replace(label, value=None) if label.key == field_id else label for label in sample.labels)
    return replace(sample, labels=labels)
