"""Writes the invoices that `gc-studio --demo` opens. Run it as `python tests/make_demo.py`."""

from pathlib import Path

from invoices import make_invoice, write_labels


def make_demo(folder):
    sample = make_invoice(folder / "invoice-1.pdf", 0, rows=5)
    make_invoice(folder / "invoice-2.pdf", 1, rows=3)
    make_invoice(folder / "invoice-3.pdf", 2, rows=7)
    make_invoice(folder / "invoice-4.pdf", 3, rows=4, wrong_total=True)
    make_invoice(folder / "invoice-5-scan.jpg", 4, rows=2)
    make_invoice(folder / "invoice-6-scan.pdf", 5, rows=6, scanned=True)
    write_labels(folder / "labels.jsonl", [sample])


if __name__ == "__main__":
    make_demo(Path(__file__).parents[1] / "resources" / "demo")
