"""From printed text to a value, by the conventions that a template's samples and the document itself show."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

from core.document import TICKED, UNTICKED
from core.extraction.amounts import read_figure
from core.extraction.dates import USUAL_ORDERS, Reading, read_date
from core.schema import Key, Kind

# The conventions in each group are rivals: evidence for one counts against the others, and says nothing of the rest.
_RIVALS = ((".", ","), ("DMY", "MDY", "yMD", "yDM"), ("YMD", "YDM"))
_CLEAR_LEAD = 3  # a convention seen this many times as often as its rival makes the rival a slip
_TICKS = {
    **dict.fromkeys((TICKED, "☑", "✓", "✔", "✗", "✘", "■", "x", "[x]", "(x)", "yes", "true"), "true"),
    **dict.fromkeys((UNTICKED, "□", "[]", "()", "no", "false"), "false"),
}


@dataclass(frozen=True, slots=True)
class Style:
    """How one key's values are written."""

    # Decimal marks or date orders, likeliest first. Where two rivals are listed, the evidence is divided.
    conventions: tuple[str, ...] = ()
    long_fractions: bool = False  # amounts with three or more decimals are to be expected
    month_words: tuple[tuple[str, int], ...] = ()  # what the samples called which month
    languages: tuple[str, ...] = ()  # those that fit all of the samples' month names


@dataclass(frozen=True, slots=True)
class Parsed:
    value: str | None
    flags: tuple[str, ...] = ()
    currency: str | None = None


class _Proof(NamedTuple):
    """A text that can only have been written in one convention."""

    key: str
    convention: str
    stated: bool = False


def parse(text: str, kind: Kind, style: Style) -> Parsed:
    if kind == "date":
        return _parse_date(text, style)
    if kind in ("amount", "number"):
        return _parse_figure(text, kind, style)
    if kind == "tick":
        tick = _TICKS.get("".join(text.split()).casefold())
        return Parsed(tick, () if tick else ("This is not a tick box",))
    return Parsed(text)


def learn_styles(keys: Sequence[Key], examples: Mapping[str, Sequence[tuple[str, str | None]]]) -> dict[str, Style]:
    """`examples` gives each key's printed texts, each with its stated meaning or None."""
    shown = [(key, text, meaning) for key in keys for text, meaning in examples.get(key.name, ())]
    proofs = [proof for key, text, meaning in shown if (proof := _proof(key, text, meaning))]
    named = [
        readings[0]
        for key, text, meaning in shown
        if key.kind == "date" and (readings := _meant(text, meaning)) and len({r.day.month for r in readings}) == 1
    ]
    month_words = tuple(sorted({(r.month_word, r.day.month) for r in named if r.month_word}))
    spoken = [reading.languages for reading in named if reading.month_word]
    languages = tuple(sorted(frozenset.intersection(*spoken))) if spoken else ()

    styles = {}
    for key in keys:
        conventions: tuple[str, ...] = ()
        for rivals in _rivals(key):
            shared = [proof for proof in proofs if proof.convention in rivals]
            evidence = [proof for proof in shared if proof.key == key.name] or shared
            conventions += _leaders([proof for proof in evidence if proof.stated] or evidence)
        if key.kind == "date":
            styles[key.name] = Style(conventions, month_words=month_words, languages=languages)
        else:
            texts = [text for text, _ in examples.get(key.name, ())]
            styles[key.name] = Style(conventions, _has_long_fractions(texts, conventions))
    return styles


def adapt_styles(
    keys: Sequence[Key], styles: Mapping[str, Style], texts: Mapping[str, Sequence[str]]
) -> dict[str, Style]:
    """The styles for one document, whose own texts may prove that it departs from the samples."""
    adapted = {key.name: styles.get(key.name, Style()) for key in keys}
    taught = {name: style.conventions for name, style in adapted.items()}
    proofs = [
        proof
        for key in keys
        for text in dict.fromkeys(texts.get(key.name, ()))
        if (proof := _proof(key, text, None, taught[key.name]))
        # A date that only fits a rare order is more likely misread than a sign of that order.
        and (key.kind != "date" or proof.convention in (*USUAL_ORDERS, *taught[key.name]))
    ]
    for key in keys:
        conventions: tuple[str, ...] = ()
        for rivals in _rivals(key):
            known = tuple(convention for convention in taught[key.name] if convention in rivals)
            evidence = [proof for proof in proofs if proof.convention in rivals]
            if len(known) == 1:
                # A key that the samples showed in another convention says nothing of this one by keeping to it.
                evidence = [p for p in evidence if p.convention in known or p.convention not in taught[p.key]]
                evidence.append(_Proof(key.name, known[0]))
                departures = [proof for proof in evidence if proof.convention not in known]
                if len(departures) == len(evidence) - 1 > 1:
                    evidence = departures
            conventions += _leaders(evidence) or known
        style = adapted[key.name]
        long_fractions = style.long_fractions or _has_long_fractions(texts.get(key.name, ()), conventions, proven=True)
        adapted[key.name] = replace(style, conventions=conventions, long_fractions=long_fractions)
    return adapted


def infer_kind(text: str) -> Kind:
    """The kind that a first example suggests. Whatever may be an identifier is text, which keeps its zeros."""
    text = text.strip()
    if text in (TICKED, UNTICKED):
        return "tick"
    if not text.isdecimal() and any(reading.order in USUAL_ORDERS for reading in read_date(text)):
        return "date"
    figure = read_figure(text)
    if figure is None or figure.unit not in (None, "%") or re.match(r"0\d", text):
        return "text"
    if figure.unit:
        return "number"
    decimals = {_decimals(size) for size in figure.readings.values()}
    if 2 in decimals or (figure.currency and (re.search(r"\d[.,']\d", text) or not figure.currency.isalpha())):
        return "amount"
    return "number" if not figure.currency and (decimals != {0} or re.fullmatch(r"-?\d{1,3}", text)) else "text"


def date_readings(text: str) -> list[str]:
    """The ISO dates that the text could mean, likeliest first."""
    readings = read_date(text)
    likely = [r for r in readings if r.order in USUAL_ORDERS or (r.order == "yMD" and not r.month_word)]
    return list(dict.fromkeys(reading.day.isoformat() for reading in likely or readings))


def _parse_figure(text: str, kind: Kind, style: Style) -> Parsed:
    figure = read_figure(text)
    if figure is None or (kind == "amount" and figure.unit == "%"):
        return Parsed(None, (f"This cannot be read as {'an amount' if kind == 'amount' else 'a number'}",))
    possible = sorted(set(figure.readings.values()), key=_decimals)
    taught = [figure.readings[mark] for mark in style.conventions if mark in figure.readings]
    best = (taught or possible)[0]
    # Money seldom has three decimals, so "1.250" stays in doubt even where the full stop is the decimal mark.
    unusual = kind == "amount" and _decimals(best) == 3 and not style.long_fractions
    flags: tuple[str, ...] = ()
    if len(possible) > 1 and (len(taught) != 1 or unusual):
        flags = (f"This could mean {possible[0]:f} or {possible[1]:f}",)
    if kind == "amount" and figure.unit and not figure.unit.startswith("/"):  # it may be a tax code, or "million"
        flags += (f'"{figure.unit}" is printed beside the amount and is not part of the value',)
    return Parsed(f"{best:f}", flags, figure.currency)


def _parse_date(text: str, style: Style) -> Parsed:
    readings = _with_known_months(read_date(text), style)
    if not readings:
        return Parsed(None, ("This cannot be read as a date",))
    taught = [reading for order in style.conventions for reading in readings if reading.order == order]
    expected = taught or [reading for reading in readings if reading.order in USUAL_ORDERS]
    days = list(dict.fromkeys(reading.day for reading in expected or readings))
    spelt = " or ".join(f"{day.day} {day:%B %Y}" for day in days)
    flags: tuple[str, ...] = ()
    if len(days) > 1:
        flags = (f"This could mean {spelt}",)
    elif not expected and not readings[0].month_word:
        flags = (f"This is a date only if read in an unusual order, as {spelt}",)
    return Parsed(days[0].isoformat(), flags)


def _with_known_months(readings: Sequence[Reading], style: Style) -> Sequence[Reading]:
    """Settles a word that names two months ("jui", "listopada") as far as the samples allow."""
    if not readings or not (word := readings[0].month_word):
        return readings
    # A month that the samples abbreviate in another way is not the one meant.
    taken = {month for other, month in style.month_words if other != word and len(other) == len(word)}
    readings = [r for r in readings if (word, r.day.month) in style.month_words] or readings
    readings = [r for r in readings if r.languages.intersection(style.languages)] or readings
    return [r for r in readings if r.day.month not in taken] or readings


def _meant(text: str, meaning: str | None, taught: Sequence[str] = ()) -> list[Reading]:
    """The readings that agree with the stated meaning. A short year is taken to come last unless taught otherwise."""
    readings = read_date(text)
    agreeing = [reading for reading in readings if reading.day.isoformat() == meaning] or list(readings)
    return [reading for reading in agreeing if reading.order[0] != "y" or reading.order in taught] or agreeing


def _proof(key: Key, text: str, meaning: str | None, taught: Sequence[str] = ()) -> _Proof | None:
    fitting, stated = set(), False
    if key.kind == "date":
        readings = _meant(text, meaning, taught)
        stated = any(reading.day.isoformat() == meaning for reading in readings)
        # Where a month is named, its place says nothing about dates in figures.
        fitting = {reading.order for reading in readings if not reading.month_word or reading.order[0] == "y"}
    elif key.kind in ("amount", "number") and (figure := read_figure(text)):
        meant = Decimal(meaning) if meaning and re.fullmatch(r"-?\d+(\.\d+)?", meaning) else None
        agreeing = {mark for mark, size in figure.readings.items() if size == meant}
        fitting, stated = agreeing or set(figure.readings), bool(agreeing)
    return _Proof(key.name, fitting.pop(), stated) if len(fitting) == 1 else None


def _rivals(key: Key) -> Sequence[tuple[str, ...]]:
    return {"date": _RIVALS[1:], "amount": _RIVALS[:1], "number": _RIVALS[:1]}.get(key.kind, ())


def _leaders(proofs: Iterable[_Proof]) -> tuple[str, ...]:
    counts = Counter(proof.convention for proof in proofs).most_common()
    return tuple(convention for convention, count in counts if count * _CLEAR_LEAD > counts[0][1])


def _has_long_fractions(texts: Iterable[str], conventions: Sequence[str], proven: bool = False) -> bool:
    """`proven` leaves out the texts that could be read in two ways."""
    if not conventions or conventions[0] not in _RIVALS[0]:
        return False
    figures = [figure for text in texts if (figure := read_figure(text)) and not (proven and len(figure.readings) > 1)]
    return any(_decimals(figure.readings.get(conventions[0], Decimal(0))) >= 3 for figure in figures)


def _decimals(size: Decimal) -> int:
    return -int(size.as_tuple().exponent)
