"""Corrections to a document's line items. Any one of them pins the whole table, so that rows stay aligned."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from core.document import Box, Document
from core.errors import StudioError
from core.review.entries import Corrections, Entry
from core.schema import Value
from core.teaching.lesson import Field

Row = dict[str, Value]  # by field id
Reread = Callable[[Value, Sequence[Box]], Value | None]  # the value that some of a cell's boxes hold


def rows_of(entry: Entry, columns: Sequence[Field]) -> list[Row]:
    rows: dict[int, Row] = {}
    for column in columns:
        for value in entry.values_of(column.id):
            if value.row is not None:
                rows.setdefault(value.row, {})[column.id] = value
    return [rows[number] for number in sorted(rows)]


def correcting(entry: Entry, columns: Sequence[Field], rows: Sequence[Row]) -> Corrections:
    # An empty row is held open by a cell with no text, which export leaves out.
    rows = [row or {columns[0].id: Value(columns[0].id)} for row in rows]
    cells = {
        column.id: tuple(replace(row[column.id], row=number) for number, row in enumerate(rows) if column.id in row)
        for column in columns
        # A column that is empty throughout may not have been trained yet, and must be free to fill.
        if entry.values_of(column.id) or any(column.id in row for row in rows)
    }
    return {**entry.corrections, **cells}


def merged(upper: Row, lower: Row, columns: Sequence[Field]) -> Row:
    row = {}
    for column in columns:
        cells = [cell for part in (upper, lower) if (cell := part.get(column.id)) and cell.text is not None]
        if cells:
            row[column.id] = cells[0] if len(cells) == 1 else _joined(cells[0], cells[1], column)
    return row


def split(row: Row, columns: Sequence[Field], document: Document, reread: Reread) -> tuple[Row, Row]:
    """Cuts above the row's last line of figures or, where the figures are all on its first line, its last line."""
    lines = {
        key: [(cell.page, document.pages[cell.page].to_upright(box), box) for box in cell.boxes]
        for key, cell in row.items()
        if cell.page is not None and cell.boxes
    }
    first_page, first_bottom = min(((page, box.y1) for cell in lines.values() for page, box, _ in cell), default=(0, 0))
    figures = {column.id for column in columns if column.key.kind != "text"}
    cuts = [
        (key in figures, page, box.y0)
        for key, cell in lines.items()
        for page, box, _ in cell
        if (page, box.centre[1]) > (first_page, first_bottom)
    ]
    if not cuts:
        raise StudioError("This row is a single line on the page, so it cannot be split. Add a row instead.")
    cut = max(cuts)[1:]
    upper = {key: cell for key, cell in row.items() if key not in lines}
    lower: Row = {}
    for key, cell_lines in lines.items():
        below = [displayed for page, box, displayed in cell_lines if (page, box.centre[1]) > cut]
        above = [box for box in row[key].boxes if box not in below]
        for half, boxes in ((upper, above), (lower, below)):
            if boxes and (value := reread(row[key], boxes) if above and below else row[key]):
                half[key] = value
    return upper, lower


def _joined(upper: Value, lower: Value, column: Field) -> Value:
    text = f"{upper.text} {lower.text}"
    # A value points at one page. Text that its boxes do not hold in full counts as typed.
    on_page = upper.page == lower.page and bool(upper.boxes and lower.boxes)
    joined = replace(upper, text=text, page=upper.page if on_page else None, alternatives=())
    joined = replace(joined, boxes=upper.boxes + lower.boxes if on_page else (), typed=not on_page, accepted=False)
    if column.key.kind == "text":
        return replace(joined, value=text, flags=tuple(dict.fromkeys(upper.flags + lower.flags)))
    return replace(joined, value=None, flags=("Both merged rows had a value here. Type or mark the right one",))
