import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pages import typed

from core.document import Box, Document, Page, Word
from core.layout.layout import Layout
from core.layout.neighbours import NOTHING, successors
from core.layout.wording import likeness, wording

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)
PAGE = """\
Harbour Supplies Ltd        Invoice no: INV-17
4 Quay Parade               Date: 03/04/2026
Bristol                     Total   1,234.50
"""


def lines(layout):
    return [[layout.text(segment) for segment in layout.segments if segment.start in line] for line in layout.lines]


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("No:INV-17", ["No", ":", "INV", "-", "17"]),
        ("RM5.30", ["RM", "5.30"]),
        ("4711/26.06.2025", ["4711", "/", "26.06.2025"]),
        ("Total....11.20", ["Total", "....", "11.20"]),
    ],
)
def test_words_are_cut_but_numerals_are_not(text, pieces):
    assert [piece.text for piece in Layout(typed(text)).pieces] == pieces


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("No:INV-17", [("No", "word"), (":", "mark"), ("INV-17", "code")]),
        ("RE-1/18.02.2026", [("RE-1", "code"), ("/", "mark"), ("18.02.2026", "date")]),
        ("3/2/2020-3/8/2020", [("3/2/2020", "date"), ("-", "mark"), ("3/8/2020", "date")]),
        ("14 March 2026 18:24", [("14 March 2026", "date"), ("18:24", "time")]),
        ("Due RM 5.30", [("Due", "word"), ("RM 5.30", "amount")]),
        ("52 800,00 €", [("52 800,00 €", "amount")]),
        ("2 150.00", [("2", "integer"), ("150.00", "amount")]),
        ("($1,425.00)", [("($1,425.00)", "amount")]),
        ("12.50 CR", [("12.50 CR", "amount")]),
        ("00.123.456.7-2018-1", [("00.123.456.7-2018-1", "code")]),
        ("-BC081", [("-", "mark"), ("BC081", "code")]),
        ("27,5 Std", [("27,5", "amount"), ("Std", "word")]),
        ("#-BC081", [("#", "mark"), ("-", "mark"), ("BC081", "code")]),
        ("aoû 03, 2015", [("aoû 03, 2015", "date")]),
        ("=3+4", [("=3+4", "code")]),
    ],
)
def test_dates_and_amounts_are_single_tokens(text, tokens):
    layout = Layout(typed(text))
    assert list(zip(layout.token_texts, (token.type for token in layout.tokens), strict=True)) == tokens


@seeded
@given(st.text("Ab1 20.,-/:€$()%é", min_size=1, max_size=30))
def test_tokens_hold_every_character_once(text):
    layout = Layout(typed(text))
    assert [piece for token in layout.token_ranges for piece in token] == list(range(len(layout)))
    assert layout.text(range(len(layout))).split() == text.split()


@seeded
@given(st.integers(), st.floats(-0.06, 0.06))
def test_lines_do_not_depend_on_word_order_or_slant(seed, slant):
    (page,) = typed(PAGE).pages
    drops = [slant * word.box.centre[0] for word in page.words]
    words = [
        replace(word, box=word.box._replace(y0=word.box.y0 + drop, y1=word.box.y1 + drop))
        for word, drop in zip(page.words, drops, strict=True)
    ]
    random.Random(seed).shuffle(words)
    assert lines(Layout(Document((replace(page, words=tuple(words)),)))) == lines(Layout(typed(PAGE)))


def test_a_value_can_go_on_under_itself_past_another_column():
    layout = Layout(typed(PAGE))
    right, under = successors(layout, (0, 1, 2))
    assert (layout.pieces[right].text, layout.pieces[under].text) == ("Invoice", "4")
    assert successors(layout, (len(layout) - 1,)) == (NOTHING, NOTHING)


def test_blank_pages_and_words_without_size_are_laid_out():
    layout = Layout(Document((Page(10, 10), Page(10, 10, (Word("a", Box(1, 1, 1, 1)),)))))
    assert layout.pages == [range(0), range(1)]


def test_other_small_print_does_not_make_another_layout():
    captions = "\n".join(
        f"{word}:" for word in ["Invoice", "Date", "Customer", "Order", "Terms", "Net", "Tax", "Total"]
    )
    rng = random.Random(0)

    def with_small_print():
        prose = "\n".join(" ".join("".join(rng.choices("abcdefgh", k=6)) for _ in range(12)) for _ in range(10))
        return wording(Layout(typed(f"{captions}\n{prose}")))

    assert likeness(with_small_print(), with_small_print()) == likeness(*[wording(Layout(typed(captions)))] * 2)
