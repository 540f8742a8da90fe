"""The functions that workers run. The window imports this to name them, so torch is imported only inside them."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from core.document import Document
from core.extraction.parsing import Style
from core.jobs.process import deadline
from core.progress import Progress
from core.reading.files import page_sizes, read_document
from core.schema import Key, OcrEngine, Result, Rules, Sample, Settings, Value
from core.template import Template, load_template, save_template
from core.workspace.lesson import Lesson

if TYPE_CHECKING:
    from core.extraction.extractor import Extractor

SECONDS_A_PAGE = 90.0  # many times what a dense scan takes on a slow PC


class Trained(NamedTuple):
    stage: str
    styles: dict[str, Style]  # by key name
    has_gpu: bool


def read(path: Path, ocr: OcrEngine, progress: Progress) -> Document:
    return reading(path, ocr, SECONDS_A_PAGE)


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


def train(lesson: Lesson, paths: list[Path], settings: Settings, target: Path, progress: Progress) -> Trained:
    """`paths` are the files of the lesson's samples, in order."""
    from core.training.fit import fit

    samples = []
    for sample, path in zip(lesson.samples, paths, strict=True):
        progress(f"Reading {sample.name}", None)
        samples.append(lesson.for_training(sample, read_document(path, settings.ocr)))
    return _saved(fit(lesson.keys, samples, settings, progress), target)


def deepen(model: Path, target: Path, progress: Progress) -> Trained | None:
    from core.training.deep import deepen_if_better

    template = deepen_if_better(load_template(model), progress)
    return _saved(template, target) if template else None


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


@lru_cache(maxsize=1)  # the parts of a long file come one after another
def reading(path: Path, ocr: OcrEngine, seconds_a_page: float) -> Document:
    """A file that takes longer is taken to hang, and ends the process."""
    with deadline(seconds_a_page):
        count = len(page_sizes(path))
    with deadline(seconds_a_page * (count + 1)):
        return read_document(path, ocr)


@lru_cache(maxsize=4)  # a model's file is never rewritten, so its path identifies it
def _extractor(model: Path, rules: Rules) -> "Extractor":
    from core.extraction.extractor import Extractor

    return Extractor(replace(load_template(model), rules=rules))


def _saved(template: Template, target: Path) -> Trained:
    from core.compositor.encoder import has_gpu

    save_template(template, target)
    return Trained(template.stage, dict(template.styles), has_gpu())
