import csv
from dataclasses import replace

import pypdfium2
import pytest
from invoices import NUMBER, TOTAL, make_invoice
from office import add_document, add_template, decide, invoice_result
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QFileDialog, QLineEdit, QMessageBox

from core.export.profile import Profile
from core.reading.words_file import WORDS_SUFFIX
from core.workspace.profiles import Profiles
from ui.export.highlighted import save_highlighted
from ui.export.profile_editor import ProfileEditor
from ui.state.project import Step


@pytest.fixture
def clerk(clerk):
    yield clerk
    workspace = clerk.studio.workspace
    Profiles(workspace).save([])
    workspace.preferences.set("standard export", Profile())
    workspace.preferences.set("export all templates", False)


def open_supplier(clerk, name, numbers, currency="£"):
    workspace = clerk.studio.workspace
    template = add_template(workspace, name)
    documents = [add_document(workspace, template, invoice_result(one, currency=currency)) for one in numbers]
    clerk.window.open_template(template)
    clerk.studio.announce()
    clerk.go_to(Step.EXPORT)
    return documents


def settled(clerk):
    clerk.wait(lambda: clerk.view.export.settled)
    return clerk.view.export


def answer_with(clerk, path):
    dialog = clerk.wait(lambda: clerk.window.findChild(QFileDialog))
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
    clerk.activate()


def export(clerk, path):
    clerk.click(settled(clerk).export_button)
    answer_with(clerk, path)
    settled(clerk)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=clerk.view.export.panel.profile.delimiter))


def test_each_document_goes_once_unless_it_changes_or_is_asked_for(clerk, tmp_path):
    first, _ = open_supplier(clerk, "Once", (1, 2))
    screen = settled(clerk)
    assert screen.headline.text() == "2 documents to export" and "Total: 360.00 £" in screen.totals.text()
    screen.export_to(tmp_path / "no such folder" / "a.csv")
    assert settled(clerk).export_button.isEnabled() and "Nothing was exported" in clerk.notices[-1].text

    screen.panel.rows.pick("document")
    assert len(export(clerk, tmp_path / "a.csv")) == 3 and "Total: 360.00 £" in clerk.notices[-1].text
    assert not screen.export_button.isEnabled()
    screen.documents.which.pick("all")
    assert settled(clerk).headline.text() == "2 documents to export"
    screen.documents.which.pick("due")

    decide(clerk.studio.workspace, first, "approved", Total="121.00")
    clerk.studio.announce()
    assert "Total: 121.00 £" in settled(clerk).totals.text() and "Changed since" in screen.warning.text()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.csv"]


def test_a_cancelled_export_leaves_nothing(clerk, tmp_path):
    open_supplier(clerk, "Cancelled", (3,))
    activities = []
    clerk.studio.activity_changed.connect(note := lambda _, activity: activities.append(activity))
    settled(clerk).export_to(tmp_path / "a.xlsx")
    clerk.studio.activity_changed.disconnect(note)
    activities[-1].action[1]()
    assert settled(clerk).export_button.isEnabled() and not list(tmp_path.iterdir())


def test_a_profile_made_in_the_editor_exports_two_suppliers_to_one_file(clerk, tmp_path):
    open_supplier(clerk, "Süd", (11,), "€")
    open_supplier(clerk, "North", (12,))
    screen = settled(clerk)
    clerk.click(screen.panel.new_button)
    editor = screen.findChild(ProfileEditor)
    clerk.click(editor.save_button)
    assert editor.isVisible() and editor.problem.isVisible()
    editor.name.setText("Ledger")
    for at, column in reversed(list(enumerate(editor.profile.columns))):
        if column.title not in (NUMBER, TOTAL):
            editor.columns.setCurrentRow(at)
            clerk.press("Remove", editor)
    clerk.press("Add", editor)
    QTest.keyClicks(editor.form.title, "Account")
    clerk.press("Up", editor)
    editor.form.each.setCurrentCell(0, 1)
    QTest.keyClicks(editor.form.each.findChild(QLineEdit), "70012")
    editor.choices["delimiter"].pick(";")
    editor.choices["decimal"].pick(",")
    assert editor.preview.text.toPlainText() == "Account;Invoice number;Total\n70012;INV-000012;1440,00"
    clerk.click(editor.save_button)
    clerk.activate()

    screen.documents.scope.pick(True)
    assert settled(clerk).warning.isVisible() and "has nothing for Account" in screen.warning.text()
    rows = export(clerk, tmp_path / "all.csv")
    assert rows[-2:] == [["", "INV-000011", "1320,00"], ["70012", "INV-000012", "1440,00"]]
    clerk.undo()
    assert not Profiles(clerk.studio.workspace).all() and screen.panel.profile.name == ""


def test_a_template_shared_without_images_extracts_gains_a_sample_and_is_trained_again(trained, tmp_path):
    clerk, path = trained, tmp_path / "Shared.gctemplate"
    transfer = clerk.window.transfer
    transfer.share(clerk.project)
    question = clerk.window.findChild(QMessageBox)
    assert "full text" in question.text() and not question.findChild(QCheckBox).isChecked()
    QTest.mouseClick(question.defaultButton(), Qt.MouseButton.LeftButton)
    answer_with(clerk, path)
    clerk.wait(path.exists)
    clerk.drop(path)
    clerk.wait(lambda: clerk.project.name == "Shared")
    clerk.go_to(Step.TEACH)
    clerk.wait_for_page()
    assert clerk.project.lesson.samples[0].file.endswith(WORDS_SUFFIX) and not clerk.project.needs_training

    second = make_invoice(tmp_path / "second.pdf", 7101, rows=2)
    clerk.drop(second.path)
    clerk.wait(lambda: len(clerk.project.lesson.samples) == 2)
    lesson = clerk.project.lesson
    (label,) = (label for label in second.labels if label.key == NUMBER)
    field = lesson.field_named(NUMBER)
    marked = replace(lesson.samples[1], labels=(replace(label, key=field.id),), confirmed=True)
    clerk.project.teach("Mark", lesson.with_sample(marked))
    clerk.train()
    assert len(clerk.project.model.lesson.samples) == 2, clerk.notices

    invoice = make_invoice(tmp_path / "new.pdf", 7102, rows=2)
    clerk.extract(invoice.path)
    clerk.go_to(Step.EXPORT)
    assert not settled(clerk).export_button.isEnabled()
    clerk.click(clerk.view.export.documents.approve_button)
    clerk.wait(clerk.view.export.export_button.isEnabled)
    row = dict(zip(*export(clerk, tmp_path / "out.csv"), strict=True))
    assert row[TOTAL] == invoice.values[TOTAL, None].value  # which only the imported sample shows

    save_highlighted(clerk.view, clerk.project, clerk.entries()["new.pdf"])
    answer_with(clerk, copy := tmp_path / "copy.pdf")
    clerk.wait(copy.exists)
    with pypdfium2.PdfDocument(copy) as pdf:
        assert pypdfium2.raw.FPDFPage_GetAnnotCount(pdf[0]) == 3
    assert not [notice for notice in clerk.notices if notice.problem]
