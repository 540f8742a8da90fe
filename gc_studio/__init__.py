"""GC Studio's Python API. The command line calls the same functions.

Each function imports what it needs when called, so importing this package costs almost nothing.
Whatever a user can put right is raised as `StudioError`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from core.errors import StudioError
from core.progress import Progress, silent
from core.schema import Key, Result, Settings, Value

if TYPE_CHECKING:
    from core.template import Template
    from core.training.evaluation import KeyScore

__all__ = ["Key", "Result", "Settings", "StudioError", "Value", "evaluate", "export", "extract", "load", "train"]

AnyPath = str | PathLike[str]


def train(
    labels: AnyPath,
    output: AnyPath | None = None,
    *,
    settings: Settings | None = None,
    deep: bool | Literal["full"] = False,
    progress: Progress = silent,
) -> Template:
    """Learns a template from a LABELS file and, given an `output` that ends in .gctemplate, saves it.

    `deep` also fine-tunes the encoder: through adapters or, with "full", every weight.
    """
    from core.export.destination import check_destination
    from core.labels_file import read_labels

    settings = settings or Settings()
    if output is not None:
        check_destination(Path(output), [".gctemplate"], [Path(labels)])
    keys, samples = read_labels(Path(labels), settings.ocr, progress)

    from core.template import save_template
    from core.training.fit import fit

    template = fit(keys, samples, settings, progress)
    if deep:
        from core.training.deep import deepen

        template = deepen(template, deep == "full", progress)
    if output is not None:
        save_template(template, Path(output))
    return template


def load(path: AnyPath) -> Template:
    """Opens a .gctemplate file. No code in it is run."""
    from core.template import load_template

    return load_template(Path(path))


def extract(template: Template, paths: AnyPath | Iterable[AnyPath], *, progress: Progress = silent) -> Iterator[Result]:
    """Yields a result for each document, as it is read. One that cannot be read has the status "failed".

    A path is a document, a folder of documents, or a .jsonl file of documents that another OCR has read.
    """
    from core.batch import extract_sources, find_sources

    given = [fspath(paths)] if isinstance(paths, str | PathLike) else [fspath(path) for path in paths]
    sources, _ = find_sources(given)
    if not sources:
        raise StudioError(f"There is no PDF or image in {', '.join(given) or 'an empty list of paths'}.")

    def results() -> Iterator[Result]:
        from core.extraction.extractor import Extractor

        yield from extract_sources(Extractor(template, progress), sources, progress)

    return results()


def evaluate(template: Template, labels: AnyPath, *, progress: Progress = silent) -> list[KeyScore]:
    """Scores each of the template's keys on the labelled documents of a LABELS file."""
    from core.labels_file import read_labels

    _, samples = read_labels(Path(labels), template.settings.ocr, progress)
    if not samples:
        raise StudioError(f"{fspath(labels)} has no labelled document to score.")

    from core.extraction.extractor import Extractor
    from core.training.evaluation import evaluate as score

    return score(Extractor(template, progress), samples)


def export(
    results: Iterable[Result], template: Template, path: AnyPath, *, rows: Literal["document", "item"] | None = None
) -> None:
    """Writes results as .xlsx, .csv or .jsonl. With no `rows`, a template that has a table gives one row an item."""
    import core.export

    core.export.export(results, template.keys, Path(path), rows)
