"""Telling the clerk that a file was saved."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QUrl
from PySide6.QtGui import QDesktopServices

from core.workspace.files import printable
from ui.state.studio import Studio


def say_saved(studio: Studio, path: Path, more: str = "") -> None:
    reveal = partial(QDesktopServices.openUrl, QUrl.fromLocalFile(path.parent))
    text = QCoreApplication.translate("Saved", "Saved {0}").format(printable(path.name))
    studio.say(f"{text}\n{more}".strip(), (QCoreApplication.translate("Saved", "Open its folder"), reveal))
