import re

import numpy as np
import pypdfium2 as pdfium
import pytest
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFObjectReference, xObjectName
from reportlab.pdfbase.ttfonts import TTFont

from core.document import Page
from core.reading.files import read_document, render_page
from core.reading.glyph_words import build_words
from core.reading.glyphs import Font, Glyph, Run
from core.reading.source import open_source

pdfmetrics.registerFont(TTFont("Vera", "Vera.ttf"))


def page_of(path):
    return read_document(path).pages[0]


def texts(page):
    return sorted(word.text for word in page.words)


def total(canvas):
    canvas.drawString(50, 200, "Total 12.50")


def write(canvas, x, y, text, **settings):
    line = canvas.beginText(x, y)
    for name, value in settings.items():
        getattr(line, name)(value)
    line.textOut(text)
    canvas.saveState()
    canvas.drawText(line)
    canvas.restoreState()


def clip(canvas, *rectangle):
    outline = canvas.beginPath()
    outline.rect(*rectangle)
    canvas.clipPath(outline, stroke=0)


def test_each_character_has_its_start(make_pdf):
    page = page_of(make_pdf(lambda canvas: canvas.drawString(50, 200, "No:INV-17")))
    [word] = page.words
    assert page.origin == "text"
    assert word.starts[3] == pytest.approx(50 + pdfmetrics.stringWidth("No:", "Helvetica", 12), abs=0.01)
    assert (word.box.y0, word.box.y1) == pytest.approx((90.4, 102.4))


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("with_field", [False, True])
def test_boxes_follow_rotate_and_cropbox(make_pdf, tmp_path, rotation, with_field):
    def draw(canvas):
        canvas.drawString(100, 150, "Inside")
        canvas.drawString(100, 10, "Outside")
        if with_field:
            canvas.acroForm.textfield(name="empty", borderWidth=0, borderColor=None, fillColor=None)

    document = pdfium.PdfDocument(make_pdf(draw))
    document[0].set_cropbox(30, 40, 380, 290)
    document[0].set_rotation(rotation)
    document.save(path := tmp_path / "turned.pdf")
    page = page_of(path)
    [word] = page.words
    assert (word.text, page.angle) == ("Inside", rotation)
    assert word.starts[0] == pytest.approx(word.box.x0) == 70
    rows, columns = np.nonzero(np.asarray(render_page(path, 0, 350).convert("L")) < 100)
    assert page.to_displayed(word.box) == pytest.approx((columns.min(), rows.min(), columns.max(), rows.max()), abs=4)


def test_fake_bold_is_read_once(make_pdf):
    def draw(canvas):
        for shift in 0, 0.3:
            for y in range(100, 260, 20):
                canvas.drawString(50 + shift, y + shift, "Bill 1100")

    assert texts(page_of(make_pdf(draw))) == ["1100"] * 8 + ["Bill"] * 8


def test_words_go_by_position_not_by_the_files_spaces(make_pdf):
    def draw(canvas):
        write(canvas, 50, 250, "Inv oi ce", setWordSpace=-pdfmetrics.stringWidth(" ", "Helvetica", 12))
        write(canvas, 50, 220, "SPACED OUT", setCharSpace=3)
        for index in 3, 0, 2, 1:
            canvas.drawString(50 + index * pdfmetrics.stringWidth("0", "Helvetica", 12), 190, str(index))
        canvas.drawString(50, 160, "1\xa0234,50 well-")
        canvas.drawString(50, 146, "known")

    assert texts(page_of(make_pdf(draw))) == ["0123", "1", "234,50", "Invoice", "OUT", "SPACED", "known", "well-"]


def test_overlapping_cells_are_not_interleaved(make_pdf):
    def draw(canvas):
        canvas.drawString(50, 200, "Description-too-long")
        canvas.drawString(120, 200, "12.50")

    assert texts(page_of(make_pdf(draw))) == ["12.50", "Description-too-long"]


def test_text_that_cannot_be_seen_is_left_out(make_pdf):
    def draw(canvas):
        canvas.drawString(80, 200, "99.99")
        canvas.setFillGray(1)
        canvas.rect(40, 190, 200, 30, stroke=0, fill=1)
        canvas.drawString(50, 100, "white")
        canvas.setFillGray(0)
        total(canvas)
        write(canvas, 50, 150, "invisible", setTextRenderMode=3)
        clip(canvas, 0, 0, 20, 20)
        canvas.drawString(50, 50, "clipped")

    assert texts(page_of(make_pdf(draw))) == ["12.50", "Total"]


def test_a_value_cut_off_by_its_cell_is_whole_and_stays_in_the_cell(make_pdf):
    def draw(canvas):
        clip(canvas, 40, 190, 90, 30)
        canvas.drawString(50, 200, "Northern Supplies Ltd")

    page = page_of(make_pdf(draw))
    assert texts(page) == ["Ltd", "Northern", "Supplies"]
    assert max(word.box.x1 for word in page.words) < 138


def test_a_patch_over_the_end_of_a_line_hides_it_inside_a_clipped_frame_too(make_pdf):
    def draw(canvas):
        frame = canvas.beginPath()
        frame.roundRect(10, 10, 380, 280, 9)
        canvas.clipPath(frame, stroke=0)
        canvas.drawString(50, 200, "Total 99.99")
        canvas.setFillGray(1)
        canvas.rect(78, 190, 200, 30, stroke=0, fill=1)

    assert texts(page_of(make_pdf(draw))) == ["Total"]


def test_form_fields_are_text(make_pdf):
    def draw(canvas):
        canvas.acroForm.textfield(name="number", value="INV-17", x=50, y=200, height=20)
        canvas.acroForm.textfield(name="secret", value="Hidden", x=50, y=150, height=20, annotationFlags="hidden")

    page = page_of(make_pdf(draw))
    assert (page.origin, texts(page)) == ("text", ["INV-17"])


def test_a_note_typed_onto_the_page_is_text(make_pdf):
    def draw(canvas):
        total(canvas)
        canvas.beginForm("note", 0, 0, 100, 20)
        canvas.drawString(2, 5, "Approved")
        canvas.endForm()
        note = {
            "Subtype": PDFName("FreeText"),
            "Rect": PDFArray([50, 100, 150, 120]),
            "AP": PDFDictionary({"N": PDFObjectReference(xObjectName("note"))}),
        }
        canvas._addAnnotation(PDFDictionary(note))

    assert texts(page_of(make_pdf(draw))) == ["12.50", "Approved", "Total"]


def test_right_to_left_words_keep_their_figures_in_order():
    glyphs = [Glyph(text, 5 * place, 5 * place + 5, False) for place, text in enumerate("12.50סמ")]
    [word] = build_words([Run(0, Font(), 0, 20, 10, glyphs)], Page(100, 100))
    assert word.text == "מס12.50"


def test_a_margin_note_is_kept_and_a_watermark_is_not(make_pdf):
    def draw(canvas):
        total(canvas)
        canvas.drawString(50, 180, "Net 10.00")
        canvas.rotate(90)
        canvas.drawString(100, -20, "Form7")
        canvas.rotate(-45)
        canvas.setFontSize(60)
        canvas.drawString(180, -100, "COPY")

    page = page_of(make_pdf(draw))
    assert (page.angle, texts(page)) == (0, ["10.00", "12.50", "Form7", "Net", "Total"])


@pytest.mark.parametrize("layer", ["invisible", "beneath"])
def test_a_scan_is_read_by_ocr_whatever_its_text_layer_says(make_pdf, invoice, layer):
    def scanned(canvas):
        write(canvas, 30, 100, "Tota1 l,2OO.5O", setTextRenderMode=3 * (layer == "invisible"))
        canvas.drawImage(ImageReader(invoice.image), 0, 0, 450, 210)

    typed, scan, blank = read_document(make_pdf(total, scanned, lambda _: None, size=(450, 210))).pages
    assert (typed.origin, scan.origin, blank.words) == ("text", "ocr", ())
    assert texts(scan) == sorted(invoice.boxes)
    amount = next(word for word in scan.words if word.text == "1,200.50")
    assert amount.box.centre == pytest.approx(np.divide(invoice.boxes["1,200.50"].centre, 2), abs=3)


def test_a_picture_of_text_among_real_text_is_read_too(make_pdf, sheet):
    letterhead = sheet((400, 60))
    letterhead.write(10, 15, "Northern Supplies")

    def draw(canvas):
        canvas.drawImage(ImageReader(letterhead.image), 50, 750, 200, 30)
        canvas.drawString(50, 600, "Payable-within-thirty-days-of-delivery")

    page = page_of(make_pdf(draw, size=(595, 842)))
    assert (page.origin, texts(page)) == ("text", ["Northern", "Payable-within-thirty-days-of-delivery", "Supplies"])
    assert page.words[1].box.centre == pytest.approx((83, 77), abs=4)


@pytest.mark.parametrize("shift", [0, 1, 29, 0x4E00, 0xE000])
def test_a_wrong_character_map_is_noticed(make_pdf, shift):
    def draw(canvas):
        canvas.setFont("Vera", 12)
        canvas.drawString(50, 200, "Payable by August 1,234.50")

    path = make_pdf(draw, pageCompression=0)
    entry = re.compile(rb"(<[0-9A-F]{2}> )<([0-9A-F]{4})>")
    path.write_bytes(entry.sub(lambda match: match[1] + b"<%04X>" % (int(match[2], 16) + shift), path.read_bytes()))
    page = page_of(path)
    assert (page.origin, texts(page)) == ("ocr" if shift else "text", ["1,234.50", "August", "Payable", "by"])


def test_letterheads_that_differ_by_one_figure_are_each_read(make_pdf, sheet):
    def headed(number):
        letterhead = sheet((400, 60))
        letterhead.write(10, 15, f"Account {number}")

        def draw(canvas):
            canvas.drawImage(ImageReader(letterhead.image), 50, 750, 200, 30)
            canvas.drawString(50, 600, "Payable-within-thirty-days-of-delivery")

        return draw

    pages = read_document(make_pdf(*map(headed, (40718, 40713, 40718)), size=(595, 842))).pages
    assert [texts(page)[0] for page in pages] == ["40718", "40713", "40718"]


@pytest.mark.parametrize("rows", [420, 210])
def test_a_scan_keeps_its_finer_resolution(make_pdf, invoice, rows):
    scan = ImageReader(invoice.image.resize((900, rows)))
    with open_source(make_pdf(lambda canvas: canvas.drawImage(scan, 0, 0, 450, 210), size=(450, 210))) as source:
        width = source.picture(0).width
    assert width == 900 if rows == 420 else width >= 900


def test_text_typed_over_a_scan_is_kept(make_pdf, invoice):
    def draw(canvas):
        canvas.drawImage(ImageReader(invoice.image), 0, 0, 450, 210)
        canvas.drawString(30, 10, "Approved")

    assert texts(page_of(make_pdf(draw, size=(450, 210)))) == sorted([*invoice.boxes, "Approved"])
