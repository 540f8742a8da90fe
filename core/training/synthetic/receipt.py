"""A till receipt, from the shop's name to its thanks."""

from core.document import Box
from core.training.synthetic.fonts import MONOSPACE
from core.training.synthetic.grid import Grid
from core.training.synthetic.parties import address, contacts
from core.training.synthetic.phrases import Phrase, captioned, joined, marked, plain
from core.training.synthetic.receipt_items import ItemLines
from core.training.synthetic.receipt_sums import receipt_sums
from core.training.synthetic.sheet import Sheet
from core.training.synthetic.sums import Sums
from core.training.synthetic.writer import Writer

TRADES = {"restaurant": 36, "cafe": 22, "grocery": 18, "retail": 11, "hardware": 9, "fuel": 4}
CONTACTS = {"seller_phone": 0.65, "seller_fax": 0.12, "seller_tax_id": 0.5, "seller_email": 0.06, "website": 0.1}
DETAILS = {"number": 0.85, "date": 0.97, "cashier": 0.5, "till": 0.2, "buyer_name": 0.08, "member_number": 0.06}
DINING_DETAILS = {"table": 0.5, "guests": 0.25, "order_number": 0.2}
CARD_DETAILS = {"card_number": 0.7, "approval_code": 0.5}


def draw_receipt(writer: Writer) -> Sheet:
    return _Receipt(writer).draw()


class _Receipt:
    def __init__(self, writer: Writer) -> None:
        self.writer, self.dice = writer, writer.dice
        dice = self.dice
        self.trade = dice.weighted(TRADES)
        self.dining = self.trade in ("restaurant", "cafe")
        self.sheet = Sheet(
            font=dice.weighted({MONOSPACE: 70, "sans": 20, "sans_bold": 6, "serif": 4}),
            size=dice.uniform(16, 36),
            leading=dice.uniform(1.08, 1.6),
            narrowing=dice.uniform(0.7, 1.05),
            capitals=dice.chance(0.35),
            accents=dice.chance(0.6),
            photographed=dice.chance(0.34),
        )
        self.width = self.sheet.measure(plain("0" * dice.choice((32, 32, 36, 40, 40, 42, 48))))
        self.y = 0.0

    def draw(self) -> Sheet:
        dice, sheet = self.dice, self.sheet
        whole = not sheet.photographed
        details_last = dice.chance(0.2)
        if whole:
            self._head()
        if not details_last and (whole or dice.chance(0.06)):
            self._details()
        count = dice.favour(range(1, 8 if whole else 6)) + (dice.randint(3, 9) if dice.chance(0.06) else 0)
        items = ItemLines(self.writer, self.trade, 1 if self.trade == "fuel" else count)
        self.y = items.write(sheet, self.width, self.y, headed=dice.chance(0.4 if whole else 0.07))
        self._rule()
        sums, by_card = receipt_sums(self.writer, items, self.dining)
        self._sums(sums)
        if whole:
            self._foot(sums, by_card, details_last)
        self._place_on_paper()
        return sheet

    def _write(self, phrase: Phrase, align: str = "c", scale: float = 1.0) -> None:
        self.y = self.sheet.write(phrase, 0, self.width, self.y, align, scale)

    def _rule(self) -> None:
        """Mostly a gap, since OCR seldom reads a row of dashes."""
        if self.dice.chance(0.03):
            dash = self.dice.choice("-=*")
            self._write(plain(dash * int(self.width / self.sheet.measure(plain(dash)))))
        else:
            self.y += self.sheet.line * self.dice.choice((0, 0.3, 0.6, 1, 1))

    def _head(self) -> None:
        writer, dice = self.writer, self.dice
        align, large = "c" if dice.chance(0.85) else "l", dice.choice((1, 1, 1.2, 1.5, 1.9))
        shop, company = writer.text("eatery" if self.dining else "shop"), writer.text("company")
        if dice.chance(0.1):
            self._write(writer.caption(dice.choice(("welcome", "receipt_title", "copy"))), align)
        if dice.chance(0.2):
            self._write(marked("brand", shop), align, large)
            name, large = marked("seller_name", company), 1
        else:
            name = marked("seller_name", dice.choice((shop, shop, company, f"{shop} {writer.text('legal_form')}")))
        registration = dice.weighted({"none": 74, "beside": 6, "bracketed": 10, "captioned": 10})
        bracketed = plain("(") + writer.value("registration") + plain(")")
        self._write(joined([name, bracketed if registration == "beside" else []]), align, large)
        if registration in ("bracketed", "captioned"):
            self._write(bracketed if registration == "bracketed" else writer.inline(writer.pair("registration")), align)
        elif dice.chance(0.12):
            self._write(plain(writer.text("slogan")), align)
        lines = [address(writer, "seller", dice.chance(0.2))] if dice.chance(0.92) else []
        for line in dice.jumbled(lines + contacts(writer, CONTACTS), 1.5):
            self._write(line, align)
        self._rule()
        if dice.chance(0.4):
            self._write(marked("title", writer.caption("receipt_title")), "c", dice.choice((1, 1, 1.3)))
            self._rule()

    def _details(self) -> None:
        writer, dice = self.writer, self.dice
        chances = DETAILS | (DINING_DETAILS if self.dining else {"pump": 0.9 * (self.trade == "fuel")})
        pairs = []
        for role in dice.jumbled([role for role in dice.some(chances) if writer.knows(role)], 4):
            value = writer.value(role)
            if role == "date" and dice.chance(0.65):
                value = joined([value, writer.value("time")], dice.favour((" ", "  ", " - ", ", ")))
            bare = dice.chance({"date": 0.45, "number": 0.12, "cashier": 0.1}.get(role, 0))
            pairs.append(([], value) if bare else writer.pair(role, value))
            if role == "date" and len(value) == 1 and dice.chance(0.7):
                pairs.append(writer.pair("time") if not bare else ([], writer.value("time")))
        style = dice.weighted({"two": 45, "aligned": 30, "lines": 25})
        if style == "aligned":
            rows = [self._colon_apart(*pair) if pair[0] else [pair[1]] for pair in pairs]
            grid = Grid(dice.choice(("ll", "ll", "lr")), wraps=1, fills=True)
            self.y = grid.write(self.sheet, rows, 0, self.width, self.y)
        else:
            self._flow([writer.inline(pair) for pair in pairs], paired=style == "two")
        if self.dining and dice.chance(0.2):
            self._write(writer.value("order_type"), dice.choice("lc"))
        self._rule()

    def _colon_apart(self, caption: Phrase, value: Phrase) -> list[Phrase]:
        """Tills pad captions so that their colons line up."""
        last = caption[-1]
        if not last.text.endswith(" :"):
            return [caption, value]
        return [[*caption[:-1], last._replace(text=last.text[:-2])], joined([[last._replace(text=":")], value])]

    def _flow(self, phrases: list[Phrase], paired: bool) -> None:
        while phrases:
            fits = sum(map(self.sheet.measure, phrases[:2])) < self.width - self.sheet.size
            taken = 2 if paired and fits else 1
            self.y = Grid("lr", spread=1).write(self.sheet, [phrases[:taken]], 0, self.width, self.y)
            phrases = phrases[taken:]

    def _sums(self, sums: Sums) -> None:
        dice, sheet = self.dice, self.sheet
        style = dice.weighted({"wide": 55, "indented": 17, "right": 23, "inline": 5})
        left = self.width * dice.uniform(0.1, 0.35) if style == "indented" else 0
        widest = max(sheet.measure(value) for _, value in sums.lines) + sheet.size * dice.uniform(0.7, 3)
        large, spaced = dice.choice((1, 1, 1, 1.25, 1.6)), dice.chance(0.4)
        colons_apart = sums.colon and style in ("wide", "indented") and dice.chance(0.4)
        for caption, value in sums.lines:
            if colons_apart and value and caption[-1].text == sums.colon:
                padding = (widest - sheet.measure(value)) / sheet.measure(plain(" "))
                caption, value = caption[:-1], joined([[caption[-1]._replace(text=":")], value], " " * round(padding))
            is_total = any(mark.role == "total" for span in value for mark in span.marks)
            self.y += sheet.line * 0.5 * (is_total and spaced)
            if style == "inline" or not value:
                self._write(self.writer.inline((caption, value)), "r" if value else "l")
            else:
                edge = self.width - widest if style == "right" else self.width - sheet.measure(value) - sheet.size
                fits = (sheet.measure(caption) + widest) * large < self.width - left
                scale = large if is_total and fits else 1
                edge = min(edge, self.width - (sheet.measure(value) + sheet.size / 2) * scale)
                edge = max(edge, self.width * 0.3)
                left = min(left, max(0, edge - sheet.measure(caption) * scale))
                below = sheet.write(caption, left, edge, self.y, "r" if style == "right" else "l", scale)
                self.y = max(below, sheet.write(value, edge + sheet.size / 3, self.width, self.y, "r", scale))
            self.y += sheet.line * 0.5 * (is_total and spaced)
        self._rule()

    def _foot(self, sums: Sums, by_card: bool, with_details: bool) -> None:
        writer, dice = self.writer, self.dice
        if by_card:
            self._flow([writer.inline(writer.pair(role)) for role in dice.some(CARD_DETAILS)], dice.chance(0.3))
        if sums.tax and dice.chance(0.35):
            self.y = sums.write_summary(self.sheet, 0, self.width, self.y)
            self._rule()
        if with_details:
            self._details()
        if dice.chance(0.07) and writer.knows("points"):
            self._write(writer.inline(captioned(writer.caption("points", ":"), writer.value("points"), "points")), "l")
        for wording in dice.jumbled(dice.some({"thanks": 0.8, "receipt_note": 0.35}), 2):
            self._write(writer.sentence(wording))
        if dice.chance(0.1):
            self._write(plain(writer.text("barcode")))

    def _place_on_paper(self) -> None:
        dice, size = self.dice, self.sheet.size
        if self.sheet.photographed and dice.chance(0.75):
            # The rest of the receipt and the table under it are in the picture, but were not read.
            beside = self.width * dice.uniform(0.05, 0.7)
            spare = max(size, (self.width + beside) * dice.uniform(1.2, 1.8) - self.y)
            left, top = beside * dice.uniform(0.2, 0.8), spare * dice.uniform(0.25, 0.75)
            self.sheet.paper = Box(-left, -top, self.width + beside - left, self.y + spare - top)
        else:
            left, right, top, bottom = (size * dice.uniform(0.3, most) for most in (3, 3, 7, 7))
            self.sheet.paper = Box(-left, -top, self.width + right, self.y + bottom)
