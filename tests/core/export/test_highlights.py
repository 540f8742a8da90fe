from contextlib import closing

import numpy as np
import pypdfium2 as pdfium
import pytest
from invoices import TOTAL, make_invoice
from PIL import Image

from core.document import Box
from core.errors import StudioError
from core.export.highlights import save_with_highlights
from core.reading.files import page_sizes, render_page
from core.schema import Result, Value

MAGENTA = {TOTAL: (255, 0, 255)}


def highlighted(original, box, page=0, pages=None):
    result = Result("a", "ok", values=(Value(TOTAL, None, "1", "1", page=page, boxes=(box,)),), pages=pages)
    save_with_highlights(original, result, MAGENTA, original.with_name("copy.pdf"))
    return original.with_name("copy.pdf")


def assert_marked_at(copy, box, size, page=0):
    pixels = np.asarray(render_page(copy, page, round(max(size)))).astype(int)
    ys, xs = np.nonzero(np.minimum(pixels[..., 0], pixels[..., 2]) - pixels[..., 1] > 20)
    assert (xs.min(), xs.max(), ys.max()) == pytest.approx((box.x0, box.x1, box.y1), abs=5)
    assert box.y0 - 14 < ys.min() < box.y0 - 3  # its name stands above it


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_a_turned_and_cropped_pdf_keeps_its_text_and_is_marked_in_the_right_place(tmp_path, turn):
    with closing(pdfium.PdfDocument(make_invoice(tmp_path / "a.pdf", 1).path)) as pdf:
        pdf[0].set_cropbox(20, 30, 580, 830)
        pdf[0].set_rotation(turn)
        pdf.save(original := tmp_path / "turned.pdf")
    copy = highlighted(original, box := Box(100, 200, 220, 215))
    assert page_sizes(copy) == page_sizes(original)
    assert_marked_at(copy, box, page_sizes(original)[0])
    with closing(pdfium.PdfDocument(copy)) as pdf:
        assert "Larkfield" in pdf[0].get_textpage().get_text_range()


def test_only_the_documents_own_pages_are_copied(tmp_path):
    with closing(pdfium.PdfDocument.new()) as pdf:
        for width in (500, 510, 520, 530):
            pdf.new_page(width, 700)
        pdf.save(original := tmp_path / "pile.pdf")
    copy = highlighted(original, box := Box(100, 200, 220, 215), page=2, pages=(1, 2))
    assert page_sizes(copy) == [(510, 700), (520, 700)]
    assert_marked_at(copy, box, (520, 700), page=1)


def test_a_photo_is_copied_as_it_is_displayed(tmp_path):
    tags = Image.Exif()
    tags[0x0112] = 6
    Image.new("RGB", (900, 600), "white").save(original := tmp_path / "photo.jpg", exif=tags)
    assert_marked_at(highlighted(original, box := Box(300, 700, 420, 730)), box, (600, 900))


def test_the_original_is_never_written_over(tmp_path):
    original = make_invoice(tmp_path / "a.pdf", 1).path
    with pytest.raises(StudioError, match="left alone"):
        save_with_highlights(make_invoice(tmp_path / "kept.pdf", 1).path, Result(str(original), "ok"), {}, original)
