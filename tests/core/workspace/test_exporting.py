import csv
from contextlib import closing
from dataclasses import replace
from itertools import islice

import pytest
from invoices import NUMBER, TOTAL
from office import add_document, add_template, decide, finish, invoice_result, rename_field

from core.export.profile import Column, Profile
from core.export.spool import write_draft
from core.progress import silent
from core.schema import Key, Result, Value
from core.teaching.lesson import Field
from core.workspace.exporting import Exports
from core.workspace.profiles import Profiles
from core.workspace.workspace import Workspace

BOOKS = Profile("Books", (Column("No", "value", NUMBER), Column("Sum", "value", TOTAL), Column("Note", "notes")))


@pytest.fixture
def workspace(tmp_path):
    with closing(Workspace(tmp_path / "workspace")) as workspace:
        yield workspace


def survey(workspace):
    return finish(Exports(workspace).survey([one.id for one in workspace.templates.all()]))


def drafted(workspace, path, profile=BOOKS):
    exports, found = Exports(workspace), survey(workspace)
    delivery = finish(exports.gather(sorted(found.due), found.shapes, path, lambda _: None))
    write_draft(exports.spool, len(delivery.documents), found.shapes, profile, path, delivery.draft, silent)
    return delivery


def exported(workspace, path, profile=BOOKS):
    Exports(workspace).publish(drafted(workspace, path, profile))
    finish(Exports(workspace).settle())
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))[1:]


def test_only_approved_documents_go_and_each_goes_once(workspace, tmp_path):
    acme = add_template(workspace, "Acme")
    for number, decision in ((1, "approved"), (2, None), (3, "rejected"), (1, "approved"), (4, "approved")):
        add_document(workspace, acme, invoice_result(number), decision)
    assert exported(workspace, tmp_path / "a.csv") == [["INV-000001", "120.00", ""], ["INV-000004", "480.00", ""]]
    found = survey(workspace)
    assert not found.due and [list(map(len, found.earlier.values())), len(found.approved)] == [[2], 2]
    assert [line.after for line in workspace.audit.lines() if line.action == "exported"] == [
        str(tmp_path / "a.csv")
    ] * 2


def test_an_edit_offers_it_again_but_an_undone_one_does_not(workspace, tmp_path):
    document = add_document(workspace, add_template(workspace, "Acme"), invoice_result(1))
    exported(workspace, tmp_path / "a.csv")
    decide(workspace, document, None)
    decide(workspace, document, "approved", Total="121.00")
    assert survey(workspace).changed == 1
    decide(workspace, document, "approved", Total="120.00")
    assert not survey(workspace).due
    decide(workspace, document, "approved", Total="122.00")
    assert exported(workspace, tmp_path / "b.csv") == [["INV-000001", "122.00", "Total: Typed by hand"]]


def test_an_edit_made_while_the_file_is_written_is_not_taken_as_exported(workspace, tmp_path):
    document = add_document(workspace, add_template(workspace, "Acme"), invoice_result(1))
    delivery = drafted(workspace, tmp_path / "a.csv")
    decide(workspace, document, "approved", Total="121.00")
    Exports(workspace).publish(delivery)
    finish(Exports(workspace).settle())
    assert list(survey(workspace).due) == [document]


@pytest.mark.parametrize("saves_survived", [0, 1, 2])
@pytest.mark.parametrize("renamed", [False, True])
def test_after_a_kill_documents_count_as_exported_just_if_their_file_is_there(
    workspace, tmp_path, saves_survived, renamed
):
    add_document(workspace, add_template(workspace, "Acme"), invoice_result(1))
    (folder := tmp_path / "out").mkdir()
    (folder / "a.csv").write_text("last week's")
    delivery = drafted(workspace, folder / "a.csv")
    status = delivery.draft.stat()
    steps = [{}, {"written": (status.st_size, status.st_mtime_ns)}, {"in_place": renamed}]
    workspace.preferences.set("export under way", replace(delivery, **steps[saves_survived]))
    if in_place := renamed and saves_survived > 0:
        delivery.draft.replace(folder / "a.csv")
    finish(Exports(workspace).settle())
    assert len(survey(workspace).due) == (not in_place)
    assert [path.name for path in folder.iterdir()] == ["a.csv"] and not Exports(workspace).spool.parent.exists()


def test_recording_that_was_cut_short_is_finished_once(workspace, tmp_path):
    add_document(workspace, add_template(workspace, "Acme"), invoice_result(1))
    Exports(workspace).publish(drafted(workspace, tmp_path / "a.csv"))
    list(islice(Exports(workspace).settle(), 2))
    assert not survey(workspace).due
    finish(Exports(workspace).settle())
    assert [line.action for line in workspace.audit.lines()].count("exported") == 1


def test_a_field_added_after_the_approval_is_exported_too(workspace, tmp_path):
    acme = add_template(workspace, "Acme", [Key(NUMBER)])
    values = (Value(NUMBER, None, "7", "7"), Value(TOTAL, None, "5", "5"))
    document = add_document(workspace, acme, Result("a.pdf", "ok", values=values[:1]))
    lesson = workspace.templates.lesson(acme).with_field(Field(Key(TOTAL, "amount")))
    workspace.templates.save_lesson(acme, lesson)
    workspace.documents.record_result(document, Result("a.pdf", "ok", values=values), lesson.fields)
    assert exported(workspace, tmp_path / "a.csv") == [["7", "5", ""]]


def test_a_profile_outlives_renaming_and_a_deletion_that_is_undone(workspace, tmp_path):
    first, second = add_template(workspace, "Acme"), add_template(workspace, "Acme")
    codes = Column("Code", "constant", by_template={"Acme": "A1", "Acme (2)": "B2"})
    Profiles(workspace).save([replace(BOOKS, columns=(codes, *BOOKS.columns[:2]))])
    for number, template_id in enumerate((first, second), 1):
        add_document(workspace, template_id, invoice_result(number))
    rename_field(workspace, second, TOTAL, "Gross")
    rename_field(workspace, second, "Net", TOTAL)  # the old name now means something else
    workspace.templates.rename(first, "Zenith")
    workspace.templates.delete(first)
    Profiles(workspace).save(Profiles(workspace).all())
    workspace.templates.restore(first)
    (profile,) = Profiles(workspace).all()
    assert exported(workspace, tmp_path / "a.csv", profile) == [
        ["A1", "INV-000001", "120.00"],
        ["B2", "INV-000002", "240.00"],
    ]
