import numpy as np
import pytest
from PIL import Image

from core.document import TICKED, UNTICKED, Box, Page, Word
from core.reading.files import read_document, render_page
from core.reading.ticks import find_ticks, with_ticks


def ticks(path):
    words = sorted(read_document(path).pages[0].words, key=lambda word: word.box.x0)
    return "".join(word.text for word in words if word.text in (TICKED, UNTICKED))


def choices(canvas):
    canvas.setLineWidth(0.7)
    for x, caption in (30, "Cash"), (110, "Card"), (190, "Cheque"), (290, "Other"):
        canvas.rect(x, 200, 11, 11)
        canvas.drawString(x + 17, 201, caption)
    canvas.lines([(110, 200, 121, 211), (110, 211, 121, 200), (192, 206, 195, 202), (195, 202, 204, 215)])
    canvas.drawString(291.5, 201.2, "X")
    canvas.drawString(30, 240, "How would you like to pay for the goods?")


def look_alikes(canvas):
    canvas.setLineWidth(0.7)
    canvas.drawString(30, 260, "ODD BOOK 0808 and other words")
    canvas.grid([30, 42, 54, 66], [200, 212, 224])
    for x in range(150, 206, 14):
        canvas.rect(x, 200, 12, 12)
    canvas.rect(30, 150, 12, 12)
    canvas.drawString(33, 152, "7")
    canvas.rect(100, 150, 8, 8, fill=1)
    canvas.setFontSize(24)
    canvas.drawString(30, 100, "DO 0 B")


@pytest.mark.parametrize("angle", [None, 0, 92])
@pytest.mark.parametrize(("draw", "expected"), [(choices, UNTICKED + TICKED * 3), (look_alikes, "")])
def test_drawn_and_scanned_boxes(make_pdf, tmp_path, draw, expected, angle):
    path = make_pdf(draw)
    if angle is not None:
        scan = render_page(path, 0, 1100).rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
        scan.save(path := tmp_path / "scan.jpg")
    assert ticks(path) == expected


def test_form_check_boxes_and_radio_buttons(make_pdf):
    def draw(canvas):
        canvas.acroForm.checkbox(name="a", x=30, y=200, size=12, checked=True)
        canvas.acroForm.checkbox(name="b", x=90, y=200, size=12, borderWidth=0)
        canvas.acroForm.radio(name="c", value="no", x=150, y=200, size=12)
        canvas.acroForm.radio(name="c", value="yes", x=210, y=200, size=12, selected=True)
        canvas.drawString(30, 240, "Choose")

    path = make_pdf(draw)
    assert ticks(path) == TICKED + UNTICKED * 2 + TICKED
    assert len(read_document(path).pages[0].words) == 5


def test_box_glyphs_are_parted_from_their_captions():
    page = with_ticks(Page(100, 100, (Word("☑Yes□No", Box(0, 0, 70, 10)),)), [])
    assert [(word.text, word.box.x0) for word in page.words] == [(TICKED, 0), ("Yes", 10), (UNTICKED, 40), ("No", 50)]


def test_boxes_and_marks_from_a_symbol_font(make_pdf):
    def draw(canvas):
        canvas.drawString(30, 240, "Choose one of these")
        canvas.rect(90, 198, 13, 13)
        canvas.setFont("ZapfDingbats", 14)
        canvas.drawString(30, 200, "❏")
        canvas.setFontSize(9)
        canvas.drawString(93, 201, "✔")

    assert ticks(make_pdf(draw)) == UNTICKED + TICKED


@pytest.mark.parametrize("size", [24, 40, 64])
def test_rings_and_punched_holes_are_not_boxes(sheet, size):
    page = sheet((900, 120))
    for place, stroke in enumerate(range(2, size // 2, 3)):
        page.draw.ellipse((10 + 80 * place, 20, 10 + 80 * place + size, 20 + size), outline="black", width=stroke)
    caption = Word("Total", Box(0, 100, 50, 100 + size))
    assert find_ticks(np.asarray(page.image.convert("L")), Page(900, 120, (caption,))) == []
