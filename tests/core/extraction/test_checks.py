from dataclasses import replace

from core.extraction.checks import describe, flagged, in_force, judge, renamed
from core.extraction.discovery import constants, discover_checks
from core.extraction.identity import identity
from core.schema import Check, Key, Rules, Value

KEYS = [Key(name, "amount") for name in ("net", "tax", "total")]
KEYS += [Key("count", "number", "column"), Key("price", "amount", "column"), Key("sum", "amount", "column")]
IBAN, OTHER_IBAN = "DE89 3704 0044 0532 0130 00", "GB82 WEST 1234 5698 7654 32"


def fields(**texts):
    return [Value(name, None, text, text) for name, text in texts.items()]


def figures(net, tax, total, *rows):
    cells = [
        Value(key.name, row, text, text)
        for row, texts in enumerate(rows)
        for key, text in zip(KEYS[3:], texts, strict=True)
        if text
    ]
    return fields(net=net, tax=tax, total=total) + cells


def discovered(keys, *samples):
    return discover_checks(keys, [(values, ()) for values in samples])


def arithmetic(*samples):
    return [check for check in discovered(KEYS, *samples) if check.rule != "required"]


SAMPLE = figures("37.50", "7.50", "45.00", ("3", "2.50", "7.50"), ("2", "15.00", "30.00"))


def test_the_sums_that_hold_are_discovered():
    assert list(map(describe, arithmetic(SAMPLE))) == [
        "The rows' sum adds up to net",
        "net + tax = total",
        "count × price = sum",
    ]


def test_a_tax_of_nothing_or_one_contrary_sample_proves_no_sum():
    assert arithmetic(figures("10.00", "0.00", "10.00")) == []
    assert Check("sum", "total", ("net", "tax")) not in arithmetic(SAMPLE, figures("10.00", "2.00", "11.00"))


def test_a_failed_check_blames_the_values_that_no_other_check_holds_in_place():
    flags = judge(arithmetic(SAMPLE), figures("8.00", "1.60", "9.60", ("3", "2.50", "8.00"))).flags
    assert flags == {(name, 0): ["count times price comes to 7.50"] for name in ("count", "price")}


def test_a_missing_row_is_named_by_what_it_is_worth():
    flags = judge(arithmetic(SAMPLE), figures("37.50", "7.50", "45.00", ("2", "15.00", "30.00"))).flags
    assert flags == {("net", None): ["Rows add up to 7.50 less than net"]}


def test_prices_that_added_up_only_because_every_quantity_was_one_are_not_held_to_it():
    ones = figures("17.50", "3.50", "21.00", ("1", "2.50", "2.50"), ("1", "15.00", "15.00"))
    assert judge(discovered(KEYS, ones), SAMPLE).flags == {}


def test_required_fields_and_cells_come_back_empty_and_flagged():
    values = flagged(discovered(KEYS, SAMPLE), figures("7.50", "1.50", "9.00", ("3", "", "7.50"))[1:])
    assert [(v.key, v.row, v.flags) for v in values if v.text is None] == [
        ("net", None, ("Not found",)),
        ("price", 0, ("Not found",)),
    ]


def test_dates_keep_the_order_of_the_samples():
    keys = [Key("issued", "date"), Key("due", "date")]
    checks = discovered(keys, fields(issued="2026-03-01", due="2026-03-31"))
    assert not judge(checks, fields(issued="2026-05-01", due="2026-05-01")).flags
    assert judge(checks, fields(issued="2026-05-01", due="2026-01-05")).flags["due", None] == ["due is before issued"]


def test_a_misread_or_changed_bank_account_and_a_misread_vat_number_are_flagged():
    checks = discovered([Key("account"), Key("vat")], *[fields(account=IBAN, vat="DE136695976")] * 2)
    assert not judge(checks, fields(account=IBAN.replace(" ", ""), vat="FR 40 303 265 045")).flags
    assert judge(checks, fields(account=OTHER_IBAN, vat="DE136695978")).flags == {
        ("account", None): [f"This has always been {IBAN}"],
        ("vat", None): ["The check digits of this VAT number are wrong"],
    }
    misread = judge(checks, fields(account=IBAN.replace("532", "582"), vat="DE136695976")).flags
    assert "The check digits of this IBAN are wrong" in misread["account", None]


def test_a_constant_needs_enough_documents():
    keys, documents = [Key("shop"), Key("number")], [fields(shop="Acme Ltd.", number=str(n)) for n in range(3)]
    assert constants(keys, documents, 3) == [Check("constant", "shop", texts=("Acme Ltd.",))]
    assert constants(keys, documents, 4) == []


def test_the_clerk_can_drop_add_and_rename():
    one, two, three = arithmetic(SAMPLE)
    assert in_force([one, two], Rules(added=(three,), dropped=(one,))) == [two, three]
    assert renamed(one, {"net": "Netto", "sum": "Betrag"}) == Check("column", "Netto", ("Betrag",))
    assert renamed(one, {"net": "Netto"}) is None


def test_a_rescan_has_the_same_identity_and_the_next_invoice_has_not():
    keys = [Key("number"), Key("customer"), Key("total", "amount"), Key("shop")]
    first = fields(number="INV-17", customer="4711", total="9.00", shop="Acme")
    rescan = fields(number="INV 17", customer="4711", total="9.00", shop="Acrne")
    assert identity(keys, None, first) == identity(keys, None, rescan) is not None
    assert identity(keys, None, first) != identity(keys, None, [replace(first[0], value="INV-18"), *first[1:]])
    assert identity(keys, "number", first) == identity(keys, "number", first[:1]) is not None
    assert identity(keys, None, first[2:]) is None


def test_a_sample_with_no_tax_does_not_hold_the_rows_to_the_gross_total():
    checks = discovered(KEYS, figures("7.50", "0.00", "7.50", ("3", "2.50", "7.50")))
    assert judge(checks, SAMPLE).flags == {}
    assert ("total", None) in judge(checks, figures("7.50", "1.50", "9.90", ("3", "2.50", "7.50"))).flags
