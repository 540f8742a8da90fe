"""What must hold on each screen and in each dialog. The results are given, so no model is loaded."""

import batches
from batches import deliver, values_of
from clerk import Clerk
from invoices import TOTAL, make_invoice
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
)

from ui.canvas.canvas import Canvas
from ui.state.project import Step
from ui.state.training import Training
from ui.teach.proposer import Proposer

CONTROLS = (QAbstractButton, QLineEdit, QComboBox, QAbstractItemView, QPlainTextEdit, Canvas)


def sights(clerk, folder):
    yield "welcome"
    batches.start(clerk)
    clerk.project.rename("A long name " * 30)
    for step in Step:
        clerk.go_to(step)
        yield f"empty {step.name}"
    invoice = make_invoice(folder / "a.pdf", 1, rows=70, wrong_total=True)
    document_id = deliver(clerk, invoice.path, values_of(invoice))
    clerk.go_to(Step.TEACH)
    clerk.drop(invoice.path)
    clerk.wait_for_page()
    yield "teach"
    clerk.draw(next(label for label in invoice.labels if label.key == TOTAL))
    yield "naming a box"
    clerk.go_to(Step.EXTRACT)
    clerk.view.extract.view.selectRow(0)
    yield "extract"
    clerk.review("a.pdf")
    yield "review"
    clerk.keys("F7")
    yield "review by field"
    clerk.go_to(Step.QUALITY)
    for tab in clerk.view.quality.tabs.values():
        clerk.click(tab)
        yield tab.text()
    clerk.go_to(Step.EXPORT)
    clerk.wait(lambda: clerk.view.export.settled)
    yield "export"
    dialogs = {
        "profile": lambda: clerk.press("New…"),
        "moving": lambda: clerk.project.ask_move([document_id]),
        "splitting": lambda: clerk.project.ask_cuts(document_id),
        "new template": lambda: clerk.keys("Ctrl+N"),
        "keys": lambda: clerk.keys("Ctrl+3", "F1"),
    }
    for name, open_it in dialogs.items():
        open_it()
        dialog = clerk.wait(QApplication.activeModalWidget, seconds=20)
        yield name
        dialog.reject()
        clerk.activate()
    clerk.keys("Ctrl+I")
    yield "empty inbox"
    (folder / "broken.pdf").write_bytes(b"")
    clerk.studio.pause(False)
    clerk.drop(folder / "broken.pdf")
    clerk.wait(clerk.window.inbox.unsorted.isVisible)
    yield "inbox"


def is_named(control):
    owner = control.parent() if isinstance(control.parent(), QComboBox) else control
    return owner.accessibleName() or (isinstance(control, QAbstractButton) and control.text())


def test_every_sight_fits_a_small_display_names_its_controls_and_has_one_next_step(qapp, tmp_path, monkeypatch):
    monkeypatch.setattr(Training, "warm_up", lambda _: None)
    monkeypatch.setattr(Training, "prepare", lambda *_: None)
    monkeypatch.setattr(Proposer, "prefill", lambda *_: None)
    clerk = Clerk(tmp_path / "workspace")
    try:
        for sight in sights(clerk, tmp_path):
            clerk.app.processEvents()
            top = QApplication.activeModalWidget() or clerk.window
            assert top.minimumSizeHint().width() <= 1200, sight
            assert top.minimumSizeHint().height() <= 600, sight
            shown = [one for kind in CONTROLS for one in top.findChildren(kind) if one.isVisible()]
            reachable = [one for one in shown if one.focusPolicy() != Qt.FocusPolicy.NoFocus]
            assert reachable, sight
            assert [one for one in reachable if not is_named(one)] == [], sight
            urged = [one for one in shown if isinstance(one, QPushButton) and one.property("look") == "primary"]
            assert sum(one.isEnabled() for one in urged) <= 1, sight
    finally:
        clerk.close()
