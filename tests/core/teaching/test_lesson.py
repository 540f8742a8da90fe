from dataclasses import replace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from core.document import Box, Document, Page
from core.errors import StudioError
from core.schema import Key, Label, Value
from core.teaching.lesson import Field, Lesson, MarkedSample
from core.teaching.marking import mark
from core.teaching.proposals import proposals_from, standing

DOCUMENT = Document((Page(600, 800),))
TOTAL, ORDER = Field(Key("Total", "amount")), Field(Key("Order"))
ITEM, PRICE = Field(Key("Item", repeats="column")), Field(Key("Price", "amount", "column"))


def box(x, y):
    return (Box(x, y, x + 50, y + 10),)


def marked(*places):
    lesson = Lesson((), (MarkedSample("a.pdf", "digest/a.pdf", id="a"),))
    for field, x, y in places:
        lesson = mark(lesson, "a", field, Label("", 0, box(x, y)), "12.50", DOCUMENT)
    return lesson


def taught(lesson):
    return lesson.for_training(lesson.samples[0], DOCUMENT)


def test_a_field_added_after_confirming_is_unknown_not_absent():
    lesson = marked((TOTAL, 0, 0)).with_field(ORDER)
    assert taught(lesson.confirming_marked()).unknown == {"Order"}
    lesson = lesson.with_sample(lesson.samples[0].confirming(lesson.fields))
    assert taught(lesson).unknown == set()
    assert taught(lesson.with_field(Field(Key("Later")))).unknown == {"Later"}


def test_cells_join_the_row_they_are_level_with_and_rows_follow_the_page():
    sample = taught(marked((ITEM, 0, 200), (ITEM, 0, 100), (PRICE, 300, 202)))
    assert [(label.key, label.row) for label in sample.labels] == [("Item", 1), ("Item", 0), ("Price", 1)]
    assert sample.partial_rows
    assert sample.unknown == {"Price#0"}


def test_a_column_added_later_reopens_a_confirmed_table():
    lesson = marked((ITEM, 0, 100), (ITEM, 0, 200))
    lesson = lesson.with_sample(lesson.samples[0].confirming(lesson.fields))
    lesson = mark(lesson, "a", PRICE, Label("", 0, box(300, 100)), "1.00", DOCUMENT)
    assert taught(lesson).unknown == {"Price#1"}


def test_the_first_text_decides_the_kind_and_a_second_box_replaces_the_first():
    lesson = marked((field := Field(Key("Sum"), kind_known=False), 0, 0), (field, 0, 50))
    assert lesson.keys == [Key("Sum", "amount")]
    assert [label.boxes for label in taught(lesson).labels] == [box(0, 50)]


def test_renaming_keeps_the_boxes_and_refuses_a_name_in_use():
    lesson = marked((TOTAL, 0, 0), (ORDER, 0, 50))
    renamed = lesson.with_field(replace(TOTAL, key=Key("Gross", "amount")))
    assert [label.key for label in taught(renamed).labels] == ["Gross", "Order"]
    with pytest.raises(StudioError, match="already a field called Order"):
        lesson.with_field(replace(TOTAL, key=Key("order")))


def test_proposals_fit_in_round_what_the_clerk_has_marked():
    lesson = marked((TOTAL, 0, 700), (PRICE, 400, 200)).with_field(ITEM)
    places = [("Total", None, 0, 600), ("Item", 0, 0, 100), ("Item", 1, 0, 200), ("Price", 1, 300, 200)]
    values = [Value(key, row, "text", page=0, boxes=box(x, y)) for key, row, x, y in places]
    left = standing(proposals_from(values, lesson.fields), lesson, lesson.samples[0], DOCUMENT)
    assert [(one.label.boxes, one.label.row) for one in left] == [(box(0, 100), 1), (box(0, 200), 0)]


@settings(derandomize=True, max_examples=50)
@given(st.sampled_from([0, 90, 180, 270]), st.floats(-10, 10), st.floats(5, 400), st.floats(5, 40))
@example(0, 10.0, 400.0, 5.0)
def test_a_box_comes_back_from_a_turned_page_at_its_own_size(turn, skew, width, height):
    page, original = Page(600, 800, angle=turn + skew), Box(50, 70, 50 + width, 70 + height)
    assert page.to_upright(page.to_displayed(original)) == pytest.approx(original)
