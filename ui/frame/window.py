"""The main window: the templates at the side, and the chosen one's screens."""

from functools import cached_property, partial
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from core.teaching.lesson import MOST_SAMPLES
from core.template import TEMPLATE_SUFFIX
from core.workspace.files import printable
from ui.frame.activity_bar import ActivityBar
from ui.frame.project_view import ProjectView
from ui.frame.sidebar import INBOX, Sidebar
from ui.frame.template_menu import TemplateMenu
from ui.frame.toast import Toast
from ui.frame.transfer import Transfer
from ui.inbox.cuts import ask_cuts
from ui.inbox.moving import MoveDialog
from ui.inbox.view import InboxView
from ui.state.demo import open_demo
from ui.state.inbox import Inbox
from ui.state.pile import Pile
from ui.state.project import Project
from ui.state.studio import Studio
from ui.state.watch import Watch
from ui.theme import icon
from ui.widgets.basics import button, column, row, shortcut
from ui.widgets.dialogs import accept_as_copy, dropped_paths
from ui.widgets.empty import EmptyState

_KEPT_OPEN = 12  # templates, each with its undo steps
_LAST_SHOWN = "last shown"


class Window(QWidget):
    def __init__(self, studio: Studio) -> None:
        super().__init__(acceptDrops=True, windowIcon=icon("app"))
        self.setWindowTitle(self.tr("GC Studio"))
        self.studio, self.watch, self.transfer = studio, Watch(studio), Transfer(self, studio)
        self._views: dict[int, ProjectView] = {}  # the last shown last; kept, since they may be training
        self.menu = TemplateMenu(self, studio, self.transfer)
        self.sidebar, self.activities, self._stack = Sidebar(studio), ActivityBar(), QStackedWidget()
        title = self.tr("Teach it one invoice. It reads the rest.")
        text = self.tr("A template holds one kind of document, such as a supplier's invoices. Drop one here to start.")
        new, demo = (
            button(self.tr("New template"), self.menu.ask_new, "primary"),
            button(self.tr("Try the demo"), self.open_demo),
        )
        self._stack.addWidget(EmptyState("app", title, text, new, demo, takes_drops=True))
        self.setLayout(column(row(self.sidebar, self._stack, gap=0), self.activities, gap=0))
        self.toast = Toast(self)
        self.resize(QSize(1440, 920).boundedTo(self.screen().availableSize() - QSize(0, 32)))

        self.sidebar.chosen.connect(self._switch_to)
        self.sidebar.new_wanted.connect(self.menu.ask_new)
        self.sidebar.rename_wanted.connect(lambda: self.menu.ask_rename(self._project))
        self.sidebar.menu_wanted.connect(lambda point: self.menu.show(point, self._project))
        studio.templates_changed.connect(self._follow_templates)
        studio.template_wanted.connect(self.open_template)
        studio.activity_changed.connect(self.activities.present)
        studio.noticed.connect(self.toast.present)
        studio.closing.connect(self._shut_views)
        self.transfer.opened.connect(self.open_template)
        self.watch.changed.connect(self._follow_watch)
        shortcut(self, "Ctrl+N", self.menu.ask_new)
        shortcut(self, "Ctrl+I", self.open_inbox)

    @property
    def view(self) -> ProjectView | None:
        current = self._stack.currentWidget()
        return current if isinstance(current, ProjectView) else None

    @property
    def _project(self) -> Project | None:
        return self.view.project if self.view else None

    @cached_property
    def inbox(self) -> InboxView:
        view = InboxView(Inbox(self.studio), self.watch)
        self._serve(view.inbox)
        self._stack.addWidget(view)
        return view

    def start(self, demo: bool = False) -> None:
        self.show()
        self.sidebar.present(None)
        self.open_demo() if demo else self._open_first(self.studio.workspace.preferences.get(_LAST_SHOWN))
        (self.sidebar.inbox if self._shown() == INBOX else self.sidebar.list).setFocus()
        self.studio.batch.advance()
        self.studio.announce()
        self.watch.start()

    def open_demo(self) -> None:
        open_demo(self.studio, self.open_template)

    def open_inbox(self) -> None:
        self._switch_to(INBOX)
        self.inbox.take_focus()

    def open_template(self, template_id: int) -> None:
        self._switch_to(template_id)
        self.sidebar.present(template_id)
        self._views[template_id].take_focus()

    def create_template(self, name: str) -> None:
        self.menu.create(name)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_paths(event.mimeData()):
            accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        accept_as_copy(event)
        if self.sidebar.inbox.rect().contains(self.sidebar.inbox.mapFrom(self, event.position().toPoint())):
            self.open_inbox()
        self._take_files(dropped_paths(event.mimeData()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.toast.place()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.view:
            self.view.save_typing()

    def _take_files(self, paths: list[Path]) -> None:
        if not self.toast.notice.problem:
            self.toast.hide()  # it was about whatever came before
        self.transfer.import_files([path for path in paths if path.suffix.lower() == TEMPLATE_SUFFIX])
        if not (paths := [path for path in paths if path.suffix.lower() != TEMPLATE_SUFFIX]):
            return
        if self._shown() is None:
            is_a_pile = len(paths) > MOST_SAMPLES or any(path.is_dir() for path in paths)
            self.open_inbox() if is_a_pile else self.create_template(printable(paths[0].stem))
        (self.view or self.inbox).take_files(paths)

    def _shown(self) -> int | None:
        if self.view:
            return self.view.project.id
        return INBOX if isinstance(self._stack.currentWidget(), InboxView) else None

    def _switch_to(self, wanted: int) -> None:
        if self.view:
            self.view.save_typing()
        self._stack.setCurrentWidget(self._view_of(wanted) if wanted != INBOX else self.inbox)
        self.sidebar.mark(wanted)
        self.studio.batch.favourite = wanted or None
        self.studio.workspace.preferences.set(_LAST_SHOWN, wanted)
        for view in list(self._views.values())[:-_KEPT_OPEN]:
            if not (view.training.running or view.training.deepening or self.studio.slices.busy):
                self._drop(view)

    def _view_of(self, template_id: int) -> ProjectView:
        if (view := self._views.pop(template_id, None)) is None:
            saved = next(one for one in self.studio.workspace.templates.all() if one.id == template_id)
            view = ProjectView(Project(self.studio, saved))
            self._serve(view.project)
            self._stack.addWidget(view)
        self._views[template_id] = view
        return view

    def _serve(self, pile: Pile) -> None:
        pile.move_wanted.connect(lambda ids: MoveDialog(self, pile, ids).open() if ids else None)
        pile.cuts_wanted.connect(partial(ask_cuts, self, pile))

    def _drop(self, view: ProjectView) -> None:
        view.shut()
        self.studio.documents_changed.disconnect(view.project.follow_documents)
        self._stack.removeWidget(self._views.pop(view.project.id))
        view.deleteLater()

    def _shut_views(self) -> None:
        for view in self._views.values():
            view.shut()

    def _open_first(self, wanted: int | None) -> None:
        """Or else the newest template, if there is one."""
        ids = [template.id for template in self.studio.workspace.templates.all()]
        if self.studio.counts[None].total() or self.watch.folder or ids:
            self._switch_to(wanted if wanted is not None and wanted in (INBOX, *ids) else max(ids, default=INBOX))
        else:
            self._stack.setCurrentIndex(0)

    def _follow_templates(self) -> None:
        shown, ids = self._shown(), {template.id for template in self.studio.workspace.templates.all()}
        for view in [view for template_id, view in self._views.items() if template_id not in ids]:
            self._drop(view)
        if shown and shown not in ids:
            self._open_first(next(reversed(self._views), None))
        self.sidebar.present(self._shown())

    def _follow_watch(self) -> None:
        if self.watch.problem and self._shown() != INBOX:
            self.studio.warn(self.watch.problem)
