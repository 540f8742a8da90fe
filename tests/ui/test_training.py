import os
import signal

import pytest
import worker_jobs
from invoices import NET, TOTAL, make_invoice
from reportlab.pdfgen.canvas import Canvas

from core.document import Box
from core.jobs import learning, tasks
from core.schema import Label
from ui.state.project import Step


def saved_model(clerk):
    return clerk.studio.workspace.templates.model(clerk.project.id)


def test_getting_the_encoder_ready_can_be_cancelled(clerk, monkeypatch):
    monkeypatch.setattr(tasks, "warm_up", worker_jobs.report_for_ever)
    clerk.window.create_template("Larkfield")
    clerk.wait(lambda: "encoder" in clerk.window.activities.lines)
    clerk.press("Cancel", clerk.window.activities.lines["encoder"])
    assert "encoder" not in clerk.window.activities.lines and not clerk.view.training.preparing


def test_cancel_and_a_crash_keep_the_last_good_model(trained, labels, tmp_path, monkeypatch):
    clerk, good = trained, trained.project.model
    clerk.mark(labels[NET])
    clerk.click(clerk.view.train_button)
    clerk.press("Cancel")
    assert not clerk.view.training.running

    monkeypatch.setattr(learning, "train", worker_jobs.report_for_ever)  # so that the kill cannot come too late
    clerk.click(clerk.view.train_button)
    clerk.wait(lambda: clerk.window.activities.lines[clerk.view.training].activity.text == "Working")
    os.kill(clerk.studio.worker.pid, signal.SIGTERM)
    clerk.wait(lambda: not clerk.view.training.running)
    assert "last trained model is still in use" in clerk.notices[-1].text
    assert clerk.project.model == saved_model(clerk) == good

    invoice = make_invoice(tmp_path / "a.pdf", 2)
    clerk.extract(invoice.path)
    values = clerk.entries()["a.pdf"].result(clerk.project.lesson.fields).values
    assert {value.key: value.value for value in values}[TOTAL] == invoice.values[TOTAL, None].value


def test_the_download_of_the_model_can_be_cancelled(clerk, monkeypatch):
    monkeypatch.setattr(tasks, "warm_up", worker_jobs.report_for_ever)
    clerk.window.create_template("First start")
    clerk.wait(lambda: clerk.window.activities.lines)
    clerk.press("Cancel")
    clerk.wait_until_idle()
    assert "download is stopped" in clerk.notices[-1].text


@pytest.fixture
def slip(clerk, tmp_path):
    """A marked sample of a few words, on which fine-tuning takes seconds even on a CPU."""
    pdf = Canvas(str(tmp_path / "slip.pdf"), (300, 200))
    pdf.drawString(20, 160, "Corner Shop")
    pdf.drawString(20, 100, "Total")
    pdf.drawString(200, 100, "12.50")
    pdf.save()
    clerk.start_template("Slips", tmp_path / "slip.pdf")
    clerk.mark(Label(TOTAL, 0, (Box(200, 90, 231, 103),)))
    return tmp_path / "slip.pdf"


def test_with_a_gpu_the_deep_model_follows_while_the_clerk_works(clerk, slip, monkeypatch):
    monkeypatch.setattr(learning, "train", worker_jobs.train_as_if_on_a_gpu)
    clerk.train()
    assert clerk.view.training.deepening
    clerk.extract(slip)
    clerk.wait(lambda: not clerk.view.training.deepening)
    assert saved_model(clerk).stage == "deep", clerk.notices
    clerk.press("Extract again")
    clerk.wait_for_batch()
    assert [value.value for value in clerk.entries()["slip.pdf"].extracted] == ["12.50"]
    clerk.wait(lambda: clerk.studio.deepener.pid is None)


def test_a_newer_train_stops_the_fine_tuning_of_the_older_model(clerk, slip, monkeypatch):
    monkeypatch.setattr(learning, "deepen", worker_jobs.report_for_ever)
    clerk.train()
    older = clerk.project.model
    clerk.go_to(Step.QUALITY)
    clerk.press("Advanced")
    if not clerk.view.training.deepening:
        clerk.press("Fine-tune now")
    clerk.wait(lambda: clerk.studio.deepener.pid)
    clerk.click(clerk.view.train_button)
    assert not clerk.view.training.deepening
    clerk.wait(lambda: not clerk.view.training.running)
    assert saved_model(clerk).file != older.file
    assert saved_model(clerk).stage == "fit"
    clerk.view.training.cancel()
