import random
from dataclasses import replace

from core.document import Box
from core.extraction.checks import flagged, judge
from core.review import items
from core.review.entries import Entry
from core.review.recheck import Checker
from core.review.slots import Slot, by_slot, next_best, putting, succeeding
from core.schema import Check, Key, Value
from core.teaching.lesson import Field

FIELDS = [Field(Key(name, "amount"), id=name) for name in ("Net", "Tax", "Total")]
COLUMNS = [Field(Key(name, "amount", "column"), id=name) for name in ("Count", "Price", "Amount")]
CHECKS = [
    Check("sum", "Total", ("Net", "Tax")),
    Check("product", "Amount", ("Count", "Price")),
    Check("required", "Price", ("Count", "Amount")),
]
CHECKER = Checker([*FIELDS, *COLUMNS], CHECKS, {})


def document(totals, *rows):
    places = [(field.id, None, text) for field, text in zip(FIELDS, totals, strict=True)]
    places += [(one.id, at, text) for at, row in enumerate(rows) for one, text in zip(COLUMNS, row, strict=True)]
    values = [
        Value(key, row, str(text), str(text), 0.9, (), 0, (Box(0, at, 1, at + 1),))
        for at, (key, row, text) in enumerate(places)
        if text is not None
    ]
    return Entry(1, 1, "a.pdf", "a.pdf", "review", None, tuple(flagged(CHECKS, values)), {}, False)


def typing(entry, slot, text, checker=CHECKER):
    value = Value(slot.field_id, None, text and str(text), text and str(text), typed=bool(text))
    corrections = putting(entry, checker.fields, {slot: succeeding(by_slot(entry, checker.fields)[slot], value)})
    return replace(entry, corrections=checker.rechecked(entry, corrections))


def accepting(entry, slot):
    return replace(entry, corrections=CHECKER.accepting(entry, slot))


def doubts(entry):
    return {slot: value.flags for slot, value in by_slot(entry, CHECKER.fields).items() if value.flags}


def test_a_sum_that_is_still_wrong_says_by_how_much_and_a_mended_one_keeps_other_doubts():
    entry = document((100, 20, 130))
    net, *others = entry.extracted
    entry = replace(entry, extracted=(replace(net, flags=("Faint", *net.flags)), *others))
    entry = typing(entry, Slot("Total"), 125)
    assert doubts(entry)[Slot("Tax")] == ("Net and Tax add up to 5.00 less than Total",)
    assert doubts(typing(entry, Slot("Total"), 120)) == {Slot("Net"): ("Faint",)}


def test_a_flag_stays_where_extraction_put_it_through_an_unrelated_edit():
    entry = document((100, 20, 130), (1, 1, 1))
    only_tax = tuple(value if value.key == "Tax" else replace(value, flags=()) for value in entry.extracted)
    assert Slot("Net") not in (left := doubts(typing(replace(entry, extracted=only_tax), Slot("Count", 0), 2)))
    assert Slot("Tax") in left


def test_a_slip_flags_and_pins_only_what_was_typed():
    entry = typing(document((100, 20, 120)), Slot("Tax"), 2)
    assert (list(doubts(entry)), list(entry.corrections)) == ([Slot("Tax")], ["Tax"])


def test_a_flag_from_before_a_field_was_renamed_still_clears():
    fields = [*FIELDS[:2], replace(FIELDS[2], key=Key("Gross", "amount"))]
    checker = Checker(fields, [Check("sum", "Gross", ("Net", "Tax"))], {"Total": "Total"})
    assert not doubts(typing(document((100, 20, 130)), Slot("Total"), 120, checker))


def test_accepting_one_row_leaves_another_with_the_same_sentence_even_when_rows_move():
    entry = document((1, 1, 2), (1, 1, 1), (2, 5, 11), (5, 2, 12), (3, None, 3), (4, None, 4))
    entry = accepting(accepting(entry, Slot("Price", 1)), Slot("Price", 3))
    assert {slot.position for slot in doubts(entry)} == {2, 4}
    without_first = items.correcting(entry, COLUMNS, items.rows_of(entry, COLUMNS)[1:])
    entry = replace(entry, corrections=CHECKER.rechecked(entry, without_first))
    assert {slot.position for slot in doubts(entry)} == {1, 3}


def test_a_cell_that_is_said_to_be_absent_is_not_missed_again():
    assert not doubts(typing(document((1, 1, 2), (2, 5, 10)), Slot("Price", 0), None))


def test_whatever_is_typed_the_sentences_shown_are_those_of_the_checks_that_fail():
    chance = random.Random(0)

    def figures():
        return [chance.randint(1, 3) for _ in range(3)]

    for _ in range(40):
        entry = document(figures(), figures(), figures())
        for _ in range(8):
            entry = typing(entry, chance.choice(list(by_slot(entry, CHECKER.fields))), chance.randint(1, 4))
            failing = {(row, flag) for (_, row), flags in judge(CHECKS, entry.values()).flags.items() for flag in flags}
            assert {(value.row, flag) for value in entry.values() for flag in value.flags} == failing


def test_candidates_come_round_and_skip_a_second_printing_of_the_same_value():
    first, again, second, third = (Value("Net", None, text, text.lstrip("$")) for text in ("1", "$1", "2", "3"))
    value, seen = replace(first, alternatives=(again, second, third)), []
    for _ in range(4):
        value = next_best(value)
        seen.append(value.text)
    assert (seen, next_best(first)) == (["2", "3", "1", "2"], None)
