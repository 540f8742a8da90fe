"""Why a clerk should look at a value, each reason with the chance that the value is wrong because of it."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.extraction.found import Found
from core.layout.layout import Layout
from core.layout.wording import is_code, letters
from core.schema import Strictness

ROUGH_FIT = "This only roughly fits what the samples showed"

# A doubt is flagged when its risk is higher than this.
TOLERANCE: dict[Strictness, float] = {"relaxed": 0.2, "normal": 0.05, "strict": 0.015}

# The risks follow the error rates seen on labelled documents. These are the scores at which half the values are
# wrong: a figure outside a table is seldom mistaken, while text and table cells have many lookalikes.
_EVEN_FIGURE, _EVEN_TEXT, _EVEN_CELL = -3.8, -2.4, -1.2
_SLOPE = 0.8
_IN_PLACE = 2.0  # what it is worth to start just where a sample's value did
_BAD_ENDS = 0.5  # the share of the model's doubt about a value's end that proves justified


class Doubt(NamedTuple):
    sentence: str
    risk: float


def place_doubt(layout: Layout, found: Found, in_place: bool = False) -> Doubt:
    """That the model pointed at the wrong words, or that the document has no such value."""
    score = math.log(sum(math.exp(own.score) for own in (found, *reprints(layout, found))))
    key = found.key
    even = _EVEN_TEXT if key.kind == "text" else _EVEN_CELL if key.repeats == "column" else _EVEN_FIGURE
    doubts = [Doubt(ROUGH_FIT, _risk(score + _IN_PLACE * in_place - even))]
    if others := competitors(layout, found):
        noun = {"date": "dates", "amount": "amounts", "number": "numbers"}.get(key.kind, "values")
        sentence = f"Two {noun} fit. The other is “{layout.text(others[0].span)}”"
        doubts.append(Doubt(sentence, _risk(score - others[0].score)))
    return max(doubts, key=lambda doubt: doubt.risk)


def end_doubt(found: Found) -> Doubt:
    return Doubt("It is not clear where this ends", _BAD_ENDS * (1 - found.certainty))


def print_doubts(layout: Layout, found: Found, agreement: float | None) -> Iterator[Doubt]:
    """`agreement` is how far a second look bore the reading out, if there was one."""
    legible = legibility(layout, found.span)
    if agreement is not None:
        risk = 0.01 if agreement >= 0.85 else max(1 - agreement, 0.2) / 2
    elif is_exacting(layout, found):
        risk = min(1 - legible, 0.5)
    else:  # among the many letters of a name, one or two are nearly always a little unsure
        risk = (1 - legible) ** 2 / 2
    yield Doubt("The print is hard to read", risk)
    if _touches_unread(layout, found.span):
        yield Doubt("Some of the print here could not be read", 0.5)


def is_exacting(layout: Layout, found: Found) -> bool:
    """A figure or a code, which one wrong character spoils with nothing to show for it."""
    return found.key.kind != "text" or is_code(layout.text(found.span))


def reprints(layout: Layout, found: Found) -> list[Found]:
    """The rivals that say the same, and so are none."""
    gist = _gist(layout.text(found.span))
    return [rival for rival in found.rivals if _gist(layout.text(rival.span)) == gist]


def competitors(layout: Layout, found: Found) -> list[Found]:
    """The rivals that say something else, each text once."""
    first = {_gist(layout.text(found.span)): found}
    for rival in found.rivals:
        first.setdefault(_gist(layout.text(rival.span)), rival)
    return list(first.values())[1:]


def legibility(layout: Layout, span: Sequence[int]) -> float:
    return min(layout.pieces[index].score for index in span)


def _risk(lead: float) -> float:
    return 1 / (1 + math.exp(min(_SLOPE * lead, 50)))


def _gist(text: str) -> tuple[str, str]:
    return "".join(filter(str.isdecimal, text)), letters(text) if not any(map(str.isdecimal, text)) else ""


def _touches_unread(layout: Layout, span: Sequence[int]) -> bool:
    page, reach = layout.document.pages[layout.pieces[span[0]].page], float(layout.heights[span[0]])
    if not page.unread:
        return False
    lines = [box._replace(x0=box.x0 - reach, x1=box.x1 + reach) for box in layout.upright_boxes(span)]
    return any(line.overlaps(box) for line in lines for box in page.unread)
