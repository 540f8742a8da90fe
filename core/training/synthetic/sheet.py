"""Sets phrases in type: wraps and aligns them, and keeps the place of every character."""

import re
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from core.document import Box, Word
from core.training.synthetic.fonts import unaccented, widths
from core.training.synthetic.phrases import Phrase, Span

CHUNK = re.compile(r"\n| +|[^ \n]+")
ALIGNMENTS = {"l": 0.0, "c": 0.5, "r": 1.0}


class Part(NamedTuple):
    """The characters of a word that come from one span."""

    start: int
    end: int
    span: Span


@dataclass(slots=True)
class Printed:
    text: str
    parts: list[Part]
    edges: list[float]  # x of each character's start, then of the word's end
    top: float
    bottom: float
    row: float  # the top as it was set: equal for the words of one line, whatever wear does
    run: int

    def box(self, start: int = 0, end: int = -1) -> Box:
        return Box(self.edges[start], self.top, self.edges[end], self.bottom)

    def word(self) -> Word:
        starts = tuple(self.edges[:-1]) if len(self.parts) > 1 else ()
        return Word(self.text, self.box(), line=self.run, starts=starts)


@dataclass(slots=True)
class _Token:
    space: float  # before it; this and the width are in type sizes
    breaks: bool
    run: int
    text: str = ""
    width: float = 0.0
    parts: list[Part] = field(default_factory=list)


@dataclass
class Sheet:
    font: str
    size: float
    leading: float  # from line to line, in type sizes
    narrowing: float = 1.0  # below 1 for condensed type
    capitals: bool = False
    accents: bool = True
    paper: Box = Box(0, 0, 0, 0)  # noqa: RUF009 (immutable)
    photographed: bool = False
    words: list[Printed] = field(default_factory=list)

    @property
    def line(self) -> float:
        return self.size * self.leading

    def measure(self, phrase: Phrase) -> float:
        """The width of the phrase's longest line at the usual size."""
        lines = self._spelled("".join(span.text for span in phrase)).split("\n")
        return max(map(self._width, lines)) * self.size

    def write(self, phrase: Phrase, x0: float, x1: float, y: float, align: str = "l", scale: float = 1.0) -> float:
        """Sets the phrase between `x0` and `x1`, and returns the y of the next line."""
        tokens = self._tokens(phrase)
        if not tokens:
            return y
        size = min(self.size * scale, (x1 - x0) / max(token.space + token.width for token in tokens))
        advance, first_run = widths(self.font), self.words[-1].run + 1 if self.words else 0
        for line in _wrapped(tokens, (x1 - x0) / size):
            x = x0 + (x1 - x0 - size * sum(token.space + token.width for token in line)) * ALIGNMENTS[align]
            for token in line:
                steps = (advance[char] * size * self.narrowing for char in token.text)
                edges = list(accumulate(steps, initial=x + token.space * size))
                self.words.append(Printed(token.text, token.parts, edges, y, y + size, y, first_run + token.run))
                x = edges[-1]
            y += size * self.leading
        return y

    def _spelled(self, text: str) -> str:
        text = text.upper() if self.capitals else text
        return text if self.accents else unaccented(text)

    def _width(self, text: str) -> float:
        return sum(map(widths(self.font).__getitem__, text)) * self.narrowing

    def _tokens(self, phrase: Phrase) -> list[_Token]:
        tokens: list[_Token] = []
        space, breaks, run = 0.0, False, 0
        for span in phrase:
            run += span.opens
            for chunk in CHUNK.findall(self._spelled(span.text)):
                if chunk == "\n":
                    space, breaks = 0.0, True
                elif chunk[0] == " ":
                    space += self._width(chunk)
                else:
                    if space or breaks or not tokens:
                        tokens.append(_Token(space, breaks, run))
                    token, space, breaks = tokens[-1], 0.0, False
                    token.parts.append(Part(len(token.text), len(token.text) + len(chunk), span))
                    token.text += chunk
                    token.width += self._width(chunk)
        return tokens


def _wrapped(tokens: list[_Token], room: float) -> list[list[_Token]]:
    lines: list[list[_Token]] = [[]]
    used = 0.0
    for token in tokens:
        overflows = used + token.space + token.width > room + 1e-6
        if lines[-1] and (token.breaks or overflows):
            lines.append([])
            used = 0.0
            token.space *= token.breaks
        lines[-1].append(token)
        used += token.space + token.width
    return lines
