"""What a till adds to the items, and how the bill was paid."""

import math

from core.training.synthetic.goods import price
from core.training.synthetic.phrases import captioned, joined, marked, plain
from core.training.synthetic.receipt_items import ItemLines
from core.training.synthetic.sums import Sums
from core.training.synthetic.writer import Writer


def receipt_sums(writer: Writer, items: ItemLines, dining: bool) -> tuple[Sums, bool]:
    """The lines, and whether a card was used."""
    dice = writer.dice
    symbols = 1 if items.symbols else dice.weighted({0: 70, 0.5: 16, 1: 14})
    sums = Sums(writer, items.total, symbols, writer.colon if dice.chance(0.45) else "")
    _add_up(sums, dining)
    method = dice.weighted({"cash": 58, "card": 24, "wallet": 8, "unpaid": 10})
    if method != "unpaid":
        _pay(sums, method)
    for role in dice.some({"unit_count": 0.2, "line_count": 0.08}):
        count = marked(role, writer.count(items.units if role == "unit_count" else items.count))
        place = dice.choice((0, 0, 1, len(sums.lines)))
        counted = joined([count, plain(writer.wording("items"))])
        style = dice.weighted({"captioned": 62, "counted": 18, "shared": 20})
        if style == "counted":
            sums.lines.insert(place, (counted, []))
        elif style == "shared":
            # The count shares a line with the first sum: "Subtotal (3)", "Total 3 items" or "3 items Total".
            caption, value = sums.lines[0]
            parts = dice.choice(([caption, plain("(") + count + plain(")")], [caption, counted], [counted, caption]))
            sums.lines[0] = (joined(parts, " " * dice.randint(1, 3)), value)
        else:
            pair = captioned(writer.caption(role, writer.colon), count, role)
            sums.lines.insert(place, pair if dice.chance(0.5) else (writer.inline(pair), []))
    return sums, method == "card"


def _add_up(sums: Sums, dining: bool) -> None:
    writer, dice = sums.writer, sums.writer.dice
    tax = "none" if dice.chance(0.25) else "included" if dice.chance(writer.country.tax_included) else "added"
    service = 0.4 if dining and tax == "added" else 0.05 * dining
    charges = dice.some({"discount": 0.17, "service": service, "fee": 0.05, "tip": 0.03 * dining})
    adjusted = bool(charges) or tax == "added"
    # Some tills call the subtotal "total", and need a grander word for the real one.
    grand = adjusted and dice.chance(0.13)
    if grand or dice.chance(0.93 if adjusted else 0.4):
        sums.show("subtotal", sums.running, "total" if grand else None)
    for role in charges:
        if role == "fee":
            sums.add(role, price(writer, "option"))
        elif role == "discount" and dice.chance(0.3):
            sums.add(role, 0)
        else:
            sums.add_share(role, dice.choice((5, 10, 15, 20)) * -1 if role == "discount" else dice.choice((5, 7.5, 10)))
    if tax == "added":
        if dice.chance(0.08):
            sums.show("net", sums.running)
        sums.add_tax()
    elif tax == "included":
        sums.include_tax()
    told = dice.choice(("before", "after", "after", "not")) if tax == "included" else "not"
    if told == "before":
        _tell_included_tax(sums)
    if dice.chance(0.17):
        if dice.chance(0.5):
            sums.show("unrounded_total", sums.running, "total")
            grand = True
        step = max(0.05, writer.country.step)
        sums.add("rounding", round(sums.running / step) * step - sums.running)
    sums.show("total", sums.running, "grand_total" if grand else None)
    if told == "after":
        _tell_included_tax(sums)


def _tell_included_tax(sums: Sums) -> None:
    dice = sums.writer.dice
    if dice.chance(0.45):
        sums.show("net", sums.net)
    rate = sums.writer.tax_rate if dice.chance(0.6) else None
    sums.show("tax", sums.tax, dice.choice(("tax", "included_tax")), rate)


def _pay(sums: Sums, method: str) -> None:
    dice, owed = sums.writer.dice, sums.running
    if dice.chance(0.04):
        voucher = round(owed * dice.uniform(0.1, 0.6))
        sums.show("voucher", voucher)
        owed -= voucher
    paid = owed
    if method == "cash" and owed > 0 and dice.chance(0.8):
        note = 10 ** math.floor(math.log10(owed)) * dice.choice((0.5, 1, 1, 5, 10))
        paid = math.ceil(owed / note) * note
    sums.show(method, -paid if dice.chance(0.03) else paid)
    if dice.chance(0.92 if paid > owed else 0.35):
        sums.show("change", paid - owed)
