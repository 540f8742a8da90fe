"""Assembles a table's cells into rows, dropping strays and keeping doubtful cells that complete a row."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, permutations

from core.extraction.found import Found
from core.layout.layout import Layout, Span
from core.schema import Key
from core.training.examples import Example

_MOST_LINES = 6  # on which a row's cells may start
_VOUCHING = 2.0  # log-odds that a row lends to a cell which the samples' rows always had
_DISORDER = 2.0


@dataclass(frozen=True)
class TableHabits:
    fill: dict[str, float]  # for each column, the share of rows that have it
    spread: float  # in text heights: how far apart one row's cells have been
    order: frozenset[tuple[str, str]]  # (a, b): a never lay wholly below b


def table_habits(columns: Sequence[Key], examples: Sequence[Example]) -> TableHabits:
    names = [key.name for key in columns]
    filled, spread, order, count = Counter[str](), 0.0, set(permutations(names, 2)), 0
    for example in examples:
        rows: dict[int | None, dict[str, Span]] = defaultdict(dict)
        for mark in example.marks:
            if mark.key in names:
                rows[mark.row][mark.key] = mark.span
        count += len(rows)
        for row in rows.values():
            filled.update(row.keys())
            if len({example.layout.pieces[span[0]].page for span in row.values()}) == 1:
                spread = max(spread, _spread(example.layout, list(row.values())))
                order -= {(a, b) for a, b in permutations(row, 2) if _below(example.layout, row[a], row[b])}
    return TableHabits({name: filled[name] / max(count, 1) for name in names}, spread, frozenset(order))


def assemble_rows(
    layout: Layout, cells: Sequence[Found], table: TableHabits, familiarity: float, taken: set[int]
) -> list[Found]:
    """The best way to cut the lines that hold cells into rows, by dynamic programming."""
    ordered = sorted(cells, key=lambda cell: cell.span[0])
    lines = [list(line) for _, line in groupby(ordered, lambda cell: layout.line_of[cell.span[0]])]
    vouching = {name: _VOUCHING * familiarity * max(0.0, 2 * fill - 1) for name, fill in table.fill.items()}
    best: list[tuple[float, int, list[Found]]] = [(0.0, 0, [])]  # total, where the last row began, and its cells
    for stop in range(1, len(lines) + 1):
        choices = [(best[-1][0], stop - 1, list[Found]())]
        for start in range(max(0, stop - _MOST_LINES), stop):
            score, row = _row(layout, [cell for line in lines[start:stop] for cell in line], table, vouching)
            choices.append((best[start][0] + score, start, row))
        best.append(max(choices, key=lambda choice: choice[0]))
    rows, stop = [], len(lines)
    while stop:
        _, stop, row = best[stop]
        rows += [row] if row else []
    names = list(table.fill)
    return [
        replace(cell, row=number)
        for number, row in enumerate(reversed(rows))
        for cell in sorted(row, key=lambda cell: names.index(cell.key.name))
    ]


def _row(
    layout: Layout, cells: Sequence[Found], table: TableHabits, vouching: dict[str, float]
) -> tuple[float, list[Found]]:
    """How good a row the cells make, and those of them that belong in it."""
    best = {cell.key.name: cell for cell in sorted(cells, key=lambda cell: cell.score)}
    row = {name: cell for name, cell in best.items() if cell.score + 2 * vouching[name] > 0}
    if not row:
        return 0.0, []
    score = sum(cell.score + 2 * vouching[name] for name, cell in row.items()) - sum(vouching.values())
    if len({layout.pieces[cell.span[0]].page for cell in row.values()}) > 1:
        score -= 2 * _DISORDER
    else:
        spread = _spread(layout, [cell.span for cell in row.values()])
        score -= 2.5 * max(0.0, spread - 1.5 * table.spread) / (1 + table.spread) + 0.1 * spread
    score -= _DISORDER * any(
        (a, b) in table.order and _below(layout, row[a].span, row[b].span) for a, b in permutations(row, 2)
    )
    # Splitting a row gains nothing by itself, so each has a small price.
    return score - min(1.5, score / 2), list(row.values())


def _middle(layout: Layout, piece: int) -> float:
    return float(layout.boxes[piece, 1] + layout.boxes[piece, 3]) / 2


def _spread(layout: Layout, spans: Sequence[Span]) -> float:
    """0 when one line runs through every cell."""
    apart = max(_middle(layout, span[0]) for span in spans) - min(_middle(layout, span[-1]) for span in spans)
    return max(0.0, apart / float(layout.heights[spans[0][0]]) - 0.4)


def _below(layout: Layout, a: Span, b: Span) -> bool:
    return bool(layout.line_of[a[0]] > layout.line_of[b[-1]])
