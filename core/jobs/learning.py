"""What a worker runs to train a template. As in tasks.py, torch is imported only inside the functions."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from core.document import Document
from core.learning.plan import Plan
from core.progress import Progress
from core.reading.files import read_document
from core.review.entries import Entry
from core.schema import OcrEngine
from core.template import Template, load_template, save_template
from core.workspace.files import FileStore
from core.workspace.templates import Model


class Trained(NamedTuple):
    model: Model
    has_gpu: bool


def train(draft: Model, approved: Sequence[Entry], files: FileStore, progress: Progress) -> Trained:
    from core.learning.refit import fitted

    return _saved(draft, fitted(draft, approved, partial(_read, files, draft.settings.ocr), progress), files)


def refit(plan: Plan, files: FileStore, progress: Progress) -> Trained | None:
    from core.learning.refit import improved

    current = load_template(files.path(plan.model.file))
    better = improved(plan, current, partial(_read, files, plan.model.settings.ocr), progress)
    return _saved(*better, files) if better else None


def deepen(model: Model, files: FileStore, progress: Progress) -> Trained | None:
    from core.training.deep import deepen_if_better

    template = deepen_if_better(load_template(files.path(model.file)), progress)
    return _saved(replace(model, replay=None), template, files) if template else None


def _read(files: FileStore, ocr: OcrEngine, file: str) -> Document:
    return _reading(files.path(file), ocr)


_reading = lru_cache(maxsize=32)(read_document)  # one refit uses much the same files as the last


def _saved(draft: Model, template: Template, files: FileStore) -> Trained:
    from core.compositor.encoder import has_gpu

    model = replace(draft, file=files.name_for_model(), stage=template.stage).knowing(template.styles, template.checks)
    save_template(template, files.path(model.file))
    return Trained(model, has_gpu())
