"""An invoice's table of items."""

from datetime import timedelta

from core.training.synthetic.goods import Item, buy
from core.training.synthetic.grid import Grid
from core.training.synthetic.phrases import Phrase, joined, marked, plain
from core.training.synthetic.sheet import Sheet
from core.training.synthetic.writer import Writer

COLUMNS = {
    "item_position": 0.3,
    "item_date": 0.08,
    "item_code": 0.3,
    "item_name": 1.0,
    "item_quantity": 0.88,
    "item_unit": 0.25,
    "item_price": 0.88,
    "item_discount_rate": 0.12,
    "item_tax_rate": 0.25,
    "item_tax": 0.08,
    "item_amount": 0.98,
    "item_gross": 0.08,
}
TEXT_COLUMNS = ("item_position", "item_date", "item_code", "item_name", "item_unit")


class Table:
    def __init__(self, writer: Writer, symbols: bool) -> None:
        self.writer, self.symbols, dice = writer, symbols, writer.dice
        self.columns = _columns(writer)
        trade, count = dice.choice(("wares", "services")), dice.favour(range(1, 8)) + 5 * dice.chance(0.05)
        self.items = [buy(writer, trade, 0.6 * ("item_discount_rate" in self.columns)) for _ in range(count)]
        self.subtotal = sum(item.gross - item.discount for item in self.items)
        self.unit_slot = "unit" if trade == "wares" else "work_unit"
        self.code_pattern = dice.choice(writer.country.words["item_code"])
        self.position_format = dice.favour(("{}", "{}.", "{}0", "{:02}", "{:03}"))
        self.quantity_decimals = dice.weighted({0: 68, 1: 4, 2: 22, 3: 6})
        self.detailed = 0.65 if dice.chance(0.3) else 0

    def write(self, sheet: Sheet, x0: float, x1: float, y: float) -> float:
        writer, dice, columns = self.writer, self.writer.dice, self.columns
        rows = [[_heading(writer, sheet, column) for column in columns]] if dice.chance(0.96) else []
        name = columns.index("item_name")
        indent: list[Phrase] = [[] for _ in range(name)]
        unit_with_quantity = "item_unit" not in columns and dice.chance(0.15)
        remarks = 0.5 if dice.chance(0.08) else 0
        for position, item in enumerate(self.items, 1):
            if dice.chance(0.03):
                rows.append([*indent, plain(writer.text("section"))])
            cells = self._cells(item, position)
            if unit_with_quantity:
                cells["item_quantity"] = joined([cells["item_quantity"], cells["item_unit"]])
            rows.append([cells[column] for column in columns])
            if dice.chance(remarks):
                rows.append([*indent, plain(f"{writer.wording('delivery_date')}: {self._recent_date()}")])
        figures = dice.weighted({"r": 75, "c": 13, "l": 12})
        aligns = "".join("l" if column in TEXT_COLUMNS else figures for column in columns)
        spread, padding, sink = dice.uniform(0.1, 0.8), dice.uniform(0, 1.2), dice.weighted({0: 80, 0.5: 15, 1: 5})
        grid = Grid(aligns, name, True, spread, gap=dice.uniform(0.8, 2), padding=padding, sink=sink)
        return grid.write(sheet, rows, x0, x1, y)

    def _recent_date(self) -> str:
        return self.writer.date(self.writer.day - timedelta(days=self.writer.dice.randrange(30)))

    def _cells(self, item: Item, position: int) -> dict[str, Phrase]:
        writer, dice = self.writer, self.writer.dice
        name = item.name
        if dice.chance(self.detailed):
            name += dice.choice(("\n", "\n", ", ", " - ")) + writer.text("item_detail")
        whole = item.quantity == int(item.quantity) and self.quantity_decimals != 2
        net = item.gross - item.discount
        tax = net * writer.tax_rate / 100
        return {
            "item_position": marked("item_position", self.position_format.format(position)),
            "item_date": marked("item_date", self._recent_date()),
            "item_code": marked("item_code", writer.expand(self.code_pattern)),
            "item_name": marked("item_name", name),
            "item_quantity": marked(
                "item_quantity", writer.figure(item.quantity, self.quantity_decimals if whole else 2)
            ),
            "item_unit": marked("item_unit", writer.text(self.unit_slot)),
            "item_price": writer.amount("item_price", item.price, self.symbols),
            "item_discount_rate": writer.percent("item_discount_rate", item.discount_rate) if item.discount else [],
            "item_tax_rate": writer.percent("item_tax_rate", writer.tax_rate),
            "item_tax": writer.amount("item_tax", tax, self.symbols),
            "item_amount": writer.amount("item_amount", net, self.symbols),
            "item_gross": writer.amount("item_gross", net + tax, self.symbols),
        }


def _columns(writer: Writer) -> list[str]:
    columns = writer.dice.some(COLUMNS)
    if writer.dice.chance(0.25):
        counts = [column for column in columns if column in ("item_quantity", "item_unit")]
        columns = [column for column in columns if column not in counts]
        place = int(columns[0] == "item_position")
        columns[place:place] = counts
    return writer.dice.jumbled(columns, 1.25)


def _heading(writer: Writer, sheet: Sheet, column: str) -> Phrase:
    caption = writer.caption(column)
    if column != "item_name" and sheet.measure(caption) > sheet.size * 6:
        return plain(caption[0].text.replace(" ", "\n", 1))
    return caption
