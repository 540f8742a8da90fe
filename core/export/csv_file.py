"""CSV as RFC 4180 has it, with the byte order mark by which Excel knows UTF-8."""

import csv
import re
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path

from core.export.table import Cell, Table
from core.schema import Result

# Where Excel expects semicolons it ignores our quotes, so a cell can also start after a semicolon or a line break.
_FORMULA_START = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]*[=+\-@＝＋－＠])|^(?=[\t\r])""")


def write_csv(table: Table, results: Iterable[Result], path: Path) -> None:
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_field, table.header))
        for result in results:
            writer.writerows(map(_field, row) for row in table.rows(result))


def _field(cell: Cell) -> str:
    if isinstance(cell, str):
        return _FORMULA_START.sub("'", cell)
    if isinstance(cell, Decimal):
        return f"{cell:f}"
    return "" if cell is None else str(cell).lower()
