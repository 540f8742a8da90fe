"""Turns a box drawn on a sample into teaching: which row it is in, and whether it looks like a table's cell."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from core.document import Box, Document, Word
from core.extraction.parsing import infer_kind
from core.schema import Label
from core.teaching.lesson import Field, Lesson, MarkedSample


def mark(lesson: Lesson, sample_id: str, field: Field, label: Label, text: str, document: Document) -> Lesson:
    """Gives the label to the field, which may be new. A cell with no row joins the row that it is level with."""
    if not field.kind_known:
        field = replace(field, key=replace(field.key, kind=infer_kind(text)), kind_known=True)
    lesson = lesson.with_field(field)
    sample = next(sample for sample in lesson.samples if sample.id == sample_id)
    if field.is_column and label.row is None:
        label = replace(label, row=row_for([label], sample.labels, document))
    label = replace(label, key=field.id, row=label.row if field.is_column else None)
    return lesson.with_sample(sample.with_label(field, label))


def regrouped(sample: MarkedSample, field: Field, document: Document) -> MarkedSample:
    """The sample once the field has become a column, or has ceased to be one."""
    own = sample.labels_of(field.id)
    sample = sample.without(own)
    for label in own:
        row = row_for([label], sample.labels, document) if field.is_column else None
        sample = sample.with_label(field, replace(label, row=row))
    return sample


def row_for(cells: Sequence[Label], labels: Sequence[Label], document: Document) -> int:
    """The row among `labels` that the cells are most level with, or else a new one."""
    spans: dict[int, list[Label]] = {}
    for label in labels:
        if label.row is not None and label.page == cells[0].page:
            spans.setdefault(label.row, []).append(label)
    new = _span(cells, document)
    shares = {row: _level(new, _span(members, document)) for row, members in spans.items()}
    if shares and max(shares.values()) > 0.4:
        return max(shares, key=shares.__getitem__)
    return max((label.row for label in labels if label.row is not None), default=-1) + 1


def column_at(label: Label, labels: Iterable[Label], document: Document) -> str | None:
    """The field whose cells lie straight above or below the label."""
    new = _span([label], document)
    for cell in labels:
        span = _span([cell], document)
        if cell.row is not None and span.x0 < new.centre[0] < span.x1 and not (span.overlaps(new)):
            return cell.key
    return None


def looks_like_a_cell(label: Label, labels: Sequence[Label], document: Document) -> bool:
    """True beside a marked cell, or on a line of figures that a nearby line repeats in the same places."""
    if row_for([label], labels, document) in {other.row for other in labels}:
        return True
    box = _span([label], document)
    figures = [word for word in document.pages[label.page].words if abs(word.box.y0 - box.y0) < 5 * box.height]
    figures = [word for word in figures if infer_kind(word.text) in ("amount", "number")]
    own = [word for word in figures if _level(word.box, box) > 0.5]
    repeated = [word for word in own if any(_stacked(word, other) for other in figures if other not in own)]
    return len(repeated) >= 3


def _stacked(word: Word, other: Word) -> bool:
    return word.box.x0 < other.box.x1 and other.box.x0 < word.box.x1


def _span(labels: Sequence[Label], document: Document) -> Box:
    first = labels[0].page
    return Box.around(document.pages[first].to_upright(box) for one in labels if one.page == first for box in one.boxes)


def _level(one: Box, other: Box) -> float:
    """The share of the shorter box's height that the two have in common."""
    return (min(one.y1, other.y1) - max(one.y0, other.y0)) / (min(one.height, other.height) or 1)
