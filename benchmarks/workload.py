"""The invoices, sizes and table that the command line's and the Python API's benchmarks share."""

import argparse
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

# The root goes with the tests' folder, or tests/core would pass for the package core.
sys.path.extend(str(Path(__file__).resolve().parents[1] / folder) for folder in ("", "tests"))

from invoices import bind, invent_supplier, make_invoice, write_labels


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
            stack = [make_invoice(self.folder / f"page-{n}.pdf", next(seeds), rows=5).path for n in range(pages)]
            yield f"extract, 1 file of {pages} invoices", bind(self.folder / f"stack-{pages}.pdf", stack), pages
        rows = 40 if self.quick else 900
        long = make_invoice(self.folder / "long.pdf", next(seeds), rows=rows)
        yield f"extract, 1 invoice of {rows} rows", long.path, long.labels[-1].page + 1

    def piles(self, trained: Path) -> Iterator[tuple[str, Path, Path, int]]:
        """A folder of templates, a folder of invoices from their suppliers, and its number of pages.

        The hardest case: all print with one billing program. So one model serves, with a sample from each.
        """
        from core.labels_file import read_labels
        from core.template import load_template, save_template

        model, pages = load_template(trained), 4 if self.quick else 100
        for count in (3,) if self.quick else (20, 200):
            templates, pile = self.folder / f"templates-{count}", self.folder / f"pile-{count}"
            templates.mkdir()
            pile.mkdir()
            for number in range(count):
                sample = make_invoice(self.folder / "sample.pdf", number, rows=4, supplier=invent_supplier(number))
                _, samples = read_labels(write_labels(self.folder / "sample.jsonl", [sample]))
                save_template(replace(model, samples=tuple(samples), checks=()), templates / f"{number}.gctemplate")
            for page in range(pages):
                number = page * 7 % count
                make_invoice(pile / f"{number}-{page}.pdf", 20_000 + count + page, supplier=invent_supplier(number))
            yield f"{pages} pages, {count} templates", templates, pile, pages

    def inboxes(self) -> Iterator[tuple[str, Path, int]]:
        for count in (3,) if self.quick else (10, 100):
            inbox = self.folder / f"inbox-{count}"
            inbox.mkdir()
            for number in range(count):
                make_invoice(inbox / f"{number}.pdf", 30_000 + count + number, rows=5)
            yield f"watch, {count} x 1 page", inbox, count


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
    print(f"{name:46}", *(f"{f:>10}" if isinstance(f, str) else f"{f:10.2f}" for f in figures), flush=True)
