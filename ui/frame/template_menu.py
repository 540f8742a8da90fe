"""What can be done with the open template, and with the workspace as a whole."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QPoint
from PySide6.QtWidgets import QWidget

from core.workspace.profiles import unused_name
from ui.frame.transfer import Transfer
from ui.state.project import Project
from ui.state.studio import Studio
from ui.widgets.basics import literal, new_menu
from ui.widgets.dialogs import ask_name, confirm


class TemplateMenu(QObject):
    def __init__(self, window: QWidget, studio: Studio, transfer: Transfer) -> None:
        super().__init__(window)
        self._window, self._studio, self._transfer = window, studio, transfer
        self._deleted: dict[int, tuple[str, Callable[[], None]]] = {}  # its name, and what brings it back

    def show(self, point: QPoint, project: Project | None) -> None:
        menu, transfer = new_menu(self._window), self._transfer
        if project:
            menu.addAction(self.tr("Rename…"), partial(self.ask_rename, project))
            menu.addAction(self.tr("Duplicate…"), partial(transfer.duplicate, project))
            menu.addAction(self.tr("Save as a template file…"), partial(transfer.share, project))
            menu.addAction(self.tr("Delete…"), partial(self._ask_delete, project))
            menu.addSeparator()
        for template_id, (name, _) in self._deleted.items():
            menu.addAction(literal(self.tr("Bring back “{0}”").format(name)), partial(self._restore, template_id))
        menu.addAction(self.tr("Import a template…"), transfer.ask_import)
        menu.addSeparator()
        menu.addAction(self.tr("Back up everything…"), transfer.back_up)
        menu.addAction(self.tr("Restore a backup…"), transfer.restore)
        if transfer.can_go_back:
            menu.addAction(self.tr("Go back to before the restore…"), transfer.go_back)
        menu.popup(point)

    def ask_new(self) -> None:
        ask_name(self._window, self.tr("New template"), self._unused(self.tr("Invoices")), self.create)

    def create(self, name: str) -> None:
        self._studio.template_wanted.emit(self._studio.workspace.templates.create(self._unused(name)))

    def ask_rename(self, project: Project | None) -> None:
        if project:
            ask_name(self._window, self.tr("Rename template"), project.name, partial(self._rename, project))

    def _rename(self, project: Project, name: str) -> None:
        project.rename(self._unused(name, project.id))

    def _unused(self, name: str, own_id: int | None = None) -> str:
        """Two templates of one name could not be told apart in the list."""
        return unused_name(name, (one.name for one in self._studio.workspace.templates.all() if one.id != own_id))

    def _ask_delete(self, project: Project) -> None:
        question = self.tr(
            "Delete “{0}” with its samples, results and corrections? You can bring it back until you close "
            "GC Studio. The original files stay where they are."
        )
        confirm(self._window, question.format(project.name), self.tr("Delete"), partial(self._delete, project))

    def _delete(self, project: Project) -> None:
        self._deleted[project.id] = (project.name, self._studio.delete_template(project.id))
        undo = (self.tr("Undo"), partial(self._restore, project.id))
        self._studio.say(self.tr("{0} is deleted.").format(project.name), undo)

    def _restore(self, template_id: int) -> None:
        if deleted := self._deleted.pop(template_id, None):
            deleted[1]()
            self._studio.template_wanted.emit(template_id)
