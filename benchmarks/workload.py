"""The invoices, sizes and table that the command line's and the Python API's benchmarks share."""

import argparse
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pypdfium2

# The root goes with the tests' folder, or tests/core would pass for the package core.
sys.path.extend(str(Path(__file__).resolve().parents[1] / folder) for folder in ("", "tests"))

from invoices import make_invoice, write_labels


@dataclass(frozen=True)
class Workload:
    folder: Path
    quick: bool

    def trainings(self) -> Iterator[tuple[str, Path]]:
        """LABELS files; the smallest comes last, and its template is the one to extract with."""
        for count in (1,) if self.quick else (10, 1):
            yield f"train, {count} x 1 page", self.labels(count, first_seed=count)

    def labels(self, count: int, first_seed: int) -> Path:
        seeds = range(first_seed, first_seed + count)
        samples = [make_invoice(self.folder / f"sample-{seed}.pdf", seed, rows=4) for seed in seeds]
        return write_labels(self.folder / f"labels-{first_seed}.jsonl", samples)

    def extractions(self) -> Iterator[tuple[str, Path, int]]:
        """Folders and files, each with its number of pages. None has been read before."""
        seeds = iter(range(100, 10_000))
        for name, counts in (("digital", (1, 3 if self.quick else 100)), ("scanned", (1,) if self.quick else (1, 20))):
            for count in counts:
                batch = self.folder / f"{name}-{count}"
                batch.mkdir()
                for number in range(count):
                    make_invoice(batch / f"{number}.pdf", next(seeds), rows=5, scanned=name == "scanned")
                yield f"extract, {count} x 1 page, {name}", batch, count
        for pages in (5,) if self.quick else (50, 500):
            with pypdfium2.PdfDocument.new() as whole:
                for _ in range(pages):
                    with pypdfium2.PdfDocument(make_invoice(self.folder / "page.pdf", next(seeds), rows=5).path) as one:
                        whole.import_pages(one)
                whole.save(self.folder / f"long-{pages}.pdf")
            yield f"extract, 1 x {pages} pages, digital", self.folder / f"long-{pages}.pdf", pages


@contextmanager
def workload(description: str | None) -> Iterator[Workload]:
    """Reads the options and gives the run an empty home, so that no cache helps it."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--quick", action="store_true", help="small sizes, to see that it runs")
    quick = parser.parse_args().quick
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GC_STUDIO_HOME"] = str(Path(folder) / "home")
        yield Workload(Path(folder), quick)


def print_row(name: str, *figures: float | str) -> None:
    print(f"{name:38}", *(f"{f:>10}" if isinstance(f, str) else f"{f:10.2f}" for f in figures), flush=True)
