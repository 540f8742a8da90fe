"""Invoice files of two fictitious suppliers, with every value's text, meaning and box known."""

import io
import json
import os
import random
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pypdfium2
from PIL import Image, ImageFilter
from reportlab.lib.pagesizes import A4
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

from core.document import Box, Page
from core.schema import Key, Label

NUMBER, DATE, DUE, ORDER, CUSTOMER = "Invoice number", "Invoice date", "Due date", "Order number", "Customer"
NET, TAX, TOTAL = "Net", "VAT", "Total"
DESCRIPTION, QUANTITY, PRICE, AMOUNT = "Description", "Quantity", "Unit price", "Amount"
KEYS = (
    Key(NUMBER),
    Key(DATE, "date"),
    Key(DUE, "date"),
    Key(ORDER),
    Key(CUSTOMER),
    Key(NET, "amount"),
    Key(TAX, "amount"),
    Key(TOTAL, "amount"),
    Key(DESCRIPTION, "text", "column"),
    Key(QUANTITY, "number", "column"),
    Key(PRICE, "amount", "column"),
    Key(AMOUNT, "amount", "column"),
)

CUSTOMERS = (
    ("Harbourside Dental Practice", "14 Quay Parade", "Bristol BS1 6XN"),
    ("Copperleaf Architects LLP", "3 Foundry Court", "Sheffield S3 8EN"),
    ("Tidewater Logistics Ltd", "Unit 9, Dock Road", "Hull HU9 1PB"),
    ("Bramble & Oak Catering", "72 Market Street", "York YO1 8SL"),
    ("Northgate Veterinary Centre", "210 Northgate", "Chester CH1 2HQ"),
    ("Silverbirch Lettings Ltd", "5 Station Approach", "Reading RG1 1LZ"),
    ("Moorland Print Works", "Old Mill, Canal Lane", "Leeds LS10 1PJ"),
)
GOODS = (
    ("Copier paper A4 80 gsm, box of 5 reams", "21.90"),
    ("Toner cartridge, black, high yield", "68.50"),
    ("Mesh office chair with adjustable arms, lumbar support and castors for hard floors", "189.00"),
    ("Lever arch files, pack of 10", "17.45"),
    ("Whiteboard 120 x 90 cm", "54.20"),
    ("Height-adjustable desk 160 x 80 cm, oak top, delivered and assembled on site", "412.00"),
    ("Ballpoint pens, blue, box of 50", "9.75"),
    ("LED desk lamp", "32.60"),
    ("Cross-cut shredder for 12 sheets, with a 25 litre bin and a two-year warranty", "146.80"),
    ("Window envelopes DL, box of 500", "14.30"),
    ("Monitor arm, dual", "79.95"),
    ("Filing cabinet, three drawers", "128.40"),
)

WIDTH, HEIGHT = A4
LEFT, RIGHT = 50, WIDTH - 50
SCAN_DPI = 150
INK, GREY, WHITE, TEAL, PALE = "#1f2933", "#66737f", "#ffffff", "#0f6b6b", "#e9f3f2"


class Expected(NamedTuple):
    text: str
    value: str


@dataclass(frozen=True)
class Invoice:
    path: Path
    labels: tuple[Label, ...]
    values: dict[tuple[str, int | None], Expected]  # by key name and row; a blank field is left out
    keys: tuple[Key, ...] = KEYS


class Supplier(NamedTuple):
    name: str
    address: str
    email: str
    phone: str
    vat: str
    account: str


LARKFIELD = Supplier(
    "Larkfield Office Supplies Ltd",
    "18 Weavers Way, Norwich NR3 1QT",
    "accounts@larkfield.example",
    "01632 960418",
    "GB 000 4821 73",
    "Sort code 00-12-34, account 00567890",
)


def invent_supplier(seed):
    """Another firm that prints with Larkfield's billing program."""
    rng = random.Random(seed)

    def word():
        return "".join(rng.choice("bcdfghklmnprstvw") + rng.choice("aeiou") for _ in range(rng.randint(3, 4))).title()

    def digits(pattern):
        return "".join(str(rng.randrange(10)) if mark == "#" else mark for mark in pattern)

    name = word()
    return Supplier(
        f"{name} {rng.choice(('Office Supplies', 'Trading', 'Furniture', 'Stationery'))} Ltd",
        f"{rng.randint(1, 90)} {word()} {rng.choice(('Way', 'Road', 'Street'))}, {word()} {digits('ZZ# #QT')}",
        f"accounts@{name.lower()}.example",
        digits("01632 ######"),
        digits("GB 000 #### ##"),
        digits("Sort code 00-##-##, account ########"),
    )


def bind(path, files):
    """Joins PDFs into one, as a sheet feeder would. Returns its path."""
    with pypdfium2.PdfDocument.new() as whole:
        for file in files:
            with pypdfium2.PdfDocument(file) as one:
                whole.import_pages(one)
        whole.save(path)
    return path


def make_invoice(
    path, seed, rows=None, scanned=False, blank=(), wrong_total=False, layout="larkfield", supplier=LARKFIELD
):
    """Writes a PDF or, for any other suffix, a scanned image (several pages need .tif).

    `blank` names keys whose values are left out. The other `layout` is "nordlicht", which is German.
    A `supplier` goes on Larkfield's layout.
    """
    path = Path(path)
    draw, write_date, write_amount, tax_rate = LAYOUTS[layout]
    contents = _invent(random.Random(seed), seed, rows, wrong_total, write_date, write_amount, tax_rate)
    sheet = _Sheet({place: value for place, value in contents.values.items() if place[0] not in blank})
    draw(sheet, contents._replace(supplier=supplier))
    pdf, labels = sheet.canvas.getpdfdata(), sheet.labels
    if scanned or path.suffix.lower() != ".pdf":
        labels = _scan(pdf, labels, path, seed)
    else:
        path.write_bytes(pdf)
    return Invoice(path, tuple(labels), sheet.values)


def write_labels(path, invoices):
    """Writes a LABELS file that declares the keys and labels each invoice. Returns its path."""
    path = Path(path)
    keys = dict.fromkeys(key for invoice in invoices for key in invoice.keys)
    lines = [{"keys": [{"key": key.name, "kind": key.kind, "repeats": key.repeats} for key in keys]}]
    for invoice in invoices:
        values = [
            {
                "key": label.key,
                "page": label.page,
                "boxes": [[round(edge, 1) for edge in box] for box in label.boxes],
                "row": label.row,
            }
            | ({"value": label.value} if label.value else {})
            for label in invoice.labels
        ]
        lines.append({"file": Path(os.path.relpath(invoice.path, path.parent)).as_posix(), "values": values})
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
    return path


class _Contents(NamedTuple):
    values: dict[tuple[str, int | None], Expected]
    address: tuple[str, ...]
    rows: int
    supplier: Supplier = LARKFIELD


def _invent(rng, seed, rows, wrong_total, write_date, write_amount, tax_rate):
    def plain(text):
        return Expected(text, text)

    def money(amount):
        return Expected(write_amount(amount), str(amount))

    rows = rng.randint(2, 7) if rows is None else rows
    customer, *address = CUSTOMERS[seed % len(CUSTOMERS)]
    issued = date(2026, 1, 14) + timedelta(days=seed * 11 % 330)
    due = issued + timedelta(days=30)
    values = {
        (NUMBER, None): plain(f"INV-{2041 + seed * 17}"),
        (DATE, None): Expected(write_date(issued), issued.isoformat()),
        (DUE, None): Expected(write_date(due), due.isoformat()),
        (ORDER, None): plain(f"PO-{rng.randint(10000, 99999)}"),
        (CUSTOMER, None): plain(customer),
    }
    goods, net = rng.sample(GOODS, len(GOODS)), Decimal("0.00")
    for row in range(rows):
        description, price = goods[row % len(goods)]
        quantity = rng.choice((1, 2, 3, 4) if Decimal(price) > 100 else (2, 3, 5, 6, 10, 12))
        net += quantity * Decimal(price)
        values[DESCRIPTION, row] = plain(description)
        values[QUANTITY, row] = plain(str(quantity))
        values[PRICE, row] = money(Decimal(price))
        values[AMOUNT, row] = money(quantity * Decimal(price))
    tax = (net * tax_rate / 100).quantize(Decimal("0.01"), ROUND_HALF_UP)
    values[NET, None], values[TAX, None] = money(net), money(tax)
    values[TOTAL, None] = money(net + tax + (90 if wrong_total else 0))
    return _Contents(values, tuple(address), rows)


class _Sheet:
    """A canvas measured from the top left, which notes where each value lands."""

    def __init__(self, values):
        self.canvas = Canvas(io.BytesIO(), pagesize=A4, invariant=True)
        self.values = values
        self.labels = []

    def text(self, x, y, text, font="Helvetica", size=9.5, colour=INK, right=False):
        width = self.canvas.stringWidth(text, font, size)
        x -= width * right
        self.canvas.setFont(font, size)
        self.canvas.setFillColor(colour)
        self.canvas.drawString(x, HEIGHT - y, text)
        return Box(x, y - 0.82 * size, x + width, y + 0.24 * size)

    def value(self, x, y, key, row=None, font="Helvetica", size=9.5, wrap=WIDTH, **style):
        """Draws a value, unless it is blank, and returns the number of lines it took."""
        if (key, row) not in self.values:
            return 1
        text, meaning = self.values[key, row]
        lines = simpleSplit(text, font, size, wrap)
        boxes = tuple(self.text(x, y + 12.5 * i, line, font, size, **style) for i, line in enumerate(lines))
        page = self.canvas.getPageNumber() - 1
        self.labels.append(Label(key, page, boxes, row, meaning if key in (DATE, DUE) else None))
        return len(lines)

    def fill(self, x0, y0, x1, y1, colour, radius=0):
        self.canvas.setFillColor(colour)
        self.canvas.roundRect(x0, HEIGHT - y1, x1 - x0, y1 - y0, radius, stroke=0, fill=1)

    def rule(self, y, x0=LEFT, colour="#cfd8dc"):
        self.fill(x0, y, RIGHT, y + 0.6, colour)


def _draw_larkfield(sheet, contents):
    bold, supplier = "Helvetica-Bold", contents.supplier

    def letterhead():
        sheet.fill(LEFT, 48, LEFT + 38, 86, TEAL, radius=9)
        sheet.fill(LEFT + 8, 56, LEFT + 25, 73, "#8fd3c7", radius=8.5)
        sheet.fill(LEFT + 15, 63, LEFT + 31, 79, "#f6c453", radius=8)
        sheet.text(LEFT + 50, 65, supplier.name, bold, 14)
        sheet.text(LEFT + 50, 81, supplier.address, size=9, colour=GREY)
        sheet.text(RIGHT, 76, "INVOICE", bold, 24, TEAL, right=True)
        sheet.rule(775)
        footer = f"{supplier.name}  |  {supplier.email}  |  {supplier.phone}"
        sheet.text(LEFT, 791, footer, size=8, colour=GREY)
        sheet.text(LEFT, 803, f"Registered in England. VAT number {supplier.vat}", size=8, colour=GREY)
        sheet.text(RIGHT, 791, f"Page {sheet.canvas.getPageNumber()}", size=8, colour=GREY, right=True)

    def next_page():
        sheet.canvas.showPage()
        letterhead()
        return 120

    def table_head(y):
        sheet.fill(LEFT, y, RIGHT, y + 24, TEAL, radius=3)
        sheet.text(LEFT + 10, y + 15.5, "Description", bold, colour=WHITE)
        for x, caption in ((375, "Qty"), (455, "Unit price"), (RIGHT - 10, "Amount")):
            sheet.text(x, y + 15.5, caption, bold, colour=WHITE, right=True)
        return y + 42

    letterhead()
    sheet.text(LEFT, 146, "Bill to", bold, 9, TEAL)
    sheet.value(LEFT, 164, CUSTOMER, font=bold, size=11)
    for i, line in enumerate(contents.address):
        sheet.text(LEFT, 180 + 14 * i, line)
    sheet.fill(335, 128, RIGHT, 216, PALE, radius=5)
    for i, key in enumerate((NUMBER, DATE, DUE, ORDER)):
        sheet.text(347, 148 + 18 * i, key, colour=GREY)
        sheet.value(RIGHT - 10, 148 + 18 * i, key, font=bold, right=True)
    y = table_head(250)
    for row in range(contents.rows):
        if y > 735:
            y = table_head(next_page())
        lines = sheet.value(LEFT + 10, y, DESCRIPTION, row, wrap=260)
        for x, key in ((375, QUANTITY), (455, PRICE), (RIGHT - 10, AMOUNT)):
            sheet.value(x, y, key, row, right=True)
        y += 12.5 * lines + 14
        sheet.rule(y - 17)
    y = next_page() if y > 640 else y + 10
    for offset, caption, key in ((0, "Net", NET), (19, "VAT 20%", TAX)):
        sheet.text(365, y + offset, caption, colour=GREY)
        sheet.value(RIGHT - 10, y + offset, key, right=True)
    sheet.fill(353, y + 31, RIGHT, y + 59, PALE, radius=5)
    sheet.text(365, y + 49, "Total due (GBP)", bold, 11)
    sheet.value(RIGHT - 10, y + 49, TOTAL, font=bold, size=12, right=True)
    sheet.text(LEFT, y + 96, "Payment", bold, 9, TEAL)
    sheet.text(LEFT, y + 111, "Please pay within 30 days by bank transfer, quoting the invoice number.", size=9)
    sheet.text(LEFT, y + 124, f"{supplier.account}. Thank you for your order.", size=9)


def _draw_nordlicht(sheet, contents):
    roman, bold = {"font": "Times-Roman", "size": 11}, {"font": "Times-Bold", "size": 11}

    def letterhead():
        sheet.text(RIGHT, 62, "Nordlicht Bürobedarf GmbH", "Times-Bold", 19, "#7a1f2b", right=True)
        sheet.text(RIGHT, 78, "Speicherweg 7, 24103 Kiel", **roman, right=True)
        sheet.text(LEFT, 800, "USt-IdNr. DE000471108, IBAN DE00 2105 0000 0012 3456 78", "Times-Roman", 9)
        sheet.text(RIGHT, 800, f"Seite {sheet.canvas.getPageNumber()}", "Times-Roman", 9, right=True)

    def next_page():
        sheet.canvas.showPage()
        letterhead()
        return 130

    def table_head(y):
        sheet.text(LEFT, y, "Pos.", **bold)
        sheet.text(150, y, "Bezeichnung", **bold)
        for x, caption in ((128, "Menge"), (465, "Einzelpreis"), (RIGHT, "Gesamt")):
            sheet.text(x, y, caption, **bold, right=True)
        sheet.rule(y + 6, colour=INK)
        return y + 23

    letterhead()
    sheet.value(LEFT, 150, CUSTOMER, **roman)
    for i, line in enumerate(contents.address):
        sheet.text(LEFT, 164 + 14 * i, line, **roman)
    title = sheet.text(LEFT, 245, "Rechnung Nr.", "Times-Bold", 16)
    sheet.value(title.x1 + 5, 245, NUMBER, font="Times-Bold", size=16)
    for x, caption, key in ((LEFT, "Ihre Bestellung", ORDER), (220, "Rechnungsdatum", DATE), (390, "Fällig am", DUE)):
        sheet.text(x, 275, caption, "Times-Italic", 10)
        sheet.value(x, 290, key, **roman)
    y = table_head(335)
    for row in range(contents.rows):
        if y > 750:
            y = table_head(next_page())
        sheet.text(LEFT, y, f"{row + 1}.", **roman)
        for x, key in ((128, QUANTITY), (465, PRICE), (RIGHT, AMOUNT)):
            sheet.value(x, y, key, row, **roman, right=True)
        y += 12.5 * sheet.value(150, y, DESCRIPTION, row, **roman, wrap=235) + 7
    y = next_page() if y > 670 else y + 12
    sheet.rule(y - 16, colour=INK)
    totals = (("Nettobetrag", NET, roman), ("zzgl. 19 % MwSt.", TAX, roman), ("Rechnungsbetrag EUR", TOTAL, bold))
    for i, (caption, key, style) in enumerate(totals):
        sheet.text(465, y + 18 * i, caption, **style, right=True)
        sheet.value(RIGHT, y + 18 * i, key, **style, right=True)
    sheet.text(LEFT, y + 85, "Zahlbar ohne Abzug. Wir danken für Ihren Auftrag.", **roman)


LAYOUTS = {
    "larkfield": (_draw_larkfield, lambda day: f"{day.day} {day:%B %Y}", "{:,}".format, 20),
    "nordlicht": (
        _draw_nordlicht,
        "{:%d.%m.%Y}".format,
        lambda amount: f"{amount:,}".translate(str.maketrans(",.", ".,")),
        19,
    ),
}


def _scan(pdf, labels, path, seed):
    """Saves the pages slightly askew, soft and grainy, and returns the labels moved with them."""
    rng = np.random.default_rng(seed)
    angle = float(rng.uniform(0.3, 0.8) * rng.choice((-1, 1)))
    images = []
    with pypdfium2.PdfDocument(pdf) as document:
        for page in document:
            image = page.render(scale=SCAN_DPI / 72, grayscale=True).to_pil()
            image = image.rotate(-angle, Image.Resampling.BICUBIC, fillcolor=255).filter(ImageFilter.GaussianBlur(0.5))
            grainy = np.asarray(image) * 0.93 + 10 + rng.normal(0, 2, image.size[::-1])
            images.append(Image.fromarray(grainy.clip(0, 255).astype(np.uint8)))
    more_pages = {"save_all": True, "append_images": images[1:]} if images[1:] else {}
    images[0].save(path, dpi=(SCAN_DPI, SCAN_DPI), **more_pages)
    scale = 1 if path.suffix.lower() == ".pdf" else SCAN_DPI / 72
    turned = Page(WIDTH, HEIGHT, angle=angle)
    return [
        replace(label, boxes=tuple(Box(*(edge * scale for edge in turned.to_displayed(box))) for box in label.boxes))
        for label in labels
    ]
