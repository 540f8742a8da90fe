"""Turns approved documents into samples, and keeps the set of them small and varied."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache, partial

from core.document import Document
from core.extraction.parsing import Style, parse
from core.layout.layout import Layout
from core.layout.wording import likeness, wording
from core.learning.comparing import meaning
from core.learning.locating import likeliest, printings
from core.review.entries import Entry
from core.schema import Label, Sample, Value
from core.teaching.lesson import MOST_LEARNED, Field, LearnedSample, MarkedSample, overlap
from core.teaching.marking import row_for
from core.workspace.templates import Model


def sample_from(
    entry: Entry,
    field_ids: Collection[str],
    document: Document,
    model: Model,
    captions: Callable[[Field], Collection[str]],
) -> MarkedSample:
    """Teaches the given fields, and a table as a whole. The rest is unknown, as is a typed value that is not found."""
    document = document if entry.pages is None else document.only(entry.pages)
    table = {column.id for column in model.lesson.columns}
    wanted = {*field_ids, *(table if table.intersection(field_ids) else ())}.intersection(entry.corrections)
    fields = {field.id: field for field in model.lesson.fields if field.id in wanted}
    values = [value for value in entry.values() if value.key in fields and value.text is not None]
    lost = [value for value in values if _is_misread(value, fields[value.key], model.styles.get(value.key, Style()))]
    labels = [
        Label(value.key, value.page, value.boxes, value.row, _stated(value, fields[value.key]))
        for value in values
        if value.page is not None and value.boxes and not value.typed and value not in lost
    ]
    layout = cache(partial(Layout, document))
    for value in (value for value in values if value.typed or not value.boxes):
        field = fields[value.key]
        places = printings(layout(), field.key, model.styles.get(field.id, Style()), value)
        places = {label: span for label, span in places.items() if _has_room(label, field, labels, document)}
        own = [one for old in entry.extracted if old.key == field.id for one in (old, *old.alternatives)]
        candidates = own if field.key.repeats == "one" else []
        if label := likeliest(layout(), field.key, places, candidates, partial(captions, field)):
            labels.append(replace(label, value=_stated(value, field)))
        else:
            lost.append(value)
    unknown = {value.key for value in lost if value.row is None}
    rows = {label.row for label in labels}
    if any(value.row is not None and value.row not in rows for value in lost):  # a whole row would seem to be no row
        unknown.update(field.id for field in fields.values() if field.is_column)
    return MarkedSample(
        entry.name,
        entry.file or "",
        tuple(label for label in labels if label.key not in unknown),
        frozenset(fields.keys() - unknown - {value.key for value in values}),
        confirmed=True,
        all_rows=True,
        pages=entry.pages,
        gaps=frozenset((value.key, value.row) for value in lost if value.row is not None),
    )


def varied(own: Sequence[Sample], learned: dict[LearnedSample, Sample], fresh: int) -> tuple[LearnedSample, ...]:
    """At most MOST_LEARNED of `learned`, whose last `fresh` all stay.

    The first to go is the one that looks most like another sample. A correction counts for more than a confirmation,
    and the only one to show a field, or to show it empty, for more still.
    """
    if len(learned) <= MOST_LEARNED:
        return tuple(learned)
    given = [wording(Layout(sample.document)) for sample in own]
    kept = {one: wording(Layout(sample.document)) for one, sample in learned.items()}

    def redundancy(one: LearnedSample) -> float:
        others = [other for other in kept if other is not one]
        twin = max(likeness(kept[one], other) for other in (*given, *(kept[other] for other in others)))
        unique = _shows(one).difference(*map(_shows, others))
        return round(twin - 0.2 * bool(one.corrected) - 0.3 * bool(unique), 1)  # rounded, so that ties go by age

    while len(kept) > MOST_LEARNED:
        del kept[max(list(kept)[: max(1, len(kept) - fresh)], key=redundancy)]
    return tuple(kept)


def _shows(learned: LearnedSample) -> set[tuple[str, bool]]:
    sample = learned.sample
    return {*((label.key, True) for label in sample.labels), *((field_id, False) for field_id in sample.absent)}


def _is_misread(value: Value, field: Field, style: Style) -> bool:
    """As a sample, "5188" that was taken for 51.88 would teach that the field's figures are printed like that."""
    if field.key.kind not in ("amount", "number") or value.typed or not value.boxes:
        return False
    as_printed = replace(value, value=parse(value.text or "", field.key.kind, style).value)
    return meaning(as_printed, field.key.kind) != meaning(value, field.key.kind)


def _stated(value: Value, field: Field) -> str | None:
    return None if field.key.kind == "text" else value.value


def _has_room(label: Label, field: Field, labels: Sequence[Label], document: Document) -> bool:
    """A cell lies level with its row and on no other cell, and no value is in a list twice."""
    if not field.is_column:
        return not any(overlap(label, other) for other in labels if other.key == field.id)
    cells = [other for other in labels if other.row is not None]
    if any(overlap(label, cell) for cell in cells):
        return False
    rows, level = {cell.row for cell in cells}, row_for([label], cells, document)
    return level == label.row if label.row in rows else level not in rows
