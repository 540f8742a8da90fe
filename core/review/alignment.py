"""Fits a column that was extracted later into the rows that the clerk has already corrected or approved."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from core.review.entries import Corrections
from core.schema import Value

_STRAY = "This fits none of the rows as you left them. Merge it into its row, or remove it"


def aligned(extracted: tuple[Value, ...], corrections: Corrections) -> tuple[Value, ...]:
    """Row numbers cannot be trusted, since the clerk may have added or removed rows. Shared boxes can."""
    pinned = [value for values in corrections.values() for value in values if value.row is not None]
    cells = [value for value in extracted if value.row is not None]
    loose = [cell for cell in cells if cell.key not in corrections]
    if not loose or (not pinned and len(loose) == len(cells)):
        return extracted
    matches = _matching_rows(cells, pinned)
    first_free = max((cell.row or 0 for cell in pinned), default=-1) + 1
    strays: dict[int | None, int] = {}
    placed: dict[tuple[str, int | None], Value] = {}
    for cell in loose:
        row, *rivals = matches[cell.row] or [None]
        if row is not None and not rivals and (cell.key, row) not in placed:
            placed[cell.key, row] = replace(cell, row=row)
        elif cell.text is not None:
            row = strays.setdefault(cell.row, first_free + len(strays))
            placed[cell.key, row] = replace(cell, row=row, flags=(*cell.flags, _STRAY))
    return (*(value for value in extracted if value.row is None or value.key in corrections), *placed.values())


def _matching_rows(cells: Iterable[Value], pinned: Iterable[Value]) -> dict[int | None, set[int | None]]:
    row_at = {(cell.page, box): cell.row for cell in pinned for box in cell.boxes}
    matches = defaultdict(set)
    for cell in cells:
        for box in cell.boxes:
            if (cell.page, box) in row_at:
                matches[cell.row].add(row_at[cell.page, box])
    return matches
