from contextlib import closing

import pytest

from core.document import Box
from core.errors import StudioError
from core.extraction.parsing import Style
from core.schema import Key, Result, Value
from core.workspace.entries import is_typed, typed
from core.workspace.lesson import Field, Lesson, MarkedSample
from core.workspace.workspace import Workspace

TOTAL, DATE = Field(Key("Total", "amount")), Field(Key("Date", "date"))


@pytest.fixture
def workspace(tmp_path):
    with closing(Workspace(tmp_path / "workspace")) as workspace:
        workspace.templates.create("Acme")
        yield workspace


def add(workspace, path, content):
    path.write_text(content)
    workspace.documents.add(1, [path])
    copies = {one: workspace.files.keep(original) for one, original in workspace.documents.uncopied(9).items()}
    return workspace.documents.record_copies(copies)


def found(name, text, *flags):
    return Value(name, None, text, text, 0.9, flags, 0, (Box(1, 2, 3, 4),))


def test_a_correction_outlives_a_re_extraction(workspace, tmp_path):
    documents = workspace.documents
    add(workspace, tmp_path / "a.pdf", "a")
    documents.record_result(1, Result("a", "ok", None, (found("Total", "1.00"), found("Date", "x"))), [TOTAL, DATE])
    documents.save_review(1, documents.entry(1).correcting(TOTAL, 0, typed(TOTAL, " 1.234,50 ", Style())), "ok")
    documents.extract_again(1, ["ok"])
    documents.record_result(1, Result("a", "ok", None, (found("Total", "2.00"), found("Date", "y"))), [TOTAL, DATE])
    total, date = documents.entry(1).result([TOTAL, DATE]).values
    assert (total.key, total.value, is_typed(total), date.text, is_typed(date)) == (
        "Total",
        "1234.50",
        True,
        "y",
        False,
    )


def test_an_approval_stands_until_a_new_field_is_in_doubt(workspace, tmp_path):
    documents = workspace.documents
    add(workspace, tmp_path / "a.pdf", "a")
    documents.record_result(1, Result("a", "review", None, (found("Total", "1.00", "Odd"),)), [TOTAL])
    documents.save_review(1, documents.entry(1).approving([TOTAL]), "approved")
    for newer, state in (((), "approved"), ((found("Date", "x", "Odd"),), "review")):
        documents.extract_again(1, ["approved"])
        documents.record_result(1, Result("a", "review", None, (found("Total", "9.00", "Odd"), *newer)), [TOTAL, DATE])
        entry = documents.entry(1)
        assert entry.state == state
        assert [(value.text, value.flags) for value in entry.values_of(TOTAL.id)] == [("1.00", ())]


def test_text_that_is_not_of_the_kind_is_refused():
    with pytest.raises(StudioError, match="cannot be read as an amount"):
        typed(TOTAL, "soon", Style())


def test_a_file_is_listed_once_and_its_copy_is_a_duplicate_until_the_first_goes(workspace, tmp_path):
    assert [add(workspace, tmp_path / name, "same") for name in ("a.pdf", "a.pdf", "b.pdf")] == [0, 1, 0]
    assert workspace.documents.states(1) == {1: "waiting", 3: "duplicate"}
    assert "a.pdf" in workspace.documents.entry(3).message
    workspace.documents.remove([1])
    assert workspace.documents.states(1) == {3: "waiting"}


def test_a_waiting_file_is_accounted_for_in_an_export(workspace, tmp_path):
    add(workspace, tmp_path / "a.pdf", "a")
    assert workspace.documents.entry(1).result([TOTAL]).status == "failed"


def test_copies_outlive_their_originals_and_go_with_the_last_template_that_uses_them(tmp_path):
    original = tmp_path / "a.pdf"
    original.write_text("a")
    with closing(Workspace(tmp_path / "w")) as workspace:
        file = workspace.files.keep(original)
        for name in ("One", "Two"):
            workspace.templates.create(name, Lesson((TOTAL,), (MarkedSample("a.pdf", file),)))
    original.unlink()
    for template_id in (1, 2):
        with closing(Workspace(tmp_path / "w")) as workspace:
            assert workspace.files.path(file).read_text() == "a"
            workspace.templates.delete(template_id)
    assert not workspace.files.path(file).exists()
