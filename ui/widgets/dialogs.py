"""Questions and file choices. Each answers through a callback, so that no second event loop runs."""

from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QMimeData, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QDialog, QFileDialog, QInputDialog, QLineEdit, QMessageBox, QWidget

from core.reading.files import SUFFIXES
from ui.widgets import wording
from ui.widgets.basics import Action

Chosen = Callable[[list[Path]], None]


def ask_name(parent: QWidget, title: str, name: str, named: Callable[[str], None]) -> None:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(QCoreApplication.translate("Dialogs", "Name"))
    dialog.setTextValue(name)
    dialog.resize(380, 0)
    for box in dialog.findChildren(QLineEdit):
        box.setAccessibleName(dialog.labelText())
    dialog.textValueSelected.connect(lambda text: named(wording.tidied(text) or name))
    _open(dialog)


def confirm(parent: QWidget, question: str, verb: str, agreed: Action) -> None:
    dialog = QMessageBox(QMessageBox.Icon.Warning, verb, question, QMessageBox.StandardButton.Cancel, parent)
    dialog.setTextFormat(Qt.TextFormat.PlainText)
    dialog.setDefaultButton(QMessageBox.StandardButton.Cancel)
    dialog.addButton(verb, QMessageBox.ButtonRole.DestructiveRole).clicked.connect(lambda: agreed())
    _open(dialog)


def choose_documents(parent: QWidget, title: str, chosen: Chosen) -> None:
    patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in sorted(SUFFIXES))
    kinds = QCoreApplication.translate("Dialogs", "PDFs and images ({0});;All files (*)").format(patterns)
    _choose(QFileDialog(parent, title, filter=kinds), QFileDialog.FileMode.ExistingFiles, chosen)


def choose_file(parent: QWidget, title: str, suffix: str, chosen: Callable[[Path], None]) -> None:
    dialog = QFileDialog(parent, title, filter=f"*{suffix}")
    _choose(dialog, QFileDialog.FileMode.ExistingFile, lambda paths: chosen(paths[0]))


def choose_folder(parent: QWidget, title: str, chosen: Chosen) -> None:
    _choose(QFileDialog(parent, title), QFileDialog.FileMode.Directory, chosen)


def choose_target(
    parent: QWidget, title: str, name: str, suffix: str, chosen: Callable[[Path], None], others: Collection[str] = ()
) -> None:
    """A name that ends neither in `suffix` nor in one of the `others` is given `suffix`."""

    def complete(paths: list[Path]) -> None:
        if paths[0].suffix.lower() in (suffix, *others):
            chosen(paths[0])
        elif (path := Path(f"{paths[0]}{suffix}")).exists():  # Qt takes the end of "Invoices 03.2026" for a suffix
            question = QCoreApplication.translate("Dialogs", "{0} already exists. Replace it?").format(path.name)
            confirm(parent, question, QCoreApplication.translate("Dialogs", "Replace"), partial(chosen, path))
        else:
            chosen(path)

    dialog = QFileDialog(parent, title, filter=f"*{suffix}")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile("".join(" " if character in '/\\:*?"<>|' else character for character in name) + suffix)
    _choose(dialog, QFileDialog.FileMode.AnyFile, complete)


def dropped_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def accept_as_copy(event: QDropEvent) -> None:
    """After a move, the file manager would delete the original."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()


def _choose(dialog: QFileDialog, mode: QFileDialog.FileMode, chosen: Chosen) -> None:
    dialog.setFileMode(mode)
    dialog.filesSelected.connect(lambda names: chosen([Path(name) for name in names]))
    _open(dialog)


def _open(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()
