"""What was bought, and at what price."""

import re
from dataclasses import dataclass

from core.training.synthetic.writer import Writer

# The cheapest and dearest item of each trade, in dollars.
PRICES = {
    "restaurant": (1, 25),
    "cafe": (0.8, 8),
    "grocery": (0.4, 15),
    "hardware": (0.5, 70),
    "retail": (1, 80),
    "fuel": (0.8, 3),
    "option": (0.2, 2.5),
    "wares": (2, 900),
    "services": (15, 2500),
}
INNER_VOWELS = re.compile(r"(?<=\w)[aeiou](?=\w)")


@dataclass(frozen=True)
class Item:
    name: str
    quantity: float
    price: float
    discount_rate: float = 0

    @property
    def gross(self) -> float:
        return round(self.quantity * self.price, 2)

    @property
    def discount(self) -> float:
        return round(self.gross * self.discount_rate / 100, 2)


def price(writer: Writer, trade: str) -> float:
    low, high = PRICES[trade]
    dollars = low * (high / low) ** writer.dice.random()
    step = max(writer.country.step * writer.dice.choice((1, 1, 2, 10)), 10**-writer.decimals)
    if step < 0.5:
        step = writer.dice.choice((0.01, 0.05, 0.1, 0.5, 1))
    return round(max(1, round(dollars * writer.country.rate / step)) * step, 2)


def buy(writer: Writer, trade: str, discounted: float = 0.0, terse: bool = False) -> Item:
    """One item of the trade. A `terse` till shortens the longer words of its name."""
    dice = writer.dice
    name = writer.text(f"{trade}_item")
    if terse:
        name = " ".join(INNER_VOWELS.sub("", word)[:5] if dice.chance(0.4) else word for word in name.split())
    quantity: float = dice.weighted({1: 62, 2: 20, 3: 7, 4: 4, 5: 2, 6: 2, 10: 1, 12: 1})
    if trade in ("wares", "services") and dice.chance(0.35):
        quantity = dice.choice((dice.randint(2, 40), dice.randint(1, 20) * 25, dice.randint(1, 60) / 4))
    elif trade == "fuel" or (trade == "grocery" and dice.chance(0.07)):
        quantity = round(dice.uniform(5, 60) if trade == "fuel" else dice.uniform(0.1, 2.5), dice.choice((2, 3)))
    discount_rate = dice.choice((5, 10, 15, 20, 25, 30, 50)) if dice.chance(discounted) else 0
    return Item(name, quantity, price(writer, trade), discount_rate)
