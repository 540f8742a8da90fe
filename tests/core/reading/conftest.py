from pathlib import Path

import pytest
import reportlab
from PIL import Image, ImageDraw, ImageFont
from reportlab.pdfgen.canvas import Canvas

from core.document import Box

VERA = Path(reportlab.__file__).parent / "fonts" / "Vera.ttf"


class Sheet:
    """A picture of a page that remembers where each word was printed."""

    def __init__(self, size=(900, 420)):
        self.image = Image.new("RGB", size, "white")
        self.draw = ImageDraw.Draw(self.image)
        self.boxes = {}

    def write(self, x, y, text, size=26):
        font = ImageFont.truetype(VERA, size)
        for word in text.split():
            self.draw.text((x, y), word, font=font, fill="black")
            self.boxes[word] = Box(*self.draw.textbbox((x, y), word, font=font))
            x += font.getlength(word + " ")


@pytest.fixture
def sheet():
    return Sheet


@pytest.fixture
def invoice():
    page = Sheet()
    page.write(60, 70, "Invoice number INV-2041 of March")
    page.write(60, 170, "Payable within thirty days")
    page.write(60, 300, "Total")
    page.write(700, 300, "1,200.50")
    return page


@pytest.fixture
def make_pdf(tmp_path):
    """Makes a PDF with a page for each function, which draws on a ReportLab canvas."""

    def make(*pages, size=(400, 300), **options):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.pdf"
        canvas = Canvas(str(path), pagesize=size, **options)
        for draw in pages:
            draw(canvas)
            canvas.showPage()
        canvas.save()
        return path

    return make
