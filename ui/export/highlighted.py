"""Saving a copy of one document with its highlights."""

from functools import partial
from pathlib import Path, PurePath

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QWidget

from core.review.entries import Entry
from ui.export.saved import say_saved
from ui.state.project import Project
from ui.theme import field_colour
from ui.widgets.dialogs import choose_target


def save_highlighted(parent: QWidget, project: Project, entry: Entry) -> None:
    title = QCoreApplication.translate("Highlighted", "Save a copy with highlights")
    name = QCoreApplication.translate("Highlighted", "{0} highlighted").format(PurePath(entry.name).stem)
    choose_target(parent, title, name, ".pdf", partial(write_highlighted, project, entry))


def write_highlighted(project: Project, entry: Entry, path: Path) -> None:
    from core.export.highlights import save_with_highlights

    studio, fields = project.studio, project.extracting.fields
    if entry.file is None:
        studio.warn(QCoreApplication.translate("Highlighted", "This document has not been read yet."))
        return
    shades = {field.key.name: field_colour(number) for number, field in enumerate(fields, 1)}
    colours = {name: (shade.red(), shade.green(), shade.blue()) for name, shade in shades.items()}
    work = partial(save_with_highlights, studio.workspace.files.path(entry.file), entry.result(fields), colours, path)
    studio.threads.run(work, lambda _: say_saved(studio, path), studio.warn)
