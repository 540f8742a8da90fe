"""Every way a printed amount or number can be read. Choosing between them is left to `parsing`."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache

from price_parser.parser import OTHER_CURRENCY_SYMBOLS, SAFE_CURRENCY_SYMBOLS, parse_number

_LONGEST = 80  # characters; no figure with its signs and currency is longer
_SAME_AS = str.maketrans(
    dict.fromkeys("−–—‐‑‒", "-") | dict.fromkeys("’‘`´ʼ′", "'") | dict.fromkeys("\u00ad\u200b", "")
)
_PARTS = re.compile(r"(?P<before>\D*?)(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?P<no_cents> ?[.,] ?-{1,2})?(?P<after>.*)")
_UNIT = re.compile(r"(?:/ ?)?[^\W\d_]+(?:[ /.]{1,2}[^\W\d_]+)?(?:\(s\))?[²³]?|[%‰°×]|°[CF]")
# Letters that OCR mistakes for digits, and "k" for thousands, would change the figure if taken for a unit.
_NOT_A_UNIT = re.compile(r"[OoIlSsBZz]+|[Kk]")
# After these a full stop ends the abbreviation ("Rs.50"); after other marks it starts the cents ("RM.50").
_DOTTED_MARKS = frozenset({"b/", "bs", "fr", "kr", "ksh", "nu", "rp", "rs", "s/", "sfr", "tk"})


def _shape(decimal_mark: str, group_mark: str) -> re.Pattern[str]:
    thousands = rf"[1-9]\d{{0,2}}(?P<group>[{group_mark}' ])\d{{3}}(?:(?P=group)\d{{3}})*"
    lakhs = rf"[1-9]\d?(?:[{group_mark}]\d\d)+[{group_mark}]\d{{3}}"
    return re.compile(rf"(?:\d*|{thousands}|{lakhs})(?:[{decimal_mark}]\d+)?")


_SHAPES = {".": _shape(".", ","), ",": _shape(",", ".")}


@dataclass(frozen=True, slots=True)
class Figure:
    readings: dict[str, Decimal]  # by decimal mark; only the marks that the digits allow
    currency: str | None  # as printed
    unit: str | None  # any other word or sign beside it: "%", "kg", "/h", "net"


@cache
def currency_marks() -> frozenset[str]:
    """Symbols, ISO codes and local abbreviations, casefolded and with no full stop at the end."""
    listed = {mark.casefold().strip(". \u200f") for mark in (*SAFE_CURRENCY_SYMBOLS, *OTHER_CURRENCY_SYMBOLS)}
    return frozenset(listed | _DOTTED_MARKS | {"r", "zl", "kc", "euros", "dollars", "元", "sle", "ves", "xcg", "zwg"})


@lru_cache(maxsize=8192)
def read_figure(text: str) -> Figure | None:
    """None unless the whole text is one figure with its sign, currency or unit."""
    if len(text) > _LONGEST or not (parts := _PARTS.fullmatch(_tidy(text))):
        return None
    before, digits, after = parts["before"], parts["digits"], parts["after"]
    if digits[0] == "." and before[-1:].strip() and _stop_ends_a_mark(before, digits):
        before, digits = before + ".", digits[1:]
    digits = re.sub(r" ?([.,']) ?", r"\1", digits) + (parts["no_cents"].strip()[0] + "00" if parts["no_cents"] else "")

    bracketed = "(" in before and ")" in after
    if bracketed:
        before, after = before.replace("(", "", 1), after.replace(")", "", 1)
    negative = "-" in before or after.startswith("-") or after.endswith(("-", "- "))
    before, after = re.sub(r"[-+]", "", before).strip(), after.strip("- ")
    if ledger := re.fullmatch(r"(.*?) ?(cr|dr)", after, re.IGNORECASE):
        if not _currency(after):  # IDR ends like a debit
            after, negative = ledger[1], negative or ledger[2].casefold() == "cr"
    elif ledger := re.match(r"(cr|dr)\b\.? ?(.*)", before, re.IGNORECASE):
        before, negative = ledger[2], negative or ledger[1].casefold() == "cr"

    unit = None
    if before in ("%", "x", "X", "×"):
        before, unit = "", before
    if after and not _currency(after):
        first = re.split("[ /]", after)[0]
        after, unit = (first, after.removeprefix(first).strip()) if _currency(first) else ("", after)
        litres = parts["after"] == " l"
        if unit[:1].isnumeric() or not _UNIT.fullmatch(unit) or (_NOT_A_UNIT.fullmatch(unit) and not litres):
            return None
    if before and not _currency(before):
        return None
    negative |= bracketed and unit != "%"  # "VAT (19%)" is an aside, not a credit

    readings = {}
    for mark, shape in _SHAPES.items():
        if shape.fullmatch(digits) and (size := parse_number(digits.replace("'", ""), mark)) is not None:
            readings[mark] = size.copy_negate() if negative and size else size
    currency = max(before, after, key=len)  # "$ 12.00 CAD": the code says more
    return Figure(readings, currency or None, unit) if readings else None


def _tidy(text: str) -> str:
    # Raised digits and fractions are left alone: normalised, "12⁵⁰" would read as 1250.
    plain = (
        c if unicodedata.category(c) == "No" else unicodedata.normalize("NFKC", c) for c in text.translate(_SAME_AS)
    )
    spaced = re.sub(r"(?<=\d)€ ?(\d\d)$", r",\1 €", " ".join("".join(plain).split()))  # 12€50
    return spaced.lstrip("*:=@ ").rstrip("*.,:; ").removesuffix("/-")


def _stop_ends_a_mark(before: str, digits: str) -> bool:
    mark = before.lstrip("(-+ ").casefold()
    return mark in _DOTTED_MARKS or (mark.isalpha() and not re.fullmatch(r"\.\d\d?", digits))


def _currency(text: str) -> bool:
    """One mark, or a code and a symbol together ("USD $")."""
    marks, text = currency_marks(), text.casefold().rstrip(". ")
    return text in marks or (text[:-1].rstrip() in marks and text[-1] in marks and not text[-1].isalpha())
