from dataclasses import replace

import pytest
from pages import box_of, typed

from core.extraction.parsing import Style
from core.learning.plan import carried_over
from core.learning.samples import sample_from, varied
from core.review import entries
from core.review.entries import Entry
from core.schema import Key, Label, Sample, Settings, Value
from core.teaching.lesson import MOST_LEARNED, Field, LearnedSample, Lesson, MarkedSample
from core.workspace.templates import Model

NUMBER, DATE, TOTAL = Field(Key("Number")), Field(Key("Date", "date")), Field(Key("Total", "amount"))
ITEM, PRICE = Field(Key("Item", repeats="column")), Field(Key("Price", "amount", "column"))
LESSON = Lesson((NUMBER, DATE, TOTAL, ITEM, PRICE))
MODEL = Model("model", "fit", Settings(), LESSON, {})
PAGE = """Invoice No:INV-2041     Printed 03/04/2026
Bolts      7.50
Nuts       7.50
Net     1.234,50
Paid        99.00
Total      99.00"""


def at(field, text, row=None):
    return Value(field.id, row, text, text, page=0, boxes=(box_of(PAGE, text),))


def keyed(field, text, row=None):
    return replace(entries.typed(field, text, Style()), row=row)


def learned(*values, extracted=(), captions=(), covered=None, document=None, pages=None, looked_at=None):
    fields = covered or {value.key for value in values}
    corrections = {one: tuple(value for value in values if value.key == one) for one in fields}
    entry = Entry(1, 1, "a.pdf", "digest/a.pdf", "approved", None, extracted, corrections, True, pages)
    document = document or typed(PAGE)
    return LESSON.for_training(sample_from(entry, looked_at or fields, document, MODEL, lambda _: captions), document)


@pytest.mark.parametrize(
    ("field", "text", "printed"),
    [
        (NUMBER, "inv-2041", "INV-2041"),
        (NUMBER, "INV 2041", "INV-2041"),
        (TOTAL, "1234.5", "1.234,50"),
        (DATE, "2026-03-04", "03/04/2026"),
        (DATE, "3 April 2026", "03/04/2026"),
    ],
)
def test_a_typed_value_is_found_however_the_page_writes_it(field, text, printed):
    value = keyed(field, text)
    (label,) = learned(value).labels
    assert label.boxes == (box_of(PAGE, printed),)
    assert label.value == (None if field is NUMBER else value.value)


def test_a_figure_that_was_misread_and_mended_teaches_nothing():
    sample = learned(replace(at(TOTAL, "1.234,50"), text="123450", value="1234.50"))
    assert not sample.labels and TOTAL.key.name in sample.unknown


@pytest.mark.parametrize(("field", "text"), [(TOTAL, "98.00"), (TOTAL, "99.00"), (NUMBER, "204"), (NUMBER, "-")])
def test_a_typed_value_that_is_not_surely_on_the_page_is_unknown(field, text):
    sample = learned(keyed(field, text))
    assert not sample.labels
    assert field.key.name in sample.unknown


def test_of_two_printings_the_models_candidate_or_the_samples_caption_decides():
    paid, total = (at(TOTAL, line).boxes[0] for line in ("Paid        99.00", "Total      99.00"))
    (label,) = learned(keyed(TOTAL, "99"), captions={"total"}).labels
    assert total.overlaps(label.boxes[0])
    wrong = replace(at(TOTAL, "7.50"), alternatives=(replace(at(TOTAL, "99.00"), boxes=(paid,)),))
    (label,) = learned(keyed(TOTAL, "99"), extracted=(wrong,)).labels
    assert paid.overlaps(label.boxes[0])


def test_an_approved_empty_field_is_absent_and_one_added_later_is_unknown():
    sample = learned(at(NUMBER, "INV-2041"), covered={NUMBER.id, DATE.id})
    assert sample.unknown == {"Total", "Item", "Price"}


def test_only_what_the_clerk_looked_at_teaches_and_a_cell_brings_its_table():
    values = (at(NUMBER, "INV-2041"), at(ITEM, "Bolts", 0), at(PRICE, "7.50", 0))
    assert [label.key for label in learned(*values, looked_at={NUMBER.id}).labels] == ["Number"]
    assert learned(*values, looked_at={PRICE.id}).unknown == {"Number", "Date", "Total"}


def test_a_typed_cell_is_looked_for_in_its_own_row():
    rows = (at(ITEM, "Bolts", 0), at(PRICE, "7.50", 0), at(ITEM, "Nuts", 1))
    label = learned(*rows, keyed(PRICE, "7.5", 1)).labels[-1]
    assert (label.row, label.boxes[0].y0) == (1, box_of(PAGE, "Nuts").y0)
    sample = learned(*rows, keyed(PRICE, "99.00", 1))
    assert "Price#1" in sample.unknown
    assert (len(sample.labels), sample.partial_rows) == (3, False)


def test_a_row_that_cannot_be_found_leaves_the_table_unknown():
    sample = learned(at(NUMBER, "INV-2041"), at(ITEM, "Bolts", 0), keyed(ITEM, "Washers", 1))
    assert [label.key for label in sample.labels] == ["Number"]
    assert "Item" in sample.unknown


def test_a_part_of_a_file_teaches_only_its_own_pages():
    sample = learned(keyed(TOTAL, "99.00"), document=typed(PAGE, "Total 99.00"), pages=(1,))
    assert [label.page for label in sample.labels] == [1]
    assert [bool(page.words) for page in sample.document.pages] == [False, True]


def test_the_set_is_bounded_and_keeps_the_odd_layout_the_only_empty_total_and_the_newest():
    usual = typed("\n".join(f"caption{letter}word" for letter in "abcdefghijklmnopqrstuvwxyz"))
    odd = typed("quite another supplier")
    kinds = [(odd, ()), (usual, (TOTAL.id,)), *[(usual, ())] * MOST_LEARNED]
    samples = {
        LearnedSample(number, MarkedSample("", "", absent=frozenset(empty)), frozenset()): Sample("", document, ())
        for number, (document, empty) in enumerate(kinds)
    }
    kept = varied([Sample("", usual, ())], samples, fresh=1)
    assert [one.approval for one in kept] == [0, 1, *range(4, MOST_LEARNED + 2)]


def test_a_field_that_is_redrawn_on_the_samples_is_not_contradicted_by_learned_ones():
    def marks(total):
        return tuple(Label(field.id, 0, (box_of(PAGE, text),)) for field, text in ((NUMBER, "INV"), (TOTAL, total)))

    own = MarkedSample("own", "own", marks("Net"))
    old = (LearnedSample(1, MarkedSample("a", "a", marks("Net")), frozenset()),)
    before = LESSON.with_sample(own)
    assert carried_over(old, before, before) == old
    (kept,) = carried_over(old, before, LESSON.with_sample(replace(own, labels=marks("Total"))))
    assert [label.key for label in kept.sample.labels] == [NUMBER.id]
