import csv
import json
import os
import random
import sys
from datetime import datetime

import numpy as np
import openpyxl
import pytest

from core.document import Box
from core.errors import StudioError
from core.export import export
from core.export.destination import check_destination
from core.schema import Key, Result, Value

KEYS = [
    Key("number"),
    Key("date", "date"),
    Key("total", "amount"),
    Key("paid", "tick"),
    Key("article", repeats="column"),
    Key("quantity", "number", "column"),
]
INVOICE = Result(
    "Müller.pdf",
    "review",
    values=(
        Value("number", None, "004711", "004711"),
        Value("date", None, "14.03.2026", "2026-03-14"),
        Value("total", None, "1.234,50- €", "-1234.50", 0.71, ("Check this",), 1, (Box(1, 2, 3, 4),), "€"),
        Value("paid", None, "☒", "true"),
        Value("article", 1, "Nuts", "Nuts"),
        Value("quantity", 1, "2", "2"),
        Value("article", 0, "Bolts", "Bolts", flags=("Faint",)),
    ),
)
FAILED = Result("locked.pdf", "failed", "It needs a password.")
HOSTILE = [
    "=1+1",
    "+1",
    "-1",
    "@SUM(A1)",
    "\t=1",
    " =1",
    "{=1+1}",
    "https://example.com",
    "<r><t>x</t></r>",
    "a;=1",
    "a\n=1",
]


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_csv_gives_a_row_an_item_and_accounts_for_failures(tmp_path):
    export([INVOICE, FAILED], KEYS, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().decode().split("\r\n") == [
        "\ufeffsource,status,item,number,date,date (printed),total,total (currency),total (printed),paid,"
        "article,quantity,quantity (printed),notes",
        'Müller.pdf,review,1,004711,2026-03-14,14.03.2026,-1234.50,€,"1.234,50- €",true,Bolts,,,'
        '"total: Check this | article, item 1: Faint"',
        'Müller.pdf,review,2,004711,2026-03-14,14.03.2026,-1234.50,€,"1.234,50- €",true,Nuts,2,2,total: Check this',
        "locked.pdf,failed,,,,,,,,,,,,It needs a password.",
        "",
    ]


def test_a_row_a_document_keeps_the_columns_lined_up(tmp_path):
    export([INVOICE], KEYS, tmp_path / "out.csv", "document")
    (row,) = csv_rows(tmp_path / "out.csv")
    assert (row["article"], row["quantity"]) == ("Bolts | Nuts", " | 2")


def test_two_tables_lists_and_keys_named_like_our_columns(tmp_path):
    keys = [Key("Status"), Key("order", repeats="many"), Key("a", repeats="column"), Key("b", "text", "column", "tax")]
    values = [("Status", None, "due"), ("order", None, "1"), ("order", None, "2"), ("a", 0, "x"), ("b", 0, "y")]
    result = Result("a.pdf", "ok", values=tuple(Value(key, row, text, text) for key, row, text in values))
    export([result, FAILED], keys, tmp_path / "out.csv")
    assert [
        [r[n] for n in ("status_", "Status", "order", "table", "a", "b")] for r in csv_rows(tmp_path / "out.csv")
    ] == [
        ["ok", "due", "1 | 2", "items", "x", ""],
        ["ok", "due", "1 | 2", "tax", "", "y"],
        ["failed", "", "", "", "", ""],
    ]


def test_xlsx_cells_are_typed_and_exact(tmp_path):
    odd = (Value("total", None, "S0.46", None), Value("quantity", 0, "long", "12345678901234567890"))
    export([INVOICE, Result("b.pdf", "review", values=odd)], KEYS, tmp_path / "OUT.XLSX")
    with (tmp_path / "OUT.XLSX").open("rb") as file:
        header, *rows = openpyxl.load_workbook(file).active.values
    first, _, last = (dict(zip(header, row, strict=True)) for row in rows)
    assert [first[name] for name in ("number", "date", "total", "paid")] == [
        "004711",
        datetime(2026, 3, 14),
        -1234.5,
        True,
    ]
    assert [last[name] for name in ("total", "total (printed)", "quantity")] == [None, "S0.46", "12345678901234567890"]


@pytest.mark.parametrize("text", HOSTILE)
def test_text_never_becomes_a_formula_or_a_link(tmp_path, text):
    keys = [Key(text), Key("total", "amount")]
    results = [Result(text, "review", text, (Value(text, None, text, text), Value("total", None, text, text)))]
    export(results, keys, tmp_path / "out.xlsx")
    header, row = openpyxl.load_workbook(tmp_path / "out.xlsx").active.rows
    for cell in (header[2], row[0], row[2], row[5], row[6]):
        assert (cell.value, cell.data_type, cell.hyperlink) == (text, "s", None)

    export(results, keys, tmp_path / "out.csv")
    for delimiter in ",;":
        with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
            cells = [cell for row in csv.reader(file, delimiter=delimiter) for cell in row]
        assert {cell for cell in cells if cell.strip().startswith(("=", "+", "-", "@"))} <= {"-1"}  # the parsed amount


def test_json_lines(tmp_path):
    measured = Value("number", None, "1", "1", np.float32(0.3), boxes=(Box(*np.float32([0.1, 1, 2, 3])),))
    export([INVOICE, Result("b.pdf", "ok", values=(measured,))], KEYS, tmp_path / "out.jsonl")
    first, second = map(json.loads, (tmp_path / "out.jsonl").read_text("utf-8").splitlines())
    assert (first["source"], first["status"], first["message"]) == ("Müller.pdf", "review", None)
    assert first["values"][2] == {
        "key": "total", "row": None, "text": "1.234,50- €", "value": "-1234.50", "confidence": 0.71,
        "flags": ["Check this"], "page": 1, "boxes": [[1, 2, 3, 4]], "currency": "€",
    }  # fmt: skip
    assert (second["values"][0]["confidence"], second["values"][0]["boxes"]) == (0.3, [[0.1, 1, 2, 3]])


def test_any_text_can_be_written(tmp_path):
    chance = random.Random(0)
    texts = ["".join(chance.choices('aé"\\,;\r\n\x00\x1b\x85\u2028\udcff😀<&', k=6)) for _ in range(200)]
    results = [Result(text, "ok", values=(Value("number", None, text, text),)) for text in texts]
    for name in ("out.jsonl", "out.csv", "out.xlsx"):
        export(results, KEYS, tmp_path / name)
    assert [json.loads(line)["source"] for line in (tmp_path / "out.jsonl").read_text("utf-8").splitlines()] == texts
    assert (
        len(csv_rows(tmp_path / "out.csv")) == openpyxl.load_workbook(tmp_path / "out.xlsx").active.max_row - 1 == 200
    )


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.jsonl"])
def test_an_interrupted_export_leaves_the_old_file(tmp_path, name):
    def interrupted():
        yield INVOICE
        raise KeyboardInterrupt

    export([FAILED], KEYS, tmp_path / name)
    before = (tmp_path / name).read_bytes()
    with pytest.raises(KeyboardInterrupt):
        export(interrupted(), KEYS, tmp_path / name)
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [(name, before)]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("out.txt", "must end in"),
        ("absent/out.csv", "no folder"),
        ("folder.csv", "a folder has"),
        ("labels.jsonl", "holds labels"),
        ("x" * 300 + ".csv", "cannot be written"),
    ],
)
def test_a_bad_destination_is_refused_before_any_work(tmp_path, name, cause):
    (tmp_path / "folder.csv").mkdir()
    (tmp_path / "labels.jsonl").write_text('{"keys": []}\n')
    results = iter([INVOICE])
    with pytest.raises(StudioError, match=cause):
        export(results, KEYS, tmp_path / name)
    assert list(results) == [INVOICE]


def test_an_input_is_known_under_another_name(tmp_path):
    (tmp_path / "in.csv").touch()
    os.link(tmp_path / "in.csv", tmp_path / "out.csv")
    with pytest.raises(StudioError, match="one of the inputs"):
        check_destination(tmp_path / "out.csv", inputs=[tmp_path / "absent.pdf", tmp_path / "in.csv"])


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions and links")
def test_replacing_a_file_keeps_its_privacy_and_its_link(tmp_path):
    (tmp_path / "real.csv").touch(0o600)
    (tmp_path / "out.csv").symlink_to("real.csv")
    export([FAILED], KEYS, tmp_path / "out.csv")
    assert csv_rows(tmp_path / "real.csv")[0]["status"] == "failed"
    assert (tmp_path / "real.csv").stat().st_mode & 0o777 == 0o600
