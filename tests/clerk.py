"""Works the real window with mouse and keyboard, for the tests, the benchmark and the screenshots."""

import faulthandler
import sys
import time

from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMenu, QPushButton, QToolButton

from core.document import Box
from core.workspace.workspace import Workspace
from ui.app import application
from ui.frame.window import Window
from ui.state.project import Step
from ui.state.studio import Studio

LEFT, NO_KEY = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class Clerk:
    def __init__(self, folder, demo=False, size=(1366, 728)):
        self.app = application()
        self.studio = Studio(Workspace(folder))
        self.notices = []
        self.studio.noticed.connect(self.notices.append)
        self.window = Window(self.studio)
        self.window.resize(*size)
        self.window.start(demo)
        self.activate()

    @property
    def view(self):
        return self.window.view

    @property
    def project(self):
        return self.view.project

    @property
    def screen(self):
        return self.view.teach if self.view.step == Step.TEACH else self.view.review

    @property
    def canvas(self):
        return self.screen.viewer.canvas

    @property
    def cards(self):
        """The cards in sight, by name."""
        return {card.content.name: card for card in self.screen.cards.cards.values()}

    def close(self):
        self.window.close()
        self.studio.close()
        self.window.deleteLater()
        self.app.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def activate(self):
        self.app.processEvents()
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow, seconds=10)

    def wait(self, condition, seconds=120):
        deadline = time.monotonic() + seconds
        while True:
            self.app.processEvents()
            self.app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            if outcome := condition():
                return outcome
            if time.monotonic() > deadline:
                faulthandler.dump_traceback(sys.__stderr__)
                busy = [line.activity.text for line in self.window.activities.lines.values()]
                raise AssertionError(f"Gave up waiting. The window said {self.notices} and was busy with {busy}")
            time.sleep(0.005)  # Qt's own waits would keep Python's other threads from running

    def linger(self, seconds):
        until = time.monotonic() + seconds
        self.wait(lambda: time.monotonic() > until)

    def wait_until_idle(self):
        self.wait(lambda: not self.window.activities.lines and not self.view.training.preparing)

    def wait_for_page(self):
        self.wait(lambda: self.view and self.canvas.isVisible() and self.canvas.picture() is not None)

    def click(self, widget):
        self.app.processEvents()
        assert widget.isVisible() and widget.isEnabled()
        QTest.mouseClick(widget, LEFT, pos=QPoint(min(12, widget.width() // 2), widget.height() // 2))

    def press(self, text, within=None):
        """Clicks the button with this text."""
        self.app.processEvents()
        buttons = (within or self.window).findChildren(QPushButton)
        self.click(next(button for button in buttons if button.text().strip() == text and button.isVisible()))

    def undo(self):
        self.click(next(one for one in self.view.findChildren(QToolButton) if one.accessibleName() == "Undo"))

    def choose(self, opener, text):
        """Picks from the menu that `opener` opens."""
        opener()
        menu = next(menu for menu in self.window.findChildren(QMenu) if menu.isVisible())
        action = next(action for action in menu.actions() if action.text() == text)
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())

    def keys(self, *sequences):
        for sequence in sequences:
            QTest.keySequence(QApplication.focusWidget() or self.window, sequence)

    def write(self, text):
        """Each key goes wherever the focus then is."""
        for character in text:
            QTest.keyClicks(QApplication.focusWidget(), character)

    def type(self, text, into=None):
        box = into or QApplication.focusWidget()
        box.setFocus()
        box.selectAll()
        QTest.keyClick(box, Qt.Key.Key_Delete)
        QTest.keyClicks(box, text)
        QTest.keyClick(QApplication.activePopupWidget() or box, Qt.Key.Key_Return)
        self.activate()  # with no window manager, nothing else does once a popup or dialog has closed

    def go_to(self, step):
        self.click(self.view.steps[step])

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        arguments = (Qt.DropAction.CopyAction, data, LEFT, NO_KEY)
        self.app.sendEvent(self.window, QDragEnterEvent(QPointF(600, 300), *arguments))
        self.app.sendEvent(self.window, QDropEvent(QPointF(600, 300), *arguments))

    def start_template(self, name, *samples):
        self.window.create_template(name)
        self.drop(*samples)
        self.wait_for_page()

    def drag(self, start, end):
        viewport = self.canvas.viewport()
        QTest.mousePress(viewport, LEFT, pos=start.toPoint())
        QTest.mouseMove(viewport, ((start + end) / 2).toPoint())
        QTest.mouseRelease(viewport, LEFT, pos=end.toPoint())

    def find(self, label):
        """Scrolls to a label, and says where it is on the canvas."""
        self.screen.viewer.turn_to(label.page)
        box = Box.around(self.canvas.page.to_upright(box) for box in label.boxes)
        self.canvas.reveal(box)
        return self.canvas.to_view(box)

    def draw(self, label):
        rect = self.find(label).adjusted(-7, -2, 4, 2)  # as roughly as a hand does
        self.drag(rect.topLeft(), rect.bottomRight())

    def mark(self, *labels):
        for label in labels:
            self.draw(label)
            self.type(label.key, self.view.teach.prompt.name)

    def train(self):
        self.click(self.view.train_button)
        self.wait(lambda: not self.view.training.running)

    def extract(self, *paths):
        self.go_to(Step.EXTRACT)
        listed = len(self.project.states)
        self.drop(*paths)
        self.wait(lambda: len(self.project.states) > listed)
        self.wait_for_batch()

    def wait_for_batch(self):
        self.wait(lambda: "waiting" not in self.project.states.values())

    def entries(self):
        return {entry.name: entry for entry in map(self.project.entry, self.project.states)}

    def review(self, name):
        self.project.document_wanted.emit(self.entries()[name].id)
        self.wait_for_page()

    def export(self, path, approve=True):
        """Exports all that is approved, even again. `approve` first approves whatever has no flag."""
        self.go_to(Step.EXPORT)
        screen = self.view.export
        self.wait(lambda: screen.settled)
        if approve and screen.documents.approve_button.isVisible():
            self.click(screen.documents.approve_button)
            self.wait(lambda: not screen.documents.approve_button.isVisible() and screen.settled)
        screen.panel.format.pick(path.suffix)
        self.wait(lambda: screen.settled)
        screen.documents.which.pick("all" if screen.documents.which.count() > 1 else "due")
        self.wait(lambda: screen.settled)
        self.click(screen.export_button)
        dialog = self.window.findChild(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.activate()
        self.wait(lambda: screen.settled and not self.window.findChild(QFileDialog))
        return path
