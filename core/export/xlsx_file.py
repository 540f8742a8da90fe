"""One worksheet of typed cells. Text is always written as text, so none of it becomes a formula or a link."""

import io
import re
import tempfile
import traceback
from collections.abc import Callable, Iterable
from datetime import date
from functools import cache, lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from core.errors import StudioError
from core.export.profile import KeysByTemplate, Profile
from core.export.styles import as_date, is_figure
from core.export.table import Table, WriteCell
from core.schema import Kind, Result

_MOST_ROWS, _MOST_CHARACTERS, _MOST_DIGITS = 1_048_576, 32_767, 15  # Excel's own limits
_WIDEST, _MEASURED = 50, 200  # widths are taken from the first documents
_SHORT_DATE = 14  # Excel shows this built-in format in the reader's own date order
_DAY_ZERO, _FIRST_DAY = date(1899, 12, 30), date(1900, 3, 1)  # Excel counts a 29 February 1900

# The worksheet's method for the cell's type, the value and its format.
_Cell = tuple[Callable[[int, int, Any, Any], object], Any, Any]


def write_xlsx(
    templates: KeysByTemplate, profile: Profile, results: Iterable[Result], path: Path, scratch: Path | None = None
) -> None:
    """The rows wait on disk until the end: in `scratch`, or else in the system's temporary folder."""
    import xlsxwriter  # only this format pays for the import

    results = iter(results)
    first = list(islice(results, _MEASURED))
    packed = io.BytesIO()  # XlsxWriter would leave a file open if writing it failed
    with tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as folder:
        try:
            with xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": folder, "use_zip64": True}) as book:
                sheet = _Sheet(book, profile.dates, _widths(templates, profile, first))
                table = Table(templates, profile, sheet.cells)
                rows = chain.from_iterable(map(table.rows, chain(first, results)))
                sheet.fill(table.header if profile.header else [], rows)
        except xlsxwriter.exceptions.FileCreateError as error:
            traceback.clear_frames(error.args[0].__traceback__)  # closes its zip while that is still possible
            raise error.args[0] from None  # the OSError that it wraps
    path.write_bytes(packed.getbuffer())


def _widths(templates: KeysByTemplate, profile: Profile, results: list[Result]) -> list[int]:
    """With room for the filter button, and for figures larger than these, which Excel would show as ####."""
    plain = Table(templates, profile, lambda _, kind: lambda text, _: text.rjust(13 if kind == "amount" else 0))
    columns = zip(plain.header, *chain.from_iterable(map(plain.rows, results)), strict=True)
    return [min(max(8, *(len(cell or "") for cell in column)) + 3, _WIDEST) for column in columns]


class _Sheet:
    def __init__(self, book: Any, dates: str, widths: list[int]) -> None:
        self._sheet = book.add_worksheet("Results")
        self._format = cache(lambda shown, typed: book.add_format({"num_format": shown, "italic": typed}))
        self._heading = book.add_format({"bold": True, "bottom": 1})
        self._dates = re.sub(r"[^dmy]", r"\\\g<0>", dates.lower()) or _SHORT_DATE
        for column, width in enumerate(widths):
            self._sheet.set_column(column, column, width)

    def cells(self, _at: int, kind: Kind) -> WriteCell[_Cell]:
        typing = {"amount": self._figure, "number": self._figure, "date": self._date, "tick": self._tick}
        return lru_cache(maxsize=1024)(typing[kind]) if kind in typing else self._text

    def fill(self, header: list[str], rows: Iterable[list[_Cell | None]]) -> None:
        headings: list[_Cell | None] = [(*self._text(title, False)[:2], self._heading) for title in header]
        row = 0
        for row, cells in enumerate(chain([headings] if header else [], rows)):
            if row >= _MOST_ROWS:
                raise StudioError(f"A worksheet holds at most {_MOST_ROWS:,} rows. Export to CSV instead.")
            for column, cell in enumerate(cells):
                if cell:
                    cell[0](row, column, cell[1], cell[2])
        if header:
            self._sheet.freeze_panes(1, 1)
            self._sheet.autofilter(0, 0, row, len(header) - 1)

    def _figure(self, text: str, typed: bool) -> _Cell:
        if not is_figure(text) or (len(text) > _MOST_DIGITS and sum(map(str.isdigit, text)) > _MOST_DIGITS):
            return self._text(text, typed)
        decimals = len(text.partition(".")[2])
        shown = f"#,##0.{'0' * decimals}" if decimals else "0"
        return self._sheet.write_number, float(text), self._format(shown, typed)

    def _date(self, text: str, typed: bool) -> _Cell:
        if (day := as_date(text)) is None or day < _FIRST_DAY:
            return self._text(text, typed)
        return self._sheet.write_number, (day - _DAY_ZERO).days, self._format(self._dates, typed)

    def _tick(self, text: str, typed: bool) -> _Cell:
        if text not in ("true", "false"):
            return self._text(text, typed)
        return self._sheet.write_boolean, text == "true", self._format("General", typed)

    def _text(self, text: str, typed: bool) -> _Cell:
        text = text.encode(errors="backslashreplace").decode()
        if len(text) > _MOST_CHARACTERS:
            raise StudioError(
                f"A cell holds at most {_MOST_CHARACTERS:,} characters. Export to CSV or JSON Lines instead."
            )
        write = self._write_in_pieces if text.startswith("<r>") else self._sheet.write_string
        return write, text, self._format("@", typed)

    def _write_in_pieces(self, row: int, column: int, text: str, style: Any) -> None:
        """XlsxWriter would pass such a text on as markup; in pieces it is escaped."""
        self._sheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
