"""How a document had been read when the clerk approved it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from core.learning.comparing import mistakes
from core.review.entries import Entry
from core.teaching.lesson import Field


@dataclass(frozen=True, slots=True)
class Outcome:
    """Noted once, since a later model that has learned from the document would flatter the record."""

    fields: tuple[str, ...]  # by id: those that the approval covers
    wrong: frozenset[str]
    flagged: frozenset[str]
    doubted: bool  # as a whole
    texts: dict[str, str]  # of the single text fields, to tell which never change

    @property
    def teaches(self) -> frozenset[str]:
        """The fields that the clerk has looked at. To learn the others would be to learn any unnoticed mistake.

        Confirming a doubtful value is a lesson too: it is how flags become fewer.
        """
        return frozenset(self.fields) if self.doubted else self.wrong | self.flagged


class Approval(NamedTuple):
    id: int  # rises with time; a document that is approved anew gets another
    entry: Entry
    outcome: Outcome


def outcome_of(entry: Entry, fields: Sequence[Field]) -> Outcome:
    covered, approved = [field for field in fields if field.id in entry.corrections], entry.values()
    flagged = frozenset(value.key for value in entry.extracted if value.flags)
    single = {field.id for field in covered if field.is_single_text}
    return Outcome(
        tuple(field.id for field in covered),
        frozenset(field.id for field in covered if mistakes(field, approved, entry.extracted)),
        flagged,
        entry.message is not None,
        {value.key: value.value for value in approved if value.key in single and value.value},
    )
