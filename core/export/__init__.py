"""Results as CSV, XLSX or JSON Lines. They are written as they come, and the file appears whole or not at all."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from core.errors import StudioError
from core.export.csv_file import write_csv
from core.export.destination import check_destination, writing
from core.export.jsonl_file import holds_input, write_jsonl
from core.export.profile import OF_A_FIELD, KeysByTemplate, Profile, Rows, standard_columns
from core.export.totals import Totals
from core.export.xlsx_file import write_xlsx
from core.schema import Key, Result

SUFFIXES = (".xlsx", ".csv", ".jsonl")


def export(
    results: Iterable[Result],
    keys: Sequence[Key] | KeysByTemplate,
    path: Path,
    rows: Rows | None = None,
    profile: Profile | None = None,
) -> Totals:
    """The suffix picks the format. `keys` are one template's or, for a mixed run, each template's by its name."""
    check_export(path)
    templates = keys if isinstance(keys, Mapping) else {"": keys}
    profile = profile or Profile()
    profile = replace(profile, rows=rows or profile.rows)
    if not profile.columns:
        profile = replace(profile, columns=standard_columns(templates, profile.rows, isinstance(keys, Mapping)))
    wanted = [column for column in profile.columns if column.shows in OF_A_FIELD]
    if wanted and not any(column.key_in(own, name) for column in wanted for name, own in templates.items()):
        raise StudioError(f"The profile “{profile.name}” is for other fields, such as “{wanted[0].content}”.")
    with writing(path) as draft:
        return write(results, templates, profile, path.suffix, draft)


def check_export(path: Path) -> None:
    check_destination(path, SUFFIXES)
    if path.suffix.lower() == ".jsonl" and holds_input(path):
        raise StudioError(f"{path} holds labels or documents, so it is left alone. Choose another name.")


def write(
    results: Iterable[Result],
    templates: KeysByTemplate,
    profile: Profile,
    suffix: str,
    draft: Path,
    scratch: Path | None = None,
) -> Totals:
    totals = Totals(templates, profile)
    if suffix.lower() == ".jsonl":
        write_jsonl(totals.counting(results), draft)
    elif suffix.lower() == ".xlsx":
        write_xlsx(templates, profile, totals.counting(results), draft, scratch)
    else:
        write_csv(templates, profile, totals.counting(results), draft)
    return totals
