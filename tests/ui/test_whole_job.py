import csv
import json
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from clerk import Clerk
from invoices import DATE, NET, NUMBER, TOTAL, make_invoice

from ui.state.project import Step


def test_draw_train_extract_correct_and_export(trained, tmp_path):
    clerk, folder = trained, tmp_path / "March"
    folder.mkdir()
    first, second = (make_invoice(folder / f"{name}.pdf", seed) for seed, name in enumerate(("a", "b"), 2))
    (folder / "broken.pdf").write_text("not a PDF")
    clerk.extract(folder)
    assert clerk.entries()["broken.pdf"].state == "failed"

    clerk.review("a.pdf")
    assert {mark.caption for mark in clerk.canvas.marks} == {NUMBER, DATE, TOTAL}
    clerk.type("=A1", clerk.cards[NUMBER].editor)
    assert clerk.cards[NUMBER].content.detail == "Typed"
    clerk.click(clerk.cards[TOTAL])
    clerk.draw(next(label for label in first.labels if label.key == NET))
    clerk.keys("Ctrl+Return")
    assert clerk.entries()["a.pdf"].state == "approved"

    with clerk.export(tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        a, b = csv.DictReader(file)
    assert (a[NUMBER], a[DATE], a[TOTAL]) == ("'=A1", first.values[DATE, None].value, first.values[NET, None].value)
    assert all(b[name] == second.values[name, None].value for name in (NUMBER, DATE, TOTAL))

    lines = clerk.export(tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines()
    assert {json.loads(line)["status"] for line in lines} == {"ok"}


def test_reopening_finds_everything_and_carries_on_with_the_batch(clerk, sample, labels, tmp_path):
    originals = tmp_path / "originals"
    originals.mkdir()
    done, later = (make_invoice(originals / f"{seed}.pdf", seed) for seed in (2, 3))
    with closing(Clerk(tmp_path / "workspace")) as before:
        before.start_template("Larkfield", shutil.copy(sample.path, originals))
        before.mark(labels[NUMBER], labels[TOTAL])
        before.train()
        before.extract(done.path)
        before.studio.pause(True)
        before.drop(later.path)
        before.wait(lambda: (entry := before.entries().get("3.pdf")) and entry.file)
        before.review("2.pdf")
        editor = before.cards[TOTAL].editor
        editor.selectAll()
        editor.insert("77.10")  # still being typed when the window closes
        lesson, model = before.project.lesson, before.project.model
    shutil.rmtree(originals)

    with closing(Clerk(tmp_path / "workspace")) as after:
        assert (after.project.name, after.project.lesson, after.project.model) == ("Larkfield", lesson, model)
        after.press("Resume")
        after.wait_for_batch()
        after.review("2.pdf")
        assert after.cards[TOTAL].editor.text() == "77.10"
        after.review("3.pdf")
        assert after.cards[TOTAL].editor.text() == later.values[TOTAL, None].text


def test_the_demo_needs_one_click_and_is_made_once(teaching):
    clerk, own = teaching, teaching.project
    clerk.window.open_demo()
    clerk.wait(lambda: clerk.project.demo)
    clerk.train()
    assert clerk.view.step == Step.REVIEW
    clerk.wait_for_page()
    assert len(clerk.canvas.marks) > 5
    clerk.wait_for_batch()
    assert "failed" not in clerk.project.states.values()

    templates = clerk.studio.workspace.templates
    listed = templates.all()
    clerk.window.open_demo()
    assert templates.all() == listed
    assert templates.lesson(own.id) == own.lesson


def test_the_windows_process_never_imports_torch(tmp_path):
    script = (
        "import pathlib, sys; sys.path.append(sys.argv[1]); from clerk import Clerk;"
        "clerk = Clerk(pathlib.Path(sys.argv[2]), demo=True); clerk.wait_for_page(); clerk.train();"
        "clerk.wait_for_page(); clerk.export(pathlib.Path(sys.argv[2], 'out.xlsx')); clerk.close();"
        "print(sorted({'torch', 'transformers', 'easyocr', 'rapidocr'} & set(sys.modules)))"
    )
    command = [sys.executable, "-c", script, Path(__file__).parents[1], tmp_path]
    assert subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.strip() == "[]"
    assert (tmp_path / "out.xlsx").exists()
