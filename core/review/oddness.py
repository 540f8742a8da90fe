"""Which of one field's values stand out from the rest of the batch."""

import math
import re
import statistics
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from core.schema import Kind

_RARE = 0.2  # of the commonest form's count
_FAR = 4.0  # typical deviations from the median
_LEAST_SPREAD = {"date": 15.0, "amount": 0.25, "number": 0.25}  # in days, or powers of ten
_WORD, _WORDS, _DIGIT = re.compile(r"[^\W\d_]+"), re.compile(r"a(?:\W+a)+"), re.compile(r"\d")


class Seen(NamedTuple):
    """As little of a value as ranking needs, since a batch may hold very many."""

    text: str | None
    value: str | None
    confidence: float
    flagged: bool


def oddest_first(values: Sequence[Seen], kind: Kind) -> list[tuple[int, str]]:
    """Each value's index, and what is odd about it if anything is. Those that are flagged lead."""
    forms = [_form(one.text, kind) for one in values]
    counts, sizes = Counter(forms), [_size(one.value, kind) for one in values]
    commonest = max(counts.values(), default=1)
    known = [size for size in sizes if size is not None]
    middle = statistics.median(known) if known else 0.0
    spread = max(_LEAST_SPREAD.get(kind, 1.0), statistics.median([abs(size - middle) for size in known] or [0]))
    negative = sum((one.value or "").startswith("-") for one in values) / (len(known) or 1)
    scores, reasons = [], []
    for one, form, size in zip(values, forms, sizes, strict=True):
        rarity, distance = 1 - counts[form] / commonest, 0.0 if size is None else (size - middle) / spread
        reason = ""
        if abs(distance) > _FAR:
            words = ("earlier", "later") if kind == "date" else ("smaller", "larger")
            reason = f"Much {words[distance > 0]} than the others"
        elif size is not None and (one.value or "").startswith("-") and negative <= _RARE:
            reason = "Negative, unlike the others"
        elif rarity >= 1 - _RARE:
            reason = "Most of the others have one" if one.text is None else "Written unlike the others"
        doubt = 0.0 if one.text is None else 1 - one.confidence
        scores.append(100 * one.flagged + 10 * bool(reason) + rarity + doubt + min(abs(distance) / _FAR, 3))
        reasons.append(reason)
    return [(index, reasons[index]) for index in sorted(range(len(values)), key=scores.__getitem__, reverse=True)]


def _form(text: str | None, kind: Kind) -> str | None:
    """A code is told by its length, a figure by its decimals, and a name by having no digits."""
    if text is None:
        return None
    form = _WORDS.sub("a", _WORD.sub("a", _DIGIT.sub("9", text)))
    if kind in ("amount", "number"):
        return re.sub(r"9+(?:\W999)*(?!9)", "9", form.replace("-", ""), count=1)
    return re.sub("(?<!9)9(?!9)", "99", form) if kind == "date" else form


def _size(value: str | None, kind: Kind) -> float | None:
    if value and kind in _LEAST_SPREAD:
        with suppress(ValueError):
            return date.fromisoformat(value).toordinal() if kind == "date" else math.log10(abs(float(value)) + 0.01)
    return None
