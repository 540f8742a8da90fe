"""Born-digital PDFs and Train, side by side with a plain LayoutLM token tagger from transformers.

GC Studio extracts as a whole process with an empty cache. The tagger is timed on its forward passes alone, over an
evenly spread subset of the same pages, and on a few of its 60 training steps.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import torch
from scans import first_pages, run
from transformers import LayoutLMForTokenClassification, logging
from workload import make_invoice, print_row, write_labels

from core.compositor.encoder import load_encoder
from core.labels_file import read_labels
from core.layout.layout import Layout
from core.reading.files import read_document
from core.schema import DEFAULT_ENCODER, Settings
from core.training.fit import fit, prepare, refit

STEPS, TIMED_STEPS, TAGGED_PAGES = 60, 5, 20


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def tagger_inputs(path: Path, page: int) -> list[dict[str, torch.Tensor]]:
    """The page's tokens in windows with no overlap and no padding, which is the least a tagger can do."""
    encoder, layout = load_encoder(DEFAULT_ENCODER), Layout(read_document(path))
    if not layout.pages[page]:
        return []
    passage = encoder.passage(layout, page)
    words = zip(encoder.tokenizer.words(passage.texts), passage.boxes.tolist(), strict=True)
    ids, boxes = map(torch.tensor, zip(*((token, box) for word, box in words for token in word), strict=True))
    return [{"input_ids": i[None], "bbox": b[None]} for i, b in zip(ids.split(512), boxes.split(512), strict=True)]


def time_extraction(tagger, half: bool, pages: list[tuple[Path, int]], labels: dict[str, Path], work: Path) -> None:
    timed = {}
    for title, file in labels.items():
        run("train", file, "-o", work / "timed.gctemplate")
        os.environ["GC_STUDIO_HOME"] = tempfile.mkdtemp(dir=work)
        timed[title] = run("extract", work / "timed.gctemplate", *dict(pages), "-o", work / "out.jsonl")
    some = pages[:: max(len(pages) // TAGGED_PAGES, 1)]
    windows = [window for page in some for window in tagger_inputs(*page)]
    with torch.inference_mode(), torch.autocast("cpu", enabled=half):
        tagger(**windows[0])
        theirs = len(some) / seconds(lambda: [tagger(**window) for window in windows])
    print_row("", "pages", "pages/s", "x tagger")
    print_row("Tagger, forward passes alone", str(len(some)), theirs)
    for title, taken in timed.items():
        print_row(
            f"GC Studio, file to checked {title}", str(len(pages)), len(pages) / taken, len(pages) / taken / theirs
        )


def time_training(tagger, half: bool, work: Path) -> None:
    invoices = [make_invoice(work / f"sample-{seed}.pdf", seed, rows=4) for seed in range(11, 21)]
    keys, samples = read_labels(write_labels(work / "ten.jsonl", invoices))
    (window,) = tagger_inputs(invoices[0].path, 0)
    optimiser = torch.optim.AdamW(tagger.train().parameters(), 5e-5, fused=True)

    def step() -> None:
        with torch.autocast("cpu", enabled=half):
            loss = tagger(**window, labels=torch.zeros_like(window["input_ids"])).loss
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()

    step()
    theirs = seconds(lambda: [step() for _ in range(TIMED_STEPS)]) * STEPS / TIMED_STEPS
    for sample in samples:  # as the window does while the clerk is marking
        prepare(sample.document, Settings())
    print_row("", "seconds", "x tagger")
    print_row(f"Tagger, {STEPS} steps on one page", theirs)
    ours = seconds(lambda: fit(keys, samples[:1], Settings()))
    print_row("GC Studio, one page", ours, theirs / ours)
    print_row("GC Studio, ten pages", seconds(lambda: fit(keys, samples, Settings())))
    for count in (1, 9):
        earlier = fit(keys, samples[:count], Settings())
        taken = seconds(lambda earlier=earlier, count=count: refit(earlier, keys, samples[: count + 1], Settings()))
        print_row(f"GC Studio, refit with one page added to {count}", taken)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="of PDFs; without one, invoices are generated")
    parser.add_argument("--labels", type=Path, help="to train on for that folder")
    parser.add_argument("--pages", type=int, default=200)
    parser.add_argument("--bf16", action="store_true", help="let the tagger use bf16; GC Studio's encoder never does")
    options = parser.parse_args()
    if bool(options.folder) != bool(options.labels):
        parser.error("a folder and --labels go together")
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    with tempfile.TemporaryDirectory() as name:
        work, folder, labels = Path(name), options.folder, {"values": options.labels}
        os.environ["GC_STUDIO_HOME"] = str(work / "home")
        if not folder:
            (folder := work / "invoices").mkdir()
            for seed in range(100, 100 + options.pages):
                make_invoice(folder / f"{seed}.pdf", seed, rows=5)
            sample = make_invoice(work / "sample.pdf", 1, rows=4)
            fields = tuple(key for key in sample.keys if key.repeats != "column")
            header = replace(sample, keys=fields, labels=tuple(label for label in sample.labels if label.row is None))
            labels = {
                "header values": write_labels(work / "header.jsonl", [header]),
                "values and rows": write_labels(work / "whole.jsonl", [sample]),
            }
        tagger = LayoutLMForTokenClassification.from_pretrained(load_encoder(DEFAULT_ENCODER).folder, num_labels=25)
        time_extraction(tagger.eval(), options.bf16, first_pages(folder, options.pages), labels, work)
        if not options.folder:
            time_training(tagger, options.bf16, work)


if __name__ == "__main__":
    main()
