"""GC Studio's Python API. The command line calls the same functions.

Each function imports what it needs when called, so importing this package costs almost nothing.
Whatever a user can put right is raised as `StudioError`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from importlib import import_module
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from core.document import Box
from core.errors import ModelUnavailable, StudioError
from core.progress import Progress, silent
from core.schema import Key, Result, Settings, Strictness, Value

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from core.export.totals import Totals
    from core.template import Template
    from core.training.evaluation import KeyScore

    __version__: str

__all__ = [
    "Box",
    "Key",
    "KeyScore",
    "ModelUnavailable",
    "Progress",
    "Result",
    "Settings",
    "Strictness",
    "StudioError",
    "Template",
    "Templates",
    "Totals",
    "Value",
    "evaluate",
    "export",
    "extract",
    "load",
    "train",
]

AnyPath: TypeAlias = str | PathLike[str]
# One template, loaded or a file; or several to choose from, as a folder or by name.
Templates: TypeAlias = "Template | AnyPath | Mapping[str, Template | AnyPath]"

_SLOW_TO_IMPORT = {"KeyScore": "core.training.evaluation", "Template": "core.template", "Totals": "core.export.totals"}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("gc-studio")
    if name in _SLOW_TO_IMPORT:
        return getattr(import_module(_SLOW_TO_IMPORT[name]), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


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


def extract(
    templates: Templates,
    paths: AnyPath | Iterable[AnyPath],
    *,
    strictness: Strictness | None = None,
    executor: Executor | None = None,
    readers: int | None = None,
    progress: Progress = silent,
) -> Iterator[Result]:
    """Yields a result for each document, in order. One that cannot be read has the status "failed".

    A path is a file, a folder of them, or a .jsonl file of documents that another OCR has read. Given a folder or a
    mapping of templates, each document goes to the one that it looks like. An `executor` does the whole job.
    Without one, `readers` processes read the files while this one extracts; 0 starts none.
    """
    from core.batch import find_sources
    from core.batch.runner import extract_sources
    from gc_studio.templates import checked_order

    if readers is not None and readers < 0:
        raise ValueError("readers must be 0 or more")
    order = checked_order(templates, strictness)
    given = [fspath(paths)] if isinstance(paths, str | PathLike) else [fspath(path) for path in paths]
    sources, _ = find_sources(given, required=True)
    return extract_sources(order, sources, progress, executor=executor, readers=readers)


def evaluate(template: Template | AnyPath, labels: AnyPath, *, progress: Progress = silent) -> list[KeyScore]:
    """Scores each of the template's keys on the labelled documents of a LABELS file."""
    from core.labels_file import read_labels

    template = load(template) if isinstance(template, str | PathLike) else template
    _, samples = read_labels(Path(labels), template.settings.ocr, progress)
    if not samples:
        raise StudioError(f"{fspath(labels)} has no labelled document to score.")

    from core.extraction.extractor import Extractor
    from core.training.evaluation import evaluate as score

    return score(Extractor(template, progress), samples)


def export(
    results: Iterable[Result],
    templates: Templates,
    path: AnyPath,
    *,
    rows: Literal["document", "item"] | None = None,
    profile: AnyPath | None = None,
) -> Totals:
    """Writes results as .xlsx, .csv or .jsonl, and returns their count and control totals.

    `templates` are those given to `extract`. With no `rows`, a template that has a table gives one row an item.
    `profile` is a .gcprofile file, or the name of an export profile that the templates carry.
    """
    from gc_studio.templates import checked_order, exporter

    return exporter(checked_order(templates), Path(path), rows, fspath(profile) if profile else None)(results)
