"""Every way a printed date can be read. Choosing between them is left to `parsing`."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cache, lru_cache
from itertools import product

from babel import Locale

# A small "y" is a two-digit year at the front. The usual orders are the ones read without being taught.
USUAL_ORDERS = ("DMY", "MDY", "YMD")
ORDERS = (*USUAL_ORDERS, "yMD", "YDM", "yDM")

_LANGUAGES = "en de de_AT fr es it pt nl pl cs sk sl hr hu ro sv da no fi tr el ru uk"
_LONGEST = 80  # characters; no date with its weekday and time is longer
_YEARS_AHEAD = 20  # a two-digit year further off than this lies in the last century
_TIME = re.compile(
    r"(?:(?<=\d)t)?(?:[01]?\d|2[0-3])[:h][0-5]\d(?::[0-5]\d(?:\.\d+)?)? ?(?:[ap]\.?m\b\.?|uhr|hrs|h\b)?"
    r" ?(?:z\b|utc|gmt|ces?t|[ecmp][sd]t)?(?:[+-]\d\d:?\d\d$)?"
    r"|(?<=[./-]\d{4} )[012]?\d\.[0-5]\d$"
)
_SEPARATORS = re.compile(r"[\s.,/\-−–—‐‑'’()年月日:]+")
_SMALL_WORDS = frozenset(
    {
        "st",
        "nd",
        "rd",
        "th",
        "er",
        "of",
        "the",
        "at",
        "de",
        "del",
        "le",
        "el",
        "den",
        "am",
        "um",
        "r",
        "roku",
        "г",
        "года",
    }
)
_GLUED_MONTH = re.compile(r"(?:st|nd|rd|th|er)?(?:of|de)?(.+?)(?:del?)?")


@dataclass(frozen=True, slots=True)
class Reading:
    order: str
    day: date
    month_word: str | None = None  # as printed, without case or accents
    languages: frozenset[str] = frozenset()  # those in which the word means this month


@cache
def month_names() -> frozenset[str]:
    """Full and abbreviated, casefolded, with no full stop at the end."""
    return frozenset(name for name, _, _ in _names("months"))


@lru_cache(maxsize=8192)
def read_date(text: str) -> tuple[Reading, ...]:
    """Empty unless the whole text is one date, with at most a weekday and a time beside it."""
    if len(text) > _LONGEST:
        return ()
    tokens = re.findall(r"\d+|[^\d ]+", _SEPARATORS.sub(" ", _TIME.sub(" ", _fold(re.sub("[º°ª]", " ", text)))))
    if not 1 <= sum(token.isdecimal() for token in tokens) <= 3:
        return ()
    readings: list[Reading] = []
    for fields in _fields(tokens):
        for order in ORDERS:
            if parts := _cut(fields, order):
                readings += _readings(order, parts)
    return tuple(dict.fromkeys(readings))


def _fields(tokens: list[str]) -> Iterator[list[str]]:
    """The tokens that carry the date: the numbers alone, or the numbers and one word tried as the month."""
    words = [index for index, token in enumerate(tokens) if not token.isdecimal() and token not in _SMALL_WORDS]
    for month in (None, *words):
        if all(tokens[index] in _weekdays() for index in words if index != month):
            yield [token for index, token in enumerate(tokens) if token.isdecimal() or index == month]


def _cut(fields: list[str], order: str) -> dict[str, str] | None:
    """The day, month and year under this order, where need be by cutting digits that run together."""
    if len(fields) == 1 and len(run := fields[0]) in (6, 8):
        first = len(run) - 4 if order[0] in "Yy" else 2
        fields = [run[:first], run[first : first + 2], run[first + 2 :]]
    elif len(fields) == 2 and not fields[0].isdecimal() and len(fields[1]) in (5, 6):
        fields = [fields[0], fields[1][:-4], fields[1][-4:]]
    if len(fields) != 3:
        return None
    parts = dict(zip(order.upper(), fields, strict=True))
    year_lengths = {"Y": (4,), "y": (2,)}.get(order[0], (2, 4))
    sound = (parts["D"] + parts["Y"]).isdecimal() and len(parts["D"]) <= 2 and len(parts["Y"]) in year_lengths
    return parts if sound and (len(parts["M"]) <= 2 or not parts["M"].isdecimal()) else None


def _readings(order: str, parts: dict[str, str]) -> Iterator[Reading]:
    year = int(parts["Y"])
    if len(parts["Y"]) == 2:
        year += 2000 if 2000 + year <= date.today().year + _YEARS_AHEAD else 1900
    if not 1900 <= year < 2100:
        return
    word = None if parts["M"].isdecimal() else parts["M"]
    months = _months_called(word) if word else {int(parts["M"]): set()}
    for month, languages in sorted(months.items()):
        try:
            yield Reading(order, date(year, month, int(parts["D"])), word, frozenset(languages))
        except ValueError:
            continue


@lru_cache(maxsize=1024)
def _months_called(word: str) -> dict[int, set[str]]:
    """The months that a word may name, each with its languages. A standard name wins over a mere beginning."""
    names = _months()
    if word in names:
        return names[word]
    if (glued := _GLUED_MONTH.fullmatch(word)) and glued[1] in names:
        return names[glued[1]]
    months: dict[int, set[str]] = defaultdict(set)
    for name, meanings in names.items():
        if len(word) >= 3 and name.startswith(word):
            for month, languages in meanings.items():
                months[month] |= languages
    return months


@cache
def _months() -> dict[str, dict[int, set[str]]]:
    months: dict[str, dict[int, set[str]]] = {}
    for name, month, language in _names("months"):
        months.setdefault(_fold(name), {}).setdefault(month, set()).add(language)
    return months


@cache
def _weekdays() -> frozenset[str]:
    words = {word for name, _, _ in _names("days") for word in _SEPARATORS.split(_fold(name))}
    return frozenset(words | {"tues", "thur", "thurs"})


@cache
def _names(part: str) -> list[tuple[str, int, str]]:
    """Unicode CLDR's names of months or days, with their number and language."""
    names = []
    for language in _LANGUAGES.split():
        tables = getattr(Locale.parse(language), part)
        for context, width in product(("format", "stand-alone"), ("wide", "abbreviated")):
            names += [(name.casefold().rstrip("."), n, language[:2]) for n, name in tables[context][width].items()]
    return [entry for entry in names if part == "days" or _fold(entry[0]).isalpha()]


def _fold(text: str) -> str:
    """Without case or accents, which OCR and capitals lose."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("ı", "i"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
