import csv
import shutil
import subprocess
import sys
import time

import psutil
from commands import lines_of, run
from invoices import make_invoice


def until(condition, process):
    end = time.monotonic() + 300
    while not condition():
        assert process.poll() is None
        assert time.monotonic() < end
        time.sleep(0.01)


def test_a_killed_watch_carries_on_with_nothing_lost_or_doubled(templates, tmp_path):
    (inbox := tmp_path / "inbox").mkdir()
    out = tmp_path / "out.jsonl"
    files = [make_invoice(inbox / f"{seed}.pdf", seed, rows=2).path for seed in range(2, 7)]
    slow = make_invoice(tmp_path / "slow.pdf", 7, rows=2, layout="nordlicht").path.read_bytes()
    (inbox / "slow.pdf").write_bytes(slow[:1000])
    command = [sys.executable, "-m", "gc_studio", "watch", templates, inbox, "-o", out, "--settle", "5"]
    with subprocess.Popen([*command, "--readers", "1"], stderr=subprocess.DEVNULL) as process:
        try:
            until(lambda: out.exists() and out.stat().st_size, process)
            children = psutil.Process(process.pid).children()
        finally:
            process.kill()
    for child in psutil.wait_procs(children, timeout=5)[1]:
        assert child.status() == psutil.STATUS_ZOMBIE

    (inbox / "slow.pdf").write_bytes(slow)
    copy = shutil.copy(files[0], inbox / "the same.pdf")
    for _ in range(2):
        assert run("watch", templates, inbox, "-o", out, "--settle", 0, "--once", "--readers", 0) == 0
    results = lines_of(out)
    assert [result["source"] for result in results] == list(map(str, [*files, inbox / "slow.pdf", copy]))
    assert [result["template"] for result in results[-2:]] == ["nordlicht", "larkfield"]
    assert [result["status"] == "duplicate" for result in results] == [False] * 6 + [True]


def test_a_sheet_holds_everything_so_far(template, invoice, tmp_path):
    (inbox := tmp_path / "inbox").mkdir()
    options = ["-o", inbox / "out.csv", "--rows", "document", "--settle", 0, "--once", "--readers", 0]
    shutil.copy(invoice.path, inbox / "a.pdf")
    assert run("watch", template, inbox, *options) == 0
    (inbox / "a.pdf").unlink()
    (inbox / "b.pdf").write_text("words")
    assert run("watch", template, inbox, *options) == 1
    with (inbox / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["source"][-5:], row["status"] == "failed") for row in rows] == [("a.pdf", False), ("b.pdf", True)]


def test_it_waits_out_a_folder_that_is_offline_and_stops_calmly(template, invoice, tmp_path, monkeypatch, capsys):
    (inbox := tmp_path / "inbox").mkdir()

    def back():
        inbox.mkdir()
        shutil.copy(invoice.path, inbox)

    def stop():
        raise KeyboardInterrupt

    pauses = iter([inbox.rmdir, lambda: None, back, stop])
    monkeypatch.setattr("gc_studio.watch_command.sleep", lambda seconds: next(pauses)())
    assert run("watch", template, inbox, "-o", tmp_path / "out.jsonl", "--settle", 0, "--readers", 0) == 0
    assert len(lines_of(tmp_path / "out.jsonl")) == 1
    assert capsys.readouterr().err.count("cannot be opened") == 1
