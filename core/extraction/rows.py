"""Assembles a table's cells into rows, dropping strays and keeping doubtful cells that complete a row."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, permutations
from statistics import median

import numpy as np
from numpy.typing import NDArray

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
    reach: dict[str, tuple[float, float]]  # for each column, its left and right edges as shares of the page's width
    openings: dict[str, set[str]]  # for each column, the types of token that its cells began with

    @property
    def usual(self) -> set[str]:
        """The columns that a row is expected to have."""
        return {name for name, fill in self.fill.items() if fill > 0.9}


def table_habits(columns: Sequence[Key], examples: Sequence[Example]) -> TableHabits:
    names = [key.name for key in columns]
    filled, spread, order, count = Counter[str](), 0.0, set(permutations(names, 2)), 0
    edges: dict[str, list[float]] = defaultdict(list)
    openings: dict[str, set[str]] = defaultdict(set)
    for example in examples:
        rows: dict[int | None, dict[str, Span]] = defaultdict(dict)
        for mark in example.marks:
            if mark.key in names:
                rows[mark.row][mark.key] = mark.span
                edges[mark.key] += _across(example.layout, mark.span).ravel().tolist()
                openings[mark.key].add(example.layout.token_at(mark.span[0]).type)
        count += len(rows)
        for row in rows.values():
            filled.update(row.keys())
            if len({example.layout.pieces[span[0]].page for span in row.values()}) == 1:
                spread = max(spread, _spread(example.layout, list(row.values())))
                order -= {(a, b) for a, b in permutations(row, 2) if _below(example.layout, row[a], row[b])}
    reach = {name: (min(own), max(own)) for name, own in edges.items()}
    return TableHabits(
        {name: filled[name] / max(count, 1) for name in names}, spread, frozenset(order), reach, openings
    )


def is_bare(layout: Layout, row: Sequence[Found], table: TableHabits, column: str) -> bool:
    """Whether a PDF's own text has nothing in the column that could be its cell, on the row's lines or next to them."""
    pieces = {piece for cell in row for piece in cell.span}
    reach = table.reach.get(column)
    if not reach or layout.document.pages[layout.pieces[min(pieces)].page].origin != "text":
        return False
    lines = layout.lines[max(layout.line_of[min(pieces)] - 1, 0) : layout.line_of[max(pieces)] + 2]
    # A line beside the row that starts where the row does is another row, whose cells prove nothing.
    margin = layout.boxes[list(pieces), 0].min() + layout.heights[min(pieces)]
    own = [line for line in lines if not pieces.isdisjoint(line)]
    beside = [piece for line in lines if line not in own and layout.boxes[line.start, 0] > margin for piece in line]
    others = [piece for line in own for piece in line if piece not in pieces]
    others += [piece for piece in beside if layout.token_at(piece).type in table.openings[column]]
    return not others or not any(reach[0] < middle < reach[1] for middle in _across(layout, others).mean(axis=1))


def _across(layout: Layout, pieces: Sequence[int]) -> NDArray[np.float32]:
    """Each piece's left and right edge, as shares of its page's width."""
    return layout.boxes[list(pieces)][:, ::2] / layout.document.pages[layout.pieces[pieces[0]].page].upright_size[0]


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
    taken = taken | {piece for row in rows for cell in row for piece in cell.span}
    return [
        replace(_centred(layout, cell, row, taken), row=number)
        for number, row in enumerate(_without_running_totals(layout, rows[::-1], table))
        for cell in sorted(row, key=lambda cell: names.index(cell.key.name))
    ]


def _without_running_totals(layout: Layout, rows: Sequence[list[Found]], table: TableHabits) -> Iterator[list[Found]]:
    """Leaves out subtotals and carried-forward lines: incomplete rows whose amount is the sum of those above."""
    above: dict[str, list[int]] = defaultdict(list)
    for row in rows:
        # One column has one number of decimals, so its digits add up whatever the style.
        digits = {c.key.name: re.sub(r"\D", "", layout.text(c.span)) for c in row if c.key.kind == "amount"}
        amounts = {name: int(number) for name, number in digits.items() if number}
        whole = table.usual <= {cell.key.name for cell in row}
        if whole or not any(_sums_up(amount, above[name]) for name, amount in amounts.items()):
            for name, amount in amounts.items():
                above[name].append(amount)
            yield row


def _sums_up(amount: int, above: Sequence[int]) -> bool:
    """Whether it is the sum of all the amounts above, or of the last two or more."""
    return amount > 0 and (amount == sum(above) or amount in list(accumulate(reversed(above)))[1:])


def _centred(layout: Layout, cell: Found, row: Sequence[Found], taken: set[int]) -> Found:
    """Text that runs on below its row's figures may run as far above them, if the figures are centred beside it."""
    figures = [_middle(layout, other.span[0]) for other in row if other.key.kind != "text"]
    if cell.key.kind != "text" or not figures:
        return cell
    height, span, own = float(layout.heights[cell.span[0]]), cell.span, layout.segment_of[cell.span[0]]
    top = 2 * median(figures) - _middle(layout, span[-1])
    for segment in reversed(layout.segments[max(0, own - 20) : own]):
        if _middle(layout, span[0]) < top + height / 3:
            return replace(cell, span=span)
        flush = abs(layout.boxes[segment.start, 0] - layout.boxes[span[0], 0]) < height / 2
        if (
            flush
            and taken.isdisjoint(segment)
            and 0 < _middle(layout, span[0]) - _middle(layout, segment.start) < 1.4 * height
        ):
            span = (*segment, *span)
    return cell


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
    vouched = [
        replace(cell, score=cell.score + vouching[name] * (table.usual <= row.keys())) for name, cell in row.items()
    ]
    return score - min(1.5, score / 2), vouched


def _middle(layout: Layout, piece: int) -> float:
    return float(layout.boxes[piece, 1] + layout.boxes[piece, 3]) / 2


def _spread(layout: Layout, spans: Sequence[Span]) -> float:
    """0 when one line runs through every cell."""
    apart = max(_middle(layout, span[0]) for span in spans) - min(_middle(layout, span[-1]) for span in spans)
    return max(0.0, apart / float(layout.heights[spans[0][0]]) - 0.4)


def _below(layout: Layout, a: Span, b: Span) -> bool:
    return bool(layout.line_of[a[0]] > layout.line_of[b[-1]])
