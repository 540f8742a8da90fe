"""Catches OCR slips: a value that departs from its field's form is read again, more carefully."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from core.extraction.checks import plain
from core.extraction.parsing import Style, parse
from core.layout.layout import Layout, Span
from core.layout.wording import shape
from core.schema import Key, OcrEngine

# What a character may have been mistaken for, by the class that was expected in its place.
_LOOKALIKES = {
    "9": dict(zip("OoDQUIil|!ZzSsGbTB", "000001111122556678", strict=True)),
    "A": dict(zip("012568", "OIZSGB", strict=True)),
    "/": dict.fromkeys("17Il|", "/"),
    ".": dict.fromkeys(",:'-", "."),
    ":": dict.fromkeys(".;18 ", ":"),
}


_NEAR_YEARS = 1


class Look(NamedTuple):
    meant: str  # the first reading, unless another fits the form better
    agreement: float | None  # from 0 to 1: how far the crop, read again, bore the first reading out


@dataclass(frozen=True)
class Form:
    """How a key's values look in the samples."""

    key: Key
    style: Style
    texts: Sequence[str]

    @property
    def _codes(self) -> set[str]:
        """The shapes of its values, if they are codes such as INV-17 and not free text."""
        is_code = all(" " not in text and sum(map(str.isdecimal, text)) > 2 for text in self.texts)
        return {shape(text) for text in self.texts} if is_code or self.key.kind == "date" else set()

    def fits(self, text: str) -> bool:
        if self.key.kind == "text":
            # A code of a new length is a new code. One of a known length with a letter among its digits is a slip.
            return (
                not any(self._mended(text, wanted) not in (None, text) for wanted in self._codes)
                or shape(text) in self._codes
            )
        if parse(text, self.key.kind, self.style).value is None:
            return False
        cents = self.key.kind == "amount" and self.texts and all(map(_has_cents, self.texts))
        return not cents or _has_cents(text)

    def is_far(self, text: str) -> bool:
        """Whether it is a date from another time than the samples', as a misread year gives."""
        days = [parse(own, "date", self.style).value for own in (text, *self.texts) if self.key.kind == "date"]
        year, *shown = [int(day[:4]) for day in days if day] or [0]
        return bool(shown) and min(abs(year - own) for own in shown) > _NEAR_YEARS

    def same(self, one: str, other: str) -> bool:
        """Whether two readings mean the same. A crop may catch or lose a currency sign or a full stop."""
        if self.key.kind == "text":
            return plain(one) == plain(other)
        return parse(one, self.key.kind, self.style).value == parse(other, self.key.kind, self.style).value

    def guesses(self, text: str) -> Iterator[str]:
        """The text with lookalike characters swapped so that it has a sample's shape."""
        shapes = self._codes
        if self.key.kind == "amount" and re.search(r"\d[-:;'~ ]\d\d$", text):
            text = f"{text[:-3]}{',' if ',' in self.style.conventions[:1] else '.'}{text[-2:]}"
        if self.key.kind in ("amount", "number"):
            shapes = {re.sub(r"[^.,-]", "9", text)} if 3 * sum(map(str.isdecimal, text)) > len(text) else set()
        return (mended for wanted in sorted(shapes) if (mended := self._mended(text, wanted)))

    @staticmethod
    def _mended(text: str, wanted: str) -> str | None:
        if len(text) != len(wanted):
            return None
        mended = [
            c if shape(c) == kind else _LOOKALIKES.get(kind, {}).get(c, "")
            for c, kind in zip(text, wanted, strict=True)
        ]
        return "".join(mended) if all(mended) else None


def second_look(layout: Layout, span: Span, form: Form, ocr: OcrEngine) -> Look:
    from core.reading.closeup import reread  # brings in OpenCV, which most documents never need

    text, number = layout.text(span), layout.pieces[span[0]].page
    document, boxes = layout.document, layout.upright_boxes(span)
    looks = []
    if document.file and len(boxes) == 1:
        looks = reread(Path(document.file), number, document.pages[number], boxes[0], ocr)
    # A reading that fits is overruled only by one that most of the looks agree on.
    readings = [reading for reading, score in looks if score > 0.55 or not form.fits(text)]
    near = [reading for reading in readings if Levenshtein.distance(reading, text) <= 1 + len(text) // 5]
    meant = next(filter(form.fits, (*near, *([] if form.fits(text) else form.guesses(text)))), text)
    agreement = sum(score for reading, score in looks if form.same(reading, text)) if looks else None
    return Look(text if form.fits(text) and form.same(meant, text) else meant, agreement)


def _has_cents(text: str) -> bool:
    return bool(re.search(r"[.,](\d\d(?![\d.,]?\d)|-)", text))
