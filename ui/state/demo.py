"""The demo template, made once from the invoices that come with the program."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication

import resources
from core.batch import find_documents
from core.errors import StudioError
from core.jobs.worker import Job
from core.labels_file import read_labels
from core.schema import DEFAULT_OCR, Key, Sample
from core.teaching.lesson import lesson_from
from ui.state.studio import Activity, Studio

_FOLDER = Path(resources.__file__).with_name("demo")


def open_demo(studio: Studio, show: Callable[[int], None]) -> None:
    if (existing := _existing(studio)) is not None:
        show(existing)
        return
    studio.show_activity("demo", Activity(QCoreApplication.translate("Demo", "Opening the demo")))
    arguments = (_FOLDER / "labels.jsonl", DEFAULT_OCR)
    studio.reader.submit(Job(read_labels, arguments, partial(_create, studio, show), partial(_fail, studio)))


def _existing(studio: Studio) -> int | None:
    return next((template.id for template in studio.workspace.templates.all() if template.demo), None)


def _create(studio: Studio, show: Callable[[int], None], labelled: tuple[list[Key], list[Sample]]) -> None:
    studio.show_activity("demo", None)
    if (template_id := _existing(studio)) is None:
        keys, (sample, *_) = labelled
        workspace, first = studio.workspace, _FOLDER / sample.name
        lesson = lesson_from(keys, sample, workspace.files.keep(first))
        template_id = workspace.templates.create(QCoreApplication.translate("Demo", "Demo invoices"), lesson, demo=True)
        workspace.documents.add(template_id, [path for path in find_documents([_FOLDER]) if path != first])
        studio.templates_changed.emit()
        studio.carry_on()
    show(template_id)


def _fail(studio: Studio, error: StudioError) -> None:
    studio.show_activity("demo", None)
    studio.warn(error)
