"""Context features of one step along a value, from its last piece to a successor. They decide where it ends."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from core.layout.layout import Layout, Span
from core.layout.neighbours import NOTHING, successors
from core.layout.wording import grams, letters, outline
from core.schema import Key

_TIGHT = 1.4  # text heights from one line of a paragraph to the next
STOP = 2  # the third choice at each step, after the two successors

# Log-odds of going on rather than stopping, before any sample is seen. Fit moves them only as far as it must.
_ANY_KIND = {"in figure": 7.0, "grouped": 7.0, "ungrouped": -4.0, "caption": -2.5, "glued to a date": -6.0}
_TEXT = {
    "in word": 5.0,
    "in brackets": 2.0,
    "glued": 2.0,
    "space": 3.0,
    "gap": -3.0,
    "wrap": -3.0,
    "wrap early": -3.0,
    "wrap far": -2.0,
}
_CELL_TEXT = {"wrap flush and alone": 3.0, "wrap like a paragraph": 6.0}
_FIGURE = {"in word": 3.0, "glued": -2.0, "space": -4.0, "gap": -7.0, "wrap": -7.0}


class Step(NamedTuple):
    options: tuple[int, int]
    choice: int  # the index of an option, or STOP


def prior(key: Key, values: Sequence[tuple[Layout, Span]] = ()) -> dict[str, float]:
    """What stands next to a field's labelled `values` is taken to be a caption, which a longer value stops at."""
    if key.kind != "text":
        return _ANY_KIND | _FIGURE
    if key.repeats != "one":
        return _ANY_KIND | _TEXT | (_CELL_TEXT if key.repeats == "column" else {})
    beyond = [(layout, option) for layout, span in values for option in successors(layout, span) if option != NOTHING]
    return _ANY_KIND | _TEXT | {name: -1.5 for layout, option in beyond for name in _opening(_ahead(layout, option))}


def steps_along(layout: Layout, span: Span) -> Iterator[Step]:
    """The choice made after each piece of a labelled value; NOTHING where the label jumps elsewhere."""
    for length in range(1, len(span) + 1):
        options = successors(layout, span[:length])
        if length == len(span):
            yield Step(options, STOP)
        else:
            # A rough box may skip a piece, so it is the line that tells which way the value went.
            lines = [NOTHING if option == NOTHING else layout.line_of[option] for option in options]
            line = layout.line_of[span[length]]
            yield Step(options, lines.index(line) if line in lines else NOTHING)


def step_score(weights: Mapping[str, float], layout: Layout, span: Span, option: int) -> float:
    return sum(weights.get(name, 0.0) * value for name, value in step_features(layout, span, option).items())


def step_features(layout: Layout, span: Span, option: int) -> dict[str, float]:
    last = span[-1]
    token = layout.token_at(option)
    if layout.token_of[last] == layout.token_of[option]:
        if token.type in ("date", "time", "amount"):
            return {"in figure": 1.0}
        return {"in word": 1.0, f"in word {outline(layout.pieces[option].text)}": 1.0}
    wraps = layout.line_of[option] != layout.line_of[last]
    apart = layout.segment_of[option] != layout.segment_of[last]
    move = "wrap" if wraps else "gap" if apart else "glued" if layout.glued(last, option) else "space"
    text, previous = layout.token_texts[layout.token_of[option]], layout.token_at(last)
    segment = layout.segments[layout.segment_of[option]]
    ahead = _ahead(layout, option)
    facts = [
        f"to {token.type}",
        f"from {previous.type} to {token.type}",
        f"to {letters(text) or outline(text)}.",
        f"from {outline(layout.pieces[last].text)}",
    ]
    features = {move: 1.0} | {f"{move} {fact}": 1.0 for fact in facts}
    opening = _opening(ahead)
    features |= {name: 1.3 * len(opening) ** -0.5 for name in opening}
    if token.type == "word" and ":" in "".join(ahead.split()[:2]) and not ahead.split(":")[1][:1].isdecimal():
        features["caption"] = 1.0
    if (
        move == "glued"
        and layout.token_at(min(token.stop, segment[-1]) if token.type == "mark" else option).type == "date"
    ):
        features["glued to a date"] = 1.0
    if move != "gap" and (written := layout.text(span)).count("(") > written.count(")"):
        features["in brackets"] = 1.0
    if (group := layout.pieces[last].group) is not None:
        features["grouped" if layout.pieces[option].group == group else "ungrouped"] = 1.0
    if wraps:
        features |= dict.fromkeys(_wrap_facts(layout, span, option), 1.0)
    else:
        gap = (layout.boxes[option, 0] - layout.boxes[last, 2]) / layout.heights[last]
        features[f"{move} of {bisect_left((0.55, 1.5, 3), gap)}"] = 0.7
        features[f"{move} after {min(len(set(layout.token_of[list(span)])), 4)}"] = 0.7
    return features


def _ahead(layout: Layout, piece: int) -> str:
    return layout.text(range(piece, min(layout.segments[layout.segment_of[piece]].stop, piece + 12)))


@lru_cache(maxsize=1 << 12)
def _opening(text: str) -> tuple[str, ...]:
    words = letters(text)[:10]
    return tuple(f"to {gram}" for gram in grams(words)) if words else ()


def _wrap_facts(layout: Layout, span: Span, option: int) -> Iterator[str]:
    last, height = span[-1], layout.heights[span[-1]]
    drop = (
        (layout.boxes[option, 1] + layout.boxes[option, 3] - layout.boxes[last, 1] - layout.boxes[last, 3]) / 2 / height
    )
    flush = abs(layout.boxes[option, 0] - layout.boxes[span, 0].min()) < 0.5 * height
    line, segment = layout.lines[layout.line_of[option]], layout.segments[layout.segment_of[option]]
    # A new row would have figures beside it. Text well to the left is another block.
    beside = [i for i in line if i not in segment and layout.boxes[i, 2] > layout.boxes[option, 0] - 10 * height]
    alone = all(layout.token_at(index).type in ("word", "mark") for index in beside)
    yield f"wrap after {min(len(set(layout.line_of[list(span)])), 5)} lines"
    yield "wrap tight" if drop < _TIGHT else "wrap loose" if drop < 1.9 else "wrap far"
    yield f"wrap flush {flush}"
    yield f"wrap alone {alone}"
    if flush and alone:
        yield "wrap flush and alone"
    if flush and alone and drop < _TIGHT:
        yield "wrap like a paragraph"
    if abs(np.log(layout.heights[option] / height)) > 0.2:
        yield "wrap to another size"
    if last + 1 < layout.segments[layout.segment_of[last]].stop:
        yield "wrap early"
