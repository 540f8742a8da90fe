"""Results as CSV, XLSX or JSON Lines. They are written as they come, and the file appears whole or not at all."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from core.errors import StudioError
from core.export.csv_file import write_csv
from core.export.destination import check_destination, writing
from core.export.jsonl_file import holds_input, write_jsonl
from core.export.table import Rows, Table
from core.export.xlsx_file import write_xlsx
from core.schema import Key, Result

SUFFIXES = (".xlsx", ".csv", ".jsonl")


def export(results: Iterable[Result], keys: Sequence[Key], path: Path, rows: Rows | None = None) -> None:
    """The suffix picks the format. With no `rows`, a template that has a table gives one row an item."""
    check_destination(path, SUFFIXES)
    suffix = path.suffix.lower()
    if suffix == ".jsonl" and holds_input(path):
        raise StudioError(f"{path} holds labels or documents, so it is left alone. Choose another name.")
    with writing(path) as draft:
        if suffix == ".jsonl":
            write_jsonl(results, draft)
        else:
            write = write_xlsx if suffix == ".xlsx" else write_csv
            write(Table(keys, rows), results, draft)
