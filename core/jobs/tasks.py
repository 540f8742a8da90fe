"""The functions that workers run. The window imports this to name them, so torch is imported only inside them."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from core.document import Document
from core.jobs.process import deadline
from core.progress import Progress
from core.reading import cache
from core.reading.files import file_digest, page_sizes, read_document
from core.routing.shelf import Shelf
from core.schema import Key, OcrEngine, Result, Rules, Sample, Settings, Value

if TYPE_CHECKING:
    from core.extraction.extractor import Extractor

SECONDS_A_PAGE = 90.0  # many times what a dense scan takes on a slow PC
CRASHED = "Reading this file stopped or took far too long. It may be damaged, or too large for this PC's memory."


def read(path: Path, ocr: OcrEngine, progress: Progress) -> tuple[Document, bool]:
    """Also says whether an OCR engine had to be loaded for it."""
    cached = cache.load(file_digest(path), ocr)
    document = replace(cached, file=str(path)) if cached else reading(path, ocr, SECONDS_A_PAGE)
    return document, not cached and any(page.origin == "ocr" for page in document.pages)


def warm_up(settings: Settings, progress: Progress) -> None:
    from core.compositor.encoder import load_encoder

    load_encoder(settings.encoder, progress)


def prepare(document: Document, settings: Settings, progress: Progress) -> None:
    from core.training import fit

    fit.prepare(document, settings, progress)


def propose_fields(document: Document, keys: list[Key], settings: Settings, progress: Progress) -> tuple[Value, ...]:
    from core.training import proposals

    return proposals.propose_fields(document, keys, settings)


def propose_rows(keys: list[Key], sample: Sample, settings: Settings, progress: Progress) -> tuple[Value, ...]:
    from core.training import proposals

    return proposals.propose_rows(keys, sample, settings)


def load(model: Path, rules: Rules, progress: Progress) -> None:
    _extractor(model, rules)


def prefill(model: Path, document: Document, progress: Progress) -> tuple[Value, ...]:
    return _extractor(model, Rules()).extract(document, "").values


def extract(
    model: Path,
    path: Path,
    source: str,
    pages: tuple[int, ...] | None,
    rules: Rules,
    seconds_a_page: float = SECONDS_A_PAGE,
    *,
    progress: Progress,
) -> Result:
    """One known document, with no routing or splitting."""
    extractor = _extractor(model, rules)
    document = reading(path, extractor.template.settings.ocr, seconds_a_page)
    with deadline(seconds_a_page * (len(pages or document.pages) + 1)):
        return extractor.extract(document, source, pages)


def read_in_time(path: Path, ocr: OcrEngine, seconds_a_page: float) -> Document:
    """A file that takes longer is taken to hang, and ends the process."""
    with deadline(seconds_a_page):
        count = len(page_sizes(path))
    with deadline(seconds_a_page * (count + 1)):
        return read_document(path, ocr)


reading = lru_cache(maxsize=1)(read_in_time)  # the parts of a long file come one after another


def _extractor(model: Path, rules: Rules) -> "Extractor":
    return Shelf({"": model}, {"": rules}).extractor("")
