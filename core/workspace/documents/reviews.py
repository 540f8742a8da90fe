"""Saves a person's corrections and decisions, with their audit lines, and takes them back."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import msgspec
from sqlalchemy.orm import Session

from core.review.entries import Corrections
from core.schema import Value
from core.workspace.audit import record
from core.workspace.documents.rows import (
    EXTRACTED,
    decode_corrections,
    decode_kinds,
    entry_of,
    form_of,
    refresh,
    rows_of,
)
from core.workspace.tables import DocumentRow

_NOTHING = Value("")
_DECISIONS = ("approved", "rejected")


class Review(NamedTuple):
    document_id: int
    corrections: Corrections
    decision: str | None  # "approved" or "rejected"; anything else leaves it undecided


class _Before(NamedTuple):
    corrections: bytes
    status: str
    message: str | None
    left: int  # the checksum of what the review made of it


class Reversal(NamedTuple):
    """What takes some reviews back."""

    before: dict[int, _Before]

    @property
    def ids(self) -> list[int]:
        return list(self.before)


def save(session: Session, reviews: Sequence[Review]) -> Reversal:
    wanted = {review.document_id: review for review in reviews}
    return Reversal(
        {
            row.id: _save(session, row, msgspec.json.encode(wanted[row.id].corrections), wanted[row.id].decision)
            for row in rows_of(session, wanted)
        }
    )


def reverse(session: Session, reversal: Reversal) -> Reversal:
    """Leaves a document that has since been edited elsewhere, or whose fields have come to mean something else."""
    done = {}
    for row in rows_of(session, reversal.ids):
        corrections, status, message, left = reversal.before[row.id]
        if _checksum(row, corrections) == left:
            uncovered = status == "approved" and row.message not in (None, message)
            done[row.id] = _save(session, row, corrections, None if uncovered else status)
    return Reversal(done)


def _save(session: Session, row: DocumentRow, corrections: bytes, decision: str | None) -> _Before:
    """The state is worked out afresh, since an undo may come after the document was extracted again."""
    before, earlier, was = entry_of(row), row.corrections, row.status
    row.corrections = corrections
    if was in EXTRACTED:
        row.status = decision if decision in _DECISIONS else "review"
    refresh(session, row, rematch=(was == "rejected") != (row.status == "rejected"))
    after = replace(before, corrections=decode_corrections(corrections))
    for field_id in dict.fromkeys((*before.corrections, *after.corrections)):
        for place, old, new in _differences(before.values_of(field_id), after.values_of(field_id)):
            name = form_of(session, row.template_id).names.get(field_id, field_id)
            record(session, "corrected", row, field=name + place, before=old, after=new)
    if row.status != was and {row.status, was}.intersection(_DECISIONS):
        record(session, row.status if row.status in _DECISIONS else "reopened", row)
    return _Before(earlier, was, row.message, _checksum(row, earlier))


def _checksum(row: DocumentRow, others: bytes) -> int:
    """Of where the document is, its corrections, and the kinds of the fields in those and in the `others`."""
    both = row.corrections + others
    kinds = sorted(item for item in decode_kinds(row.kinds).items() if f'"{item[0]}"'.encode() in both)
    return zlib.crc32(row.corrections, zlib.crc32(msgspec.json.encode((row.template_id, kinds))))


def _differences(before: Sequence[Value], after: Sequence[Value]) -> Iterator[tuple[str, str | None, str | None]]:
    old, new = ({(at if one.row is None else one.row): one for at, one in enumerate(side)} for side in (before, after))
    for at in sorted(old.keys() | new.keys()):
        was, now = old.get(at, _NOTHING), new.get(at, _NOTHING)
        place = "" if was.row is None and now.row is None else f", row {at + 1}"
        if was.text != now.text:
            yield place, was.text, now.text
        elif was.value != now.value:
            yield place, was.value, now.value
