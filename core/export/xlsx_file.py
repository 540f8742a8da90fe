"""One worksheet of typed cells. Text is always written as text, so none of it becomes a formula or a link."""

import tempfile
from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

from core.errors import StudioError
from core.export.table import Cell, Table
from core.schema import Result

_MOST_ROWS, _MOST_CHARACTERS, _MOST_DIGITS = 1_048_576, 32_767, 15  # Excel's own limits
_WIDEST = 50
_SHORT_DATE = 14  # Excel shows this built-in format in the reader's own date order


def write_xlsx(table: Table, results: Iterable[Result], path: Path) -> None:
    import xlsxwriter  # only this format pays for the import

    with tempfile.TemporaryDirectory() as scratch, path.open("wb") as file:
        try:
            with xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch}) as book:
                sheet = _Sheet(book, table.header)
                for result in results:
                    for row in table.rows(result):
                        sheet.append(row)
                sheet.finish()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps


class _Sheet:
    def __init__(self, book: Any, header: list[str]) -> None:
        self._sheet = book.add_worksheet("Results")
        self._format = cache(lambda **properties: book.add_format(properties))
        self._widths = [len(title) + 3 for title in header]  # room for the filter button
        self._row = 0
        for column, title in enumerate(header):
            self._write_text(column, title, self._format(bold=True, bottom=1))

    def append(self, cells: list[Cell]) -> None:
        self._row += 1
        if self._row >= _MOST_ROWS:
            raise StudioError(f"A worksheet holds at most {_MOST_ROWS:,} rows. Export to CSV or JSON Lines instead.")
        for column, cell in enumerate(cells):
            if cell is not None:
                self._write(column, cell)
                self._widths[column] = max(self._widths[column], len(str(cell)) + 3)

    def finish(self) -> None:
        for column, width in enumerate(self._widths):
            self._sheet.set_column(column, column, min(width, _WIDEST))
        self._sheet.freeze_panes(1, 1)
        self._sheet.autofilter(0, 0, self._row, len(self._widths) - 1)

    def _write(self, column: int, cell: Cell) -> None:
        if isinstance(cell, bool):
            self._sheet.write_boolean(self._row, column, cell)
        elif isinstance(cell, date) and cell.year >= 1900:
            self._sheet.write_datetime(self._row, column, cell, self._format(num_format=_SHORT_DATE))
        elif isinstance(cell, Decimal) and len(cell.as_tuple().digits) <= _MOST_DIGITS:
            decimals = -int(cell.as_tuple().exponent)
            shown = f"#,##0.{'0' * decimals}" if decimals else "0"
            self._sheet.write_number(self._row, column, cell, self._format(num_format=shown))
        else:
            self._write_text(column, str(cell), self._format(num_format="@"))

    def _write_text(self, column: int, text: str, style: Any) -> None:
        text = text.encode(errors="backslashreplace").decode()
        if len(text) > _MOST_CHARACTERS:
            raise StudioError(
                f"A cell holds at most {_MOST_CHARACTERS:,} characters. Export to CSV or JSON Lines instead."
            )
        if text.startswith("<r>"):  # XlsxWriter would pass this on as markup; in pieces it is escaped
            self._sheet.write_rich_string(self._row, column, text[0], text[1], text[2:], style)
        else:
            self._sheet.write_string(self._row, column, text, style)
