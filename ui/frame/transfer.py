"""Sharing, importing and duplicating templates, and backing up and restoring the workspace."""

import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QMessageBox, QWidget

from core.errors import StudioError
from core.progress import Progress
from core.template import TEMPLATE_SUFFIX
from core.workspace import backup, transfer
from core.workspace.files import printable
from ui.export.saved import say_saved
from ui.state.project import Project
from ui.state.studio import Activity, Studio
from ui.widgets.dialogs import ask_name, choose_file, choose_target, confirm

T = TypeVar("T")


class _Cancelled(StudioError):
    pass


class Transfer(QObject):
    opened = Signal(int)  # a template that was imported or duplicated
    restart_wanted = Signal()

    def __init__(self, window: QWidget, studio: Studio) -> None:
        super().__init__(window)
        self._window, self._studio, self._workspace = window, studio, studio.workspace
        self._cancel: threading.Event | None = None  # while a backup is made or unpacked

    @property
    def can_go_back(self) -> bool:
        return backup.last_set_aside(self._workspace.folder) is not None

    def share(self, project: Project) -> None:
        if project.needs_training:
            self._studio.warn(self.tr("Click Train first, so that the file holds all that you have taught."))
            return
        title = self.tr("Save as a template file")
        text = self.tr(
            "The file holds the full text of this template's samples, and of the approved documents that it has "
            "learned from, with its checks and export profiles. Give it only to people who may read them.\n\n"
            "It extracts just as well without the images."
        )
        dialog = QMessageBox(QMessageBox.Icon.Information, title, text, QMessageBox.StandardButton.Cancel, self._window)
        dialog.setCheckBox(images := QCheckBox(self.tr("Include the samples' PDFs and images"), dialog))

        def ask_where() -> None:
            share = partial(self.share_to, project.id, images.isChecked())
            choose_target(self._window, title, project.name, TEMPLATE_SUFFIX, share)

        dialog.setDefaultButton(dialog.addButton(self.tr("Save…"), QMessageBox.ButtonRole.AcceptRole))
        dialog.accepted.connect(ask_where)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()

    def share_to(self, template_id: int, with_images: bool, path: Path) -> None:
        parcel = transfer.parcel_of(self._workspace, template_id)
        work = partial(transfer.write_parcel, parcel, self._workspace.files, path, with_images)
        self._studio.threads.run(work, lambda _: say_saved(self._studio, path), self._studio.warn)

    def duplicate(self, project: Project) -> None:
        def make(name: str) -> None:
            self._open(transfer.duplicate(self._workspace, project.id, name))

        ask_name(self._window, self.tr("Duplicate template"), self.tr("{0} copy").format(project.name), make)

    def ask_import(self) -> None:
        choose_file(self._window, self.tr("Import a template"), TEMPLATE_SUFFIX, lambda one: self.import_files([one]))

    def import_files(self, paths: list[Path]) -> None:
        def add(parcel: transfer.Parcel) -> None:
            self._open(transfer.add_parcel(self._workspace, parcel))
            self._studio.say(self.tr("{0} is ready to extract.").format(parcel.name))

        for path in paths:
            self._studio.threads.run(partial(transfer.read_parcel, path, self._workspace.files), add, self._studio.warn)

    def back_up(self) -> None:
        name = self.tr("GC Studio {0}").format(time.strftime("%Y-%m-%d"))
        choose_target(self._window, self.tr("Back up everything"), name, backup.BACKUP_SUFFIX, self.back_up_to)

    def back_up_to(self, path: Path) -> None:
        self._run(backup.backing_up(self._workspace, path), lambda _: say_saved(self._studio, path))

    def restore(self) -> None:
        def ask(path: Path) -> None:
            question = self.tr(
                "Replace all templates and documents with those in {0}? Your present work is set aside, not deleted, "
                "and you can go back to it. Documents exported since that backup will be offered for export again."
            )
            agreed = partial(self.restore_from, path)
            confirm(self._window, question.format(printable(path.name)), self.tr("Restore"), agreed)

        choose_file(self._window, self.tr("Restore a backup"), backup.BACKUP_SUFFIX, ask)

    def restore_from(self, path: Path) -> None:
        self._run(partial(backup.stage_restore, path, self._workspace.folder), lambda _: self.restart_wanted.emit())

    def go_back(self) -> None:
        def agreed() -> None:
            backup.stage_set_aside(self._workspace.folder)
            self.restart_wanted.emit()

        question = self.tr(
            "Go back to your work as it was before the last restore? Your present work is set aside in turn."
        )
        confirm(self._window, question, self.tr("Go back"), agreed)

    def _open(self, template_id: int) -> None:
        self._studio.templates_changed.emit()
        self.opened.emit(template_id)
        self._studio.carry_on()

    def _run(self, work: Callable[[Progress], T], done: Callable[[T], object]) -> None:
        if self._cancel:
            self._studio.warn(self.tr("Wait for the backup that is being made or restored."))
            return
        self._cancel = cancel = threading.Event()
        told = 0.0

        def progress(text: str, share: float | None) -> None:
            nonlocal told
            if cancel.is_set():
                raise _Cancelled
            if time.monotonic() > told + 0.1:
                told, activity = time.monotonic(), Activity(text, share, (self.tr("Cancel"), cancel.set))
                self._studio.deliver(partial(self._studio.show_activity, self, activity))

        def end(then: Callable[[], object]) -> None:
            self._cancel = None
            self._studio.show_activity(self, None)
            then()

        def failed(error: StudioError) -> None:
            end(lambda: None if isinstance(error, _Cancelled) else self._studio.warn(error))

        self._studio.threads.run(partial(work, progress), lambda outcome: end(partial(done, outcome)), failed)
