"""The lines from the subtotal down, and the tax summary that often follows them."""

from dataclasses import dataclass, field

from core.training.synthetic.grid import Grid
from core.training.synthetic.phrases import Pair, Phrase, captioned, filled, plain
from core.training.synthetic.sheet import Sheet
from core.training.synthetic.writer import Writer


@dataclass
class Sums:
    writer: Writer
    running: float
    symbols: float  # 1 prints the currency beside every amount, 0.5 beside the total only, 0 nowhere
    colon: str
    lines: list[Pair] = field(default_factory=list)
    tax_shown: bool = False
    net: float = 0.0
    tax: float = 0.0

    def show(self, role: str, amount: float, worded_as: str | None = None, rate: float | None = None) -> None:
        writer = self.writer
        caption = writer.caption(worded_as or role)
        self.tax_shown |= role == "tax"
        if rate is not None:
            style = writer.text("rated_caption")
            parts = {"caption": caption, "rate": writer.percent(f"{role}_rate", rate)}
            caption = filled(style, parts.__getitem__, runs=False)
        elif not self.symbols and writer.dice.chance(0.2 if role == "total" else 0.02):
            caption += plain(writer.expand(writer.dice.choice((" ({symbol})", " {symbol}", " {code}"))))
        value = writer.amount(role, amount, self.symbols >= (0.5 if role == "total" else 1))
        self.lines.append(captioned(caption + plain(self.colon), value, role))

    def add(self, role: str, amount: float, rate: float | None = None, worded_as: str | None = None) -> None:
        """Shows a charge or, if it is negative, a deduction, which is not always printed with its sign."""
        amount = round(amount, self.writer.decimals)
        self.running += amount
        unsigned = role != "rounding" and self.writer.dice.chance(0.35)
        self.show(role, abs(amount) if unsigned else amount, worded_as, rate)

    def add_share(self, role: str, rate: float) -> None:
        self.add(role, self.running * rate / 100, abs(rate) if self.writer.dice.chance(0.5) else None)

    def add_tax(self) -> None:
        dice, rate = self.writer.dice, self.writer.tax_rate
        self.net = self.running
        if dice.chance(0.05):
            self.add("tax", 0, 0 if dice.chance(0.5) else None)
            return
        for part in (0.5, 0.5) if dice.chance(0.06) else (1,):
            share = rate if part == 1 else dice.choice(self.writer.country.tax_rates)
            self.add("tax", self.net * part * share / 100, share if part < 1 or dice.chance(0.6) else None)
        self.tax = self.running - self.net

    def include_tax(self) -> None:
        self.net = round(self.running / (1 + self.writer.tax_rate / 100), self.writer.decimals)
        self.tax = self.running - self.net

    def write_summary(self, sheet: Sheet, x0: float, x1: float, y: float) -> float:
        """A small table of rate, net and tax. Its figures count as values only if they are not printed above."""
        writer = self.writer
        cells: dict[str, Phrase] = {
            "tax_rate": plain(writer.text("tax_letter")) + writer.percent("tax_rate", writer.tax_rate),
            "net": writer.amount("net", self.net),
            "tax": writer.amount(None if self.tax_shown else "tax", self.tax),
        }
        if writer.dice.chance(0.4):
            cells["gross"] = writer.amount(None, self.net + self.tax)
        order = writer.dice.jumbled(list(cells), 1.6)
        rows = [[writer.caption(role) for role in order], [cells[role] for role in order]]
        if writer.dice.chance(0.3):
            rows.insert(0, [writer.caption("tax_summary")])
        return Grid("l" + "r" * (len(order) - 1), spread=writer.dice.uniform(0.3, 1)).write(sheet, rows, x0, x1, y)
