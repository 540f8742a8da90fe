import openpyxl
import pytest
import worker_jobs
from invoices import AMOUNT, DESCRIPTION, NET, TAX, TOTAL, make_invoice

from core.jobs import tasks
from ui.state.project import Step


@pytest.fixture
def with_items(teaching, sample, labels, tmp_path):
    """A template with a table, and one extracted document open in Review."""
    clerk = teaching
    clerk.mark(labels[NET], labels[TAX], labels[TOTAL])
    clerk.mark(*(label for label in sample.labels if label.row == 0 and label.key in (DESCRIPTION, AMOUNT)))
    clerk.wait_until_idle()
    clerk.press("Confirm rows")
    clerk.train()
    clerk.extract(make_invoice(tmp_path / "a.pdf", 2, rows=3).path)
    clerk.review("a.pdf")
    return clerk


def test_rows_are_merged_split_added_removed_and_exported(with_items, tmp_path):
    clerk, table = with_items, with_items.view.review.table.view

    def texts():
        return [[cell.text for cell in row] for row in table.model().rows]

    first, second, third = texts()
    table.setCurrentIndex(table.model().index(0, 0))
    clerk.press("Merge with next")
    assert texts()[0][0] == f"{first[0]} {second[0]}"
    clerk.press("Approve and next")
    assert "Correct it" in clerk.notices[-1].text  # two amounts in one cell
    clerk.press("Split")
    assert texts() == [first, second, third]
    clerk.press("Remove")
    clerk.press("Add row")
    table.edit(table.model().index(1, 1))
    clerk.type("5.00")
    assert texts() == [second, ["", "5.00"], third]
    clerk.press("Approve and next")

    assert openpyxl.load_workbook(clerk.export(tmp_path / "items.xlsx")).active.max_row == 4
    clerk.view.export.panel.rows.pick("document")
    assert openpyxl.load_workbook(clerk.export(tmp_path / "documents.xlsx")).active.max_row == 2

    for _ in range(6):
        clerk.keys("Ctrl+Z")
    assert (clerk.view.step, texts()) == (Step.REVIEW, [first, second, third])


def test_approving_goes_to_the_next_document_in_doubt(with_items, tmp_path):
    clerk = with_items
    clerk.extract(*(make_invoice(tmp_path / f"{seed}.pdf", seed, wrong_total=seed != 4).path for seed in (3, 4, 5)))
    clerk.review("3.pdf")
    assert any(card.content.warning for card in clerk.cards.values())
    clerk.press("Approve and next")
    assert clerk.view.review.document_id == clerk.entries()["5.pdf"].id
    clerk.keys("Ctrl+Z")
    assert clerk.project.entry(clerk.view.review.document_id).name == "3.pdf"
    assert clerk.entries()["3.pdf"].state == "review"


def test_a_typing_slip_is_refused_and_a_correction_outlives_extracting_again(trained, tmp_path):
    clerk, invoice = trained, make_invoice(tmp_path / "a.pdf", 2)
    clerk.extract(invoice.path)
    clerk.review("a.pdf")
    clerk.cards[TOTAL].editor.insert("o..")
    clerk.press("Approve and next")
    assert clerk.entries()["a.pdf"].state != "approved"
    assert "was not saved" in clerk.notices[-1].text
    assert clerk.cards[TOTAL].editor.text() == invoice.values[TOTAL, None].text
    clerk.type("12.50", clerk.cards[TOTAL].editor)
    clerk.go_to(Step.EXTRACT)
    clerk.press("Extract again")
    clerk.wait_for_batch()
    clerk.review("a.pdf")
    assert clerk.cards[TOTAL].editor.text() == "12.50"


def test_a_file_that_kills_the_worker_or_has_vanished_fails_alone(trained, tmp_path, monkeypatch):
    monkeypatch.setattr(tasks, "extract", worker_jobs.extract_unless_poison)
    paths = [make_invoice(tmp_path / f"{name}.pdf", seed).path for seed, name in enumerate(("poison", "good"), 2)]
    trained.extract(*paths, tmp_path / "vanished.pdf")
    poison, good, vanished = trained.entries().values()
    assert (poison.state, vanished.state) == ("failed", "failed")
    assert "Reading this file stopped" in poison.message
    assert good.extracted
