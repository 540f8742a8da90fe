"""Boxes that the model proposes for a sample. They are no part of the lesson until the clerk accepts them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from core.document import Document
from core.schema import Label, Value
from core.teaching.lesson import Field, Lesson, MarkedSample, overlap, rows_in_order
from core.teaching.marking import mark, row_for


@dataclass(frozen=True, slots=True)
class Proposal:
    field: Field
    label: Label
    text: str
    suggested: bool = False  # the field itself is proposed too


def proposals_from(
    values: Iterable[Value], fields: Iterable[Field], first_row: int = 0, suggested: bool = False
) -> list[Proposal]:
    """Rows are numbered from `first_row`, which keeps them apart from those of an earlier answer."""
    named, proposals = {field.key.name: field for field in fields}, []
    for value in values:
        if (field := named.get(value.key)) and value.text and value.page is not None and value.boxes:
            row = None if value.row is None else first_row + value.row
            proposals.append(Proposal(field, Label(field.id, value.page, value.boxes, row), value.text, suggested))
    return proposals


def leading_rows(sample: MarkedSample, cells: Iterable[Proposal], document: Document) -> list[int]:
    """The rows to propose the others from: those down to where the shortest marked column ends."""
    rows = rows_in_order((*sample.labels, *(cell.label for cell in cells)), document)
    ends: dict[str, int] = {}
    for label in sample.labels:
        if label.row is not None:
            ends[label.key] = max(ends.get(label.key, 0), rows.index(label.row) + 1)
    return rows[: min(ends.values(), default=0)]


def standing(proposals: Iterable[Proposal], lesson: Lesson, sample: MarkedSample, document: Document) -> list[Proposal]:
    """Those that the clerk has not overtaken, with their rows numbered to fit in among the marked rows."""
    wanted = []
    for proposal in proposals:
        field = lesson.field(proposal.field.id)
        if field is None and proposal.suggested and not lesson.field_named(proposal.field.key.name):
            field = proposal.field
        if field is None or field.id in sample.absent or field.is_column != (proposal.label.row is not None):
            continue
        own = sample.labels_of(field.id)
        settled = own and (field.key.repeats == "one" or (field.is_column and sample.all_rows))
        if not settled and not any(overlap(proposal.label, label) for label in own):
            wanted.append(replace(proposal, field=field))

    kept = [proposal for proposal in wanted if proposal.label.row is None]
    cells = sorted((one for one in wanted if one.label.row is not None), key=lambda one: one.label.row or 0)
    placed = list(sample.labels)
    for _, group in groupby(cells, lambda cell: cell.label.row):
        members = list(group)
        row = row_for([member.label for member in members], placed, document)
        filled = {label.key for label in placed if label.row == row}
        fresh = [replace(one, label=replace(one.label, row=row)) for one in members if one.label.key not in filled]
        placed += [one.label for one in fresh]
        kept += fresh
    return kept


def accepting(lesson: Lesson, sample_id: str, proposals: Sequence[Proposal], document: Document) -> Lesson:
    for proposal in proposals:
        field = lesson.field(proposal.field.id) or proposal.field
        lesson = mark(lesson, sample_id, field, proposal.label, proposal.text, document)
    return lesson
