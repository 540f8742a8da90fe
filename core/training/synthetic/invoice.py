"""An invoice, credit note or order on a full page."""

from core.document import Box
from core.training.synthetic.fonts import MONOSPACE
from core.training.synthetic.goods import price
from core.training.synthetic.grid import Grid
from core.training.synthetic.invoice_head import SELLER_CONTACTS, Head
from core.training.synthetic.invoice_table import Table
from core.training.synthetic.parties import address, contacts
from core.training.synthetic.phrases import joined, plain
from core.training.synthetic.sheet import Sheet
from core.training.synthetic.sums import Sums
from core.training.synthetic.writer import Writer

PAPERS = {Box(0, 0, 595, 842): 60, Box(0, 0, 612, 792): 35, Box(0, 0, 792, 612): 5}
BANK_DETAILS = {"bank": 0.55, "account": 0.95, "bic": 0.55, "payment_reference": 0.15}


def office_sheet(writer: Writer) -> tuple[Sheet, float, float, float]:
    """A blank page, with its left, right and top margins."""
    dice = writer.dice
    font = dice.weighted({"sans": 62, "serif": 20, "sans_bold": 6, MONOSPACE: 12})
    sheet = Sheet(font, dice.uniform(7.5, 11), dice.uniform(1.12, 1.55), dice.uniform(0.88, 1.08))
    sheet.paper, sheet.capitals = dice.weighted(PAPERS), dice.chance(0.07)
    margin = dice.uniform(22, 70)
    return sheet, margin, sheet.paper.x1 - margin * dice.uniform(0.7, 1.1), dice.uniform(20, 75)


def draw_invoice(writer: Writer) -> Sheet:
    dice = writer.dice
    sheet, x0, x1, y = office_sheet(writer)
    title = dice.weighted({"invoice_title": 86, "credit_title": 6, "order_title": 8})
    symbols = dice.weighted({0: 30, 0.5: 15, 1: 55})
    table = Table(writer, symbols == 1 and dice.chance(0.6))
    sign = -1 if title == "credit_title" and dice.chance(0.3) else 1
    sums = Sums(writer, table.subtotal * sign, symbols, writer.colon if dice.chance(0.5) else "")
    total = _add_up(sums)
    head = Head(writer, sheet, title, total)
    y = head.write(x0, x1, y)
    if dice.chance(0.15):
        y = sheet.write(writer.sentence("opening"), x0, x1, y) + sheet.line
    y = table.write(sheet, x0, x1, y) + sheet.line * dice.uniform(0.3, 2)
    if dice.chance(0.15):
        y = max(y, sheet.paper.y1 * dice.uniform(0.55, 0.7))
    below, beside = _write_sums(sums, sheet, x0, x1, y)
    if beside and dice.chance(0.25):
        middle = x0 + (x1 - x0) * 0.45
        summary = sums.tax and dice.chance(0.5)
        y = sums.write_summary(sheet, x0, middle, y) if summary else _write_notes(writer, sheet, total, x0, middle, y)
        y = max(y, below) + sheet.line
    else:
        y = _write_notes(writer, sheet, total, x0, x1, below + sheet.line * dice.uniform(0.7, 3))
    _write_foot(head, x0, x1, y + sheet.line)
    return sheet


def _add_up(sums: Sums) -> float:
    writer, dice = sums.writer, sums.writer.dice
    taxed = dice.chance(0.87)
    charges = dice.some({"discount": 0.15, "shipping": 0.15})
    if charges or (taxed and dice.chance(0.95)) or dice.chance(0.4):
        sums.show("subtotal", sums.running, "net" if taxed and not charges and dice.chance(0.55) else None)
    for role in charges:
        if role == "discount":
            sums.add_share(role, -dice.choice((2, 3, 5, 10, 15)))
        else:
            sums.add(role, price(writer, "retail"))
    if taxed:
        if charges and dice.chance(0.5):
            sums.show("net", sums.running)
        sums.add_tax()
    total = sums.running
    settled = dice.chance(0.18)
    sums.show("total", total, "total" if settled else dice.choice(("invoice_total",) * 3 + ("total", "amount_due")))
    if settled:
        sums.add("paid", -total * dice.choice((0, 0, 0.3, 0.5, 1)))
        sums.show("amount_due", sums.running)
    return total


def _write_sums(sums: Sums, sheet: Sheet, x0: float, x1: float, y: float) -> tuple[float, bool]:
    """Returns the y below the sums, and whether they left room on their left."""
    dice = sums.writer.dice
    style = dice.weighted({"right": 72, "across": 13, "wide": 8, "inline": 7})
    if style == "across":
        grid = Grid(dice.choice("rcl") * len(sums.lines), spread=dice.uniform(0.1, 1), anchor="r", gap=1.5)
        return grid.write(sheet, list(zip(*sums.lines, strict=True)), x0, x1, y), False
    if style == "inline":
        lines = joined([sums.writer.inline(pair) for pair in sums.lines], "\n")
        return sheet.write(lines, x0, x1, y, dice.choice("rrl")), False
    spread = 1 if style == "wide" else dice.uniform(0.05, 0.8)
    grid = Grid(dice.choice(("lr", "rr")), spread=spread, anchor="r", padding=dice.uniform(0, 0.8))
    return grid.write(sheet, sums.lines, x0 if style == "wide" else (x0 + x1) / 2, x1, y), style == "right"


def _write_notes(writer: Writer, sheet: Sheet, total: float, x0: float, x1: float, y: float) -> float:
    dice = writer.dice
    for note in dice.jumbled(dice.some({"pay_by": 0.27, "bank": 0.35, "invoice_note": 0.3, "signature": 0.08}), 3):
        if note == "bank":
            pairs = [writer.pair(role) for role in dice.some(BANK_DETAILS)]
            rows = pairs if dice.chance(0.4) else [(writer.inline(pair),) for pair in pairs]
            y = Grid("ll", wraps=1).write(sheet, rows, x0, x1, y)
        else:
            y = sheet.write(writer.sentence(note, total=writer.amount("total", total, symbol=True)), x0, x1, y)
        y += sheet.line * dice.uniform(0.2, 1.5)
    return y


def _write_foot(head: Head, x0: float, x1: float, y: float) -> None:
    writer, sheet, dice = head.writer, head.sheet, head.writer.dice
    y = max(y, sheet.paper.y1 - dice.uniform(60, 100))
    if not head.has_address or dice.chance(0.3):
        in_columns = dice.chance(0.45)
        seller = [writer.value("seller_name")]
        if not head.has_address:
            seller.append(address(writer, "seller", one_line=not in_columns))
        groups = [seller, contacts(writer, SELLER_CONTACTS | {"seller_tax_id": 0.7, "registration": 0.5})]
        if dice.chance(0.4):
            groups.append([writer.inline(writer.pair(role)) for role in dice.some(BANK_DETAILS)])
        sheet.size *= dice.uniform(0.7, 0.9)
        if in_columns:
            y = Grid("l" * len(groups), spread=0.9).write(sheet, [[joined(g, "\n") for g in groups]], x0, x1, y)
        else:
            separator = dice.choice((" - ", " | ", " · ", "   ", ", "))
            y = sheet.write(joined([joined(group, separator) for group in groups], "\n"), x0, x1, y, dice.favour("cl"))
    if dice.chance(0.25):
        sheet.write(plain(writer.wording("page")), x0, x1, y + 3, dice.choice("rc"))
