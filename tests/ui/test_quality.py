"""Corrections that teach, and the Quality screen, on slips so small that training takes a moment."""

import csv
from contextlib import closing
from itertools import count

import pytest
from PySide6.QtWidgets import QLabel
from reportlab.pdfgen.canvas import Canvas

from core.document import Box
from core.extraction.parsing import Style
from core.review.entries import typed
from core.schema import Check, Key, Label
from core.teaching.lesson import Field, Lesson, MarkedSample
from ui.frame.project_view import ProjectView
from ui.state import training
from ui.state.project import Project, Step

TOTAL, BANK = Field(Key("Total", "amount")), Field(Key("Account"))
IBAN, OTHER_IBAN = "DE89370400440532013000", "GB29NWBK60161331926819"
_numbers = count(101)


def slip(folder, deposit=False, account=IBAN):
    """With a deposit, what is left to pay stands further down, where the sample has nothing."""
    number = next(_numbers)
    pdf = Canvas(str(path := folder / f"{number}.pdf"), (300, 260))
    lines = [("Corner Shop, Market Street", ""), ("Thank you for shopping here", ""), ("Bank account", account)]
    lines += [("Total", f"{number}.50"), *([("Deposit", "40.00"), ("Remaining", f"{number - 40}.50")] * deposit)]
    for at, (caption, text) in enumerate(lines):
        pdf.drawString(20, 230 - 30 * at, caption)
        pdf.drawString(120, 230 - 30 * at, text)
    pdf.save()
    return path


@pytest.fixture
def shop(clerk, tmp_path):
    clerk.window.create_template("Corner Shop")
    labels = (Label(BANK.id, 0, (Box(118, 80, 290, 93),)), Label(TOTAL.id, 0, (Box(118, 110, 170, 123),)))
    sample = MarkedSample("sample", clerk.studio.workspace.files.keep(slip(tmp_path)), labels)
    clerk.project.teach("Mark", Lesson((TOTAL, BANK), (sample,)))
    clerk.train()
    clerk.view.training.cancel()  # on a PC with a graphics card, fine-tuning would follow
    return clerk


def settle(clerk):
    learner, repairs = clerk.view.training.learner, clerk.view.training.repairs
    clerk.wait(lambda: learner.idle and not repairs.running)
    clerk.studio.announce()


def quality(clerk, page=None):
    clerk.go_to(Step.QUALITY)
    screen = clerk.view.quality
    if page:
        clerk.press(page, screen)
    return screen


def total(clerk, path):
    return next((value.value for value in clerk.entries()[path.name].values_of(TOTAL.id)), None)


def remaining(path):
    return f"{int(path.stem) - 40}.50"


def correct(clerk, path, text):
    entry = clerk.entries()[path.name]
    clerk.project.review("Correct", entry, entry.correcting(TOTAL, 0, typed(TOTAL, text, Style())), None)


def approve(clerk, *paths):
    ids = [clerk.entries()[path.name].id for path in paths]
    clerk.project.review_each("Approve", ids, lambda one: (one, one.approving((TOTAL, BANK)), "approved"))


def test_one_correction_repairs_the_waiting_documents_with_preview_and_undo(shop, tmp_path):
    first, second, edited = (slip(tmp_path, deposit=True) for _ in range(3))
    shop.extract(first, second, edited, plain := slip(tmp_path))
    wrong = total(shop, second)
    assert wrong != remaining(second)
    correct(shop, edited, "1.00")
    correct(shop, first, remaining(first))
    approve(shop, first)
    settle(shop)
    assert not shop.project.needs_training
    assert (total(shop, second), shop.entries()[second.name].state) == (wrong, "review")

    shop.press("See the changes")
    screen = shop.view.quality
    assert screen.changes.repairs.rows == [(second.name, "Total", wrong or "(empty)", remaining(second))]
    shop.click(screen.changes.repair_button)
    assert [total(shop, one) for one in (second, edited, plain)] == [remaining(second), "1.00", f"{plain.stem}.50"]
    shop.undo()
    assert (total(shop, second), shop.view.training.questions) == (wrong, 1)

    quality(shop, "Record")
    assert "Right 0 of 1 before correction" in screen.record.summary.text()
    assert any(one.text() == "Right 1 of 1 before correction" for one in screen.record.fields.findChildren(QLabel))
    shop.press("Versions", screen)
    assert [row[0] for row in screen.versions.table.rows] == ["2 (in use)", "1"]
    screen.versions.table.selectRow(1)
    shop.click(screen.versions.use_button)
    settle(shop)
    assert [row[0] for row in screen.versions.table.rows] == ["2", "1 (in use)"]
    assert not shop.view.training.questions

    shop.press("Audit trail", screen)
    assert screen.trail.table.rows[0][2] == "version restored"
    screen.trail.save_to(tmp_path / "trail.csv")
    shop.wait((tmp_path / "trail.csv").exists)
    with (tmp_path / "trail.csv").open(encoding="utf-8-sig", newline="") as file:
        actions = [line["What"] for line in csv.DictReader(file)]
    assert actions[0] == "trained"
    assert actions[-4:] == ["learned", "repaired", "repair undone", "version restored"]


def test_what_was_learned_outlasts_train_and_goes_with_its_approval(shop, tmp_path):
    shop.extract(first := slip(tmp_path, deposit=True))
    correct(shop, first, remaining(first))
    approve(shop, first)
    settle(shop)
    assert not any("correction" in notice.text for notice in shop.notices)
    shop.train()
    shop.view.training.cancel()
    assert [one.sample.name for one in shop.project.model.learned] == [first.name]
    shop.project.review("Reopen", shop.entries()[first.name], {}, None)
    settle(shop)
    assert shop.project.model.learned == ()


def test_a_model_that_reads_approved_documents_worse_is_not_used_unasked(shop, tmp_path):
    earlier, later = ([slip(tmp_path, deposit=True) for _ in range(number)] for number in (6, 4))
    shop.extract(*earlier, *later)
    for path in earlier:
        correct(shop, path, f"{path.stem}.50")
    approve(shop, *earlier)
    settle(shop)
    good = shop.project.model.file
    for path in later:
        correct(shop, path, remaining(path))
    approve(shop, *later)
    settle(shop)
    assert shop.project.model.file == good
    changes = quality(shop).changes
    assert changes.replay.rows[0][0] == "Worse"
    shop.click(changes.keep_button)
    shop.view.training.learner.consider()
    settle(shop)
    assert (shop.project.model.file, shop.view.training.questions) == (good, 0)


def test_a_changed_bank_account_is_flagged_until_it_is_approved_or_its_check_is_off(shop, tmp_path):
    first, second = (slip(tmp_path, account=OTHER_IBAN) for _ in range(2))
    usual = [slip(tmp_path) for _ in range(2)]
    shop.extract(*usual, first, second)

    def is_flagged():
        settle(shop)
        shop.wait_for_batch()
        return any("always been" in flag for one in shop.entries()[second.name].values() for flag in one.flags)

    assert not is_flagged()
    approve(shop, *usual)
    assert is_flagged()
    checks = quality(shop, "Checks").checks
    shop.click(checks.boxes[Check("constant", BANK.id, texts=(IBAN,))])
    assert not is_flagged()
    shop.undo()
    assert is_flagged()
    approve(shop, first)
    assert not is_flagged()
    assert checks.boxes[Check("constant", BANK.id, texts=(IBAN, OTHER_IBAN))].isChecked()
    shop.project.undo_stack.undo()
    assert is_flagged()


def test_a_new_constant_reaches_the_waiting_documents_though_the_window_closed_first(shop, tmp_path):
    usual, odd = [slip(tmp_path) for _ in range(2)], slip(tmp_path, account=OTHER_IBAN)
    shop.extract(*usual, odd)
    shop.view.training.rulebook.changed.connect(shop.view.shut)  # the constant is saved, and no document has met it
    approve(shop, *usual)
    shop.wait(lambda: shop.project.closed)
    assert shop.entries()[odd.name].state == "ok"
    with closing(reopened := ProjectView(Project(shop.studio, shop.studio.workspace.templates.all()[-1]))):
        shop.wait(lambda: shop.entries()[odd.name].state == "review")
        reopened.shut()


def test_an_approved_document_that_is_moved_takes_its_lesson_along(shop, tmp_path):
    shop.extract(first := slip(tmp_path))
    approve(shop, first)
    approvals = shop.view.training.learner.approvals
    shop.wait(approvals.outcomes)
    shop.project.move_documents(list(shop.project.states), shop.studio.workspace.templates.create("Other"))
    settle(shop)
    assert not approvals.outcomes()


def test_a_new_field_reaches_every_document_even_a_rejected_one(shop, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "_SENT_BACK_AT_ONCE", 1)
    shop.extract(first := slip(tmp_path), second := slip(tmp_path))
    shop.project.review("Reject", shop.entries()[second.name], {}, "rejected")
    lesson, name = shop.project.lesson, Field(Key("Shop"))
    marked = lesson.samples[0].with_label(name, Label(name.id, 0, (Box(18, 20, 175, 33),)))
    shop.project.teach("Mark", lesson.with_field(name).with_sample(marked))
    shop.train()
    shop.wait_for_batch()
    entries = shop.entries()
    assert all(entries[path.name].values_of(name.id)[0].text.startswith("Corner") for path in (first, second))
    assert entries[second.name].state == "rejected"


def test_an_added_check_flags_without_training_and_the_doubtful_document_becomes_a_sample(shop, tmp_path):
    shop.extract(path := slip(tmp_path))
    model, checks = shop.project.model, quality(shop, "Checks").checks
    checks.field.setCurrentText("Account")
    checks.field.activated.emit(checks.field.currentIndex())
    assert not checks.add_button.isEnabled()
    checks.check.setCurrentText("Account is a valid VAT number")
    shop.click(checks.add_button)
    shop.click(checks.strictness["strict"])
    shop.wait_for_batch()
    assert any("VAT" in flag for value in shop.entries()[path.name].values() for flag in value.flags)
    assert (shop.project.model, shop.studio.workspace.templates.rules(shop.project.id).strictness) == (model, "strict")

    record = quality(shop, "Record").record
    assert record.advised.text() == path.name
    shop.click(record.add_button)
    assert (shop.view.step, shop.project.lesson.samples[-1].name) == (Step.TEACH, path.name)
