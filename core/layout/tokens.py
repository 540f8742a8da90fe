"""Joins pieces into tokens: a whole date, time or amount, or else a word."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from core.document import TICKED, UNTICKED
from core.extraction.amounts import currency_marks
from core.extraction.dates import month_names
from core.layout.pieces import Piece

TokenType = Literal["word", "code", "mark", "integer", "amount", "date", "time", "tick"]


class Token(NamedTuple):
    start: int
    stop: int
    type: TokenType


# The patterns run over one letter a piece (see `_letter`), with a space wherever the page has one
# and an underscore for a space that may group thousands.
_DATE = (
    r"D|[dy] ?(?P<by>[-/]) ?d ?(?P=by) ?[dy]|d\. d\. [dy]"
    r"|d[.o]?[-/ ]?(?:o )?M[.,]?[-/ ]?(?:o )?[dy](?!:)|M\.?[-/ ]?do?(?:, ?|[-/ ])y|M\.? ?E|y[-/ ]M[-/ ]d"
)
_TIME = r"d:d(?::d)?(?: ?P)?"
_NUMERAL = r"(?:[dt](?:_t)*_T|[dt](?:_t)+|[dtyn][.,]-|[dtynfTE])"
_PRICED = rf"(?:[-+]?[$c]\.? ?[-+]?{_NUMERAL}|[-+]?{_NUMERAL}(?:-? ?[$c](?! ?[-+]?[dtynfTE]))?)"
_AMOUNT = rf"\({_PRICED}\)(?: ?[$c])?|[$c] ?\({_NUMERAL}\)|{_PRICED}(?:-(?![^ ])| ?R| ?%)?"
# A dash that follows other print is a hyphen, not a minus.
_FIGURE = re.compile(rf"(?P<date>{_DATE})|(?P<time>{_TIME})|(?:(?<![^ :=])|(?!-))(?:{_AMOUNT})")
_DOTTED_DATE = re.compile(r"\d{1,2}\.\d{1,2}\.(?:\d\d){1,2}|\d{4}\.\d\d\.\d\d")
_DECIMAL = re.compile(r"\d+[.,'’]\d+|[1-9]\d{0,2}(?:[.,'’]\d{2,3})+[.,'’]\d+")


def tokenise(pieces: Sequence[Piece], segment: range) -> Iterator[Token]:
    """The tokens of one segment, which together hold each of its pieces once."""
    letters, owners = "", []
    for index in segment:
        if index > segment.start and pieces[index].word != pieces[index - 1].word:
            letters += "_" if _groups_digits(pieces[index - 1], pieces[index]) else " "
            owners.append(index)
        letters += _letter(pieces[index].text)
        owners.append(index)
    done = segment.start
    for match in _FIGURE.finditer(letters):
        start, stop = owners[match.start()], owners[match.end() - 1] + 1
        type_ = _figure_type(match, letters)
        if type_:
            yield from _words(pieces, segment, done, start)
            yield Token(start, stop, type_)
            done = stop
    yield from _words(pieces, segment, done, segment.stop)


def _figure_type(match: re.Match[str], letters: str) -> TokenType | None:
    if match["date"]:
        return "date"
    if match["time"]:
        return "time"
    if re.match(r"[-/][dtynfTE]", letters[match.end() :]) and "$" not in match.group():
        return None
    if re.search(r"[fTE$_]|[.,]-|c[ .]| c", match.group()):
        return "amount"
    before, after = letters[: match.start()][-1:], letters[match.end() :][:1]
    # Digits glued to letters or dashes are part of a code, such as INV-17 or R0042.
    if "c" in match.group() or before not in " _:=" or after not in " _,":
        return None
    return "integer"


def _groups_digits(before: Piece, after: Piece) -> bool:
    """Whether the space could be a thousands separator, and not the gap between a quantity and a price."""
    if not (before.text.isdecimal() and len(before.text) <= 3 and re.fullmatch(r"\d{3}([.,]\d{1,4})?", after.text)):
        return False
    return "," in after.text or after.box.x0 - before.box.x1 < 0.85 * after.box.width / len(after.text)


@lru_cache(maxsize=1 << 16)
def _letter(text: str) -> str:
    """d, t, y: integers of up to 2, 3 and 4 digits; n: a longer one; f, T: decimals; D: a dotted date; M: a month."""
    if text.isdecimal():
        return "ddty"[len(text) - 1] if len(text) <= 4 else "n"
    if text[0].isdecimal():
        if _DOTTED_DATE.fullmatch(text):
            return "D"
        if not _DECIMAL.fullmatch(text):
            return "x"
        return "T" if re.fullmatch(r"\d{3}[.,]\d+", text) else "E" if re.fullmatch(r"\d\d?,\d{4}", text) else "f"
    folded = text.casefold()
    if folded in month_names():
        return "M"
    if folded in currency_marks() and not (len(text) == 3 and text.istitle()):  # Std is not STD
        return "c" if text.isalpha() else "$"
    if 3 <= len(text) <= 4 and any(name.startswith(folded) for name in month_names()):
        return "M"
    if text.isalpha():
        return {"am": "P", "pm": "P", "cr": "R"}.get(folded, "o" if len(text) <= 2 else "w")
    return {"−": "-", "–": "-", "#": "=", "：": ":"}.get(text, text if text in set("-+/.,:()%=") else "x")


def _words(pieces: Sequence[Piece], segment: range, start: int, stop: int) -> Iterator[Token]:
    """The tokens between two figures. Colons, leading dashes and marks that join a word to a figure stand alone."""

    def stands_alone(index: int) -> bool:
        text = pieces[index].text
        opens = index == segment.start or pieces[index - 1].word != pieces[index].word
        joins = (index == stop - 1 < segment[-1] and pieces[stop].word == pieces[index].word) or (
            index == first and not opens
        )
        leads = opens or pieces[index - 1].text in ":#："
        return text in ":#：" or text == ("-" if leads else "=") or (joins and not text[0].isalnum())

    first = start
    for index in range(start + 1, stop + 1):
        if (
            index == stop
            or pieces[index].word != pieces[index - 1].word
            or stands_alone(index)
            or stands_alone(index - 1)
        ):
            yield Token(start, index, _word_type("".join(piece.text for piece in pieces[start:index])))
            start = index


def _word_type(text: str) -> TokenType:
    if text in (TICKED, UNTICKED):
        return "tick"
    if text.isdecimal():
        return "integer"
    if any(map(str.isdecimal, text)):
        return "code"
    return "word" if any(map(str.isalpha, text)) and _letter(text) != "c" else "mark"
