from decimal import Decimal
from pathlib import Path

import pypdfium2
import pytest
from invoices import DUE, NET, TAX, TOTAL, make_invoice
from make_demo import make_demo

import resources


@pytest.mark.parametrize("layout", ["larkfield", "nordlicht"])
def test_each_label_boxes_its_text_on_every_page(tmp_path, layout):
    invoice = make_invoice(tmp_path / "long.pdf", 3, rows=40, blank=[DUE], layout=layout)
    with pypdfium2.PdfDocument(invoice.path) as pdf:
        assert len(pdf) > 1
        for label in invoice.labels:
            text, height = pdf[label.page].get_textpage(), pdf[label.page].get_height()
            lines = [text.get_text_bounded(b.x0, height - b.y1, b.x1, height - b.y0).strip() for b in label.boxes]
            assert " ".join(lines) == invoice.values[label.key, label.row].text
    assert {(label.key, label.row) for label in invoice.labels} == set(invoice.values)
    assert (DUE, None) not in invoice.values


@pytest.mark.parametrize("wrong", [False, True])
def test_the_total_adds_up_unless_a_wrong_one_is_asked_for(tmp_path, wrong):
    values = make_invoice(tmp_path / "a.pdf", 1, wrong_total=wrong).values
    net, tax, total = (Decimal(values[key, None].value) for key in (NET, TAX, TOTAL))
    assert (net + tax != total) == wrong


def test_the_shipped_demo_is_what_its_maker_writes(tmp_path):
    make_demo(tmp_path)
    shipped = Path(resources.__file__).parent / "demo"
    assert {path.name for path in tmp_path.iterdir()} == {path.name for path in shipped.iterdir()}
    assert (tmp_path / "labels.jsonl").read_text() == (shipped / "labels.jsonl").read_text()
