"""Text reduced to what stays the same between documents of one layout."""

import re
import unicodedata
from functools import lru_cache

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


def token_names(layout: Layout) -> list[str]:
    """A word stands for itself. Anything else, which will differ in the next document, stands for its type."""
    pairs = zip(layout.tokens, layout.token_texts, strict=True)
    return [letters(text) if token.type == "word" else f"<{token.type}>" for token, text in pairs]


def vocabulary(layout: Layout) -> frozenset[str]:
    return frozenset(name for name in token_names(layout) if len(name) > 2 and name[0] != "<")


def likeness(a: frozenset[str], b: frozenset[str]) -> float:
    """How much of their wording two documents share. A few common words prove little, hence the allowance."""
    return len(a & b) / (min(len(a), len(b)) + 10)
