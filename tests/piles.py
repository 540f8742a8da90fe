"""Read documents for routing and splitting, which need no model."""

import random
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

from invoices import make_invoice

from core.document import Box, Document, Page, Word
from core.reading.files import read_document
from core.routing.look import looks_of_samples
from core.routing.router import Router
from core.schema import Sample


@cache
def sample(seed, **options):
    with tempfile.TemporaryDirectory() as folder:
        invoice = make_invoice(Path(folder) / "invoice.pdf", seed, **options)
        return Sample(str(seed), replace(read_document(invoice.path), file=None), invoice.labels)


def invoice(seed, **options):
    return sample(seed, **options).document


def router(**samples):
    return Router({name: looks_of_samples(own) for name, own in samples.items()})


def joined(*documents):
    return Document(tuple(page for document in documents for page in document.pages))


def typed(*lines):
    """One page with these lines; a tab leaves a gap."""
    words = []
    for row, line in enumerate(lines):
        for column, cell in enumerate(line.split("\t")):
            x, y = 50 + 130 * column, 60 + 16 * row
            for text in cell.split():
                words.append(Word(text, Box(x, y, x + 5 * len(text), y + 10)))
                x += 5 * len(text) + 3
    return Document((Page(595, 842, tuple(words), origin="text"),))


def reworded(document, change):
    """`change` gives each word's new text, or nothing to drop it."""
    pages = (
        replace(page, words=tuple(Word(text, word.box) for word in page.words if (text := change(word))))
        for page in document.pages
    )
    return Document(tuple(pages))


def unnumbered(document):
    """Without the "Page 2" at the foot."""
    return reworded(document, lambda word: None if word.box.y0 > 775 and word.box.x0 > 505 else word.text)


def badly_scanned(document, seed):
    """Larger, shifted, and with one letter in twenty misread."""
    rng = random.Random(seed)
    zoom, left, down = rng.uniform(1.5, 4), rng.uniform(-20, 40), rng.uniform(-20, 40)

    def misread(word):
        text = "".join(rng.choice("ilcn") if c.isalpha() and rng.random() < 0.05 else c for c in word.text)
        x0, y0, x1, y1 = word.box
        return Word(text, Box((x0 + left) * zoom, (y0 + down) * zoom, (x1 + left) * zoom, (y1 + down) * zoom))

    pages = (Page(p.width * zoom, p.height * zoom, tuple(map(misread, p.words)), origin="ocr") for p in document.pages)
    return Document(tuple(pages))


COVER = typed(
    "FAX", "To:\tAccounts payable", "From:\tFront desk", "Date:\t14 March 2026", "Pages:\t2", "Please pay 120.00"
)
TERMS = typed(
    "Terms and conditions of sale",
    "These terms apply from 1 January 2026 to all goods that we supply.",
    "Late payment costs 40.00 for each reminder and interest of 8.50 per cent.",
    "Title to the goods stays with the seller until they are paid for in full.",
)
BLANK = Document((Page(595, 842),))
