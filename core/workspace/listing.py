"""Searches and sorts a template's documents, a slice at a time, so that the window can breathe in between."""

import re
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Float, case, cast, func, select
from sqlalchemy.orm import Session, sessionmaker

from core.schema import Kind
from core.workspace.entries import State
from core.workspace.summary import folded
from core.workspace.tables import DocumentRow

STATE = "_state"
_SLICE = 1000
_BY_URGENCY: tuple[State, ...] = ("review", "failed", "duplicate", "ok", "waiting", "approved", "rejected")
_DIGITS = re.compile(r"[0-9]+")


@dataclass(frozen=True, slots=True)
class Query:
    state: State | None = None
    words: str = ""  # each must be somewhere in the file's name or the values
    order: str | None = None  # STATE or one of a summary's sort keys; None is the order in which they came
    kind: Kind = "text"  # of what is sorted by
    descending: bool = False


def listed(
    sessions: sessionmaker[Session], template_id: int, states: dict[int, State], query: Query
) -> Generator[float, None, list[int]]:
    """The documents that match, in order, with empty values last. Yields the share that is done."""
    ids = [one for one, state in states.items() if query.state in (None, state)]
    words = dict.fromkeys(folded(query.words).split())
    if not words and query.order is None:
        return ids
    column, sort_key = _ordering(query)
    # Only columns of the index documents_listed are read, and never the rows with their bulky values.
    matching = select(DocumentRow.id, column).filter_by(template_id=template_id).order_by(DocumentRow.id)
    matching = matching.where(*(func.instr(DocumentRow.words, word) > 0 for word in words))
    keys, empty = {}, []
    for start in range(0, len(ids), _SLICE):
        with sessions() as session:
            for one, value in session.execute(matching.where(DocumentRow.id.in_(ids[start : start + _SLICE]))):
                if value is None:
                    empty.append(one)
                else:
                    keys[one] = sort_key(value)
        yield start / len(ids)
    return sorted(keys, key=keys.__getitem__, reverse=query.descending) + empty


def _ordering(query: Query) -> tuple[ColumnElement[Any], Callable[[Any], Any]]:
    if query.order is None:
        return DocumentRow.id.label("place"), int
    if query.order == STATE:
        return case({state: rank for rank, state in enumerate(_BY_URGENCY)}, value=DocumentRow.state), int
    value = func.json_extract(DocumentRow.sort_keys, f'$."{query.order}"')
    if query.kind in ("amount", "number"):
        return cast(value, Float), float
    return value, _natural if query.kind == "text" else str


def _natural(text: str) -> str:
    """Puts "scan 2" before "scan 10"."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(20), folded(text))
