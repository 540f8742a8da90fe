"""Finds a typed value on the page. Where that is not certain it finds nothing, since a wrong box teaches wrongly."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from core.extraction.checks import plain
from core.extraction.parsing import Style, date_readings, parse
from core.layout.layout import Layout, Span
from core.layout.wording import letters
from core.learning.comparing import meaning
from core.schema import Key, Label, Value
from core.teaching.lesson import overlap
from core.training.examples import FIGURE_TYPES

_CAPTION_TOKENS = 4
_NO_COINCIDENCE = 8  # a text this long that is printed twice is the same thing twice


def printings(layout: Layout, key: Key, style: Style, value: Value) -> dict[Label, Span]:
    """Every place where the page says what `value` means."""
    spans = _texts(layout, value.text or "") if key.kind == "text" else _figures(layout, key, style, value)
    return {
        Label(value.key, layout.pieces[span[0]].page, layout.displayed_boxes(span), value.row): span for span in spans
    }


def likeliest(
    layout: Layout,
    key: Key,
    places: dict[Label, Span],
    candidates: Sequence[Value],
    captions: Callable[[], Collection[str]],
) -> Label | None:
    """`candidates` are the model's own, best first, and `captions` gives the words before the field in the samples."""
    if len(places) <= 1:
        return next(iter(places), None)
    for candidate in candidates:
        for label in places:
            if candidate.page is not None and overlap(label, Label("", candidate.page, candidate.boxes)):
                return label
    known = captions()
    words = {label: caption(layout, span) for label, span in places.items()}
    scores = {label: len(own.intersection(known)) for label, own in words.items()}
    best = [label for label, score in scores.items() if score == max(scores.values())]
    captioned = scores[best[0]] > 0 and len({words[label] for label in best}) == 1
    lengthy = key.kind == "text" and len(layout.text(places[best[0]])) >= _NO_COINCIDENCE
    return best[0] if key.repeats == "one" and (captioned or lengthy) else None


def caption(layout: Layout, span: Span) -> frozenset[str]:
    """The words just before the span on its line."""
    start, line = layout.token_of[span[0]], layout.lines[layout.line_of[span[0]]]
    before = layout.token_texts[max(layout.token_of[line.start], start - _CAPTION_TOKENS) : start]
    return frozenset(filter(None, map(letters, before)))


def _figures(layout: Layout, key: Key, style: Style, value: Value) -> Iterator[Span]:
    wanted = meaning(value, key.kind)
    for token, text in zip(layout.tokens, layout.token_texts, strict=True):
        if token.type not in FIGURE_TYPES[key.kind]:
            continue
        if key.kind == "date":  # the clerk may be correcting the very order of day and month
            readings = date_readings(text)
        else:
            readings = [meaning(replace(value, value=parse(text, key.kind, style).value, text=None), key.kind)]
        if wanted in readings:
            yield tuple(range(token.start, token.stop))


def _texts(layout: Layout, text: str) -> list[Span]:
    """As it was typed or, failing that, whatever its punctuation."""
    return _runs(layout, text, lambda one: "".join(one.casefold().split())) or _runs(layout, text, plain)


def _runs(layout: Layout, text: str, reduce: Callable[[str], str]) -> list[Span]:
    """The runs of whole tokens on one page that reduce to what the text does."""
    reduced = [
        (token, own) for token, one in zip(layout.tokens, layout.token_texts, strict=True) if (own := reduce(one))
    ]
    edges = list(accumulate((len(own) for _, own in reduced), initial=0))
    token_at, wanted, spans = {edge: at for at, edge in enumerate(edges)}, reduce(text), []
    for match in re.finditer(f"(?={re.escape(wanted)})", "".join(own for _, own in reduced)) if wanted else ():
        if match.start() in token_at and (end := match.start() + len(wanted)) in token_at:
            start, stop = reduced[token_at[match.start()]][0].start, reduced[token_at[end] - 1][0].stop
            if layout.pieces[start].page == layout.pieces[stop - 1].page:
                spans.append(tuple(range(start, stop)))
    return spans
