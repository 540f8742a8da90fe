"""Searches and sorts a template's documents, a slice at a time, so that the window can breathe in between."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import ColumnElement, Float, case, cast, func, select
from sqlalchemy.orm import InstrumentedAttribute, Session, sessionmaker

from core.review.entries import State
from core.teaching.lesson import Field
from core.text import folded, natural
from core.workspace.tables import DocumentRow

Order = Field | Literal["state", "name", "doubts", "rows"]
_SLICE = 1000
_BY_URGENCY: tuple[State, ...] = ("review", "failed", "duplicate", "ok", "waiting", "approved", "rejected")


@dataclass(frozen=True, slots=True)
class Query:
    state: State | None = None
    words: str = ""  # each must be somewhere in the file's name or the values
    order: Order | None = None  # None is the order in which they came
    descending: bool = False


def listed(
    sessions: sessionmaker[Session], states: dict[int, State], query: Query
) -> Generator[float, None, list[int]]:
    """Those of `states` that match, in order, with empty values last. Yields the share that is done."""
    ids = [one for one, state in states.items() if query.state in (None, state)]
    if not query.words.strip() and query.order is None:
        return ids
    column, sort_key = _ordering(query.order)
    matching = select(DocumentRow.id, column).order_by(DocumentRow.id)
    matching = matching.where(*(func.instr(DocumentRow.search, word) > 0 for word in set(folded(query.words).split())))
    keys, empty = {}, []
    for start in range(0, len(ids), _SLICE):
        with sessions() as session:
            for one, value in session.execute(matching.where(DocumentRow.id.in_(ids[start : start + _SLICE]))):
                if value in (None, ""):
                    empty.append(one)
                else:
                    keys[one] = sort_key(value)
        yield start / len(ids)
    return sorted(keys, key=keys.__getitem__, reverse=query.descending) + empty


def _ordering(order: Order | None) -> tuple[ColumnElement[Any] | InstrumentedAttribute[Any], Callable[[Any], Any]]:
    if isinstance(order, Field):
        value = func.json_extract(DocumentRow.summary, f'$."{order.id}"')
        if order.key.kind in ("amount", "number"):
            return cast(func.nullif(value, ""), Float), float
        return value, natural if order.key.kind == "text" else str
    match order:
        case "state":
            return case({state: rank for rank, state in enumerate(_BY_URGENCY)}, value=DocumentRow.state), int
        case "name":
            return DocumentRow.name, natural
        case "doubts":
            return -DocumentRow.doubts, int
        case "rows":
            return func.json_extract(DocumentRow.summary, "$.rows"), int
    return DocumentRow.id.label("place"), int
