from decimal import Decimal

from core.extraction.checks import Check, check_flags, discover_checks
from core.schema import Key

KEYS = [Key(name, "amount") for name in ("net", "tax", "total")]
KEYS += [Key("count", "number", "column"), Key("price", "amount", "column"), Key("sum", "amount", "column")]


def figures(net, tax, total, *rows):
    cells = {(key.name, row): text for row, texts in enumerate(rows) for key, text in zip(KEYS[3:], texts, strict=True)}
    return {
        cell: Decimal(text)
        for cell, text in ({("net", None): net, ("tax", None): tax, ("total", None): total} | cells).items()
    }


SAMPLE = figures("37.50", "7.50", "45.00", ("3", "2.50", "7.50"), ("2", "15.00", "30.00"))


def test_the_sums_that_hold_are_discovered():
    assert set(discover_checks(KEYS, [SAMPLE])) == {
        Check("sum", ("net", "tax"), "total"),
        Check("column", ("sum",), "net"),
        Check("product", ("count", "price"), "sum"),
    }


def test_a_tax_of_nothing_or_one_contrary_sample_proves_no_sum():
    assert discover_checks(KEYS, [figures("10.00", "0.00", "10.00")]) == []
    assert Check("sum", ("net", "tax"), "total") not in discover_checks(
        KEYS, [SAMPLE, figures("10.00", "2.00", "11.00")]
    )


def test_a_failed_check_says_what_the_figures_come_to():
    flags = check_flags(discover_checks(KEYS, [SAMPLE]), figures("8.00", "1.60", "9.60", ("3", "2.50", "8.00")))
    assert flags == {("sum", 0): ["count times price comes to 7.50"]}


def test_prices_that_added_up_only_because_every_quantity_was_one_are_not_held_to_it():
    ones = figures("17.50", "3.50", "21.00", ("1", "2.50", "2.50"), ("1", "15.00", "15.00"))
    assert check_flags(discover_checks(KEYS, [ones]), SAMPLE) == {}
