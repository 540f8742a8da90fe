"""Scans from file to checked values, side by side with stock RapidOCR's and EasyOCR's reading alone.

GC Studio is timed as a whole process with an empty cache. The others are timed on an evenly spread subset of the same
pages, and are spared start-up, a first page and the decoding of files.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

import numpy as np
from PIL import Image
from workload import Workload, make_invoice, print_row

from core.reading.files import SUFFIXES, page_sizes
from core.reading.source import open_source

Reader = Callable[[Image.Image], object]


def stock_rapidocr() -> Reader:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "error"})


def stock_easyocr() -> Reader:
    import easyocr

    warnings.filterwarnings("ignore", module="torch")  # about how EasyOCR calls it
    models = str(files("easyocr_en_models") / "models")
    reader = easyocr.Reader(["en"], gpu=False, model_storage_directory=models, download_enabled=False, verbose=False)
    return lambda picture: reader.readtext(np.asarray(picture))


def first_pages(folder: Path, count: int) -> list[tuple[Path, int]]:
    """The pages of as many whole files as it takes."""
    pages: list[tuple[Path, int]] = []
    for path in sorted(folder.iterdir()):
        if path.suffix.lower() in SUFFIXES and len(pages) < count:
            pages += [(path, number) for number in range(len(page_sizes(path)))]
    return pages


def run(*arguments: str | Path) -> float:
    start = time.perf_counter()
    process = subprocess.run([sys.executable, "-m", "gc_studio", *arguments], capture_output=True, text=True)
    if process.returncode:
        sys.exit(f"{process.stderr}{arguments[0]} ended with status {process.returncode}")
    return time.perf_counter() - start


def time_reader(read: Reader, pages: list[tuple[Path, int]]) -> float:
    seconds = []
    for path, number in [pages[0], *pages]:
        with open_source(path) as source:
            picture = source.picture(number)
        if not seconds:  # only to load the models
            picture = picture.resize((640, 640))
        start = time.perf_counter()
        read(picture)
        seconds.append(time.perf_counter() - start)
    return sum(seconds[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="of scans; without one, invoices are generated")
    parser.add_argument("--template", type=Path, help="to extract with; by default, that of the generated invoices")
    parser.add_argument("--pages", type=int, default=200)
    parser.add_argument("--rapidocr-pages", type=int, default=30)
    parser.add_argument("--easyocr-pages", type=int, default=4)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        os.environ["GC_STUDIO_HOME"] = str(work / "home")
        template, folder = options.template or work / "generated.gctemplate", options.folder or work / "scans"
        if not options.template:
            run("train", Workload(work, quick=False).labels(1, first_seed=1), "-o", template)
        if not options.folder:
            folder.mkdir()
            for seed in range(100, 100 + options.pages):
                make_invoice(folder / f"{seed}.jpg", seed, rows=5)
        if not (pages := first_pages(folder, options.pages)):
            sys.exit(f"{folder} holds no scans")

        print_row("", "pages", "seconds", "pages/s", "ours/its")
        seconds = run("extract", template, *dict(pages), "-o", work / "out.jsonl")
        ours = len(pages) / seconds
        print_row("GC Studio, file to checked values", str(len(pages)), seconds, ours)
        for title, load, count in (
            ("RapidOCR, reading alone", stock_rapidocr, min(len(pages), options.rapidocr_pages)),
            ("EasyOCR, reading alone", stock_easyocr, min(len(pages), options.easyocr_pages)),
        ):
            if count:
                seconds = time_reader(load(), [pages[int((at + 0.5) * len(pages) / count)] for at in range(count)])
                print_row(title, str(count), seconds, count / seconds, ours * seconds / count)


if __name__ == "__main__":
    main()
