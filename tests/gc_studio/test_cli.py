import csv
import importlib.metadata
import json
import os
import shutil
import signal
import subprocess
import sys
import time

import openpyxl
import pytest
from commands import lines_of, run, values_of
from invoices import AMOUNT, DATE, DESCRIPTION, NUMBER, TOTAL, make_invoice, write_labels

import gc_studio
from core.reading.files import read_document
from gc_studio.terminal import printable, progress_bar


def test_help_loads_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "gc_studio", "train", "--help"], capture_output=True, text=True
    )
    assert (done.returncode, "non-commercial" in "".join(done.stdout.split())) == (0, True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "gc_studio.cli" in imported
    assert imported.isdisjoint({"numpy", "torch", "PySide6", "PIL", "babel"})


def test_version(capsys):
    with pytest.raises(SystemExit):
        run("--version")
    assert capsys.readouterr().out == f"gc-studio {importlib.metadata.version('gc-studio')}\n"


def test_extract_gives_the_values_under_the_path_as_given(template, invoice, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(invoice.path.parent)
    assert run("extract", template, "./new.pdf", "-o", tmp_path / "out.jsonl") == 0
    (result,) = lines_of(tmp_path / "out.jsonl")
    assert (result["source"], result["template"], "pages" in result) == ("./new.pdf", "larkfield", False)
    # How well wrapped text is delimited is for the model's own tests.
    assert values_of(result).items() >= {p: v.value for p, v in invoice.values.items() if p[0] != DESCRIPTION}.items()
    assert "%|" not in capsys.readouterr().err  # no bar, since this is no terminal


def test_every_file_is_accounted_for(template, invoice, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    shutil.copy(invoice.path, "in/good.PDF")
    (tmp_path / "in/cut.pdf").write_bytes(invoice.path.read_bytes()[:200])
    for name in ("in/notes.txt", "letter.docx"):
        (tmp_path / name).write_text("words")
    assert run("extract", template, "absent.pdf", "in", "letter.docx", "-o", "out.csv", "--rows", "document") == 1
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["source"].replace("\\", "/"), row["status"] == "failed") for row in rows] == [
        ("absent.pdf", True),
        ("in/cut.pdf", True),
        ("in/good.PDF", False),
        ("letter.docx", True),
    ]
    assert all(row["notes"] for row in rows if row["status"] == "failed")
    assert rows[2][TOTAL] == invoice.values[TOTAL, None].value
    assert "notes.txt" in capsys.readouterr().err


def test_given_documents_with_bad_lines_among_them(template, invoice, tmp_path):
    pages = [
        {
            "width": page.width,
            "height": page.height,
            "words": [{"text": w.text, "box": w.box} for w in page.words[::-1]],
        }
        for page in read_document(invoice.path).pages
    ]
    lines = ["{", json.dumps({"id": "bad", "pages": 1}), json.dumps({"id": "good", "pages": pages})]
    (tmp_path / "in.jsonl").write_text("\n".join(lines))
    (tmp_path / "empty.jsonl").touch()
    sources = [tmp_path / name for name in ("in.jsonl", "empty.jsonl", "absent.jsonl")]
    assert run("extract", template, *sources, "-o", tmp_path / "out.jsonl") == 1
    results = lines_of(tmp_path / "out.jsonl")
    assert [result["source"] for result in results] == [f"{sources[0]}, line 1", "bad", "good", *map(str, sources[1:])]
    assert [result["status"] == "failed" for result in results] == [True, True, False, True, True]
    assert values_of(results[2])[NUMBER, None] == invoice.values[NUMBER, None].value


def test_evaluate_prints_a_line_a_key(template, invoice, tmp_path, capsys):
    assert run("evaluate", template, write_labels(tmp_path / "truth.jsonl", [invoice])) == 0
    table = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert [TOTAL, "1", "1", "1", "100.0%"] in table
    assert [AMOUNT, "3", "3", "3", "100.0%"] in table


def test_pretrained_weights_and_the_options_for_experiments_reach_the_template(labels, tmp_path, capsys):
    (tmp_path / "pages").mkdir()
    make_invoice(tmp_path / "pages/a.pdf", seed=1, rows=4)
    weights, output = tmp_path / "start.safetensors", tmp_path / "new.gctemplate"
    assert run("pretrain", tmp_path / "pages", "-o", weights, "--steps", 1, "--generated", 2) == 0
    header, *tasks = capsys.readouterr().out.splitlines()
    assert "held-out accuracy" in header
    assert len(tasks) >= 3

    options = ["--weights", weights, "--matcher", "bio", "--without", "resampler", "--without", "context"]
    assert run("train", labels, "-o", output, *options) == 0
    settings = gc_studio.load(output).settings
    assert (settings.weights, settings.matcher) == (str(weights.resolve()), "bio")
    assert settings.without == {"resampler", "context"}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("train absent.jsonl -o new.gctemplate", "absent.jsonl cannot be read"),
        ("train labels.jsonl -o labels.jsonl", "must end in .gctemplate"),
        ("train labels.jsonl -o absent/new.gctemplate", "no folder absent"),
        ("train labels.jsonl -o new.gctemplate --weights absent.safetensors", "no file absent.safetensors"),
        ("extract absent.gctemplate sample.pdf -o out.csv", "absent.gctemplate"),
        ("extract sample.pdf sample.pdf -o out.csv", "template"),
        ("extract larkfield.gctemplate sample.pdf -o sample.pdf", "must end in"),
        ("extract larkfield.gctemplate labels.jsonl -o labels.jsonl", "one of the inputs"),
        ("extract larkfield.gctemplate sample.pdf -o labels.jsonl", "holds labels"),
        ("extract larkfield.gctemplate empty -o out.csv", "no PDF or image in empty"),
        ("extract empty sample.pdf -o out.csv", "no .gctemplate file in empty"),
        ("extract larkfield.gctemplate sample.pdf -o out.csv --profile ledger", "profile called “ledger”"),
        ("extract larkfield.gctemplate sample.pdf -o out.jsonl --profile ledger", "columns of an .xlsx or .csv"),
        ("watch larkfield.gctemplate absent -o out.jsonl", "no folder absent"),
        ("watch larkfield.gctemplate empty -o labels.jsonl", "holds labels"),
        ("pretrain absent -o new.safetensors", "no folder absent"),
    ],
)
def test_when_nothing_can_be_done_nothing_is_touched(folder, template, monkeypatch, capsys, command, cause):
    monkeypatch.chdir(folder)
    (folder / "empty").mkdir(exist_ok=True)
    before = {path: path.read_bytes() for path in folder.iterdir() if path.is_file()}
    assert run(*command.split()) == 2
    message = capsys.readouterr().err
    assert cause in message
    assert "Traceback" not in message
    assert {path: path.read_bytes() for path in folder.iterdir() if path.is_file()} == before


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_is_calm_and_leaves_no_file(template, invoice, tmp_path):
    command = [sys.executable, "-m", "gc_studio", "extract", template, invoice.path, "-o", tmp_path / "out.csv"]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background test run ignores it
    ) as process:
        while process.poll() is None and not any(tmp_path.glob("*.part")):
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        message = process.stderr.read()
    assert (process.returncode, "Traceback" in message, list(tmp_path.iterdir())) == (130, False, [])


def test_a_terminal_gets_a_bar_and_no_control_codes_from_a_name(monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with progress_bar() as progress:
        progress("Reading \x1b[2Ja.pdf", 0.5)
    assert r"Reading \x1b[2Ja.pdf  50%" in capsys.readouterr().err
    assert printable("Müller 請求書") == "Müller 請求書"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX pipe")
def test_a_table_may_go_to_a_reader_that_has_left():
    reading, writing = os.pipe()
    os.close(reading)
    code = "from gc_studio.terminal import print_table; print_table([['key', 'F1']])"
    done = subprocess.run([sys.executable, "-c", code], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_the_python_api_does_the_same(template, invoice, tmp_path):
    loaded = gc_studio.load(str(template))
    assert loaded.settings.seed == 3
    results = list(gc_studio.extract(loaded, invoice.path))
    gc_studio.export(results, loaded, str(tmp_path / "out.xlsx"))
    header, *rows = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert [f"{row[header.index(AMOUNT)]:.2f}" for row in rows] == [invoice.values[AMOUNT, n].value for n in range(3)]
    assert rows[0][header.index(DATE)].date().isoformat() == invoice.values[DATE, None].value
