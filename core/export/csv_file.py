"""CSV as RFC 4180 has it, in the profile's delimiter and encoding."""

import csv
import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TextIO

from core.errors import StudioError
from core.export.profile import KeysByTemplate, Profile
from core.export.styles import is_figure, styler
from core.export.table import Table, WriteCell
from core.schema import Kind, Result

# Where Excel expects semicolons it ignores our quotes, so a cell can also start after a semicolon or a line break.
_FORMULA_START = r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]*[=+\-@＝＋－＠])|^(?=[\t\r])"""
# The same goes for commas in a file of semicolons. "Bolts, -10%" can do no harm, and is left as it is.
_AFTER_COMMA = r"""|(?<=,)(?=[\s"]*(?:[=@＝＠]|[+\-＋－][^,]*[(|!]))"""
_could_be_formula = re.compile(r"[=+\-@＝＋－＠\t\r]").search


def write_csv(templates: KeysByTemplate, profile: Profile, results: Iterable[Result], path: Path) -> None:
    errors = "strict" if profile.encoding == "cp1252" else "backslashreplace"
    try:
        with path.open("w", encoding=profile.encoding, errors=errors, newline="") as file:
            write_lines(templates, profile, results, file)
    except UnicodeEncodeError as error:
        raise StudioError(
            f"“{error.object[error.start]}” cannot be written as Windows-1252. Choose UTF-8 in the profile. "
            f"It is in this row: {error.object.strip()[:120]}"
        ) from None


def write_lines(templates: KeysByTemplate, profile: Profile, results: Iterable[Result], file: TextIO) -> None:
    cells = partial(csv_cells, profile)
    table, writer = Table(templates, profile, cells), csv.writer(file, delimiter=profile.delimiter)
    if profile.header:
        writer.writerow(cells(at, "text")(title, False) for at, title in enumerate(table.header))
    for result in results:
        writer.writerows(table.rows(result))


def csv_cells(profile: Profile, _at: int, kind: Kind) -> WriteCell[str]:
    formula = re.compile(_FORMULA_START + ("" if profile.delimiter == "," else _AFTER_COMMA))
    styled = styler(kind, profile)

    def write_text(text: str, _typed: bool) -> str:
        text = styled(text)
        return formula.sub("'", text) if _could_be_formula(text) else text

    def write_figure(text: str, typed: bool) -> str:
        return styled(text) if is_figure(text) else write_text(text, typed)

    return write_figure if kind in ("amount", "number") else write_text
