"""What the clerk does while a job has yet to answer. The answers are given by hand, so no model is loaded."""

import csv
from dataclasses import replace

import pytest
import worker_jobs
from clerk import Clerk
from invoices import DESCRIPTION, make_invoice
from PySide6.QtWidgets import QFileDialog, QLineEdit, QMessageBox

from core.jobs import tasks
from core.schema import Key, Result, Settings, Value
from core.teaching.lesson import Field, Lesson
from core.workspace.templates import Model
from ui.state.project import Step

ORDER, LATER = Field(Key("Order")), Field(Key("Later"))


@pytest.fixture
def clerk(qapp, tmp_path, monkeypatch):
    monkeypatch.setattr(tasks, "warm_up", worker_jobs.report_for_ever)  # as during the first download
    clerk = Clerk(tmp_path / "workspace")
    yield clerk
    clerk.close()


def train(clerk, *fields):
    clerk.project.teach("Fields", Lesson(fields))
    clerk.view.training.adopt(Model("none", "fit", Settings(), Lesson(fields), {}))


def answer(clerk, document_id, *values, status="ok"):
    documents = clerk.studio.workspace.documents
    documents.record_result(document_id, Result("", status, None, values), clerk.project.model.lesson.fields)
    clerk.studio.announce(document_id)


@pytest.fixture
def reviewing(clerk, tmp_path):
    """Two extracted documents, with the first open in Review."""
    clerk.window.create_template("Orders")
    train(clerk, ORDER)
    clerk.project.add_documents([make_invoice(tmp_path / f"{seed}.pdf", seed).path for seed in (1, 2)])
    clerk.wait(lambda: [bool(entry.file) for entry in clerk.entries().values()] == [True, True])
    for number in (1, 2):
        answer(clerk, number, Value("Order", None, f"{number}.500", f"{number}.500"))
    clerk.project.document_wanted.emit(1)
    return clerk


def orders(clerk):
    return [entry.values_of(ORDER.id)[0].text for entry in clerk.entries().values()]


def test_half_typed_text_stays_with_its_document_when_that_is_extracted_again(reviewing):
    clerk, box = reviewing, reviewing.cards["Order"].editor
    box.selectAll()
    box.insert("A-")
    train(clerk, ORDER, LATER)
    answer(clerk, 2, Value("Order", None, "2.500", "2.500"))
    assert (clerk.view.review.document_id, box.text()) == (1, "A-")
    assert not clerk.view.review.approve_button.isEnabled()
    box.insert("17")
    answer(clerk, 1, status="failed")
    assert (clerk.view.review.document_id, box.text()) == (2, "2.500")
    assert orders(clerk) == ["A-17", "2.500"]


def test_a_field_that_was_added_before_approving_is_filled_in_after_training(reviewing):
    clerk = reviewing
    clerk.project.teach("Add", Lesson((ORDER, LATER)))
    clerk.press("Approve and next")
    train(clerk, ORDER, LATER)
    answer(clerk, 1, Value("Later", None, "soon", "soon"))
    entry = clerk.project.entry(1)
    assert (entry.state, [value.text for value in entry.result([ORDER, LATER]).values]) == (
        "approved",
        ["1.500", "soon"],
    )
    train(clerk, ORDER, replace(LATER, key=Key("Renamed")))
    assert clerk.project.states[1] == "approved"


def test_an_export_keeps_the_trained_kinds_and_takes_a_name_with_a_dot(reviewing, tmp_path):
    clerk, target = reviewing, tmp_path / "Orders 03.2026.csv"
    entry = clerk.project.entry(1)
    clerk.project.review("Approve", entry, entry.approving([ORDER]), "approved")
    clerk.project.teach("Change", Lesson((replace(ORDER, key=Key("Sum", "amount")),)))
    target.write_text("older")
    clerk.go_to(Step.EXPORT)
    screen = clerk.view.export
    screen.panel.format.pick(".csv")
    clerk.wait(lambda: screen.settled)
    clerk.click(screen.export_button)
    dialog = clerk.window.findChild(QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(target.with_suffix("")))
    dialog.accept()
    assert target.read_text() == "older"
    clerk.press("Replace", clerk.window.findChild(QMessageBox))
    clerk.wait(lambda: target.read_bytes() != b"older", seconds=60)
    (row,) = csv.DictReader(target.read_text("utf-8-sig").splitlines())
    assert row["Sum"] == "1.500"
    assert not any("currency" in name.lower() for name in row)


def test_rows_cannot_be_confirmed_before_the_rest_are_proposed(clerk, sample):
    clerk.start_template("Larkfield", sample.path)
    clerk.mark(next(label for label in sample.labels if label.key == DESCRIPTION))
    button = clerk.view.teach.rows_button
    assert button.isVisible() and not button.isEnabled()
    clerk.click(clerk.view.train_button)
    clerk.press("Cancel")
    assert clerk.studio.workspace.templates.lesson(clerk.project.id).samples[0].labels
