"""The functions that workers run. The window imports this to name them, so torch is imported only inside them."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from core.batch import extract_file
from core.document import Document
from core.extraction.parsing import Style
from core.progress import Progress
from core.reading.files import read_document
from core.schema import Key, OcrEngine, Result, Sample, Settings, Value
from core.template import Template, load_template, save_template
from core.workspace.lesson import Lesson

if TYPE_CHECKING:
    from core.extraction.extractor import Extractor


class Trained(NamedTuple):
    stage: str
    styles: dict[str, Style]  # by key name
    has_gpu: bool


def read(path: Path, ocr: OcrEngine, progress: Progress) -> Document:
    return read_document(path, ocr)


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


def load(model: Path, progress: Progress) -> None:
    _extractor(model)


def prefill(model: Path, document: Document, progress: Progress) -> tuple[Value, ...]:
    return _extractor(model).extract(document, "").values


def extract(model: Path, path: Path, source: str, progress: Progress) -> Result:
    return extract_file(_extractor(model), path, source)


@lru_cache(maxsize=2)  # a model's file is never rewritten, so its path identifies it
def _extractor(model: Path) -> "Extractor":
    from core.extraction.extractor import Extractor

    return Extractor(load_template(model))


def _saved(template: Template, target: Path) -> Trained:
    from core.compositor.encoder import has_gpu

    save_template(template, target)
    return Trained(template.stage, dict(template.styles), has_gpu())
