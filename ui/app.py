"""Starts the window."""

import sys
from contextlib import closing
from types import TracebackType

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtWidgets import QApplication, QMessageBox

from core.errors import StudioError
from core.jobs.faults import explained, start_log
from core.storage import home
from core.workspace.database import AlreadyOpen
from core.workspace.workspace import Workspace
from ui import theme
from ui.frame.window import Window
from ui.state.studio import Studio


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
    app = application()
    try:
        workspace = Workspace(home() / "workspace")
    except StudioError as error:
        return _refuse(error)
    with closing(Studio(workspace)) as studio:
        window = Window(studio)

        def report(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
            """Qt goes on after an exception in a handler, so the clerk must hear that their click did nothing."""
            window.close() if isinstance(error, KeyboardInterrupt) else studio.warn(explained(error))

        sys.excepthook = report
        window.start(demo)
        return app.exec()


def _refuse(error: StudioError) -> int:
    harmless = isinstance(error, AlreadyOpen)
    sign = QMessageBox.Icon.Information if harmless else QMessageBox.Icon.Warning
    message = QMessageBox(sign, QCoreApplication.applicationName(), str(error))
    message.setTextFormat(Qt.TextFormat.PlainText)
    message.exec()
    return 0 if harmless else 2
