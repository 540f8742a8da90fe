"""Starts the window."""

import gc
import sys
from contextlib import closing
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from core.errors import StudioError
from core.jobs.faults import explained, start_log
from core.progress import silent
from core.storage import home
from core.workspace.backup import BACKUP_SUFFIX, finish_restore, stage_restore
from core.workspace.database import AlreadyOpen
from core.workspace.workspace import Workspace
from ui import theme
from ui.frame.window import Window
from ui.state.studio import Studio

_AGAIN = -1  # in place of an exit status: a backup has been restored, so open the workspace afresh


def application() -> QApplication:
    if isinstance(running := QApplication.instance(), QApplication):
        return running
    app = QApplication(sys.argv[:1])
    app.setApplicationName("GC Studio")
    app.setWindowIcon(theme.icon("app"))
    theme.follow_system(app)
    return app


def run(demo: bool = False) -> int:
    start_log()
    app, folder, status = application(), home() / "workspace", _AGAIN
    while status == _AGAIN:
        try:
            finish_restore(folder)
            workspace = Workspace(folder)
        except StudioError as error:
            status = _refuse(error, folder)
        else:
            status, demo = _work(app, workspace, demo), False
    return status


def _work(app: QApplication, workspace: Workspace, demo: bool) -> int:
    with closing(Studio(workspace)) as studio:
        window = Window(studio)

        def report(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
            """Qt goes on after an exception in a handler, so the clerk must hear that their click did nothing."""
            window.close() if isinstance(error, KeyboardInterrupt) else studio.warn(explained(error))

        sys.excepthook = report
        window.transfer.restart_wanted.connect(lambda: app.exit(_AGAIN))
        window.start(demo)
        gc.freeze()  # or each full collection would stall the window to scan every module
        status = app.exec()
        window.close()
    window.deleteLater()
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return status


def _refuse(error: StudioError, folder: Path) -> int:
    harmless = isinstance(error, AlreadyOpen)
    sign = QMessageBox.Icon.Information if harmless else QMessageBox.Icon.Warning
    message = QMessageBox(sign, QCoreApplication.applicationName(), str(error), QMessageBox.StandardButton.Close)
    message.setTextFormat(Qt.TextFormat.PlainText)
    title = QCoreApplication.translate("App", "Restore a backup…")
    restore = None if harmless else message.addButton(title, QMessageBox.ButtonRole.ActionRole)
    message.exec()
    if restore is None or message.clickedButton() is not restore:
        return 0 if harmless else 2
    if chosen := QFileDialog.getOpenFileName(None, title, filter=f"*{BACKUP_SUFFIX}")[0]:
        try:
            stage_restore(Path(chosen), folder, silent)
        except StudioError as problem:
            return _refuse(problem, folder)
    return _AGAIN
