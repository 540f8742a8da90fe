import csv
import json
import sys
from dataclasses import replace
from datetime import datetime

import openpyxl
import pytest
from invoices import AMOUNT, DATE, KEYS, NUMBER, TOTAL
from office import invoice_result

from core.errors import StudioError
from core.export import export
from core.export.profile import Column, Profile
from core.export.profile_file import find_profile, load_profile, save_profile
from core.schema import Key, Result, Value

LEDGER = Profile(
    "Ledger",
    (
        Column("Konto", "constant", by_template={"A/B Ltd": "70001", "Nord": "070002"}),
        Column("Beleg", "value", NUMBER),
        Column("Datum", "value", DATE),
        Column("Betrag", "value", TOTAL, {"Nord": "Brutto"}),
        Column("Währung", "currency", TOTAL, {"Nord": "Brutto"}),
    ),
    delimiter=";",
    decimal=",",
    dates="DD.MM.YY",
)
TEMPLATES = {"A/B Ltd": KEYS, "Nord": [Key(NUMBER.upper()), Key("Brutto", "amount")]}
CREDIT = (Value(NUMBER.upper(), None, "Ü-7", "Ü-7"), Value("Brutto", None, "-5,00", "-5.00", currency="€", typed=True))
MIXED = [
    replace(invoice_result(1), template="A/B Ltd"),
    Result("pile.pdf", "ok", None, CREDIT, "Nord", (2, 3)),
    replace(invoice_result(20), template="A/B Ltd"),
]


def test_one_profile_covers_several_templates(tmp_path):
    totals = export(MIXED, TEMPLATES, tmp_path / "out.csv", profile=LEDGER)
    # It shows no column of the table, so no invoice is booked once for each of its items.
    assert (tmp_path / "out.csv").read_bytes().decode().split("\r\n") == [
        "\ufeffKonto;Beleg;Datum;Betrag;Währung",
        "70001;INV-000001;02.03.26;120,00;£",
        "070002;Ü-7;;-5,00;€",
        "70001;INV-000020;21.03.26;2400,00;£",
        "",
    ]
    assert (totals.documents, totals.lines()) == (3, ["Betrag: 2,520.00 £; -5.00 €"])


def test_a_workbook_keeps_its_types_under_a_profile_and_marks_what_was_typed(tmp_path):
    export(MIXED, TEMPLATES, tmp_path / "out.xlsx", profile=replace(LEDGER, header=False))
    first, second, _ = openpyxl.load_workbook(tmp_path / "out.xlsx").active.rows
    assert [cell.value for cell in first] == ["70001", "INV-000001", datetime(2026, 3, 2), 120, "£"]
    assert (first[2].number_format, first[3].number_format) == (r"dd\.mm\.yy", "#,##0.00")
    assert (second[0].value, second[3].value, second[3].font.i, first[3].font.i) == ("070002", -5, True, False)


def test_a_mixed_run_names_templates_and_pages_and_matches_fields_by_name(tmp_path):
    unsorted = Result("odd.pdf", "review", "No template fits.")
    export([*MIXED[:2], unsorted], TEMPLATES, tmp_path / "out.csv", "document")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [[row[name] for name in ("template", "pages", NUMBER, "notes")] for row in csv.DictReader(file)]
    assert rows == [
        ["A/B Ltd", "", "INV-000001", ""],
        ["Nord", "3 to 4", "Ü-7", "Brutto: Typed by hand"],
        ["", "", "", "No template fits."],
    ]


def test_json_lines_have_pages_only_for_a_split_file_and_no_alternatives(tmp_path):
    whole = Result("a.pdf", "ok", values=(Value("a", None, "1", "1", alternatives=CREDIT),))
    export([whole, MIXED[1]], TEMPLATES, tmp_path / "out.jsonl")
    first, second = map(json.loads, (tmp_path / "out.jsonl").read_text("utf-8").splitlines())
    assert first["template"] is None and "pages" not in first
    assert not {"alternatives", "typed"} & first["values"][0].keys()
    assert (second["pages"], second["values"][1]["typed"]) == ([2, 3], True)


def test_items_that_share_a_cell_follow_the_decimal_style(tmp_path):
    profile = Profile("", (Column("Lines", "value", AMOUNT),), "document", delimiter=";", decimal=",", encoding="utf-8")
    export([invoice_result(1)], KEYS, tmp_path / "out.csv", profile=profile)
    assert (tmp_path / "out.csv").read_bytes() == b"Lines\r\n50,00 | 50,00\r\n"


def test_control_totals_leave_out_duplicates_and_tell_of_empty_amounts(tmp_path):
    results = [invoice_result(1), replace(invoice_result(1), status="duplicate"), Result("b.pdf", "review")]
    assert export(results, KEYS, tmp_path / "out.csv").lines()[::2] == [
        "Net: 100.00 £; empty in 1 of 3",
        "Total: 120.00 £; empty in 1 of 3",
    ]


def test_a_letter_that_the_encoding_lacks_is_named_and_nothing_is_written(tmp_path):
    profile = Profile("", (Column("File", "file"),), encoding="cp1252")
    with pytest.raises(StudioError, match=r"“Ł”.*UTF-8"):
        export([Result("Łódź.pdf", "ok")], KEYS, tmp_path / "out.csv", profile=profile)
    assert not list(tmp_path.iterdir())
    export([Result("Müller.pdf", "ok")], KEYS, tmp_path / "out.csv", profile=profile)
    assert (tmp_path / "out.csv").read_bytes() == b"File\r\nM\xfcller.pdf\r\n"


def test_no_formula_starts_where_excel_splits_a_file_of_semicolons_at_commas(tmp_path):
    results = [Result(text, "ok") for text in ("a,=1+1", "a,-2+SUM(1)", "Bolts, -10%")]
    export(results, KEYS, tmp_path / "out.csv", profile=Profile("", (Column("F", "source"),), delimiter=";"))
    assert (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()[1:] == ["a,'=1+1", "a,'-2+SUM(1)", "Bolts, -10%"]


def test_a_profile_is_found_in_a_file_or_in_the_templates(tmp_path):
    save_profile(LEDGER, path := tmp_path / "ledger.gcprofile")
    assert load_profile(path) == LEDGER
    assert find_profile(str(path), {"A B Ltd": ()}).columns[0].content_for("A B Ltd") == "70001"
    carried = {name: [LEDGER.for_template(name)] for name in TEMPLATES}
    merged = find_profile("ledger", carried)
    assert all(merged.for_template(name) == own for name, (own,) in carried.items())
    for wanted in (str(path), "Ledger"):  # never another supplier's account
        with pytest.raises(StudioError, match="no Konto for the template “New”"):
            find_profile(wanted, carried | {"New": ()})
    with pytest.raises(StudioError, match="Choose from: Ledger"):
        find_profile("Legder", carried)
    with pytest.raises(StudioError, match="different profiles"):
        find_profile("Ledger", carried | {"Nord": [replace(LEDGER, decimal=".")]})
    with pytest.raises(StudioError, match="is for other fields"):
        export([], [Key("other")], tmp_path / "out.csv", profile=LEDGER)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("{", "damaged"), ('{"format": 2}', "newer"), ('{"format": 1, "profile": {"dates": "\\"/><x"}}', "dates")],
)
def test_a_bad_profile_file_is_refused(tmp_path, text, cause):
    (tmp_path / "a.gcprofile").write_text(text)
    with pytest.raises(StudioError, match=cause):
        load_profile(tmp_path / "a.gcprofile")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.jsonl"])
def test_a_full_disk_is_named_and_leaves_the_old_file(tmp_path, name):
    import resource

    (tmp_path / name).write_bytes(b"old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(StudioError, match="the disk is full"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, limits[1]))
        try:
            export(map(invoice_result, range(1, 200)), KEYS, tmp_path / name)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [(name, b"old")]
