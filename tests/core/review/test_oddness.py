import pytest

from core.review.oddness import Seen, oddest_first

AMOUNTS = ["98.10", "1,204.50", "310.00", "77.35", "2,150.00", "540.20", "415.00"]
DATES = [f"2026-03-{day:02}" for day in (1, 5, 9, 14, 20, 28)]
NAMES = ["Ann Lee", "Bramble & Oak Catering", "Müller", "J. P. Smith", "Tidewater Ltd", "Noor"]


@pytest.mark.parametrize(
    ("kind", "usual", "odd", "reason"),
    [
        ("amount", AMOUNTS, "31000", "Written unlike the others"),
        ("amount", AMOUNTS, "9,310,000.00", "Much larger than the others"),
        ("amount", AMOUNTS, "-310.00", "Negative, unlike the others"),
        ("date", DATES, "2025-03-05", "Much earlier than the others"),
        ("date", DATES, None, "Most of the others have one"),
        ("text", NAMES, "14 Quay Parade", "Written unlike the others"),
        ("text", [f"INV-20{number}" for number in range(10, 16)], "INV-201", "Written unlike the others"),
    ],
)
def test_the_odd_one_leads_and_no_other_is_called_odd(kind, usual, odd, reason):
    values = [Seen(text, text and text.replace(",", ""), 0.9, False) for text in (*usual, odd)]
    first, *others = oddest_first(values, kind)
    assert (first, {why for _, why in others}) == ((len(usual), reason), {""})


def test_a_flag_comes_before_any_oddity_and_nothing_ranks_as_nothing():
    values = [Seen(text, text, 0.9, text == "Noor") for text in ("4711", *NAMES)]
    assert [index for index, _ in oddest_first(values, "text")][:2] == [len(NAMES), 0]
    assert oddest_first([], "amount") == []
