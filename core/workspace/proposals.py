"""Boxes that the model proposes for a sample. They are no part of the lesson until the clerk accepts them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from core.document import Document
from core.schema import Label, Value
from core.workspace.lesson import Field, Lesson, MarkedSample, overlap
from core.workspace.marking import mark, row_for


@dataclass(frozen=True, slots=True)
class Proposal:
    field: Field
    label: Label
    text: str
    suggested: bool = False  # the field itself is proposed too


def proposals_from(values: Iterable[Value], fields: Iterable[Field], suggested: bool = False) -> list[Proposal]:
    named = {field.key.name: field for field in fields}
    return [
        Proposal(field, Label(field.id, value.page, value.boxes, value.row), value.text, suggested)
        for value in values
        if (field := named.get(value.key)) and value.text and value.page is not None and value.boxes
    ]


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
