"""One document's habits of writing: its language, captions, dates and amounts."""

import re
import string
from datetime import date, timedelta

from babel.dates import format_date

from core.training.synthetic.dice import Dice
from core.training.synthetic.lexicon import Country, Family, language_captions, roles
from core.training.synthetic.phrases import Pair, Phrase, affixed, captioned, filled, joined, marked, plain

BRACES = re.compile(r"\{([^{}]*)\}")
MASKS = {"#": string.digits, "^": string.digits[1:], "?": string.ascii_uppercase}
DAYS_FROM_ISSUE = {
    "date": (0,),
    "due_date": (30, 14, 7, 10, 15, 21, 45, 60, 0),
    "order_date": (-2, -5, -9, -20),
    "delivery_date": (0, -1, -3, -6, 2),
    "period_start": (-31, -30, -35, -92),
    "period_end": (-1, 0, -4),
}


def _caption_list(role: str) -> str:
    return roles()[role].caption if role in roles() else role


class Writer:
    def __init__(self, dice: Dice, country: Country, family: Family) -> None:
        self.dice, self.country, self.family = dice, country, family
        self.english = dice.chance(country.english)
        self._borrowing = 0.3 if dice.chance(country.english) else 0.0
        self.day = date(2005, 1, 1) + timedelta(days=dice.randrange(9000))
        self.decimals = dice.favour(country.decimals)
        self.tax_rate = dice.favour(country.tax_rates)
        self.colon = dice.weighted({":": 5, "": 3, " :": 6 if country.language == "fr" else 1.2})
        self.affixes_inside = dice.chance(0.5)
        self._glue = dice.chance(0.15)
        self._capital_captions = dice.chance(0.15)
        self._settled = {"year": str(self.day.year), "yy": f"{self.day:%y}", "mm": f"{self.day:%m}"}
        for slot in ("tax", "symbol", "brand", "separators", "negative", "date_format", "money", "percent"):
            self._settled[slot] = self.text(slot)
        self._settled["domain"] = re.sub("[^a-z]", "", self._settled["brand"].lower())
        self._values: dict[str, str] = {}
        self.left_blank: list[str] = []  # roles whose caption is printed without a value
        self.implied: list[str] = []  # roles that another role's value stands for, so that they are not absent
        self.listed: list[str] = []  # roles that this document prints as a column

    def text(self, slot: str) -> str:
        return self._settled[slot] if slot in self._settled else self.expand(self.dice.choice(self.country.words[slot]))

    def expand(self, pattern: str) -> str:
        return BRACES.sub(lambda braces: self._inside_braces(braces[1]), pattern)

    def knows(self, role: str) -> bool:
        """Whether the document's language has a caption for the role."""
        return self.english or self.country.language == "en" or _caption_list(role) in self.country.captions

    def wording(self, role: str) -> str:
        """A caption, a title or a sentence, as the language files list them."""
        listed = _caption_list(role)
        own = self.country.language == "en" or not (self.english or self.dice.chance(self._borrowing))
        options = (own and self.country.captions.get(listed)) or language_captions("en").get(listed)
        if options:
            return self.expand(self.dice.favour(options))
        name = self.dice.favour(roles()[role].names[self.family])
        return name.title() if self.dice.chance(0.6) else name.capitalize()

    def caption(self, role: str, colon: str = "") -> Phrase:
        text = self.wording(role)
        return plain((text.upper() if self._capital_captions else text) + colon)

    def value(self, role: str) -> Phrase:
        """The role's value, which is the same wherever it is printed."""
        if role not in self._values:
            self._values[role] = self.invent(role)
        return marked(role, self._values[role])

    def pair(self, role: str, value: Phrase | None = None) -> Pair:
        if value == []:
            self.left_blank.append(role)
        return captioned(self.caption(role, self.colon), self.value(role) if value is None else value, role)

    def inline(self, pair: Pair) -> Phrase:
        caption, _ = pair
        glued = self._glue and caption and caption[-1].text[-1] in ":#.°"
        return joined(pair, "" if glued else " ")

    def sentence(self, name: str, **given: Phrase) -> Phrase:
        return filled(self.wording(name), lambda role: given[role] if role in given else self.value(role))

    def figure(self, number: float, decimals: int | None = None) -> str:
        separators = self.text("separators")
        text = f"{abs(number):,.{self.decimals if decimals is None else decimals}f}"
        text = text.translate({ord(","): separators[:-1], ord("."): separators[-1]})
        return self.text("negative").replace("N", text) if number < 0 else text

    def count(self, number: float) -> str:
        return f"{number:g}".replace(".", self.text("separators")[-1])

    def percent(self, role: str, rate: float) -> Phrase:
        digits = self.figure(rate, 2) if "0" in self.text("percent") else self.count(rate)
        return affixed([], marked(role, digits), plain(self.text("percent").lstrip("0")), inside=True)

    def amount(self, role: str | None, number: float, symbol: bool = False) -> Phrase:
        digits = marked(role, self.figure(number)) if role else plain(self.figure(number))
        if not symbol:
            return digits
        sign = marked("currency", self.text("symbol")) if role == "total" else plain(self.text("symbol"))
        style = self.text("money")
        space = plain(" " if " " in style else "")
        before, after = (sign + space, []) if style.startswith("¤") else ([], space + sign)
        return affixed(before, digits, after, self.affixes_inside)

    def date(self, day: date) -> str:
        text = format_date(day, self.text("date_format"), "en" if self.english else self.country.locale)
        return " ".join(text.split())

    def invent(self, role: str) -> str:
        kind, patterns = roles()[role].kind, roles()[role].values
        if kind == "date":
            return self.date(self.day + timedelta(days=self.dice.favour(DAYS_FROM_ISSUE.get(role, range(-400, 400)))))
        if kind == "amount":
            return self.figure(round(10 ** self.dice.uniform(1, 4.5)) * self.country.rate)
        return self.expand(self.dice.choice(patterns)) if patterns else self.text(role)

    def _inside_braces(self, content: str) -> str:
        if content in self._settled or content in self.country.words:
            return self.text(content)
        if content.islower():
            raise KeyError(content)
        return "".join(self.dice.choice(MASKS[char]) if char in MASKS else char for char in content)
