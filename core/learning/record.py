"""How well a template has done, going by the documents that the clerk has approved."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from core.learning.outcomes import Outcome
from core.review.entries import Entry

REMEMBERED = 2000  # approvals
_LEAST_STRETCH, _MOST_STRETCHES = 10, 12


class FieldRecord(NamedTuple):
    approved: int = 0
    right: int = 0
    unflagged_wrong: int = 0


class Stretch(NamedTuple):
    """Documents that were approved one after the other."""

    untouched: int
    confirmed: int  # needed a look, and were right
    corrected: int


class Record(NamedTuple):
    whole: Stretch
    stretches: list[Stretch]  # oldest first
    fields: dict[str, FieldRecord]  # by id


class Advice(NamedTuple):
    entry: Entry
    field_ids: frozenset[str]  # none, where the document as a whole is in doubt
    alike: int  # other documents with the same doubts


def record_of(outcomes: Sequence[Outcome]) -> Record:
    approved = Counter(field_id for one in outcomes for field_id in one.fields)
    wrong = Counter(field_id for one in outcomes for field_id in one.wrong)
    unflagged = Counter(field_id for one in outcomes for field_id in one.wrong - one.flagged)
    fields = {key: FieldRecord(count, count - wrong[key], unflagged[key]) for key, count in approved.items()}
    size = _LEAST_STRETCH * max(1, -(-len(outcomes) // (_LEAST_STRETCH * _MOST_STRETCHES)))
    stretches = [_stretch(outcomes[start : start + size]) for start in range(0, len(outcomes), size)]
    return Record(_stretch(outcomes), stretches, fields)


def worth_labelling(doubtful: Iterable[Entry]) -> Advice | None:
    """A middling one of the documents that share the most doubts. The oddest would teach only about itself."""
    groups: dict[frozenset[str], list[Entry]] = defaultdict(list)
    for entry in doubtful:
        if (flagged := frozenset(value.key for value in entry.values() if value.flags)) or entry.message:
            groups[flagged].append(entry)
    if not groups:
        return None
    field_ids, entries = max(groups.items(), key=lambda group: len(group[1]) * max(len(group[0]), 1) ** 0.5)
    entries.sort(key=lambda entry: sum(value.confidence for value in entry.values() if value.flags))
    return Advice(entries[len(entries) // 2], field_ids, len(entries) - 1)


def _stretch(outcomes: Sequence[Outcome]) -> Stretch:
    corrected, teaching = sum(bool(one.wrong) for one in outcomes), sum(bool(one.teaches) for one in outcomes)
    return Stretch(len(outcomes) - teaching, teaching - corrected, corrected)
