from core.learning.constants import approved_constants, rechecked
from core.learning.outcomes import Outcome
from core.schema import Check, Value

IBAN, OTHER_IBAN = "DE89 3704 0044 0532 0130 00", "GB29 NWBK 6016 1331 9268 19"


def texts_of(*texts, known=()):
    outcomes = [Outcome(("f",), frozenset(), frozenset(), False, {"f": text}) for text in texts]
    return [check.texts for check in approved_constants(outcomes, known)]


def test_a_text_becomes_a_constant_only_after_a_long_run():
    assert texts_of(*["Acme Ltd"] * 9) == []
    assert texts_of(*["Acme Ltd"] * 9, "ACME LTD.") == [("Acme Ltd",)]


def test_a_constant_learns_approved_texts_until_it_is_plainly_none():
    assert texts_of(*["A"] * 10, "B") == [("A", "B")]
    assert texts_of(*["A"] * 10, "B", "C", "D") == []


def test_a_bank_account_is_a_constant_after_two_and_the_samples_own_stays_allowed():
    assert texts_of(IBAN, IBAN) == [(IBAN,)]
    assert texts_of(OTHER_IBAN, known=[Check("constant", "f", texts=(IBAN,))]) == [(IBAN, OTHER_IBAN)]


def test_rechecking_swaps_only_the_constants_flags():
    narrow, wide = ([Check("constant", "f", texts=texts)] for texts in (("A",), ("A", "B")))
    values = (Value("f", None, "B", "B", flags=("Faint",)),)
    flagged = rechecked(values, [], narrow)
    assert flagged[0].flags == ("Faint", "This has always been A")
    assert rechecked(flagged, narrow, wide) == values
