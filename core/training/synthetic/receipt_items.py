"""The item lines of a receipt, with their add-ons, notes and discounts."""

from core.training.synthetic.goods import Item, buy
from core.training.synthetic.grid import Grid
from core.training.synthetic.lexicon import load
from core.training.synthetic.phrases import SLOT, Phrase, affixed, captioned, filled, marked, plain
from core.training.synthetic.sheet import Sheet
from core.training.synthetic.writer import Writer

Row = list[Phrase]


class ItemLines:
    def __init__(self, writer: Writer, trade: str, count: int) -> None:
        self.writer, dice = writer, writer.dice
        dining = trade in ("restaurant", "cafe")
        arrangements = load("arrangements")["receipt"]
        weights = [arrangement["dining" if dining else "shop"] for arrangement in arrangements]
        arrangement = dice.choices(arrangements, weights)[0]
        self.aligns: str = arrangement["aligns"]
        self.lines: list[str] = arrangement["lines"]
        self.symbols = dice.chance(0.13)
        self.quantity_decimals = dice.weighted({0: 88, 1: 3, 2: 6, 3: 3})
        self.code_pattern = dice.choice(writer.country.words["item_code"])
        self.option_lead = writer.text("option_lead")
        self.option_shows = dice.some({"quantity": 0.45, "price": 0.4, "amount": 0.65})
        self.tax_letters = dice.chance(0.04 if dining else 0.25)
        self.rows: list[Row] = []
        self.total, self.units, self.count = 0.0, 0.0, count
        discounted = 0.55 if dice.chance(0.13) else 0
        with_options = 0.55 if dining and dice.chance(0.3) else 0
        with_notes = 0.4 if dice.chance(0.07) else 0
        terse = dice.chance(0.1 if dining else 0.35)
        for position in range(1, count + 1):
            item = buy(writer, trade, discounted, terse)
            self._add_item(item, position)
            for _ in range(dice.favour((1, 2, 3)) if dice.chance(with_options) else 0):
                self._add_option(buy(writer, "option"), item)
            if dice.chance(with_notes):
                self._add_row(plain("  ") + marked("item_note", writer.text("item_note")))
            if item.discount_rate:
                self._add_discount(item)

    def write(self, sheet: Sheet, width: float, y: float, headed: bool) -> float:
        dice = self.writer.dice
        aligns, rows = self.aligns, self.rows
        full_lines = [cells for line in self.lines if len(cells := line.split("|")) == len(aligns)]
        named = next((place for cells in full_lines for place, cell in enumerate(cells) if "NAME" in cell), None)
        if headed:
            rows = [self._heading(line) for line in self.lines if not line.startswith("?")] + rows
        spread = 1 if named is None else dice.choice((0, 0, 0.3)) * (len(aligns) > 2)
        grid = Grid(aligns, named, fills=True, spread=spread, gap=dice.uniform(0.5, 1.2), sink=dice.chance(0.1))
        return grid.write(sheet, rows, 0, width, y)

    def _heading(self, line: str) -> Row:
        bare = SLOT.sub(r"<\2>", line)
        return [filled(cell, lambda slot: self.writer.caption(f"item_{slot}")) for cell in bare.split("|")]

    def _cells(self, kind: str, item: Item) -> dict[str, Phrase]:
        writer = self.writer
        whole = item.quantity == int(item.quantity)
        quantity = writer.figure(item.quantity, self.quantity_decimals) if whole else writer.count(item.quantity)
        return {
            "name": marked(f"{kind}_name", item.name),
            "quantity": marked(f"{kind}_quantity", quantity),
            "price": writer.amount(f"{kind}_price", item.price, self.symbols),
            "amount": writer.amount(f"{kind}_amount", item.gross, self.symbols),
        }

    def _add_item(self, item: Item, position: int) -> None:
        writer = self.writer
        cells = self._cells("item", item)
        cells["code"] = marked("item_code", writer.expand(self.code_pattern))
        cells["unit"] = marked("item_unit", writer.text("unit"))
        cells["position"] = marked("item_position", str(position))
        if self.tax_letters:
            letter = plain(" ") + marked("item_tax_code", writer.text("item_tax_code"))
            cells["amount"] = cells["amount"] + [span._replace(opens=True) for span in letter]
        self._arrange(cells, several=item.quantity != 1)
        self.total += item.gross
        self.units += item.quantity if item.quantity == int(item.quantity) else 1

    def _add_option(self, option: Item, item: Item) -> None:
        free = self.writer.dice.chance(0.35)
        option = Item(option.name, max(1, int(item.quantity)), 0 if free else option.price)
        cells = self._cells("option", option)
        indent = self.option_lead[: len(self.option_lead) - len(self.option_lead.lstrip())]
        name = affixed(plain(self.option_lead.lstrip()), cells["name"], [], self.writer.affixes_inside)
        shown = self.option_shows if not free or self.writer.dice.chance(0.4) else []
        self._arrange({"name": plain(indent) + name} | {slot: cells[slot] for slot in shown}, several=False)
        self.total += option.gross if "amount" in shown else 0

    def _add_discount(self, item: Item) -> None:
        writer = self.writer
        caption = plain(writer.dice.choice(("", "  "))) + writer.caption("discount")
        if writer.dice.chance(0.5):
            caption += plain(" ") + writer.percent("item_discount_rate", item.discount_rate)
        amount = writer.amount("item_discount", item.discount * writer.dice.favour((-1, 1)), self.symbols)
        self._add_row(*captioned(caption, amount, "item_discount"))
        self.total -= item.discount

    def _add_row(self, text: Phrase, amount: Phrase | None = None) -> None:
        """A line under an item, whose text starts where the names do."""
        cells = next(line for line in self.lines if "NAME" in line).split("|")
        place = min(next(place for place, cell in enumerate(cells) if "NAME" in cell), len(self.aligns) - 2)
        row: Row = [[] for _ in range(place)]
        row.append(text)
        if amount:
            row += [[] for _ in range(len(self.aligns) - place - 2)] + [amount]
        self.rows.append(row)

    def _arrange(self, cells: dict[str, Phrase], several: bool) -> None:
        for line in self.lines:
            if several or not line.startswith("?"):
                templates = line.removeprefix("?").split("|")
                inside = self.writer.affixes_inside
                self.rows.append([filled(cell, lambda slot: cells.get(slot, []), inside) for cell in templates])
