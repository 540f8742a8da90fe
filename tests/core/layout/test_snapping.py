from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pages import box_of, typed

from core.document import Box, Document
from core.layout.layout import Layout
from core.layout.snapping import snap

seeded = settings(derandomize=True, max_examples=80, deadline=None, database=None)
PAGE = """\
Invoice No:INV-17     Cash RM11.20
Harbour Supplies      Date 03/04/2026
4 Quay Parade
"""
LAYOUT = Layout(typed(PAGE))


@seeded
@given(st.sampled_from(["INV-17", "Harbour Supplies", "03/04/2026"]), *[st.floats(-2.4, 2.4)] * 4)
def test_a_rough_box_means_the_same_words(text, a, b, c, d):
    box = Box(*(edge + slip for edge, slip in zip(box_of(PAGE, text), (a, b, c, d), strict=True)))
    assert snap(LAYOUT, 0, [box]).text == text


def test_half_a_numeral_means_all_of_it():
    assert snap(LAYOUT, 0, [box_of(PAGE, "1.20")]).text == "11.20"


def test_a_box_that_starts_late_still_means_the_whole_code():
    page = "Receipt OR18030502160349   No.12345"
    texts = [snap(Layout(typed(page)), 0, [box_of(page, text)]).text for text in ("18030502160349", "12345")]
    assert texts == ["OR18030502160349", "12345"]


def test_a_long_value_on_a_skewed_scan_leaves_the_lines_beside_it_alone():
    line = "a description that runs most of the way across the scanned page"
    text = f"{line.upper()}\n{line}\n{line.title()}"
    page = replace(typed(text).pages[0], angle=3, origin="ocr")
    assert snap(Layout(Document((page,))), 0, [page.to_displayed(box_of(text, line))]).text == line


def test_a_box_over_two_lines_gives_a_box_for_each():
    boxes = box_of(PAGE, "Harbour Supplies"), box_of(PAGE, "4 Quay Parade")
    snapped = snap(LAYOUT, 0, [Box.around(boxes)])
    assert (snapped.text, snapped.boxes) == ("Harbour Supplies 4 Quay Parade", boxes)


@pytest.mark.parametrize("page", [0, 1, -1])
def test_blank_paper_holds_nothing(page):
    assert snap(LAYOUT, page, [Box(400, 400, 450, 420)]) is None


@seeded
@given(st.sampled_from([0, 90, 180, 270]), st.floats(-2, 2))
def test_boxes_on_a_turned_page_find_their_words_again(quarter, skew):
    (page,) = typed(PAGE).pages
    width, height = (page.height, page.width) if quarter % 180 else (page.width, page.height)
    turned = replace(page, width=width, height=height, angle=quarter + skew, origin="ocr")
    layout = Layout(Document((turned,)))
    snapped = snap(layout, 0, [turned.to_displayed(box_of(PAGE, "03/04/2026"))])
    assert snapped.text == snap(layout, 0, snapped.boxes).text == "03/04/2026"
    assert turned.to_upright(snapped.boxes[0]).centre == pytest.approx(box_of(PAGE, "03/04/2026").centre, abs=0.1)
