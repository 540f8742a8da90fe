"""The main window: the templates at the side, and the chosen one's screens."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from core.workspace.files import printable
from ui.frame.activity_bar import ActivityBar
from ui.frame.project_view import ProjectView
from ui.frame.sidebar import Sidebar
from ui.frame.toast import Toast
from ui.state.demo import open_demo
from ui.state.project import Project
from ui.state.studio import Studio
from ui.theme import icon
from ui.widgets.basics import button, column, row, shortcut
from ui.widgets.dialogs import accept_as_copy, ask_name, confirm, dropped_paths
from ui.widgets.empty import EmptyState


class Window(QWidget):
    def __init__(self, studio: Studio) -> None:
        super().__init__(acceptDrops=True, windowIcon=icon("app"))
        self.setWindowTitle(self.tr("GC Studio"))
        self.studio = studio
        self._views: dict[int, ProjectView] = {}  # kept while others are shown, since they may be training
        self.sidebar, self.activities, self._stack = Sidebar(studio), ActivityBar(), QStackedWidget()
        title = self.tr("Teach it one invoice. It reads the rest.")
        text = self.tr("A template holds one kind of document, such as a supplier's invoices. Drop one here to start.")
        new, demo = (
            button(self.tr("New template"), self._ask_new, "primary"),
            button(self.tr("Try the demo"), self.open_demo),
        )
        self._stack.addWidget(EmptyState("app", title, text, new, demo, takes_drops=True))
        self.setLayout(column(row(self.sidebar, self._stack, gap=0), self.activities, gap=0))
        self.toast = Toast(self)
        self.resize(QSize(1440, 920).boundedTo(self.screen().availableSize() - QSize(0, 32)))

        self.sidebar.chosen.connect(self._switch_to)
        self.sidebar.new_wanted.connect(self._ask_new)
        self.sidebar.rename_wanted.connect(self._ask_rename)
        self.sidebar.delete_wanted.connect(self._ask_delete)
        studio.templates_changed.connect(self._list_templates)
        studio.activity_changed.connect(self.activities.present)
        studio.noticed.connect(self.toast.present)
        shortcut(self, "Ctrl+N", self._ask_new)

    @property
    def view(self) -> ProjectView | None:
        current = self._stack.currentWidget()
        return current if isinstance(current, ProjectView) else None

    def start(self, demo: bool = False) -> None:
        self.show()
        self.sidebar.list.setFocus()
        self.open_demo() if demo else self._open_newest()
        self.studio.carry_on()

    def open_demo(self) -> None:
        self._list_templates()
        open_demo(self.studio, self.open_template)

    def open_template(self, template_id: int) -> None:
        self._switch_to(template_id)
        self._list_templates()

    def create_template(self, name: str) -> None:
        self.open_template(self.studio.workspace.templates.create(name))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_paths(event.mimeData()):
            accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        accept_as_copy(event)
        self._take_files(dropped_paths(event.mimeData()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.toast.place()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.view:
            self.view.save_typing()

    def _take_files(self, paths: list[Path]) -> None:
        if self.view is None:
            self.create_template(printable(paths[0].stem))
        if self.view:
            self.view.take_files(paths)

    def _switch_to(self, template_id: int) -> None:
        if template_id not in self._views:
            saved = next(one for one in self.studio.workspace.templates.all() if one.id == template_id)
            self._views[template_id] = ProjectView(Project(self.studio, saved))
            self._stack.addWidget(self._views[template_id])
        self._stack.setCurrentWidget(self._views[template_id])

    def _open_newest(self) -> None:
        if templates := self.studio.workspace.templates.all():
            self._switch_to(templates[-1].id)
        self._list_templates()

    def _list_templates(self) -> None:
        self.sidebar.present(self.view.project.id if self.view else None)

    def _ask_new(self) -> None:
        ask_name(self, self.tr("New template"), self.tr("Invoices"), self.create_template)

    def _ask_rename(self) -> None:
        if self.view:
            ask_name(self, self.tr("Rename template"), self.view.project.name, self.view.project.rename)

    def _ask_delete(self) -> None:
        if view := self.view:
            question = self.tr(
                "Delete “{0}” with its samples, results and corrections? This cannot be undone. "
                "The original files stay where they are."
            )
            confirm(self, question.format(view.project.name), self.tr("Delete"), partial(self._delete, view))

    def _delete(self, view: ProjectView) -> None:
        view.shut()
        self._stack.removeWidget(self._views.pop(view.project.id))
        view.deleteLater()
        self.studio.workspace.templates.delete(view.project.id)
        self.studio.announce(None)
        self._open_newest()
