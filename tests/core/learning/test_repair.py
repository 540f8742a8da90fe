from dataclasses import replace

from core.document import Box
from core.learning.comparing import mistakes
from core.learning.repair import repair_of
from core.review.entries import Entry
from core.schema import Key, Result, Value
from core.teaching.lesson import Field

NUMBER, TOTAL, PRICE = Field(Key("Number")), Field(Key("Total", "amount")), Field(Key("Price", "amount", "column"))
FIELDS = (NUMBER, TOTAL, PRICE)


def found(field, text, *flags, row=None):
    return Value(field.id, row, text, text, 0.9, flags, 0, (Box(0, 0, len(text), float(text[-1])),))


def prices(*texts):
    return tuple(found(PRICE, text, row=row) for row, text in enumerate(texts))


def waiting(*extracted, **corrections):
    return Entry(1, 1, "a.pdf", "digest/a.pdf", "review", None, extracted, corrections, False)


def read(*values):
    return Result("a.pdf", "ok", None, values)


def test_a_lost_row_is_one_mistake_and_another_spelling_of_a_figure_is_none():
    assert mistakes(PRICE, prices("1", "2", "3"), prices("2", "3")) == 1
    assert mistakes(PRICE, prices("1", "2"), prices("2", "1")) == 1
    assert mistakes(TOTAL, [found(TOTAL, "12.50")], [found(TOTAL, "12.5")]) == 0


def test_a_doubt_that_the_new_model_no_longer_has_needs_no_preview():
    repair = repair_of(waiting(found(TOTAL, "5", "Odd")), read(found(TOTAL, "5")), FIELDS)
    assert not repair.differences
    assert repair.meanwhile.values == (found(TOTAL, "5"),)


def test_a_value_in_dispute_stays_but_is_flagged_with_the_new_one_next_best():
    entry, newer = waiting(found(NUMBER, "A1"), found(TOTAL, "5")), read(found(NUMBER, "A1"), found(TOTAL, "6"))
    repair = repair_of(entry, newer, FIELDS)
    assert [(one.field_id, one.before, one.after) for one in repair.differences] == [(TOTAL.id, "5", "6")]
    number, total = repair.meanwhile.values
    assert (number.flags, total.text, total.flags) == ((), "5", ("After your corrections, this reads “6”",))
    assert [one.text for one in total.alternatives] == ["6"]
    assert repair_of(replace(entry, extracted=repair.meanwhile.values), newer, FIELDS).meanwhile == repair.meanwhile


def test_a_field_that_a_person_has_touched_is_not_repaired():
    entry = waiting(found(NUMBER, "A1"), found(TOTAL, "5"), **{TOTAL.id: (found(TOTAL, "7"),)})
    repair = repair_of(entry, read(found(NUMBER, "A2"), found(TOTAL, "6")), FIELDS)
    assert [one.field_id for one in repair.differences] == [NUMBER.id]
    assert {value.text for value in repair.repaired.values} == {"A2", "5"}


def test_a_newly_found_row_sends_the_document_to_review():
    repair = repair_of(waiting(*prices("1")), read(*prices("1", "2")), FIELDS)
    assert [(one.before, one.after) for one in repair.differences] == [("", "row 2: 2")]
    assert "more values are found" in repair.meanwhile.message
