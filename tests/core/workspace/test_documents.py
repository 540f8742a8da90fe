import getpass
import hashlib
from contextlib import closing
from dataclasses import replace

import pytest

from core.document import Box
from core.errors import StudioError
from core.extraction.parsing import Style
from core.review import items
from core.review.entries import typed
from core.schema import Key, Result, Value
from core.teaching.lesson import Field, Lesson, MarkedSample
from core.workspace.documents.reviews import Review
from core.workspace.workspace import Workspace

TOTAL, DATE = Field(Key("Total", "amount")), Field(Key("Date", "date"))
ITEM, PRICE = Field(Key("Item", repeats="column")), Field(Key("Price", "amount", "column"))


@pytest.fixture
def workspace(tmp_path):
    with closing(Workspace(tmp_path / "workspace")) as workspace:
        workspace.templates.create("Acme")
        yield workspace


def add(workspace, path, content, template_id=1):
    path.write_text(content)
    workspace.documents.add(template_id, [path])
    copies = {one: workspace.files.keep(original) for one, original in workspace.documents.uncopied(9).items()}
    return workspace.documents.record_copies(copies)


def found(name, text, *flags):
    return Value(name, None, text, text, 0.9, flags, 0, (Box(1, 2, 3, 4),))


def test_a_correction_outlives_a_re_extraction(workspace, tmp_path):
    documents = workspace.documents
    add(workspace, tmp_path / "a.pdf", "a")
    documents.record_result(1, Result("a", "ok", None, (found("Total", "1.00"), found("Date", "x"))), [TOTAL, DATE])
    documents.save_review(1, documents.entry(1).correcting(TOTAL, 0, typed(TOTAL, " 1.234,50 ", Style())), False)
    documents.extract_again(1, ["ok"])
    documents.record_result(1, Result("a", "ok", None, (found("Total", "2.00"), found("Date", "y"))), [TOTAL, DATE])
    total, date = documents.entry(1).result([TOTAL, DATE]).values
    assert (total.key, total.value, total.typed, date.text, date.typed) == (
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
    documents.save_review(1, documents.entry(1).approving([TOTAL]), True)
    for newer, state in (((), "approved"), ((found("Date", "x", "Odd"),), "review")):
        documents.extract_again(1, ["approved"])
        documents.record_result(1, Result("a", "review", None, (found("Total", "9.00", "Odd"), *newer)), [TOTAL, DATE])
        entry = documents.entry(1)
        assert entry.state == state
        assert [(value.text, value.flags) for value in entry.values_of(TOTAL.id)] == [("1.00", ())]


def extracted(workspace, fields, *values, message=None):
    status = "review" if message or any(value.flags for value in values) else "ok"
    workspace.documents.extract_again(1, ["ok", "review", "approved"])
    workspace.documents.record_result(1, Result("a", status, message, values), fields)
    return workspace.documents.entry(1)


def cells(name, *texts):
    left = 0 if name == "Item" else 300
    boxes = [(Box(left, 20 * row, left + 50, 20 * row + 10),) for row in range(len(texts))]
    return [Value(name, row, text, text, 0.9, (), 0, boxes[row]) for row, text in enumerate(texts)]


def test_a_correction_in_doubt_keeps_its_document_from_being_ready(workspace, tmp_path):
    add(workspace, tmp_path / "a.pdf", "a")
    entry = extracted(workspace, [DATE], found("Date", "2026-01-01"))
    workspace.documents.save_review(1, entry.correcting(DATE, 0, typed(DATE, "03/04/2026", Style())), False)
    assert extracted(workspace, [DATE], found("Date", "2026-01-01")).state == "review"


def test_an_undo_does_not_bring_back_the_state_of_an_earlier_extraction(workspace, tmp_path):
    documents = workspace.documents
    add(workspace, tmp_path / "a.pdf", "a")
    before = extracted(workspace, [TOTAL], found("Total", "1.00"))
    extracted(workspace, [TOTAL], found("Total", "1.00"), message="It looks unlike the samples.")
    documents.save_review(1, before.corrections, before.approved)
    assert documents.entry(1).state == "review"
    documents.record_result(1, Result("a", "failed", "Damaged."), [TOTAL])
    documents.save_review(1, before.corrections, True)
    assert documents.entry(1).state == "failed"


def test_an_approval_covers_deleted_fields_but_no_later_doubt_about_the_document(workspace, tmp_path):
    add(workspace, tmp_path / "a.pdf", "a")
    entry = extracted(workspace, [TOTAL, DATE], found("Total", "1.00"), found("Date", "x", "Odd"))
    workspace.documents.save_review(1, entry.approving([TOTAL]), True)
    assert workspace.documents.entry(1).state == "approved"
    assert extracted(workspace, [TOTAL, ITEM], found("Total", "1.00"), message="No rows.").state == "review"


def test_a_new_column_joins_the_rows_as_the_clerk_left_them(workspace, tmp_path):
    add(workspace, tmp_path / "a.pdf", "a")
    names, columns = cells("Item", "Carried forward", "Nuts", "Bolts"), [ITEM, PRICE]
    entry = extracted(workspace, [ITEM], *names)
    workspace.documents.save_review(1, items.correcting(entry, columns, items.rows_of(entry, columns)[1:]), True)
    entry = extracted(workspace, columns, *names, *cells("Price", "99.00", "1.00", "2.00"))
    rows = [[(cell.text, bool(cell.flags)) for cell in row.values()] for row in items.rows_of(entry, columns)]
    assert rows == [[("Nuts", False), ("1.00", False)], [("Bolts", False), ("2.00", False)], [("99.00", True)]]
    assert entry.state == "review"


def test_corrections_follow_a_change_of_kind_but_not_into_the_table(workspace, tmp_path):
    add(workspace, tmp_path / "a.pdf", "a")
    as_text, as_one = replace(TOTAL, key=Key("Total")), replace(ITEM, key=Key("Item"))
    entry = extracted(workspace, [as_text, as_one], found("Total", "1.234,50"), found("Item", "Nuts"))
    workspace.documents.save_review(1, entry.approving([]), True)
    after = Lesson((TOTAL, ITEM))
    entry = extracted(workspace, after.fields, found("Total", "7.00"), *cells("Item", "Nuts", "Bolts"))
    values = entry.result(after.fields).values
    assert [(value.row, value.value) for value in values] == [(None, "1234.50"), (0, "Nuts"), (1, "Bolts")]
    assert values[0].boxes


def test_retyping_a_figure_keeps_its_currency():
    old = typed(TOTAL, "€12.80", Style())
    assert [typed(TOTAL, text, Style(), old).currency for text in ("12.50", "$12.50")] == ["€", "$"]


def test_text_that_is_not_of_the_kind_is_refused():
    with pytest.raises(StudioError, match="cannot be read as an amount"):
        typed(TOTAL, "soon", Style())


def test_a_file_is_listed_once_in_a_template_and_not_again_in_the_inbox(workspace, tmp_path):
    assert [add(workspace, tmp_path / name, "same") for name in ("a.pdf", "a.pdf", "b.pdf")] == [0, 1, 0]
    assert add(workspace, tmp_path / "a.pdf", "same", None) == 1
    assert add(workspace, tmp_path / "a.pdf", "scanned over it") == 0
    assert list(workspace.documents.states(1)) == [1, 3, 5]


def test_each_change_of_a_value_and_each_decision_is_in_the_audit_trail(workspace, tmp_path):
    documents, fields = workspace.documents, (TOTAL, ITEM)
    workspace.templates.save_lesson(1, Lesson(fields))
    add(workspace, tmp_path / "a.pdf", "a")
    values = (found("Total", "1.00"), *cells("Item", "Nuts", "Bolts"))
    documents.record_result(1, Result("a", "ok", None, values), fields, "first.gctemplate")
    corrections = documents.entry(1).correcting(TOTAL, 0, typed(TOTAL, "2.00", Style()))
    documents.save_review(1, corrections, False)
    documents.save_review(1, documents.entry(1).approving(fields), True)
    documents.save_reviews([Review(1, {**corrections, ITEM.id: documents.entry(1).values_of(ITEM.id)[:1]}, "rejected")])
    workspace.filing.remove([1])
    lines = workspace.audit.lines(1)[::-1]
    assert [(line.action, line.field, line.before, line.after) for line in lines] == [
        ("extracted", None, None, None),
        ("corrected", "Total", "1.00", "2.00"),
        ("approved", None, None, None),
        ("corrected", "Item, row 2", "Bolts", None),
        ("rejected", None, None, None),
        ("removed", None, None, None),
    ]
    told = {(line.user, line.name, line.digest, line.model) for line in lines}
    assert told == {(getpass.getuser(), "a.pdf", hashlib.sha256(b"a").hexdigest()[:32], "first.gctemplate")}
    assert [line.action for line in workspace.audit.lines(1, containing="bolt")] == ["corrected"]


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
