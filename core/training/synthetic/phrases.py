"""Text that remembers which parts of it are values and which are their captions."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

SLOT = re.compile(r"<([^A-Z>]*)([A-Z_]+)([^>]*)>")


@dataclass(frozen=True, eq=False)
class Mark:
    """One printed value. All the spans that carry the same mark make it up."""

    role: str


class Span(NamedTuple):
    text: str  # spans are printed end to end, so spaces and line breaks are part of the text
    marks: tuple[Mark, ...] = ()  # outermost first: a postcode lies inside an address
    caption_of: Mark | None = None
    opens: bool = False  # starts a new text run


Phrase = list[Span]
Pair = tuple[Phrase, Phrase]  # a caption and its value


def plain(text: str) -> Phrase:
    return [Span(text)] if text else []


def marked(role: str, content: str | Phrase) -> Phrase:
    mark = Mark(role)
    spans = plain(content) if isinstance(content, str) else content
    return [span._replace(marks=(mark, *span.marks)) for span in spans]


def joined(phrases: Iterable[Phrase], separator: str = " ") -> Phrase:
    """The phrases that are not empty, each as a run of its own."""
    whole: Phrase = []
    for phrase in filter(None, phrases):
        whole += [*plain(separator if whole else ""), phrase[0]._replace(opens=True), *phrase[1:]]
    return whole


def affixed(before: Phrase, value: Phrase, after: Phrase, inside: bool) -> Phrase:
    """A value with its sign or unit, which some people box with it (`inside`) and some leave out."""
    if not value:
        return []
    marks = value[-1].marks[:1] if inside else ()
    before, after = ([span._replace(marks=marks + span.marks) for span in affix] for affix in (before, after))
    return before + value + after


def captioned(caption: Phrase, value: Phrase, role: str) -> Pair:
    """Ties the caption, and anything between it and the value, to the value."""
    for place, span in enumerate(value):
        for mark in span.marks:
            if mark.role == role:
                caption, lead = ([s._replace(caption_of=mark) for s in part] for part in (caption, value[:place]))
                return caption, lead + value[place:]
    return caption, value


def filled(template: str, look_up: Callable[[str], Phrase], inside: bool = False, runs: bool = True) -> Phrase:
    """Fills slots such as <DATE> or <@PRICE>. An empty slot takes the rest of its brackets with it."""
    pieces = SLOT.split(template)
    parts = [plain(pieces[0])]
    for before, slot, after, literal in zip(*(pieces[start::4] for start in (1, 2, 3, 4)), strict=True):
        parts += [affixed(plain(before), look_up(slot.lower()), plain(after), inside), plain(literal)]
    return joined(parts, "") if runs else [span for part in parts for span in part]
