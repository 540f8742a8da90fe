"""The audit trail as a table of text, for the screen and for a CSV file."""

import csv
from collections.abc import Iterable, Mapping
from datetime import datetime
from pathlib import Path

from core.export.csv_file import csv_cells
from core.export.destination import writing
from core.export.profile import Profile
from core.workspace.audit import AuditLine

_HEADER = ("When", "Who", "What", "Document", "Field", "Before", "After", "Model version", "File SHA-256 (start)")


def trail_row(line: AuditLine, versions: Mapping[str, int]) -> tuple[str, ...]:
    """`versions` gives each model file's number. The time is local, with its offset from UTC."""
    when = datetime.fromtimestamp(line.time).astimezone().isoformat(" ", "seconds")
    version = str(versions.get(line.model or "", ""))
    cells = (when, line.user, line.action, line.name, line.field, line.before, line.after, version, line.digest)
    return tuple(cell or "" for cell in cells)


def write_trail(lines: Iterable[AuditLine], versions: Mapping[str, int], path: Path) -> None:
    as_text = csv_cells(Profile(), 0, "text")
    with writing(path) as draft, draft.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(_HEADER)
        writer.writerows([as_text(cell, False) for cell in trail_row(line, versions)] for line in lines)
