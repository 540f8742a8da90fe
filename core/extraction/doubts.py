"""How sure a value is, and why a clerk should look at it."""

from collections.abc import Sequence

from scipy import special

from core.extraction.found import Found
from core.layout.layout import Layout
from core.layout.wording import letters

_SURE = 0.7
LEGIBLE = 0.85


def weigh(layout: Layout, found: Found) -> tuple[float, list[str]]:
    """The value's confidence and flags, as far as the model and the OCR engine can tell."""
    text = layout.text(found.span)
    # The same value printed twice is no rival.
    same = [rival.score for rival in found.rivals if _gist(layout.text(rival.span)) == _gist(text)]
    others = [rival for rival in found.rivals if _gist(layout.text(rival.span)) != _gist(text)]
    score = float(special.logsumexp([found.score, *same]))
    present = float(special.expit(score))
    ahead = float(special.softmax([score, *(rival.score for rival in others)])[0])
    legible = legibility(layout, found.span)
    flags = []
    if ahead < _SURE:
        flags.append(f"“{layout.text(others[0].span)}” would also fit")
    elif present < _SURE:
        flags.append("This only roughly fits what the samples showed")
    if found.certainty < _SURE:
        flags.append("It is not clear where this ends")
    if legible < LEGIBLE:
        flags.append("The print is hard to read")
    if _touches_unread(layout, found.span):
        flags.append("Some of the print here could not be read")
    return min(present, ahead) * found.certainty * legible, flags


def legibility(layout: Layout, span: Sequence[int]) -> float:
    return min(layout.pieces[index].score for index in span)


def _gist(text: str) -> tuple[str, str]:
    return "".join(filter(str.isdecimal, text)), letters(text) if not any(map(str.isdecimal, text)) else ""


def _touches_unread(layout: Layout, span: Sequence[int]) -> bool:
    page, reach = layout.document.pages[layout.pieces[span[0]].page], float(layout.heights[span[0]])
    lines = [box._replace(x0=box.x0 - reach, x1=box.x1 + reach) for box in layout.upright_boxes(span)]
    return any(line.overlaps(box) for line in lines for box in page.unread)
