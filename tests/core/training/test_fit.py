import random
from dataclasses import replace

import pytest
from invoices import AMOUNT, DATE, NUMBER, ORDER, TOTAL, make_invoice
from pages import expected, found, invoice_sample, typed, typed_sample

from core.document import TICKED, UNTICKED, Box, Document
from core.errors import StudioError
from core.extraction.extractor import Extractor
from core.reading.files import read_document
from core.schema import Key, Label, Settings
from core.training.examples import resolve
from core.training.fit import fit, refit
from core.training.proposals import propose_fields, propose_rows


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    return make_invoice(tmp_path_factory.mktemp("fit") / "sample.pdf", 1, rows=5)


@pytest.mark.parametrize("matcher", ["bio", "sequential"])
def test_each_matcher_learns_from_one_sample_whatever_the_word_order(taught, tmp_path, matcher):
    template = fit(taught.keys, [invoice_sample(taught)], Settings(matcher=matcher))
    other = make_invoice(tmp_path / "other.pdf", 4)
    (page,) = read_document(other.path).pages
    shuffled = Document((replace(page, words=tuple(random.Random(0).sample(page.words, len(page.words)))),))
    assert template.learned.matcher == matcher
    assert found(Extractor(template).extract(shuffled, "")) == expected(other)


def test_two_marked_rows_stand_for_the_table(taught, tmp_path):
    sample = invoice_sample(
        taught, labels=tuple(label for label in taught.labels if (label.row or 0) < 2), partial_rows=True
    )
    proposed = {(value.key, value.row): value.text for value in propose_rows(taught.keys, sample, Settings())}
    assert proposed == {place: value.text for place, value in taught.values.items() if (place[1] or 0) >= 2}
    other = make_invoice(tmp_path / "other.pdf", 3, rows=7)
    assert found(Extractor(fit(taught.keys, [sample], Settings())).extract(read_document(other.path), "")) == expected(
        other
    )


def test_totals_that_are_not_marked_are_not_proposed_as_rows(taught):
    columns = [key for key in taught.keys if key.repeats == "column"]
    sample = invoice_sample(taught, labels=tuple(label for label in taught.labels if label.row == 0))
    proposed = {(value.key, value.row): value.text for value in propose_rows(columns, sample, Settings())}
    assert proposed == {place: value.text for place, value in taught.values.items() if place[1]}


def test_what_is_unknown_is_masked_and_what_is_absent_is_not(taught):
    keys = {key.name: key for key in taught.keys}
    labels = tuple(
        label for label in taught.labels if label.key not in (ORDER, TOTAL) and (label.key, label.row) != (AMOUNT, 2)
    )
    example = resolve(invoice_sample(taught, labels=labels, unknown=frozenset({TOTAL, f"{AMOUNT}#2"})), taught.keys)
    whole = resolve(invoice_sample(taught), taught.keys)
    assert example.known(keys[ORDER]).all()
    assert not example.known(keys[TOTAL])[whole.spans(keys[TOTAL])[0][0]]
    assert [example.known(keys[AMOUNT])[span[0]] for span in whole.spans(keys[AMOUNT])] == [
        True,
        True,
        False,
        True,
        True,
    ]


def test_names_alone_find_the_usual_fields(taught):
    keys = [key for key in taught.keys if key.name in (NUMBER, DATE, TOTAL)]
    proposed = {value.key: value.text for value in propose_fields(read_document(taught.path), keys, Settings())}
    assert proposed == {key.name: taught.values[key.name, None].text for key in keys}


def test_tick_boxes_and_lists():
    form = """\
Membership application for the county library service
Please answer every question and return this sheet
{} Paper statements    {} Email reminders

Card numbers held
{}

Signed applications are kept during three years
"""
    page = form.format(TICKED, UNTICKED, "AB-1001\nAB-2417")
    keys = [Key("paper", "tick"), Key("email", "tick"), Key("cards", repeats="many")]
    sample = typed_sample(page, {"paper": TICKED, "email": UNTICKED, "cards": "AB-1001"})
    sample = replace(sample, labels=sample.labels + typed_sample(page, {"cards": "AB-2417"}).labels)
    result = Extractor(fit(keys, [sample], Settings())).extract(
        typed(form.format(UNTICKED, TICKED, "AB-7\nAC-5512\nAB-90")), ""
    )
    assert [value.value for value in result.values] == ["false", "true", "AB-7", "AC-5512", "AB-90"]


@pytest.mark.parametrize(
    ("keys", "labels", "message"),
    [
        ([], [], "nothing to learn"),
        ([Key("a"), Key("a")], [], "Two fields are called “a”"),
        ([Key("a")], [Label("b", 0, (Box(20, 20, 45, 30),))], "not a field"),
        ([Key("a")], [Label("a", 0, (Box(300, 300, 340, 310),))], "None of the boxes has any text"),
    ],
)
def test_mistakes_get_a_sentence(keys, labels, message):
    with pytest.raises(StudioError, match=message):
        fit(keys, [replace(typed_sample("Total  12.50", {}), labels=tuple(labels))], Settings())


def test_a_refit_learns_the_new_sample_and_keeps_the_old():
    page = "Harbour Supplies Limited, wholesale stationers\n\n{}\n\nPayment within thirty days please, thank you"
    old, new = "Invoice:  {}\nOrder:  B-6397", "Order:  B-6397\nCustomer:  C-1177\n\nPlease quote {} when paying"
    keys = [Key("number")]
    first, second = (typed_sample(page.format(way.format("RE-4711")), {"number": "RE-4711"}) for way in (old, new))
    extractor = Extractor(refit(fit(keys, [first], Settings()), keys, [first, second], Settings()))
    for way in (old, new):
        assert found(extractor.extract(typed(page.format(way.format("RE-5020"))), "")) == {("number", None): "RE-5020"}


def test_a_refit_for_other_keys_starts_afresh():
    sample = typed_sample("Invoice:  RE-4711\nOrder:  B-6397", {"number": "RE-4711", "order": "B-6397"})
    previous = fit([Key("number")], [replace(sample, labels=sample.labels[:1])], Settings())
    template = refit(previous, [Key("number"), Key("order")], [sample], Settings())
    assert found(Extractor(template).extract(sample.document, ""))["order", None] == "B-6397"
