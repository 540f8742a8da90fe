"""A mixed pile, in a window of its own."""

import math
from contextlib import closing

import pypdfium2
import pytest
import worker_jobs
from clerk import LEFT, Clerk
from invoices import DATE, NUMBER, TOTAL, make_invoice
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from core.batch import arrivals
from core.jobs import tasks
from core.reading.files import page_sizes
from core.schema import Key, Result, Value
from core.teaching.lesson import Field, Lesson
from ui.inbox.cuts import CutsDialog
from ui.inbox.moving import MoveDialog
from ui.state import watch
from ui.state.bulk import Bulk


@pytest.fixture
def clerk(qapp, tmp_path):
    with closing(Clerk(tmp_path / "workspace")) as clerk:
        yield clerk


@pytest.fixture
def no_model(monkeypatch):
    monkeypatch.setattr(tasks, "warm_up", worker_jobs.nothing)
    monkeypatch.setattr(tasks, "prepare", worker_jobs.nothing)


@pytest.fixture
def pile(tmp_path):
    (tmp_path / "pile").mkdir()
    return tmp_path / "pile"


def bind(path, invoices):
    with pypdfium2.PdfDocument.new() as whole:
        for invoice in invoices:
            with pypdfium2.PdfDocument(invoice.path) as one:
                whole.import_pages(one)
        whole.save(path)
    return path


def group_sizes(clerk):
    return [len(group.ids) for group in clerk.window.inbox.inbox.groups]


def test_a_group_becomes_a_template_which_then_claims_its_like(clerk, pile, tmp_path):
    invoices = {f"l{seed}.pdf": make_invoice(pile / f"l{seed}.pdf", seed, rows=3) for seed in (1, 2, 3)}
    for seed in (4, 5):
        make_invoice(pile / f"n{seed}.pdf", seed, rows=3, layout="nordlicht")
    (pile / "torn.pdf").write_text("%PDF-1.4 and no more")
    clerk.drop(pile)
    clerk.wait(lambda: group_sizes(clerk) == [3, 2])
    assert clerk.studio.worker.pid is None  # sorting needs no model
    clerk.press("Make a template")
    assert "Larkfield" in clerk.project.name
    assert clerk.entries().keys() == invoices.keys()

    clerk.wait_for_page()
    sample = invoices[clerk.project.lesson.samples[0].name]
    clerk.mark(*(label for label in sample.labels if label.key in (NUMBER, DATE, TOTAL)))
    project, later = clerk.project, [make_invoice(tmp_path / f"{seed}.pdf", seed, rows=3) for seed in (6, 7)]
    stranger = make_invoice(tmp_path / "8.pdf", 8, rows=3, layout="nordlicht")
    clerk.window.inbox.take_files([bind(tmp_path / "bound.pdf", [*later, stranger])])
    clerk.wait(lambda: clerk.studio.counts[None]["unsorted"] == 5)
    clerk.train()
    clerk.wait(lambda: len(project.states) == 5 and clerk.studio.batch.idle)

    number = project.lesson.field_named(NUMBER).id
    found = {(one.name, one.pages): one.values_of(number)[0].text for one in map(project.entry, project.states)}
    expected = {(name, None): invoice for name, invoice in invoices.items()}
    expected |= {("bound.pdf", (page,)): invoice for page, invoice in enumerate(later)}
    assert found == {key: invoice.values[NUMBER, None].text for key, invoice in expected.items()}
    clerk.keys("Ctrl+I")
    assert clerk.view is None
    clerk.wait(lambda: group_sizes(clerk) == [3])
    assert clerk.window.inbox.inbox.groups[0].name == "Nordlicht Bürobedarf GmbH"
    assert clerk.studio.counts[None] == {"unsorted": 3, "failed": 1}
    clerk.click(clerk.window.inbox.tally[0])
    assert clerk.project is project
    clerk.window.inbox.inbox.undo_stack.undo()
    assert clerk.project is project  # it has been taught since it was made


def test_cuts_are_adjusted_and_a_part_becomes_a_sample(no_model, clerk, tmp_path):
    invoices = [make_invoice(tmp_path / f"{seed}.pdf", seed, rows=3) for seed in (1, 2, 3)]
    clerk.window.open_inbox()
    clerk.drop(bind(tmp_path / "bound.pdf", invoices))
    clerk.wait(lambda: group_sizes(clerk) == [3])
    inbox = clerk.window.inbox.inbox

    def pages():
        return [part.pages for part in clerk.studio.workspace.filing.parts(1)]

    inbox.ask_cuts(1)
    dialog = clerk.wait(lambda: clerk.window.findChild(CutsDialog))
    third = dialog.pages.visualRect(dialog.pages.tiles.index(2))
    QTest.mouseClick(dialog.pages.viewport(), LEFT, pos=third.center())
    clerk.press("Split into 2 documents", dialog)
    assert pages() == [(0,), (1, 2)]
    inbox.undo_stack.undo()
    assert pages() == [(0,), (1,), (2,)]
    inbox.undo_stack.redo()
    clerk.wait(lambda: group_sizes(clerk) == [2])
    assert pages() == [(0,), (1, 2)]

    inbox.make_template("Larkfield", list(inbox.states)[::-1])
    sample = clerk.wait(lambda: clerk.view).project.lesson.samples[0]
    assert len(page_sizes(clerk.studio.workspace.files.path(sample.file))) == 2
    clerk.window.open_inbox()
    inbox.undo_stack.undo()
    assert (clerk.studio.workspace.templates.all(), group_sizes(clerk)) == ([], [2])


def test_a_watched_folder_gives_each_whole_file_once_across_restarts(qapp, pile, tmp_path, monkeypatch):
    monkeypatch.setattr(watch, "_SECONDS", 0.05)
    monkeypatch.setattr(arrivals, "_CUT_SHORT", math.inf)  # or a slow PC would give up waiting for the rest of b.pdf
    whole = make_invoice(tmp_path / "whole.pdf", 1, rows=3).path.read_bytes()
    (pile / "a.pdf").write_bytes(whole)
    (pile / "b.pdf").write_bytes(whole[:900])

    def names(clerk):
        documents = clerk.studio.workspace.documents
        return [entry.name for entry in documents.some(documents.states(None))]

    with closing(Clerk(tmp_path / "workspace")) as clerk:
        clerk.studio.pause(True)
        clerk.window.watch.choose(tmp_path)
        assert clerk.notices.pop().problem  # it would take its own copies for scans
        clerk.window.watch.choose(pile)
        assert clerk.wait(lambda: names(clerk)) == ["a.pdf"]
        clerk.window.inbox.inbox.remove_documents([1])
    (pile / "b.pdf").write_bytes(whole)
    with closing(Clerk(tmp_path / "workspace")) as clerk:
        assert clerk.wait(lambda: names(clerk)) == ["b.pdf"]
        pile.rename(tmp_path / "offline")
        assert clerk.wait(lambda: clerk.window.watch.problem)


def filled(clerk, name, paths):
    """Opens a template whose documents have been extracted."""
    field, workspace = Field(Key("Number")), clerk.studio.workspace
    template_id = workspace.templates.create(name, Lesson((field,)))
    workspace.documents.add(template_id, paths)
    workspace.documents.record_copies(workspace.files.keep_each(workspace.documents.uncopied(len(paths))))
    for one in workspace.documents.states(template_id):
        workspace.documents.record_result(one, Result("", "ok", None, (Value("Number", None, "1", "1"),)), [field])
    clerk.window.open_template(template_id)
    clerk.studio.announce()
    return clerk.project


def test_a_deleted_template_comes_back_and_holds_no_originals_meanwhile(no_model, clerk, pile):
    path = make_invoice(pile / "a.pdf", 1).path
    first, second = filled(clerk, "First", [path]), filled(clerk, "Second", [path])
    clerk.window.open_template(first.id)
    clerk.choose(clerk.window.sidebar.more_button.click, "Delete…")
    clerk.press("Delete", clerk.window.findChild(QMessageBox))
    clerk.wait(lambda: second.states == {2: "ok"})
    assert clerk.project is second
    clerk.click(clerk.window.toast.button)
    clerk.wait(lambda: second.states == {2: "duplicate"})
    assert (clerk.project.name, clerk.project.states) == ("First", {1: "ok"})
    second.not_duplicates([2])
    assert second.states == {2: "ok"}
    second.undo_stack.undo()
    assert second.states == {2: "duplicate"}


def test_many_documents_are_approved_or_moved_as_one_undo_step(no_model, clerk, pile):
    for number in range(60):
        (pile / f"{number}.pdf").write_text(str(number))
    other, project = filled(clerk, "Müller", []), filled(clerk, "Acme", sorted(pile.iterdir()))
    entries = clerk.studio.workspace.documents.some(project.states)
    Bulk(project).decide("Approve", list(project.states), lambda entry: (entry, entry.approving(()), "approved"))
    project.review("Correct", entries[-1], {project.lesson.fields[0].id: ()}, None)
    clerk.wait(lambda: project.counts == {"approved": 59, "ok": 1})

    project.ask_move(project.states)
    clerk.type("mull", clerk.window.findChild(MoveDialog).name)
    clerk.wait(lambda: len(other.states) == 60 and not project.states)
    clerk.click(clerk.window.toast.button)
    project.undo_stack.setIndex(0)
    clerk.wait(lambda: project.counts == {"ok": 60} and not other.states)
    assert list(project.states) == [entry.id for entry in entries]
