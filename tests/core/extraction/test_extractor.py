from dataclasses import replace

import numpy as np
import pytest
from invoices import AMOUNT, DATE, DESCRIPTION, NUMBER, ORDER, TOTAL, make_invoice
from pages import box_of, expected, found, invoice_sample, typed, typed_sample

from core.document import Box, Document, Page, Word
from core.extraction.extractor import Extractor
from core.reading.files import read_document
from core.schema import Check, Key, Label, Rules, Settings
from core.training.fit import fit


@pytest.fixture(scope="module")
def extractor(tmp_path_factory):
    invoice = make_invoice(tmp_path_factory.mktemp("extractor") / "sample.pdf", 1, rows=5)
    return Extractor(fit(invoice.keys, [invoice_sample(invoice)], Settings()))


def extract(extractor, invoice):
    return extractor.extract(read_document(invoice.path), "")


def flagged(result):
    return {value.key: value.flags for value in result.values if value.flags}


@pytest.mark.parametrize(("name", "rows"), [("one-row.pdf", 1), ("three-pages.pdf", 40), ("scan.jpg", 4)])
def test_every_value_is_right_and_lies_on_its_words(extractor, tmp_path, name, rows):
    invoice = make_invoice(tmp_path / name, 6, rows=rows)
    result = extract(extractor, invoice)
    assert found(result) == expected(invoice)
    places = {(value.key, value.row): value for value in result.values}
    for label in invoice.labels:
        value = places[label.key, label.row]
        assert value.page == label.page
        assert all(a.overlaps(b) for a, b in zip(value.boxes, label.boxes, strict=True))


def test_a_blank_field_stays_empty(extractor, tmp_path):
    invoice = make_invoice(tmp_path / "blank.pdf", 3, blank=[ORDER])
    result = extract(extractor, invoice)
    assert found(result) == expected(invoice)
    assert flagged(result) == {ORDER: ("Not found",)}


def test_a_wrong_total_is_flagged_and_not_changed(extractor, tmp_path):
    invoice = make_invoice(tmp_path / "wrong.pdf", 3, wrong_total=True)
    result = extract(extractor, invoice)
    assert (result.status, found(result)) == ("review", expected(invoice))
    assert list(flagged(result)) == ["VAT", TOTAL]  # the rows vouch for the net amount


def test_another_layout_and_a_blank_page_go_to_review(extractor, tmp_path):
    other = extract(extractor, make_invoice(tmp_path / "other.pdf", 3, layout="nordlicht"))
    blank = extractor.extract(Document((Page(600, 800),)), "")
    assert (other.status, blank.status) == ("review", "review")
    assert "does not look like" in other.message


def test_an_ocr_slip_is_read_again_and_shown(extractor, tmp_path):
    invoice = make_invoice(tmp_path / "scan.png", 6)
    document = read_document(invoice.path)
    (page,), total = document.pages, invoice.values[TOTAL, None]
    slip = total.text.replace(".", "")
    words = tuple(replace(word, text=slip, starts=()) if word.text == total.text else word for word in page.words)
    result = extractor.extract(replace(document, pages=(replace(page, words=words),)), "")
    (value,) = (value for value in result.values if value.key == TOTAL)
    assert (value.text, value.value) == (slip, total.value)
    assert total.text in value.flags[0]


def test_print_that_could_not_be_read_is_not_passed_over(extractor, tmp_path):
    invoice = make_invoice(tmp_path / "a.pdf", 3)
    (page,), (date,) = read_document(invoice.path).pages, (label for label in invoice.labels if label.key == DATE)
    beside = Box(date.boxes[0].x1 + 2, date.boxes[0].y0, date.boxes[0].x1 + 30, date.boxes[0].y1)
    result = extractor.extract(Document((replace(page, unread=(beside,)),)), "")
    assert (result.status, list(flagged(result))) == ("review", [DATE])


HEAD = """\
Harbour Supplies Limited, wholesale stationers
Quay Parade, Bristol, telephone orders welcome

{}

Description                  Quantity     Price     Amount
"""
FOOT = "\nPayment within thirty days please, thank you for your custom"
ENTRIES = "Invoice:    RE-4711\nOrder:      B-6397\nDelivered:  23.08.2026\nCustomer:   47894"
ROWS = """
Copy paper, white                   4      8.50      34.00

Filing cabinet with lock,           2    120.00     240.00
delivered and assembled

Desk lamp                           3     20.00      60.00
"""
COLUMNS = [Key("what", repeats="column"), Key("count", "number", "column")]
COLUMNS += [Key("price", "amount", "column"), Key("sum", "amount", "column")]


@pytest.fixture(scope="module")
def typed_extractor():
    page = HEAD.format(ENTRIES) + ROWS + FOOT
    sample = typed_sample(page, {"invoice": "RE-4711", "order": "B-6397"})
    cells = [
        ("Copy paper, white|", " 4 ", " 8.50", "34.00"),
        ("Filing cabinet with lock,|delivered and assembled", " 2 ", "120.00", "240.00"),
        ("Desk lamp", " 3 ", " 20.00", "60.00"),
    ]
    labels = [
        Label(key.name, 0, tuple(box_of(page, line) for line in text.split("|") if line), row)
        for row, texts in enumerate(cells)
        for key, text in zip(COLUMNS, texts, strict=True)
    ]
    sample = replace(sample, labels=(*sample.labels, *labels))
    return Extractor(fit([Key("invoice"), Key("order"), *COLUMNS], [sample], Settings()))


@pytest.mark.parametrize(
    ("entries", "wanted"),
    [
        ("Invoice:    RE-12\nDelivered:  15.08.2026\nCustomer:   54727", {"invoice": "RE-12"}),
        (ENTRIES.replace("RE-4711", "RE-12/18.02.2026"), {"invoice": "RE-12", "order": "B-6397"}),
    ],
    ids=["the next entry moves up into a missing one's place", "a date is glued to the number"],
)
def test_a_date_is_not_taken_for_a_number(typed_extractor, entries, wanted):
    values = found(typed_extractor.extract(typed(HEAD.format(entries) + ROWS + FOOT), ""))
    assert {key: value for (key, row), value in values.items() if row is None} == wanted


def descriptions(extractor, *pages):
    return [value.text for value in extractor.extract(typed(*pages), "").values if value.key == "what"]


def test_a_sum_carried_forward_is_not_an_item(typed_extractor):
    carried = "\nCarried forward                                     334.00\n"
    last = "\n=3+4 set                            1      5.00       5.00\n"
    pages = HEAD.format(ENTRIES) + ROWS + carried, HEAD.format("") + carried + last + FOOT
    assert descriptions(typed_extractor, *pages)[2:] == ["Desk lamp", "=3+4 set"]


def test_figures_may_be_centred_beside_their_description(typed_extractor):
    centred = """
Oak table, oiled and
sanded, with eight chairs           1    900.00     900.00
and cushions
"""
    wanted = "Oak table, oiled and sanded, with eight chairs and cushions"
    assert descriptions(typed_extractor, HEAD.format(ENTRIES) + ROWS + centred + FOOT)[2:] == ["Desk lamp", wanted]


def test_a_long_name_stops_at_the_caption_that_it_runs_up_to():
    page = HEAD.format("Customer  {:30} Invoice date  03/04/2026") + FOOT
    sample = typed_sample(page.format("Oak Catering"), {"customer": "Oak Catering"})
    extractor, name = Extractor(fit([Key("customer")], [sample], Settings())), "Northgate Veterinary Surgeries"
    assert found(extractor.extract(typed(page.format(name)), "")) == {("customer", None): name}


def test_a_broken_row_is_dropped_only_if_the_total_says_it_is_no_item(extractor, tmp_path):
    invoice = make_invoice(tmp_path / "a.pdf", 3, rows=4)
    (page,) = read_document(invoice.path).pages
    last = [label.boxes[0] for label in invoice.labels if label.row == 3]
    without_quantity = [word for word in page.words if not word.box.overlaps(last[1])]
    again = [word for word in without_quantity if any(map(word.box.overlaps, last))]
    again = [replace(word, box=word.box._replace(y0=word.box.y0 + 300, y1=word.box.y1 + 300)) for word in again]

    def amounts(words):
        result = extractor.extract(Document((replace(page, words=tuple(words)),)), "")
        return [value.value for value in result.values if value.key == AMOUNT]

    wanted = [invoice.values[AMOUNT, row].value for row in range(4)]
    assert amounts([*page.words, *again]) == amounts(without_quantity) == wanted


def with_word(document, printed, **changes):
    (page,) = document.pages
    words = tuple(replace(word, starts=(), **changes) if word.text == printed else word for word in page.words)
    return replace(document, pages=(replace(page, words=words),))


def test_an_unsure_digit_is_flagged_only_if_a_second_look_disagrees(extractor, tmp_path):
    invoice = make_invoice(tmp_path / "scan.png", 6)
    document, number = read_document(invoice.path), invoice.values[NUMBER, None].text
    assert NUMBER not in flagged(extractor.extract(with_word(document, number, score=0.8), ""))
    slip = number[:-1] + str((int(number[-1]) + 1) % 10)
    misread = with_word(with_word(document, number, score=0.97), number, text=slip)
    assert flagged(extractor.extract(misread, ""))[NUMBER] == (f"Read as “{slip}”, but taken to be “{number}”",)


def test_strictness_moves_the_line_and_a_sum_vouches_for_faint_print(extractor, tmp_path):
    invoice = make_invoice(tmp_path / "a.pdf", 3)
    document = read_document(invoice.path)
    for key in (NUMBER, TOTAL):
        document = with_word(document, invoice.values[key, None].text, score=0.9)
    relaxed = Extractor(replace(extractor.template, rules=Rules("relaxed")))
    assert flagged(extractor.extract(document, "")) == {NUMBER: ("The print is hard to read",)}
    assert flagged(relaxed.extract(document, "")) == {}


def test_a_cell_over_bare_paper_is_no_doubt_unless_the_clerk_requires_it(extractor, tmp_path):
    invoice = make_invoice(tmp_path / "a.pdf", 3, rows=4)
    (page,) = read_document(invoice.path).pages
    (gone,) = (label.boxes for label in invoice.labels if (label.key, label.row) == (DESCRIPTION, 2))
    document = Document((replace(page, words=tuple(w for w in page.words if not any(map(w.box.overlaps, gone)))),))
    rules = Rules(added=(Check("required", DESCRIPTION, (AMOUNT,)),))
    assert DESCRIPTION not in flagged(extractor.extract(document, ""))
    assert flagged(Extractor(replace(extractor.template, rules=rules)).extract(document, ""))[DESCRIPTION] == (
        "Not found",
    )


SUMS = "Net:    100.00\nTax:     20.00\n{}"


def test_of_two_totals_that_fit_the_one_that_adds_up_is_chosen():
    keys = [Key(name, "amount") for name in ("net", "tax", "total")]
    page = HEAD.format(SUMS) + FOOT
    sample = typed_sample(page.format("Total:  120.00"), {"net": "100.00", "tax": " 20.00", "total": "120.00"})
    template = fit(keys, [sample], Settings())
    outcomes = []
    for totals in ("Total:  135.00\nTotal:  120.00", "Total:  120.00\nTotal:  135.00"):
        twice = typed(page.format(totals))
        outcomes.append(Extractor(replace(template, checks=())).extract(twice, "").values[-1].value)
        chosen = Extractor(template).extract(twice, "").values[-1]
        assert (chosen.value, chosen.alternatives[0].value) == ("120.00", "135.00")
    assert "135.00" in outcomes


def test_one_document_of_a_file_keeps_the_file_s_page_numbers(typed_extractor):
    pages = [HEAD.format(ENTRIES.replace("4711", number)) + ROWS + FOOT for number in ("5001", "5002")]
    result = typed_extractor.extract(typed(*pages), "", pages=[1])
    assert found(result)["invoice", None] == "RE-5002"
    assert {value.page for value in result.values} == {1}


def test_print_in_a_column_that_was_not_taken_leaves_its_cell_in_doubt(extractor, tmp_path):
    invoice = make_invoice(tmp_path / "a.pdf", 3, rows=4)
    (page,) = read_document(invoice.path).pages
    (boxes,) = (label.boxes for label in invoice.labels if (label.key, label.row) == (DESCRIPTION, 2))
    kept = [word for word in page.words if not any(map(word.box.overlaps, boxes))]
    odd = Word("7", boxes[0]._replace(x0=boxes[0].x0 + 90, x1=boxes[0].x0 + 95))
    result = extractor.extract(Document((replace(page, words=(*kept, odd)),)), "")
    assert [bool(value.flags) for value in result.values if (value.key, value.row) == (DESCRIPTION, 2)] == [True]


def test_an_unread_logo_does_not_hold_up_a_digital_invoice(extractor, tmp_path):
    (page,) = read_document(make_invoice(tmp_path / "a.pdf", 3).path).pages
    lines = (Box(5, 2, 45, 10), Box(5, 12, 45, 20))
    statuses = [extractor.extract(Document((replace(page, unread=lines[:n]),)), "").status for n in (1, 2)]
    assert statuses == ["ok", "review"]


def test_rows_that_the_model_passed_over_are_taken_if_the_total_needs_them(extractor, tmp_path):
    invoice, template = make_invoice(tmp_path / "a.pdf", 3, rows=4), extractor.template
    columns = np.array([key.repeats == "column" for key in template.keys])
    for handicap in range(4, 30, 2):
        biases = template.tensors["context.biases"] - handicap * columns.astype(np.float16)
        timid = replace(template, tensors=template.tensors | {"context.biases": biases})
        if (AMOUNT, 3) not in found(extract(Extractor(replace(timid, checks=())), invoice)):
            break
    else:
        pytest.fail("no handicap made the model miss a row")
    assert found(extract(Extractor(timid), invoice))[AMOUNT, 3] == expected(invoice)[AMOUNT, 3]
