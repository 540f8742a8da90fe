"""Mixed folders, files of several invoices, and duplicates."""

import csv
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from commands import lines_of, run, values_of
from invoices import NUMBER, TOTAL, bind, invent_supplier, make_invoice
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

import gc_studio
from core.export.profile import Column, Profile
from core.routing import cards
from core.routing.shelf import Shelf, templates_in
from core.template import save_template


@pytest.fixture(scope="module")
def pile(tmp_path_factory):
    pile, apart = tmp_path_factory.mktemp("pile"), tmp_path_factory.mktemp("apart")
    make_invoice(pile / "1 english.pdf", 2, rows=3)
    make_invoice(pile / "2 german.pdf", 2, rows=3, layout="nordlicht")
    make_invoice(pile / "3 stranger.pdf", 2, rows=3, supplier=invent_supplier(2))
    letter = Canvas(str(pile / "4 letter.pdf"))
    letter.drawString(50, 700, "Dear customer, we are moving to a new office next month.")
    letter.save()
    shutil.copy(pile / "1 english.pdf", pile / "5 copy.pdf")
    stack = [make_invoice(apart / "long.pdf", 3, rows=20).path, pile / "2 german.pdf"]
    bind(pile / "6 stack.pdf", stack)
    return pile


def test_a_mixed_pile_sorts_itself(templates, pile, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(pile)
    assert run("extract", templates, ".", "-o", tmp_path / "out.jsonl") == 0
    english, german, stranger, letter, copy, long, again = results = lines_of(tmp_path / "out.jsonl")
    assert [(result["template"], result.get("pages")) for result in results] == [
        ("larkfield", None),
        ("nordlicht", None),
        ("larkfield", None),
        (None, None),
        ("larkfield", None),
        ("larkfield", [0, 1]),
        ("nordlicht", [2]),
    ]
    assert english["message"] is german["message"] is long["message"] is None
    # It has the first invoice's very number and amounts, and is still no duplicate of it.
    assert (stranger["status"], "another supplier" in stranger["message"]) == ("review", True)
    assert (letter["status"], letter["values"], "any template" in letter["message"]) == ("review", [], True)
    assert (copy["status"], copy["message"]) == ("duplicate", f"This is the same file as {english['source']}.")
    assert (again["status"], again["message"]) == ("duplicate", f"This is the same document as {german['source']}.")
    assert (values_of(copy), values_of(again)) == (values_of(english), values_of(german))
    assert {value["page"] for value in again["values"] if value["text"]} == {2}
    assert "like no template: 1" in capsys.readouterr().err


def test_a_sheet_names_the_template_and_the_pages(templates, pile, tmp_path):
    assert run("extract", templates, pile / "6 stack.pdf", "-o", tmp_path / "out.csv", "--rows", "document") == 0
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["template"] for row in rows] == ["larkfield", "nordlicht"]
    assert rows[1]["pages"] == "3"


def test_one_template_splits_a_scanned_stack_too(template, tmp_path):
    scans = [make_invoice(tmp_path / f"{seed}.png", seed, rows=2) for seed in (2, 3)]
    with Image.open(scans[0].path) as first, Image.open(scans[1].path) as second:
        first.save(tmp_path / "stack.tif", save_all=True, append_images=[second], dpi=(150, 150))
    results = list(gc_studio.extract(template, tmp_path / "stack.tif"))
    assert [result.pages for result in results] == [(0,), (1,)]
    numbers = [value.value for result in results for value in result.values if value.key == NUMBER]
    assert numbers == [scan.values[NUMBER, None].value for scan in scans]


def test_templates_by_name_with_a_profile_and_a_strictness(template, invoice, tmp_path):
    columns = (Column("Supplier", "constant", "S-17"), Column("Gross", "value", TOTAL))
    loaded = replace(gc_studio.load(template), profiles=(Profile("Ledger", columns, "document", delimiter=";"),))
    save_template(loaded, tmp_path / "lark.gctemplate")
    expected = ["Supplier;Gross", f"S-17;{invoice.values[TOTAL, None].value}"]

    results = list(gc_studio.extract({"Larkfield Ltd": loaded}, invoice.path))
    assert results[0].template == "Larkfield Ltd"
    assert gc_studio.export(results, loaded, tmp_path / "api.csv", profile="ledger").documents == 1
    assert (tmp_path / "api.csv").read_text("utf-8-sig").splitlines() == expected

    assert run("extract", tmp_path, invoice.path, "-o", tmp_path / "cli.csv", "--profile", "Ledger") == 0
    assert (tmp_path / "cli.csv").read_text("utf-8-sig").splitlines() == expected
    assert Shelf({"one": loaded}, strictness="strict").extractor("one").template.rules.strictness == "strict"


def test_a_damaged_template_is_refused_but_does_not_stop_a_shelf(template, invoice, tmp_path, capsys):
    shutil.copy(template, tmp_path)
    (tmp_path / "broken.gctemplate").write_text("words")
    assert run("extract", tmp_path, invoice.path, "-o", tmp_path / "out.csv") == 2
    assert "broken.gctemplate" in capsys.readouterr().err
    assert [list(some) for some in Shelf(templates_in(tmp_path)).cards()] == [["larkfield"], ["broken"]]


def test_a_card_is_kept_on_disk_until_its_template_changes(templates, tmp_path):
    path = shutil.copy(templates / "larkfield.gctemplate", tmp_path / "one.gctemplate")
    first = Shelf({"one": path}).card("one")
    cards.card_of_file.cache_clear()
    state = path.stat()
    path.write_bytes(bytes(state.st_size))  # so that opening it would fail
    os.utime(path, ns=(state.st_atime_ns, state.st_mtime_ns))
    assert Shelf({"one": path}).card("one") == first
    shutil.copy(templates / "nordlicht.gctemplate", path)
    assert Shelf({"one": path}).card("one").looks != first.looks


def test_routing_loads_no_model(templates, pile):
    script = f"""
import sys
from pathlib import Path
from core.reading.files import read_document
from core.routing.pipeline import plan
from core.routing.shelf import Shelf, templates_in
planned = plan(Shelf(templates_in(Path({str(templates)!r}))), read_document(Path({str(pile / "6 stack.pdf")!r})))
assert [part.template for part in planned] == ["larkfield", "nordlicht"]
assert not {{"torch", "PySide6"}} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)
