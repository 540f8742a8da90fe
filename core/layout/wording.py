"""Text reduced to what stays the same between documents of one layout."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from core.layout.layout import Layout


@lru_cache(maxsize=1 << 16)
def letters(text: str) -> str:
    """Lower case, without accents, digits or punctuation, all of which OCR drops or confuses."""
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", text).casefold()))


@lru_cache(maxsize=1 << 16)
def shape(text: str) -> str:
    """INV-17 gives AAA-99."""
    return "".join("9" if c.isdecimal() else "A" if c.isupper() else "a" if c.isalpha() else c for c in text)


@lru_cache(maxsize=1 << 16)
def outline(text: str) -> str:
    """INV-17 gives A-9."""
    return re.sub(r"(.)\1+", r"\1", shape(text))


@lru_cache(maxsize=1 << 16)
def grams(text: str) -> tuple[str, ...]:
    """Runs of four letters, most of which survive a misread letter or a lost space."""
    padded = f"^{text}$"
    return tuple(dict.fromkeys(padded[start : start + 4] for start in range(max(1, len(padded) - 3))))


def is_code(text: str) -> bool:
    """Whether a third or more of it is digits, as in INV-17 and unlike a name or an address."""
    return 3 * sum(map(str.isdecimal, text)) >= len(text)


def token_names(layout: Layout) -> list[str]:
    """A word stands for itself. Anything else, which will differ in the next document, stands for its type."""
    pairs = zip(layout.tokens, layout.token_texts, strict=True)
    return [letters(text) if token.type == "word" else f"<{token.type}>" for token, text in pairs]


class Wording(NamedTuple):
    words: frozenset[str]
    captions: frozenset[str]  # the words outside running text, which may change while the layout stays


def wording(layout: Layout, without: Collection[int] = ()) -> Wording:
    """`without` lists pieces to leave out."""
    segments = [layout.segment_of[token.start] for token in layout.tokens]
    lengths = Counter(segments)
    named = zip(token_names(layout), segments, layout.tokens, strict=True)
    pairs = [(name, at) for name, at, token in named if name.isalpha() and len(name) > 2 and token.start not in without]
    return Wording(frozenset(name for name, _ in pairs), frozenset(name for name, at in pairs if lengths[at] <= 6))


def likeness(one: Wording, other: Wording) -> float:
    """How much of their wording two documents share. A few common words prove little, hence the allowance."""
    return max(len(a & b) / (min(len(a), len(b)) + 10) for a, b in zip(one, other, strict=True))
