from invoices import AMOUNT, CUSTOMER, DATE, DESCRIPTION, NET, NUMBER, PRICE, QUANTITY, TAX, TOTAL, make_invoice
from PIL import Image
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QInputDialog, QLineEdit
from reportlab.pdfgen.canvas import Canvas

from core.document import Box
from core.schema import Key, Label


def shown(clerk, name):
    return clerk.cards[name].editor.text()


def test_a_box_snaps_moves_resizes_and_goes_each_as_one_undo_step(teaching, sample, labels):
    clerk, printed = teaching, {name: value.text for (name, row), value in sample.values.items() if row is None}
    clerk.mark(labels[NET])
    assert (shown(clerk, NET), clerk.project.lesson.keys) == (printed[NET], [Key(NET, "amount")])
    clerk.drag(clerk.find(labels[NET]).center(), clerk.find(labels[TAX]).center())
    assert shown(clerk, NET) == printed[TAX]
    clerk.keys("Ctrl+Z")
    assert shown(clerk, NET) == printed[NET]
    clerk.keys("Ctrl+Shift+Z")
    assert shown(clerk, NET) == printed[TAX]

    clerk.mark(labels[CUSTOMER])
    rect = clerk.find(labels[CUSTOMER])
    clerk.drag(QPointF(rect.right(), rect.center().y()), QPointF(rect.left() + 70, rect.center().y()))
    assert shown(clerk, CUSTOMER) == printed[CUSTOMER].split()[0]
    clerk.keys("Del")
    assert shown(clerk, CUSTOMER) == ""
    assert clerk.studio.workspace.templates.lesson(clerk.project.id) == clerk.project.lesson


def test_a_box_on_blank_paper_is_refused(teaching):
    teaching.drag(QPointF(30, 30), QPointF(60, 50))
    assert "no words there" in teaching.notices[-1].text
    assert not teaching.view.teach.prompt.isVisible()


def test_a_value_can_be_marked_by_keyboard_alone(teaching):
    teaching.canvas.setFocus()
    for keys in ("Down", "Shift+Right", "Return"):
        teaching.keys(keys)
    teaching.type("Supplier")
    assert shown(teaching, "Supplier") == "Larkfield Office"


def test_a_field_is_renamed_marked_absent_and_deleted_from_its_menu(teaching, labels):
    clerk = teaching
    clerk.mark(labels[TOTAL])
    clerk.choose(clerk.cards[TOTAL].open_menu, "Rename…")
    clerk.type("<b>Sum</b>", clerk.window.findChild(QInputDialog).findChild(QLineEdit))
    clerk.choose(clerk.cards["<b>Sum</b>"].open_menu, "Number")
    assert clerk.project.lesson.keys == [Key("<b>Sum</b>", "number")]
    clerk.choose(clerk.cards["<b>Sum</b>"].open_menu, "Not on this sample")
    (marked,), (field,) = clerk.project.lesson.samples, clerk.project.lesson.fields
    assert (marked.labels, marked.absent) == ((), {field.id})
    clerk.choose(clerk.cards["<b>Sum</b>"].open_menu, "Delete field")
    assert clerk.cards == {}


def test_an_ambiguous_date_is_asked_about_once(clerk, tmp_path):
    pdf = Canvas(str(tmp_path / "dates.pdf"), (600, 800))
    pdf.drawString(100, 700, "03/04/2026")
    pdf.drawString(100, 600, "05/06/2026")
    pdf.save()
    clerk.start_template("Dates", tmp_path / "dates.pdf")
    clerk.mark(Label("Issued", 0, (Box(100, 90, 162, 103),)), Label("Due", 0, (Box(100, 190, 162, 203),)))
    assert [bool(card.content.warning) for card in clerk.cards.values()] == [True, False]
    clerk.press("4 Mar 2026")
    assert [label.value for label in clerk.project.lesson.samples[0].labels] == ["2026-03-04", None]
    assert not any(card.content.warning for card in clerk.cards.values())


def test_a_box_round_a_tick_box_makes_a_tick_field(clerk, tmp_path):
    pdf = Canvas(str(tmp_path / "form.pdf"), (600, 800))
    pdf.rect(100, 698, 11, 11)
    pdf.drawString(120, 700, "Paid in full")
    pdf.save()
    clerk.start_template("Forms", tmp_path / "form.pdf")
    clerk.mark(Label("Paid", 0, (Box(100, 91, 111, 102),)))
    assert clerk.project.lesson.keys == [Key("Paid", "tick")]


def test_a_sideways_scan_is_shown_and_marked_upright(clerk, tmp_path):
    invoice = make_invoice(tmp_path / "scan.png", 1, rows=2)
    with Image.open(invoice.path) as scan:
        height = scan.height
        scan.transpose(Image.Transpose.ROTATE_270).save(tmp_path / "sideways.png")
    clerk.start_template("Sideways", tmp_path / "sideways.png")
    assert clerk.canvas.paper.height() > clerk.canvas.paper.width()
    x0, y0, x1, y1 = next(label for label in invoice.labels if label.key == NUMBER).boxes[0]
    clerk.mark(Label(NUMBER, 0, (Box(height - y1, x0, height - y0, x1),)))
    assert shown(clerk, NUMBER) == invoice.values[NUMBER, None].text


def test_the_rows_below_a_marked_one_are_proposed_and_count_only_once_confirmed(teaching, sample):
    clerk = teaching
    clerk.mark(*(label for label in sample.labels if label.row == 0))
    assert [key.repeats for key in clerk.project.lesson.keys] == ["column"] * 4
    clerk.wait_until_idle()
    cells = clerk.view.teach.table.view.model()
    assert [row[3].text for row in cells.rows[:4]] == [sample.values[AMOUNT, row].text for row in range(4)]
    (marked,) = clerk.project.lesson.samples
    assert (len(marked.labels), marked.all_rows) == (4, False)
    for _ in cells.rows[3:]:
        clerk.view.teach.table.view.setCurrentIndex(cells.index(3, 0))
        clerk.press("Remove row")
    clerk.press("Confirm rows")
    (marked,) = clerk.project.lesson.samples
    assert (len(marked.labels), marked.all_rows) == (12, True)


def test_a_column_added_to_a_confirmed_table_is_proposed_and_a_removed_row_stays_removed(teaching, sample):
    clerk, cells = teaching, {(label.key, label.row): label for label in sample.labels}
    table = clerk.view.teach.table.view
    clerk.mark(cells[DESCRIPTION, 0], cells[QUANTITY, 0], cells[AMOUNT, 0])
    clerk.wait_until_idle()
    table.setCurrentIndex(table.model().index(3, 0))
    clerk.press("Remove row")
    clerk.press("Confirm rows")
    clerk.mark(cells[PRICE, 0])
    clerk.wait_until_idle()
    assert [row[3].text for row in table.model().rows[:3]] == [sample.values[PRICE, row].text for row in range(3)]
    assert not any(row[0].text for row in table.model().rows[3:])


def test_a_typed_name_and_suggest_fields_propose_boxes(teaching, sample):
    clerk = teaching
    clerk.type(NUMBER, clerk.view.teach.new_field)
    clerk.wait_until_idle()
    assert shown(clerk, NUMBER) == sample.values[NUMBER, None].text
    assert clerk.project.lesson.samples[0].labels == ()
    clerk.press("Accept", clerk.cards[NUMBER])
    clerk.press("Suggest fields")
    clerk.wait_until_idle()
    clerk.press("Accept", clerk.cards[TOTAL])
    clerk.press("Reject", clerk.cards[DATE])
    assert [key.name for key in clerk.project.lesson.keys] == [NUMBER, TOTAL]
    assert DATE not in clerk.cards


def test_a_later_sample_arrives_filled_in_and_is_trained_on_only_once_confirmed(trained, tmp_path):
    clerk, second = trained, make_invoice(tmp_path / "second.pdf", 2)
    clerk.drop(second.path)
    clerk.wait(lambda: TOTAL in clerk.cards and shown(clerk, TOTAL) == second.values[TOTAL, None].text)
    clerk.train()
    assert len(clerk.project.model.lesson.samples) == 1
    clerk.wait_until_idle()
    clerk.press("Confirm sample")
    clerk.train()
    assert [len(marked.labels) for marked in clerk.project.model.lesson.samples] == [3, 3]


def test_an_unreadable_sample_says_so_and_can_be_removed(clerk, tmp_path):
    (tmp_path / "empty.pdf").touch()
    (tmp_path / "bad.pdf").write_text("%PDF-1.7 cut short")
    clerk.window.create_template("Bad")
    clerk.drop(tmp_path / "empty.pdf", tmp_path / "bad.pdf")
    clerk.wait(clerk.view.teach.viewer.retry_button.isVisible)
    assert clerk.notices[-1].text.startswith("empty.pdf: ")
    clerk.press("Remove sample")
    assert clerk.project.lesson.samples == ()


def test_samples_past_the_tenth_are_refused(clerk, tmp_path):
    for number in range(11):
        (tmp_path / f"{number}.pdf").write_text(str(number))
    clerk.window.create_template("Many")
    clerk.drop(tmp_path)
    assert "only 10 of the 11" in clerk.wait(lambda: clerk.notices)[-1].text
    assert len(clerk.project.lesson.samples) == 10
