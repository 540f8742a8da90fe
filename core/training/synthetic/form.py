"""An office form: headings, and captions with answers that are filled in or left blank."""

from core.document import TICKED, UNTICKED
from core.training.synthetic.grid import Grid
from core.training.synthetic.invoice import office_sheet
from core.training.synthetic.lexicon import roles
from core.training.synthetic.phrases import Pair, Phrase, joined, marked, plain
from core.training.synthetic.sheet import Sheet
from core.training.synthetic.writer import Writer

# Roles that every language has captions for.
GENERAL = (
    *("date", "due_date", "order_date", "delivery_date", "order_number", "customer_number", "buyer_name"),
    *("buyer_phone", "buyer_email", "buyer_tax_id", "contact", "account", "bank", "payment_method", "terms"),
)


def draw_form(writer: Writer) -> Sheet:
    return _Form(writer).draw()


class _Form:
    def __init__(self, writer: Writer) -> None:
        self.writer, self.dice = writer, writer.dice
        self.sheet, self.x0, self.x1, self.y = office_sheet(writer)
        self.sheet.size *= self.dice.uniform(1, 1.25)
        self.in_english = writer.knows("particulars")
        groups = ("particulars", "answers") if self.in_english else ()
        pool = [*GENERAL, *(role.id for role in roles().values() if role.group in groups)]
        self.unasked = self.dice.sample(pool, len(pool))
        ticks = [role.id for role in roles().values() if role.kind == "tick"]
        self.unticked = self.dice.sample(ticks, len(ticks))
        self.blank = self.dice.choice((0.05, 0.15, 0.4))
        self.padding = self.dice.uniform(0.3, 1.6)

    def draw(self) -> Sheet:
        writer, dice = self.writer, self.dice
        if dice.chance(0.5):
            self._write(writer.value("seller_name"), dice.choice("lcr"), dice.uniform(1, 1.5))
        if dice.chance(0.9):
            title = marked("headings", marked("title", writer.caption("form_title")))
            self._write(title, dice.choice("ccl"), dice.uniform(1.1, 1.9))
        headed = dice.chance(0.6)
        align, scale = dice.favour("lc"), dice.uniform(1, 1.2)
        for heading in dict.fromkeys(writer.wording("form_heading") for _ in range(dice.randint(3, 6))):
            if headed:
                self._write(marked("headings", heading), align, scale)
            dice.weighted({self._questions: 7, self._ticks: 1.5 * self.in_english, self._list: 1.2})()
            if dice.chance(0.2):
                self._write(writer.sentence("form_note"), "l")
            self.y += self.sheet.line * dice.uniform(0.3, 2)
        if dice.chance(0.5):
            self.y = max(self.y, self.sheet.paper.y1 - 70)
            self._write(plain(writer.text("form_code")), dice.choice("lr"), 0.85)
        return self.sheet

    def _write(self, phrase: Phrase, align: str, scale: float = 1.0) -> None:
        self.y = self.sheet.write(phrase, self.x0, self.x1, self.y, align, scale) + self.sheet.size * self.padding

    def _grid(self, grid: Grid, rows: list[list[Phrase]]) -> None:
        self.y = grid.write(self.sheet, rows, self.x0, self.x1, self.y)

    def _take(self, count: int) -> list[str]:
        taken, self.unasked = self.unasked[:count], self.unasked[count:]
        return taken

    def _pair(self, role: str) -> Pair:
        answer = [] if self.dice.chance(self.blank) else marked("answers", self.writer.value(role))
        caption, answer = self.writer.pair(role, answer)
        return marked("captions", caption), answer

    def _questions(self) -> None:
        dice = self.dice
        pairs = [self._pair(role) for role in self._take(dice.randint(3, 8))]
        across = dice.weighted({1: 5, 2: 4, 3: 1})
        lines = [pairs[start : start + across] for start in range(0, len(pairs), across)]
        style = dice.weighted({"aligned": 5, "inline": 3, "above": 2})
        if style == "aligned":
            grid = Grid("ll" * across, 1, spread=dice.uniform(0.05, 0.4), padding=self.padding)
            self._grid(grid, [[cell for pair in line for cell in pair] for line in lines])
        elif style == "inline":
            grid = Grid("l" * across, 0, spread=dice.uniform(0.3, 0.8), gap=2, padding=self.padding)
            self._grid(grid, [[joined(pair, " " * dice.randint(1, 4)) for pair in line] for line in lines])
        else:
            grid = Grid("l" * across, 0, spread=dice.uniform(0.3, 0.8), gap=2, padding=self.padding / 3)
            self._grid(grid, [list(row) for line in lines for row in zip(*line, strict=True)])

    def _ticks(self) -> None:
        dice, box_first = self.dice, self.dice.chance(0.65)
        cells = []
        for _ in range(dice.randint(2, 3)):
            role, ticked = self.unticked.pop(), dice.chance(0.4)
            box = marked(role, TICKED if ticked else UNTICKED)
            caption, box = self.writer.pair(role, marked("answers", box) if ticked else box)
            caption = marked("captions", [span._replace(text=span.text.rstrip(" :")) for span in caption])
            cells.append(joined([box, caption] if box_first else [caption, box]))
        rows = [cells] if dice.chance(0.6) else [[cell] for cell in cells]
        self._grid(Grid("l" * len(rows[0]), spread=dice.uniform(0.2, 0.8), gap=2, padding=self.padding / 2), rows)

    def _list(self) -> None:
        """A small table, whose column heads are captions and whose cells are answers."""
        writer, columns = self.writer, self._take(self.dice.randint(2, 4))
        if not columns:
            return
        rows = [[marked("captions", writer.caption(role)) for role in columns]]
        for _ in range(self.dice.randint(1, 4)):
            rows.append([marked("answers", marked(role, writer.invent(role))) for role in columns])
        writer.listed += columns
        self._grid(Grid("l" * len(columns), 0, spread=0.7, gap=1.5, padding=self.padding / 2), rows)
