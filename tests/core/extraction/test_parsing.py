import random
from datetime import date, timedelta
from decimal import Decimal

import msgspec
import pytest
from babel.dates import format_date
from babel.numbers import format_currency

from core.extraction.amounts import currency_marks
from core.extraction.dates import month_names
from core.extraction.parsing import Style, adapt_styles, date_readings, infer_kind, learn_styles, parse
from core.schema import Key

TOTAL, NET, QUANTITY = Key("total", "amount"), Key("net", "amount"), Key("quantity", "number")
ISSUED, DUE = Key("issued", "date"), Key("due", "date")
KEYS = [TOTAL, NET, QUANTITY, ISSUED, DUE]
LOCALES = "en_US en_GB de_DE de_CH de_AT fr_FR es_ES it_IT pt_PT nl_NL pl_PL cs_CZ sv_SE da_DK nb_NO fi_FI hu_HU ro_RO"


def taught(**examples):
    """Each example is a text, a (text, meaning) pair or a list of either."""
    lists = {name: shown if isinstance(shown, list) else [shown] for name, shown in examples.items()}
    return learn_styles(KEYS, {n: [e if isinstance(e, tuple) else (e, None) for e in es] for n, es in lists.items()})


def read(styles, key, text, **others):
    """The value and whether it is flagged, in a document that also holds `others`."""
    texts = {key.name: [text]} | {name: [other] for name, other in others.items()}
    parsed = parse(text, key.kind, adapt_styles(KEYS, styles, texts)[key.name])
    return parsed.value, bool(parsed.flags)


@pytest.mark.parametrize(
    ("text", "value", "currency"),
    [
        ("1,234.50", "1234.50", None),
        ("1.234,50 €", "1234.50", "€"),
        ("CHF 13’043.95", "13043.95", "CHF"),
        ("1\u202f134,79 zł", "1134.79", "zł"),
        ("₹12,34,567.00", "1234567.00", "₹"),
        ("12,-", "12.00", None),
        ("12€50", "12.50", "€"),
        ("85,00 €/h", "85.00", "€"),
        ("Fr. 1'200.–", "1200.00", "Fr."),
        ("Rs.500/-", "500", "Rs."),
        ("RM.50", "0.50", "RM"),
        ("Rp.1.250.000", "1250000", "Rp."),
        ("S/ 45.90", "45.90", "S/"),
        ("0,125", "0.125", None),
        ("12.3456", "12.3456", None),
        ("($2,955.88)", "-2955.88", "$"),
        ("(12.00) USD", "-12.00", "USD"),
        ("2.899,05-", "-2899.05", None),
        ("12,50- €", "-12.50", "€"),
        ("$365.53CR", "-365.53", "$"),
        ("CR 365.53", "-365.53", None),
        ("365.53 DR", "365.53", None),
        ("365.53 IDR", "365.53", "IDR"),
        ("CRC 365.53", "365.53", "CRC"),
        ("−3.029,93", "-3029.93", None),
        ("-RM1.07", "-1.07", "RM"),
        ("€ -1,07", "-1.07", "€"),
        ("-0.00", "0.00", None),
        ("+9 011,00 €", "9011.00", "€"),
        ("$ 12.00 CAD", "12.00", "CAD"),
        ("USD $12.00", "12.00", "USD $"),
        ("***1, 234. 50", "1234.50", None),
        ("１２．５０", "12.50", None),
        ("123456789012345678901234567890.12", "123456789012345678901234567890.12", None),
    ],
)
def test_amounts_that_need_no_teaching(text, value, currency):
    parsed = parse(text, "amount", Style())
    assert (parsed.value, parsed.currency, parsed.flags) == (value, currency, ())


@pytest.mark.parametrize(
    "text",
    ["S0.46", "1O.50", "12.5O", "5,950,00", "12 50", "1,23,4.00", "(12.50", "12⁵⁰", "10-20", "10%", "n/a", "", "1e5"],
)
def test_a_misread_amount_has_no_value(text):
    parsed = parse(text, "amount", Style((".",)))
    assert parsed.value is None
    assert parsed.flags


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("19 %", "19"),
        ("(7,7%)", "7.7"),
        ("3 Stk.", "3"),
        ("2x", "2"),
        ("x2", "2"),
        ("4,5 m²", "4.5"),
        ("5 l", "5"),
        ("1O", None),
        ("5l", None),
        ("1½", None),
    ],
)
def test_numbers_may_carry_a_unit(text, value):
    assert parse(text, "number", Style()).value == value


@pytest.mark.parametrize(("text", "word"), [("1,25 € TTC", "TTC"), ("$1.25 million", "million")])
def test_a_word_beside_an_amount_is_pointed_out(text, word):
    parsed = parse(text, "amount", Style())
    assert parsed.value == "1.25"
    assert word in parsed.flags[0]


def test_an_ambiguous_figure_is_flagged_until_something_settles_it():
    assert parse("1.250", "amount", Style()).flags == ("This could mean 1250 or 1.250",)
    assert read(taught(total="99,50"), TOTAL, "1.250") == ("1250", False)
    assert read(taught(net="99,50"), QUANTITY, "1,250") == ("1.250", False)
    assert read(taught(total=("60.000", "60000")), TOTAL, "1.250") == ("1250", False)
    assert read(taught(), TOTAL, "1.250", net="10,50") == ("1250", False)


def test_three_decimals_in_money_are_doubted_unless_the_samples_had_them():
    assert read(taught(total="99.50"), TOTAL, "1.250") == ("1.250", True)
    assert read(taught(total="0.125"), TOTAL, "1.250") == ("1.250", False)


def test_a_document_in_another_decimal_style():
    styles = taught(total="99.50", net="80.00", quantity="1.5")
    assert read(styles, QUANTITY, "1.250", total="1.234,50", net="10,00") == ("1250", False)
    assert read(styles, QUANTITY, "1.250", total="1.234,50") == ("1250", True)


def test_keys_keep_their_own_styles():
    styles = taught(total="800,00", net="700,00", quantity="40.0")
    assert read(styles, QUANTITY, "1.250", total="1.234,50", net="10,00") == ("1.250", False)


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-14", "14.3.2026", "03/14/26", "14-03- 2026", "20260314", "14032026", "2026年3月14日", "14-Mar-26",
        "March 14th, 2026", "the 14th of March 2026", "Sat, 14 Mar 2026 09:30:00 +0100", "2026-03-14T23:30:00Z",
        "14/03/20269:05 PM", "14.MÄRZ2026", "14 Marz 2026", "mars142026", "14demarzode2026", "14 marca 2026 r.",
        "mar. 14 mars 2026", "14 марта 2026 г.", "2026. márc. 14.", "14.03.2026 14.30",
    ],
)  # fmt: skip
def test_dates_that_need_no_teaching(text):
    parsed = parse(text, "date", Style())
    assert (parsed.value, parsed.flags) == ("2026-03-14", ())


@pytest.mark.parametrize(
    "text", ["13707/2017", "31/02/2026", "March 2026", "14/03", "1O/03/2026", "14 Foo 2026", "14/03/7026", ""]
)
def test_a_misread_date_has_no_value(text):
    parsed = parse(text, "date", Style(("DMY",)))
    assert parsed.value is None
    assert parsed.flags


def test_the_order_is_learned_and_shared_between_keys():
    assert parse("03/04/2026", "date", Style()).flags == ("This could mean 3 April 2026 or 4 March 2026",)
    assert read(taught(issued="01/17/2026"), DUE, "03/04/2026") == ("2026-03-04", False)
    assert read(taught(issued=("01/02/2026", "2026-02-01")), DUE, "03/04/2026") == ("2026-04-03", False)
    assert read(taught(issued=("26-01-19", "2026-01-19")), DUE, "25-03-04") == ("2025-03-04", False)
    assert read(taught(issued=("05/05/2026", "2026-05-05")), DUE, "03/04/2026")[1]
    assert read(taught(issued="May 25, 2026"), DUE, "03/04/2026")[1]


def test_a_stated_meaning_wins_and_divided_samples_leave_a_flag():
    stated = ("01/02/2026", "2026-02-01")
    assert read(taught(issued=[stated, "01/17/2026"]), ISSUED, "03/04/2026") == ("2026-04-03", False)
    assert read(taught(issued=["17/01/2026", "01/17/2026"]), ISSUED, "03/04/2026")[1]


def test_iso_stays_iso_unless_taught_otherwise():
    assert read(taught(issued="24.08.2026"), ISSUED, "2026-08-06") == ("2026-08-06", False)
    assert read(taught(issued="2026-24-08"), ISSUED, "2026-08-06") == ("2026-06-08", False)
    assert read(taught(issued="2026-08-24"), ISSUED, "2026-24-08") == ("2026-08-24", True)


def test_a_document_in_another_date_order():
    styles = taught(issued="24/08/2026")
    assert read(styles, ISSUED, "08/24/2026") == ("2026-08-24", False)
    assert read(styles, ISSUED, "08/04/2026", due="08/24/2026") == ("2026-08-04", True)


def test_a_word_that_fits_two_months():
    assert read(taught(), ISSUED, "jui 13, 2015")[1]
    assert read(taught(due=("jui 2, 2015", "2015-07-02")), ISSUED, "jui 13, 2015") == ("2015-07-13", False)
    assert read(taught(due="jul 25, 2015"), ISSUED, "jui 13, 2015") == ("2015-06-13", False)
    assert read(taught(), ISSUED, "aoû 24, 2015") == ("2015-08-24", False)
    assert read(taught(), ISSUED, "3 listopada 2026")[1]
    assert read(taught(due="5 stycznia 2026"), ISSUED, "3 listopada 2026") == ("2026-11-03", False)


def test_date_readings():
    assert date_readings("03/04/2026") == ["2026-04-03", "2026-03-04"]
    assert date_readings("2026-03-04") == date_readings("04 MAR 26") == ["2026-03-04"]
    assert date_readings("INV-17") == []


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        ("text", ["004711", "4711", "20260314", "INV-2041", "12 Main", "PT 12345", "1.2.3", "Acme", ""]),
        ("amount", ["1.234,50", "$5", "RM0.00", "12,-", "(504.65)"]),
        ("number", ["4", "6,5", "19%", "-5"]),
        ("date", ["14.03.26", "May 25, 2026"]),
        ("tick", ["☒", "☐"]),
    ],
)
def test_infer_kind(kind, texts):
    assert {text: infer_kind(text) for text in texts} == dict.fromkeys(texts, kind)


def test_text_and_ticks():
    assert parse("007", "text", Style()).value == "007"
    assert [parse(text, "tick", Style()).value for text in ("☒", "☐", "[ X ]", "Total")] == [
        "true",
        "false",
        "true",
        None,
    ]


def test_a_style_survives_json():
    styles = taught(total="0.125", issued="5 stycznia 2026", due="24/08/2026")
    assert msgspec.json.decode(msgspec.json.encode(styles), type=dict[str, Style]) == styles


def test_word_lists_for_spotting():
    assert {"märz", "sept", "january"} <= month_names()
    assert {"€", "usd", "rm", "kr", "zł", "s/"} <= currency_marks()


@pytest.mark.parametrize("locale", [*LOCALES.split(), "en_IN"])
def test_any_amount_is_read_back_as_its_locale_prints_it(locale):
    chance = random.Random(locale)
    for _ in range(100):
        amount = Decimal(chance.randint(-(10 ** chance.randint(1, 11)), 10 ** chance.randint(1, 11))).scaleb(-2)
        style = chance.choice(["standard", "accounting"])
        text = format_currency(amount, chance.choice(["EUR", "CHF", "SEK"]), locale=locale, format_type=style)
        parsed = parse(text, "amount", Style())
        assert (parsed.value, parsed.flags) == (f"{amount:f}", ()), text


@pytest.mark.parametrize("locale", [*LOCALES.split(), "ru_RU", "el_GR", "tr_TR", "hr_HR"])
@pytest.mark.parametrize("length", ["short", "medium", "long", "full"])
def test_any_date_is_read_back_after_one_sample(locale, length):
    chance, sample = random.Random(locale), date(2026, 1, 19)
    styles = taught(issued=(format_date(sample, length, locale), sample.isoformat()))
    for _ in range(40):
        day = date(1995, 1, 1) + timedelta(chance.randrange(15000))
        text = format_date(day, length, locale)
        assert read(styles, ISSUED, text) == (day.isoformat(), False), text


def test_noise_gives_a_value_or_a_flag():
    chance = random.Random(0)
    parts = [*"0123456789" * 3, *" .,-/()'+%$€:²٣\n\x00", "CR", "mar", "jui", "RM", "T", "de"]
    for _ in range(5000):
        text = "".join(chance.choices(parts, k=chance.randint(0, 12)))
        assert infer_kind(text)
        for key in (TOTAL, QUANTITY, ISSUED):
            value, flagged = read(taught(**{key.name: text}), key, text)
            assert value or flagged, text
