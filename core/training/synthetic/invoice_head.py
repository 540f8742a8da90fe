"""Everything above an invoice's table: the parties, the title and the captioned details."""

from core.training.synthetic.grid import Grid
from core.training.synthetic.lexicon import load, roles
from core.training.synthetic.parties import address, contacts
from core.training.synthetic.phrases import Pair, Phrase, captioned, joined, marked, plain
from core.training.synthetic.sheet import Sheet
from core.training.synthetic.writer import Writer

SELLER_CONTACTS = {"seller_phone": 0.45, "seller_fax": 0.1, "seller_email": 0.33, "website": 0.2}
BUYER_CONTACTS = {"buyer_tax_id": 0.25, "buyer_phone": 0.1, "buyer_email": 0.1}
DETAILS = {
    "number": 0.97,
    "date": 0.98,
    "due_date": 0.5,
    "order_number": 0.35,
    "customer_number": 0.33,
    "order_date": 0.08,
    "delivery_date": 0.17,
    "delivery_note": 0.07,
    "period": 0.13,
    "terms": 0.2,
    "payment_method": 0.12,
    "salesperson": 0.1,
    "currency": 0.05,
    "total": 0.08,
    "page": 0.1,
}


class Head:
    def __init__(self, writer: Writer, sheet: Sheet, title: str, total: float) -> None:
        self.writer, self.sheet, self.dice = writer, sheet, writer.dice
        self.title, self.total = title, total
        dice = self.dice
        self.has_address = dice.chance(0.82)
        self.logo_only = not self.has_address and dice.chance(0.4)
        self.party_captions = dice.chance(0.6)
        wanted = dice.some(DETAILS)
        if self.title == "order_title":
            writer.implied += ["order_number", "order_date"]
            wanted = [role for role in wanted if role not in (*writer.implied, "due_date")]
        self.in_title = wanted[: dice.weighted({0: 65, 1: 22, 2: 13})] if wanted[:2] == ["number", "date"] else []
        if writer.knows("particulars"):
            particulars = [role.id for role in roles().values() if role.group == "particulars"]
            wanted += dice.sample(particulars, dice.weighted({0: 55, 1: 18, 2: 12, 3: 8, 5: 7}))
        self.details = dice.jumbled([role for role in wanted[len(self.in_title) :] if writer.knows(role)], 2.6)

    def write(self, x0: float, x1: float, y: float) -> float:
        dice, sheet = self.dice, self.sheet
        bands = [band.split("|") for band in dice.choice(load("arrangements")["invoice_heads"]).split("/")]
        blocks = [block for band in bands for block in band]
        shares = blocks.count("details")
        details = [self.details[start::shares] for start in range(shares)]
        for band in bands:
            width, bottom = (x1 - x0) / len(band), y
            for place, block in enumerate(band):
                left, right = x0 + width * place, x0 + width * (place + 1)
                last = place == len(band) - 1
                right -= 0 if last else sheet.size * 1.5
                left += width * dice.uniform(0, 0.25) * (place > 0 and len(band) == 2)
                align = "r" if place and last and dice.chance(0.4) else "l"
                if len(band) == 1 and block in ("seller", "title"):
                    align = dice.choice("llcr")
                top = y + sheet.line * dice.choice((0, 0, 0, 0.5, 1))
                if block == "details":
                    bottom = max(bottom, self._details(details.pop(0), left, right, top, align, len(band) == 1))
                elif block:
                    bottom = max(bottom, self._block(block, left, right, top, align))
            y = bottom + sheet.line * dice.uniform(0.6, 3)
        return y

    def _block(self, block: str, x0: float, x1: float, y: float, align: str) -> float:
        writer, dice, sheet = self.writer, self.dice, self.sheet
        if block == "title":
            return sheet.write(self._title(), x0, x1, y, align, dice.uniform(1.1, 1.6 if self.in_title else 2.6))
        name = writer.value(f"{block}_name")
        scale = dice.choice((1, 1, 1.2, 1.5, 1.9)) if block == "seller" else dice.choice((1, 1, 1.15))
        if block == "seller" and self.logo_only:
            return y + sheet.line * dice.uniform(2, 4)
        if block == "buyer" and not self.party_captions and dice.chance(0.25):
            # The sender's line that shows in an envelope's window.
            sender = [writer.value("seller_name"), plain(writer.text("street")), plain(writer.text("city"))]
            y = sheet.write(joined(sender, dice.choice((" - ", " · ", ", "))), x0, x1, y, align, 0.7) + sheet.size / 2
        if block == "delivery" or (self.party_captions and (block == "buyer" or y > 110 or dice.chance(0.2))):
            caption, name = captioned(writer.caption(block, writer.colon), name, f"{block}_name")
            scale = min(scale, 1.15)
            if align == "l" and sheet.measure(caption) < (x1 - x0) * 0.35 and dice.chance(0.22):
                sheet.write(caption, x0, x1, y)
                x0 += sheet.measure(caption) + sheet.size * dice.uniform(0.4, 2)
            else:
                y = sheet.write(caption, x0, x1, y, align) + sheet.size * dice.uniform(0, 0.6)
        y = sheet.write(name, x0, x1, y, align, scale)
        return sheet.write(joined(self._party_lines(block), "\n"), x0, x1, y, align)

    def _party_lines(self, party: str) -> list[Phrase]:
        writer, dice = self.writer, self.dice
        if party == "seller" and not self.has_address:
            return [plain(writer.text("slogan"))] if dice.chance(0.3) else []
        lines = [address(writer, party, one_line=dice.chance(0.15))]
        if dice.chance(0.08):
            lines[0] = writer.inline(captioned(writer.caption("seller_address", ":"), lines[0], f"{party}_address"))
        if party == "seller":
            return lines + contacts(writer, SELLER_CONTACTS | {"seller_tax_id": 0.4, "registration": 0.1})
        if party == "buyer" and dice.chance(0.17):
            lines.insert(0, writer.inline(writer.pair("contact")) if dice.chance(0.6) else writer.value("contact"))
        return lines + (contacts(writer, BUYER_CONTACTS) if party == "buyer" else [])

    def _title(self) -> Phrase:
        writer = self.writer
        title = writer.wording(self.title)
        phrase = marked("title", title.upper() if self.dice.chance(0.5) else title)
        if self.in_title:
            sign = plain(" " + writer.wording("number_sign") if self.dice.chance(0.65) else "")
            phrase = writer.inline(captioned(phrase + sign, writer.value("number"), "number"))
        if "date" in self.in_title:
            phrase = joined([phrase, *captioned(plain(writer.wording("dated")), writer.value("date"), "date")])
        return phrase

    def _pairs(self, role: str) -> list[Pair]:
        writer = self.writer
        if role == "period":
            if self.dice.chance(0.3):
                return [writer.pair("period_start"), writer.pair("period_end")]
            span = marked("period", writer.sentence("from_to"))
            return [writer.pair("period", span)]
        if role == "total":
            return [(writer.caption("amount_due", writer.colon), writer.amount(None, self.total, symbol=True))]
        if role == "page":
            word, numbers = writer.wording("page").split(" ", 1)
            return [(plain(word + writer.colon), plain(numbers))]
        if role in ("number", "date") and self.title != "invoice_title":
            worded = "number_sign" if role == "number" else "date"
            caption = f"{writer.wording(self.title)} " if role == "number" else ""
            return [captioned(plain(caption + writer.wording(worded) + writer.colon), writer.value(role), role)]
        if role in ("number", "date"):
            return [captioned(writer.caption(f"invoice_{role}", writer.colon), writer.value(role), role)]
        return [writer.pair(role, [] if self.dice.chance(0.04) else None)]

    def _details(self, wanted: list[str], x0: float, x1: float, y: float, align: str, wide: bool) -> float:
        dice, sheet = self.dice, self.sheet
        pairs = [pair for role in wanted for pair in self._pairs(role)]
        style = dice.weighted({"across": 70 if wide else 14, "aligned": 20 if wide else 55, "inline": 28})
        if style == "inline":
            return sheet.write(joined(map(self.writer.inline, pairs), "\n"), x0, x1, y, align)
        if style == "aligned":
            spread, padding = dice.uniform(0, 0.1 if wide else 0.8), dice.uniform(0, 0.5)
            grid = Grid(dice.choice(("ll", "ll", "lr", "rl", "rr")), 1, False, spread, align, padding=padding)
            return grid.write(sheet, pairs, x0, x1, y)
        across = dice.randint(4, 6) if wide else dice.randint(1, 2 + (x1 - x0 > 220))
        cell_align, spread = dice.choice("llc") if across > 1 else align, dice.uniform(0.4, 0.95)
        for start in range(0, len(pairs), across):
            rows = list(zip(*pairs[start : start + across], strict=True))
            grid = Grid(cell_align * len(rows[0]), spread=spread, anchor=align, gap=1.2)
            y = grid.write(sheet, rows, x0, x1, y) + sheet.size * 0.6
        return y
