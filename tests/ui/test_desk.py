"""Reviewing by keyboard, the batch table and column review. The results are given, so no model is loaded."""

from dataclasses import replace

import batches
import pytest
from batches import FIELDS, deliver, mistaken, values_of
from clerk import Clerk
from invoices import (
    AMOUNT,
    CUSTOMER,
    DATE,
    DESCRIPTION,
    DUE,
    NET,
    NUMBER,
    ORDER,
    PRICE,
    QUANTITY,
    TAX,
    TOTAL,
    make_invoice,
)
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.review.slots import by_slot
from core.workspace.documents.one_field import unapproved_values
from ui.review.key_sheet import KeySheet
from ui.state import pile
from ui.state.project import Step
from ui.state.training import Training


@pytest.fixture
def clerk(qapp, tmp_path, monkeypatch):
    monkeypatch.setattr(Training, "warm_up", lambda _: None)
    clerk = Clerk(tmp_path / "workspace")
    batches.start(clerk)
    yield clerk
    clerk.close()


@pytest.fixture
def add(clerk, tmp_path):
    """Adds an invoice, as read rightly and then changed by `spoil`. Returns the right values."""

    def add(seed, spoil=lambda values: values, message=None, name=None, **options):
        invoice = make_invoice(tmp_path / f"{name or seed}.pdf", seed, **{"rows": 2, **options})
        deliver(clerk, invoice.path, spoil(values_of(invoice)), message)
        return invoice.values

    return add


def doubtful(values, name=CUSTOMER):
    return values | {(name, None): replace(values[name, None], flags=("It is not clear where this ends",))}


def focused(clerk):
    return next((name for name, card in clerk.cards.items() if card.editor.hasFocus()), None)


def flagged(clerk):
    return [name for name, card in clerk.cards.items() if card.content.warning]


def opened(clerk):
    return clerk.project.entry(clerk.view.review.document_id).name


def exported(clerk, name):
    return {(value.key, value.row): value for value in clerk.entries()[name].result(list(FIELDS.values())).values}


def test_a_batch_is_reviewed_by_keyboard_alone_with_one_key_for_a_clean_document(clerk, add):
    add(1)
    second = add(2, lambda values: doubtful(mistaken(values, DATE, DUE, "Two dates fit")))
    third = add(3, lambda values: mistaken(mistaken(values, ORDER, NUMBER, "It only roughly fits"), TOTAL, NET))
    add(4, message="This document does not look like the template's samples.")
    add(5)

    clerk.keys("Ctrl+3")
    assert (opened(clerk), focused(clerk)) == ("2.pdf", DATE)
    clerk.keys("F3", "Return")
    assert (focused(clerk), flagged(clerk)) == (CUSTOMER, [CUSTOMER])
    clerk.keys("Return")
    assert (opened(clerk), flagged(clerk)) == ("2.pdf", [])
    clerk.keys("Return")

    assert (opened(clerk), focused(clerk)) == ("3.pdf", ORDER)
    clerk.keys("F4")
    assert focused(clerk) == TAX  # the rows vouch for the net amount
    clerk.keys("Tab")
    clerk.write(third[TOTAL, None].text)
    clerk.keys("Return")
    assert flagged(clerk) == []
    clerk.keys("Ctrl+Return")

    clerk.keys("Return", "Return")  # only Ctrl+Enter approves what is doubtful as a whole
    assert opened(clerk) == "4.pdf"
    clerk.keys("F8")
    assert opened(clerk) == "5.pdf"
    clerk.keys("Return")
    assert opened(clerk) == "1.pdf"
    clerk.keys("Ctrl+Return")

    assert list(clerk.project.states.values()) == ["approved", "approved", "approved", "rejected", "approved"]
    date, total = exported(clerk, "2.pdf")[DATE, None], exported(clerk, "3.pdf")[TOTAL, None]
    assert (date.value, date.typed, bool(date.boxes)) == (second[DATE, None].value, False, True)
    assert (total.value, total.typed) == (third[TOTAL, None].value, True)
    assert (ORDER, None) not in exported(clerk, "3.pdf")
    assert not exported(clerk, "4.pdf")

    clerk.keys(*["Ctrl+Z"] * 3)
    assert (opened(clerk), clerk.entries()["4.pdf"].state) == ("4.pdf", "review")


def test_tab_walks_the_fields_and_then_the_cells_each_with_its_crop(clerk, add):
    add(1)
    clerk.review("1.pdf")
    walked = []
    while name := focused(clerk):
        walked.append(name)
        assert [own for own, card in clerk.cards.items() if card.crop.excerpt] == [name]
        assert clerk.cards[name].editor.selectedText() == clerk.cards[name].content.text
        clerk.keys("Tab")
    columns = [name for name, field in FIELDS.items() if field.is_column]
    assert walked == [*list(FIELDS)[:8], *(f"{name}, row {row}" for row in (1, 2) for name in columns)]
    assert clerk.view.review.approve_button.hasFocus()


def test_a_typing_slip_that_breaks_a_check_is_flagged_and_not_approved_unseen(clerk, add):
    values = add(1)
    clerk.review("1.pdf")
    clerk.click(clerk.cards[TOTAL])
    clerk.write("9.99")
    clerk.keys("Ctrl+Return")
    assert (clerk.entries()["1.pdf"].state, flagged(clerk)) == ("review", [TOTAL])
    assert clerk.cards[TOTAL].crop.excerpt and "Typed" in clerk.cards[TOTAL].content.detail
    clerk.keys("F3")  # what it was typed over is a candidate
    assert (clerk.entries()["1.pdf"].state, clerk.cards[TOTAL].editor.text()) == ("ok", values[TOTAL, None].text)

    clerk.keys("Tab", "Tab")
    clerk.write("77")
    clerk.keys("Return")
    assert (focused(clerk), flagged(clerk)) == (f"{QUANTITY}, row 1", [f"{QUANTITY}, row 1"])


def test_one_enter_accepts_a_sum_that_is_printed_wrong_and_it_stays_accepted(clerk, add):
    add(1, wrong_total=True)
    clerk.review("1.pdf")
    assert flagged(clerk) == [name for name, card in clerk.cards.items() if card.crop.excerpt] == [TAX, TOTAL]
    clerk.keys("Return")
    clerk.type("Someone else", clerk.cards[CUSTOMER].editor)
    assert flagged(clerk) == []


def test_the_crops_that_one_enter_accepts_are_all_in_view(clerk, add):
    add(1, lambda values: values | {(PRICE, 1): replace(values[PRICE, 1], text="0.10", value="0.10")})
    clerk.review("1.pdf")
    assert flagged(clerk) == [f"{QUANTITY}, row 2", f"{PRICE}, row 2"]
    cards = [clerk.cards[name] for name in flagged(clerk)]
    clerk.wait(lambda: all(card.visibleRegion().boundingRect() == card.rect() for card in cards), seconds=10)


def test_a_held_enter_accepts_one_doubt_and_refused_text_stays_put(clerk, add):
    add(1, lambda values: doubtful(doubtful(values, DATE)))
    clerk.review("1.pdf")
    clerk.write("soon")
    clerk.keys("Return")
    assert (focused(clerk), flagged(clerk)) == (DATE, [DATE, CUSTOMER])
    clerk.keys("Return")
    held = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Return, Qt.KeyboardModifier.NoModifier, "\r", True)
    clerk.app.sendEvent(QApplication.focusWidget(), held)
    assert flagged(clerk) == [CUSTOMER]


def test_typing_on_the_page_overwrites_and_rows_are_edited_by_key(clerk, add):
    add(1)
    clerk.review("1.pdf")
    clerk.keys("F6")
    clerk.write("A-")
    clerk.keys("Return", "F2")
    clerk.write("7")
    clerk.keys("Return", "Ctrl+L")
    assert (exported(clerk, "1.pdf")[NUMBER, None].text, focused(clerk)) == ("A-7", f"{DESCRIPTION}, row 3")
    clerk.keys("Ctrl+D", "Ctrl+D")
    assert (AMOUNT, 1) not in exported(clerk, "1.pdf")
    assert "Rows add up to" in clerk.cards[NET].content.warning


def test_enter_after_typing_in_the_table_approves_nothing(clerk, add):
    add(1)
    clerk.review("1.pdf")
    table = clerk.view.review.table.view
    table.setFocus()
    table.setCurrentIndex(table.model().index(0, 0))
    clerk.write("Nuts")
    clerk.keys("Return")
    clerk.wait(lambda: exported(clerk, "1.pdf")[DESCRIPTION, 0].text == "Nuts")
    assert clerk.entries()["1.pdf"].state == "ok"


def test_the_sheet_of_keys_is_one_key_away(clerk, add):
    add(1)
    clerk.review("1.pdf")
    clerk.keys("F1")
    assert clerk.window.findChild(KeySheet).isVisible()
    clerk.window.findChild(KeySheet).accept()


def test_a_part_of_a_file_shows_only_its_own_pages(clerk, add):
    add(1, rows=70)
    clerk.review("1.pdf")
    viewer, desk = clerk.view.review.viewer, clerk.view.review.desk
    assert len(viewer.thumbnails.numbers) > 2
    entry = replace(clerk.entries()["1.pdf"], pages=(1, 2), extracted=())
    desk.present(entry, entry.file)
    assert (list(viewer.thumbnails.numbers), clerk.canvas.number) == ([1, 2], 1)
    clerk.keys("Ctrl+PgUp")
    assert clerk.canvas.number == 1
    clerk.keys("Ctrl+PgDown")
    assert clerk.canvas.number == 2


def listed(clerk):
    table = clerk.view.extract.view
    clerk.wait(lambda: not table.listing.running)
    return [clerk.project.entry(one).name for one in table.documents.ids]


def test_the_table_sorts_filters_and_searches_and_keeps_the_selection(clerk, add):
    def customer(values):
        return doubtful(
            values | {(CUSTOMER, None): replace(values[CUSTOMER, None], text="Müller 100%", value="Müller 100%")}
        )

    totals = {
        "scan 10.pdf": add(1, name="scan 10")[TOTAL, None],
        "scan 9.pdf": add(2, customer, name="scan 9", rows=9)[TOTAL, None],
        "Scan 11.pdf": add(3, name="Scan 11", rows=1)[TOTAL, None],
    }
    add(4, name="blank", blank=(TOTAL,))
    clerk.go_to(Step.EXTRACT)
    screen = clerk.view.extract
    header, titles = screen.view.horizontalHeader(), [column.title for column in screen.documents.columns]
    screen.view.selectRow(1)
    QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(header.sectionPosition(1) + 30, 8))
    assert listed(clerk) == ["blank.pdf", "scan 9.pdf", "scan 10.pdf", "Scan 11.pdf"]
    screen.view.setCurrentIndex(screen.documents.index(1, titles.index(TOTAL)))
    by_total = sorted(totals, key=lambda name: float(totals[name].value))
    for expected in (by_total, by_total[::-1], list(totals)):
        clerk.keys("Ctrl+R")
        assert listed(clerk) == [*expected, "blank.pdf"]
        assert screen.view.selected_ids() == [clerk.entries()["scan 9.pdf"].id]

    for words, expected in (("MULLER scan", ["scan 9.pdf"]), ("0%", ["scan 9.pdf"]), ("s_an", [])):
        clerk.keys("Ctrl+F")
        clerk.write(words)
        assert listed(clerk) == expected
    clerk.keys("Esc")
    clerk.click(screen.filters["review"])
    assert listed(clerk) == ["scan 9.pdf"]


def test_review_follows_the_order_and_the_search_of_the_table(clerk, add):
    for seed, name in enumerate(("scan c", "other", "scan a", "scan b"), 1):
        add(seed, doubtful, name=name)
    clerk.go_to(Step.EXTRACT)
    clerk.view.extract.view.horizontalHeader().setSortIndicator(1, Qt.SortOrder.AscendingOrder)
    clerk.keys("Ctrl+F")
    clerk.write("scan")
    assert listed(clerk) == ["scan a.pdf", "scan b.pdf", "scan c.pdf"]
    clerk.keys("Return", "Return")
    seen = [opened(clerk)]
    for keys in ("Alt+Right", "Alt+Right", "Alt+Right", "Alt+Left", "Ctrl+Return", "Ctrl+Return", "Ctrl+Return"):
        clerk.keys(keys)
        seen.append(opened(clerk))
    assert [name.removeprefix("scan ")[0] for name in seen] == list("abccbcao")


def test_one_field_is_gathered_as_review_shows_it(clerk, add):
    add(1, blank=(NUMBER,))
    add(2, lambda values: {place: value for place, value in values.items() if place != (PRICE, 0)}, rows=3)
    add(3, doubtful)
    clerk.review("3.pdf")
    clerk.keys("Return")
    lesson, entries = clerk.project.lesson, clerk.entries().values()
    for field in lesson.fields:
        expected = {
            (entry.id, slot.position): (value.text, value.value, value.confidence, bool(value.flags))
            for entry in entries
            for slot, value in by_slot(entry, lesson.fields).items()
            if slot.field_id == field.id and not value.accepted
        }
        work = unapproved_values(clerk.studio.workspace.sessions, list(clerk.project.states), field, lesson.columns)
        with pytest.raises(StopIteration) as finished:
            while True:
                next(work)
        assert dict(zip(*finished.value.value, strict=True)) == expected


def test_approving_the_unflagged_is_one_step_and_leaves_every_doubt(clerk, add):
    add(1)
    add(2, doubtful)
    add(3, message="No table rows were found.")
    add(4)
    clerk.go_to(Step.EXTRACT)
    clerk.press("Approve 2 unflagged")
    clerk.wait(lambda: clerk.notices)
    assert list(clerk.project.states.values()) == ["approved", "review", "review", "approved"]
    clerk.keys("Ctrl+Z")
    assert (list(clerk.project.states.values()), clerk.view.step) == (["ok", "review", "review", "ok"], Step.EXTRACT)


def test_a_long_approval_leaves_alone_what_is_edited_meanwhile(clerk, add, monkeypatch):
    monkeypatch.setattr(pile, "_AT_ONCE", 1)
    monkeypatch.setattr(pile, "_SLICE", 1)
    for seed in (2, 3, 1):
        add(seed)
    clerk.review("1.pdf")
    clerk.view.extract.approve_button.click()
    clerk.write("A-7")
    clerk.view.save_typing()
    clerk.wait(lambda: clerk.notices)
    assert list(clerk.project.states.values()) == ["approved", "approved", "ok"]
    assert exported(clerk, "1.pdf")[NUMBER, None].text == "A-7"


def test_the_menu_leads_to_moving_cutting_and_a_copy_with_highlights(clerk, add):
    add(1, rows=70)
    clerk.studio.workspace.templates.create("Other")
    clerk.review("1.pdf")
    for text in ("Move to…", "Split the file…", "Save a copy with highlights…"):
        clerk.choose(lambda: clerk.keys("F9"), text)
        clerk.wait(QApplication.activeModalWidget, seconds=20).reject()
        clerk.activate()


def test_a_duplicate_is_opened_and_declared_not_to_be_one(clerk, add):
    add(1)
    first = clerk.entries()["1.pdf"].result(list(FIELDS.values())).values
    add(2, lambda _: {(value.key, value.row): value for value in first})
    clerk.go_to(Step.EXTRACT)
    table = clerk.view.extract.view
    table.setCurrentIndex(table.documents.index(1, 0))
    clerk.keys("Return")
    assert (opened(clerk), clerk.entries()["2.pdf"].state) == ("2.pdf", "duplicate")
    clerk.press("Not a duplicate")
    assert clerk.entries()["2.pdf"].state == "ok"
    clerk.choose(clerk.view.review.more_button.click, "Reject")
    clerk.press("Bring back")
    assert clerk.entries()["2.pdf"].state == "ok"


def test_one_field_is_reviewed_across_the_batch_oddest_first(clerk, add):
    def misread(values):
        return values | {(NUMBER, None): replace(values[NUMBER, None], text="1NV-2OO6", value="1NV-2OO6")}

    for seed in range(1, 6):
        add(seed)
    right = add(6, misread)[NUMBER, None].text
    add(7, lambda values: doubtful(values, NUMBER))
    clerk.review("1.pdf")
    clerk.keys("F7")
    columns = clerk.view.review.columns
    clerk.wait(lambda: columns.tiles.tiles)
    assert [(shown.entry.name, shown.note) for shown in map(columns.tiles.shown, (0, 1))] == [
        ("7.pdf", "It is not clear where this ends"),
        ("6.pdf", "Written unlike the others"),
    ]
    clerk.keys("Right")
    clerk.write(right)
    clerk.keys("Return")
    clerk.wait(
        lambda: exported(clerk, "6.pdf")[NUMBER, None].text == right and columns.grid.currentIndex().column() == 2
    )
    clerk.keys("Left")

    clerk.wait(columns.is_drawn)
    clerk.keys("Ctrl+Return")
    clerk.wait(lambda: all(exported(clerk, name)[NUMBER, None].accepted for name in clerk.entries()))
    assert set(clerk.project.states.values()) == {"ok"}
    clerk.keys("Ctrl+Z")
    assert (clerk.entries()["7.pdf"].state, columns.isVisible()) == ("review", True)
    clerk.keys("F7")
    assert (opened(clerk), focused(clerk)) == ("6.pdf", NUMBER)
    clerk.keys("F7", "Ctrl+2")
    clerk.view.extract.view.setCurrentIndex(clerk.view.extract.documents.index(0, 0))
    clerk.keys("Return")
    assert (opened(clerk), columns.isVisible()) == ("1.pdf", False)


def test_approving_crops_settles_neither_a_failed_sum_nor_a_missing_value(clerk, add):
    add(1, wrong_total=True, blank=(NUMBER,))
    clerk.review("1.pdf")
    before = flagged(clerk)
    for name in before:
        clerk.click(clerk.cards[name])
        clerk.keys("F7")
        columns = clerk.view.review.columns
        clerk.wait(lambda columns=columns: columns.tiles.tiles and columns.is_drawn())
        clerk.keys("Ctrl+Return", "F7")
        assert exported(clerk, "1.pdf")[name, None].accepted
    assert flagged(clerk) == before == [NUMBER, TAX, TOTAL]
