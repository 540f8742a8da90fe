import random

import pytest
from invoices import invent_supplier
from piles import BLANK, COVER, TERMS, badly_scanned, invoice, joined, reworded, router, sample, typed, unnumbered

from core.routing.splitting import Part, parts_at, split_pages
from core.routing.survey import survey_page, survey_pages
from core.schema import Sample

GERMAN = {"layout": "nordlicht"}


def split(*documents, taught=()):
    return split_pages(survey_pages(joined(*documents)), router(taught=taught).knows)


def lengths(*documents, taught=()):
    parts = split(*documents, taught=taught)
    assert [part.doubt for part in parts] == [None] * len(parts)
    return [len(part.pages) for part in parts]


@pytest.mark.parametrize("change", [lambda document: document, unnumbered], ids=["numbered", "unnumbered"])
@pytest.mark.parametrize("options", [{}, GERMAN], ids=["english", "german"])
def test_invoices_of_any_length_come_apart_as_they_were_joined(change, options):
    rng = random.Random(0)
    pile = [change(invoice(seed, rows=rows, **options)) for seed, rows in enumerate((1, 3, 12, 18, 40), 2)]
    for document in pile:
        assert lengths(document) == lengths(document, taught=[sample(1, **options)]) == [len(document.pages)]
    for _ in range(4):
        some = rng.sample(pile, 3)
        assert lengths(*some) == [len(document.pages) for document in some]
    assert lengths(*(badly_scanned(document, 1) for document in pile)) == [len(document.pages) for document in pile]


def test_covers_terms_and_blank_backs_stay_with_their_invoice():
    assert lengths(COVER, invoice(2), TERMS, taught=[sample(1)]) == [3]
    assert lengths(BLANK, invoice(2), BLANK, TERMS, invoice(3), BLANK, TERMS) == [4, 3]
    assert lengths(COVER, invoice(2), invoice(3)) == [2, 1]


def test_a_full_header_repeated_on_each_page_is_one_document_until_its_number_changes():
    def page(number, *rows):
        head = ["Acme Tools Limited", "Harbour Road, Leith", f"Invoice number\t{number}", "Invoice date\t3 May 2026"]
        return typed(*head, "Customer account\t55012", "Article\tQuantity\tPrice\tAmount", *rows)

    rows, more = ["Hammer\t2\t10.00\t20.00", "Carried forward\t20.00"], ["Saw\t1\t5.00\t5.00", "Total due\t25.00"]
    assert lengths(page(10231, *rows), page(10231, "Brought forward\t20.00", *more)) == [2]
    assert lengths(page(10231, *more), page(10232, *more)) == [1, 1]
    # On a scan, the new number may be a misreading.
    (part,) = split(badly_scanned(joined(page(10231, *rows), page(10237, "Brought forward\t20.00", *more)), 0))
    assert part.doubt == "Another document may begin on page 2."


def test_forms_with_no_date_or_total_are_not_merged_silently():
    def form(name):
        captions = ["Business name", "Street address", "Town and county", "Tax status", "Bank branch", "Signature"]
        return typed(
            "Supplier registration form", f"Full name\t{name}", *(f"{text}\tPlease print" for text in captions)
        )

    assert split(form("Ada Moss"), form("Tom Reed"))[0].doubt == "Another document may begin on page 2."
    assert split(invoice(2), form("Tom Reed"), taught=[Sample("form", form("Ada Moss"), ())])[0].doubt


def test_a_copy_is_a_document_of_its_own_so_that_its_rows_do_not_count_twice():
    assert lengths(unnumbered(invoice(2)), unnumbered(invoice(2))) == [1, 1]


def test_other_suppliers_are_split_off_when_taught_or_numbered_and_flagged_otherwise():
    english, german = unnumbered(invoice(2)), unnumbered(invoice(3, **GERMAN))
    assert lengths(invoice(2), invoice(3, **GERMAN), invoice(1, supplier=invent_supplier(2))) == [1, 1, 1]
    assert lengths(english, german, taught=[sample(1, **GERMAN)]) == [1, 1]
    assert split(english, german) == [Part((0, 1), "Another document may begin on page 2.")]


def test_a_layout_that_recurs_in_the_file_needs_no_teaching():
    pile = [invoice(2), invoice(3, **GERMAN), invoice(4, **GERMAN), invoice(5)]
    assert lengths(*map(unnumbered, pile)) == [1, 1, 1, 1]


def test_pages_numbered_through_a_whole_print_run_are_not_merged_silently():
    second = reworded(invoice(3), lambda word: "2" if word.text == "1" and word.box.y0 > 775 else word.text)
    assert split(invoice(2), second)[0].doubt == "Another document may begin on page 2."


@pytest.mark.parametrize(
    ("line", "number", "count"),
    [
        ("Page 2 of 3", 2, 3),
        ("Seite 1/2", 1, 2),
        ("Página: 4", 4, None),
        ("Strona 1 z 1", 1, 1),
        ("2 / 5", 2, 5),
        ("- 3 -", 3, None),
        ("Page 7 of 2", None, None),
        ("Homepage 1", None, None),
        ("Per page 0.05", None, None),
    ],
)
def test_page_numbers(line, number, count):
    survey = survey_page(typed("Some words", "and some more", line).pages[0])
    assert (survey.number, survey.count) == (number, count)


def test_given_cuts_cover_every_page_once():
    assert [part.pages for part in parts_at([3, 0, 1, 3, 9, -1], 5)] == [(0,), (1, 2), (3, 4)]


def test_a_signed_form_enclosed_with_a_bill_raises_no_doubt():
    form = typed("Declaration of the sponsor", "Form number\t20417", "Signed on\t9 May 2026", "Name and signature")
    assert lengths(invoice(2), form) == [2]
