"""Sets phrases in columns, each as wide as its contents need."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.training.synthetic.phrases import Phrase
from core.training.synthetic.sheet import ALIGNMENTS, Sheet

LEAST_WRAPPED_SHARE = 0.33


@dataclass(frozen=True)
class Grid:
    aligns: str  # l, c or r for each column
    wraps: int | None = None  # the column that gives way when room is short
    fills: bool = False  # that column also takes the room that is left over
    spread: float = 0.0  # share of the spare room that goes between the columns
    anchor: str = "l"  # where a grid narrower than its room sits
    gap: float = 0.7  # least space between columns, in type sizes
    padding: float = 0.0  # between rows, in type sizes
    sink: float = 0.0  # other cells sit at the top (0), middle (0.5) or foot (1) of a wrapped one

    def write(self, sheet: Sheet, rows: Sequence[Sequence[Phrase]], x0: float, x1: float, y: float) -> float:
        """Returns the y below the grid. The last cell of a short row runs on to the right edge."""
        columns, scale = self._columns(sheet, rows, x0, x1)
        for row in filter(any, rows):
            cells = [(phrase, *columns[place], self.aligns[place]) for place, phrase in enumerate(row)]
            if len(row) < len(columns):
                cells[-1] = (row[-1], columns[len(row) - 1][0], x1, "l")
            set_cells = []
            for phrase, left, right, align in cells:
                first = len(sheet.words)
                bottom = sheet.write(phrase, left, right, y, align, scale)
                set_cells.append((sheet.words[first:], bottom))
            y = max(bottom for _, bottom in set_cells)
            for words, bottom in set_cells:
                drop = (y - bottom) * self.sink
                for word in words:
                    word.top, word.bottom, word.row = word.top + drop, word.bottom + drop, word.row + drop
            y += self.padding * sheet.size
        return y

    def _columns(
        self, sheet: Sheet, rows: Sequence[Sequence[Phrase]], x0: float, x1: float
    ) -> tuple[list[tuple[float, float]], float]:
        """Each column's edges, and the scale of type at which they fit."""
        count, room, gap = len(self.aligns), x1 - x0, self.gap * sheet.size
        widths = [0.0] * count
        for row in rows:
            for place, phrase in enumerate(row if len(row) == count else row[:-1]):
                widths[place] = max(widths[place], sheet.measure(phrase))
        spare = room - sum(widths) - gap * (count - 1)
        if spare > 0 and count > 1:
            gap += spare * self.spread / (count - 1)
            spare *= 1 - self.spread
        if self.wraps is not None and (spare < 0 or self.fills):
            width = max(widths[self.wraps] + spare, min(widths[self.wraps], room * LEAST_WRAPPED_SHARE))
            spare -= width - widths[self.wraps]
            widths[self.wraps] = width
        scale = min(1.0, room / (room - spare)) if spare < 0 else 1.0
        x = x0 + max(spare, 0) * ALIGNMENTS[self.anchor]
        columns = []
        for width in widths:
            columns.append((x, x + width * scale))
            x += (width + gap) * scale
        return columns, scale
