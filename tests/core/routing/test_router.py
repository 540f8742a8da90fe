from dataclasses import replace

import msgspec
import pytest
from invoices import invent_supplier
from piles import BLANK, COVER, TERMS, badly_scanned, invoice, joined, reworded, router, sample, typed

from core.document import Box, Document, Page, Word
from core.routing.groups import group_looks
from core.routing.look import decode_look, encode_look, look_of
from core.routing.router import UNKNOWN, Route
from core.schema import Sample

SECOND, THIRD, FOURTH = map(invent_supplier, (2, 3, 4))


def route(to, document):
    return to.route(look_of(document))


@pytest.mark.parametrize("layout", ["larkfield", "nordlicht"])
def test_a_document_reaches_its_template_whatever_its_rows_or_its_scan(layout):
    both = router(larkfield=[sample(1)], nordlicht=[sample(1, layout="nordlicht")])
    for seed, rows in enumerate((1, 3, 12, 40), 2):
        document = invoice(seed, rows=rows, layout=layout)
        assert route(both, document) == Route(layout)
        assert route(both, badly_scanned(document, seed)) == Route(layout)


def test_an_untaught_layout_has_no_template_and_says_so():
    one = router(larkfield=[sample(1)])
    assert route(one, invoice(2, layout="nordlicht")) == Route(None, UNKNOWN)
    assert route(one, TERMS) == Route(None, UNKNOWN)
    assert "No text" in route(one, BLANK).doubt
    assert route(router(), invoice(2)) == route(router(by_names_alone=[]), invoice(2)) == Route(None, UNKNOWN)


def test_a_cover_sheet_and_a_blank_page_are_looked_past():
    assert route(router(larkfield=[sample(1)]), joined(BLANK, COVER, invoice(2))) == Route("larkfield")


def test_a_sample_is_known_by_its_first_marked_page():
    labels = tuple(replace(label, page=1) for label in sample(1).labels)
    covered = router(larkfield=[Sample("fax", joined(COVER, invoice(1)), labels)])
    assert route(covered, invoice(2)) == Route("larkfield")
    assert route(covered, joined(COVER, invoice(2, layout="nordlicht"))).template is None


def test_suppliers_on_one_billing_program_are_kept_apart():
    two = router(first=[sample(1)], second=[sample(2, supplier=SECOND)])
    # With the other's very customer and items, too.
    assert route(two, invoice(2)) == Route("first")
    assert route(two, invoice(1, supplier=SECOND)) == Route("second")
    assert route(two, badly_scanned(invoice(5, supplier=SECOND), 0)) == Route("second")


@pytest.mark.parametrize("taught", [1, 2])
def test_an_untaught_supplier_on_that_program_is_flagged(taught):
    samples = {"first": [sample(1)], "second": [sample(2, supplier=SECOND)]}
    some = router(**dict(list(samples.items())[:taught]))
    for seed in range(3, 12):
        assert "another supplier" in route(some, invoice(1, supplier=invent_supplier(seed))).doubt


def test_samples_from_three_suppliers_make_a_template_for_any():
    two = [sample(1), sample(2, supplier=SECOND)]
    assert route(router(program=two), invoice(5, supplier=SECOND)) == Route("program")
    assert route(router(program=two), invoice(1, supplier=FOURTH)).doubt
    assert route(router(program=[*two, sample(1, supplier=THIRD)]), invoice(1, supplier=FOURTH)) == Route("program")


def test_two_templates_that_fit_alike_are_both_named():
    doubt = route(router(old=[sample(1)], new=[sample(1)]), invoice(2)).doubt
    assert "“old”" in doubt
    assert "“new”" in doubt


def test_the_right_one_is_found_among_many_of_one_layout():
    def printed_by(seed, document):
        ours = " ".join(invent_supplier(2)).split()
        words = dict(zip(ours, " ".join(invent_supplier(seed)).split(), strict=False))
        return reworded(document, lambda word: words.get(word.text, word.text))

    seeds = [
        seed for seed in range(200) if len(" ".join(invent_supplier(seed)).split()) == len(" ".join(SECOND).split())
    ]
    taught = sample(2, supplier=SECOND)
    many = router(**{str(seed): [replace(taught, document=printed_by(seed, taught.document))] for seed in seeds})
    assert len(seeds) > 48
    for seed in seeds[::10]:
        assert route(many, printed_by(seed, invoice(1, supplier=SECOND))) == Route(str(seed))


def test_a_look_is_small_and_survives_storage_but_not_a_change_of_version():
    look = look_of(invoice(3, rows=90))
    assert decode_look(encode_look(look)) == look
    assert len(encode_look(look)) < 12_000
    assert decode_look(msgspec.msgpack.encode(replace(look, version=0))) is None
    assert decode_look(b"damaged") is None


@pytest.mark.parametrize(
    "document",
    [
        typed("12 345 6,78"),
        typed("Total"),
        typed("請求書 合計", "Итого 500"),
        Document((Page(1, 1, tuple(Word(text, Box(0, 0, 0, 0)) for text in ("all", "in", "one", "spot"))),)),
    ],
)
def test_odd_pages_are_merely_unknown(document):
    assert route(router(odd=[Sample("odd", document, ())]), invoice(1)).template is None
    assert route(router(larkfield=[sample(1)]), document).template is None


def test_unknown_documents_are_grouped_by_layout_and_then_by_regular_sender():
    pile = [invoice(1, layout="nordlicht"), BLANK, TERMS, invoice(2, layout="nordlicht")]
    pile += [invoice(seed) for seed in (1, 2, 3, 4)] + [invoice(seed, supplier=SECOND) for seed in (1, 2, 5)]
    groups = group_looks([look_of(document) for document in pile])
    assert [sorted(group) for group in groups] == [[4, 5, 6, 7], [8, 9, 10], [0, 3], [2], [1]]
    assert group_looks([]) == []
