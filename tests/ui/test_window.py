from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QInputDialog,
    QLabel,
    QLineEdit,
    QMessageBox,
)

from core.storage import home
from core.workspace.workspace import Workspace
from ui import theme
from ui.app import run
from ui.state.project import Step


def test_a_template_is_created_renamed_and_deleted(clerk):
    def names():
        return [template.name for template in clerk.studio.workspace.templates.all()]

    clerk.click(clerk.window.sidebar.new_button)
    clerk.type("Acme", clerk.window.findChild(QInputDialog).findChild(QLineEdit))
    assert (clerk.project.name, names()[-1]) == ("Acme", "Acme")
    clerk.wait(lambda: not clerk.window.findChild(QInputDialog))
    clerk.choose(clerk.window.sidebar.more_button.click, "Rename…")
    clerk.type("Acme & Co", clerk.window.findChild(QInputDialog).findChild(QLineEdit))
    assert names()[-1] == "Acme & Co"
    clerk.choose(clerk.window.sidebar.more_button.click, "Delete…")
    clerk.press("Delete", clerk.window.findChild(QMessageBox))
    assert "Acme & Co" not in names()


def test_settings_are_kept_for_the_template_and_can_be_undone(clerk):
    clerk.window.create_template("Settings")
    clerk.go_to(Step.QUALITY)
    assert any("CC BY-NC-SA 4.0" in label.text() for label in clerk.view.quality.advanced.findChildren(QLabel))
    clerk.view.quality.advanced.ocr.setFocus()
    clerk.keys("Down")
    assert clerk.studio.workspace.templates.all()[-1].settings.ocr == "easyocr"
    clerk.keys("Ctrl+Z")
    assert clerk.view.quality.advanced.ocr.currentData() == "rapidocr"


def test_two_templates_never_share_a_name(clerk):
    for name in ("Twin", "twin", "Third"):
        clerk.window.create_template(name)
    clerk.choose(clerk.window.sidebar.more_button.click, "Rename…")
    clerk.type("Twin", clerk.window.findChild(QInputDialog).findChild(QLineEdit))
    assert [one.name for one in clerk.studio.workspace.templates.all()[-3:]] == ["Twin", "twin (2)", "Twin (3)"]


def test_train_with_no_boxes_says_what_to_do(teaching):
    teaching.click(teaching.view.train_button)
    assert "Draw a box" in teaching.notices[-1].text
    assert not teaching.view.training.running


def test_the_theme_follows_the_system(clerk):
    for scheme, colours in ((Qt.ColorScheme.Dark, theme.DARK), (Qt.ColorScheme.Light, theme.LIGHT)):
        clerk.app.styleHints().colorSchemeChanged.emit(scheme)
        assert clerk.window.sidebar.grab().toImage().pixelColor(2, 2).name() == colours.window


def test_a_table_of_thousands_fetches_only_the_rows_in_view(clerk, tmp_path):
    clerk.window.create_template("Thousands")
    clerk.studio.workspace.documents.add(clerk.project.id, [tmp_path / f"{number}.pdf" for number in range(5000)])
    clerk.studio.announce(None)
    clerk.go_to(Step.EXTRACT)
    clerk.view.extract.grab()
    documents = clerk.view.extract.documents
    assert documents.rowCount() == 5000
    assert 0 < len(documents.fetched) < 50
    clerk.view.extract.view.selectAll()
    clerk.press("Remove")
    clerk.wait(lambda: documents.rowCount() == 0)


def test_a_second_copy_is_told_calmly(qapp):
    said = []

    def read_and_dismiss():
        said.append((qapp.activeModalWidget().icon(), qapp.activeModalWidget().text()))
        qapp.activeModalWidget().accept()

    first = Workspace(home() / "workspace")
    QTimer.singleShot(0, read_and_dismiss)
    assert run() == 0
    first.close()
    assert said == [(QMessageBox.Icon.Information, "GC Studio is already open. Carry on in its other window.")]
