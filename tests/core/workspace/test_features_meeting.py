"""Undo, Train, filing and export, each while another has been at the same document."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from office import add_document, decide, finish

from core.export.profile import Profile
from core.export.spool import write_draft
from core.progress import silent
from core.schema import Check, Key, Result, Rules, Settings, Value
from core.teaching.lesson import Field, Lesson
from core.workspace.documents.placement import Placement
from core.workspace.exporting import Exports
from core.workspace.templates import Model
from core.workspace.workspace import Workspace

NUMBER, NET, TAX, TOTAL = Field(Key("Number")), *(Field(Key(name, "amount")) for name in ("Net", "Tax", "Total"))
FIELDS = (NUMBER, NET, TAX, TOTAL)
ORDER = Field(Key("Order"))
TWO_IN_ONE, STRANGER = "Another document may begin on page 2.", "It seems to come from another supplier."


@pytest.fixture
def workspace(tmp_path):
    with closing(Workspace(tmp_path / "workspace")) as workspace:
        for name in ("Acme", "Nordlicht"):
            train(workspace, FIELDS, workspace.templates.create(name))
        yield workspace


def train(workspace, fields, template_id=1):
    workspace.templates.save_lesson(template_id, Lesson(fields))
    workspace.templates.save_model(
        template_id, Model(workspace.files.name_for_model(), "fit", Settings(), Lesson(fields), {})
    )


def invoice(**others):
    texts = {"Number": "A-100", "Net": "10.00", "Tax": "2.00", "Total": "12.00"} | others
    return Result("a.pdf", "ok", None, tuple(Value(name, None, text, text) for name, text in texts.items()))


def arrive(workspace, placement, content="a"):
    (path := workspace.folder.with_name(f"{content}.pdf")).write_text(content)
    workspace.documents.add(None, [path])
    (one,) = workspace.documents.uncopied(1)
    workspace.documents.record_copies({one: workspace.files.keep(path)})
    place(workspace, one, placement)
    return one


def place(workspace, one, placement):
    assert workspace.queue.place(workspace.documents.entry(one), [placement], "")


def extracted(workspace, one, result=None, fields=FIELDS):
    workspace.documents.record_result(one, result or invoice(), fields)
    return workspace.documents.entry(one)


def correct(workspace, one, field, text):
    entry = workspace.documents.entry(one)
    value = Value(field.id, None, text, text, typed=True, accepted=True)
    return workspace.documents.save_review(one, entry.correcting(field, 0, value), False)


def due(workspace):
    return list(finish(Exports(workspace).survey([1, 2])).due)


def export(workspace):
    exports, path = Exports(workspace), Path(workspace.folder.with_name("out.csv"))
    survey = finish(exports.survey([1]))
    delivery = finish(exports.gather(list(survey.due), survey.shapes, path, lambda _: None))
    write_draft(exports.spool, len(delivery.documents), survey.shapes, Profile(), path, delivery.draft, silent)
    exports.publish(delivery)
    finish(exports.settle())


@pytest.mark.parametrize("moved", [True, False])
def test_a_doubt_about_the_cuts_follows_an_unsorted_document_into_its_template(workspace, moved):
    one = arrive(workspace, Placement(None, None, "It is like no template.", TWO_IN_ONE))
    if moved:
        workspace.filing.move([one], 1)
    place(workspace, one, Placement(None, 1))  # its pages are settled by now, so it is only routed
    entry = extracted(workspace, one)
    assert (entry.state, entry.message) == ("review", TWO_IN_ONE)


def test_confirming_the_cuts_leaves_the_doubt_about_the_supplier(workspace):
    one = arrive(workspace, Placement(None, 1, STRANGER, TWO_IN_ONE))
    extracted(workspace, one)
    workspace.filing.cut(one, [(0, 1)])
    entry = workspace.documents.entry(one)
    assert (entry.state, entry.message) == ("review", STRANGER)


def test_an_exported_document_that_was_removed_is_still_the_original(workspace):
    first, waiting = (arrive(workspace, Placement(None, 1), content) for content in "ab")
    for one in (first, waiting):
        extracted(workspace, one)
    decide(workspace, first, "approved")
    export(workspace)
    removal = workspace.filing.remove([first])
    rescan, same_file = arrive(workspace, Placement(None, 1), "c"), arrive(workspace, Placement(None, 2), "a")
    entries = [workspace.documents.entry(waiting), extracted(workspace, rescan), extracted(workspace, same_file)]
    assert all(entry.state == "duplicate" and "a.pdf" in entry.message for entry in entries)
    workspace.filing.set_genuine([rescan], True)
    workspace.filing.restore(removal)
    assert list(workspace.documents.states(1).values()) == ["approved", "duplicate", "ok"]


def test_a_new_field_does_not_offer_exported_documents_again(workspace):
    one = add_document(workspace, 1, invoice())
    export(workspace)
    train(workspace, (*FIELDS, ORDER))
    assert extracted(workspace, one, invoice(Order="PO-7"), (*FIELDS, ORDER)).state == "approved"
    assert not due(workspace)
    decide(workspace, one, "approved", Order="PO-8")
    assert due(workspace) == [one]


def test_a_document_that_is_put_back_after_train_follows_the_new_fields(workspace):
    one = add_document(workspace, 1, invoice(Number="1.234,50"))
    removal = workspace.filing.remove([one])
    train(workspace, fields := (replace(NUMBER, key=Key("Number", "amount")), *FIELDS[1:]))
    workspace.filing.restore(removal)
    assert workspace.documents.entry(one).state == "waiting"
    assert extracted(workspace, one, fields=fields).values_of(NUMBER.id)[0].value == "1234.50"


def test_a_new_check_sees_the_corrections(workspace):
    one = add_document(workspace, 1, invoice(), None)
    correct(workspace, one, NET, "100.00")
    workspace.templates.save_rules(1, Rules(added=(Check("sum", TOTAL.id, (NET.id, TAX.id)),)))
    entry = extracted(workspace, one)  # what the model reads does add up
    assert entry.state == "review" and "90.00 more than Total" in entry.message


def test_undoing_a_correction_spares_what_was_typed_in_another_template(workspace):
    one = add_document(workspace, 1, invoice(), None)
    first = correct(workspace, one, NUMBER, "A-200")
    workspace.filing.move([one], 2)
    correct(workspace, one, NUMBER, "A-300")
    assert not workspace.documents.reverse(first).ids
    assert workspace.documents.entry(one).values_of(NUMBER.id)[0].text == "A-300"


def test_redo_brings_back_no_value_of_another_kind_and_approves_no_new_doubt(workspace):
    documents, one = workspace.documents, add_document(workspace, 1, invoice(), None)
    redo = documents.reverse(documents.save_review(one, documents.entry(one).approving(FIELDS), True))
    extracted(workspace, one, replace(invoice(), status="review", message="No table rows were found."))
    undo = documents.reverse(redo)
    assert documents.entry(one).state == "review"
    redo = documents.reverse(undo)
    extracted(workspace, one, fields=(replace(NUMBER, key=Key("Number", "date")), *FIELDS[1:]))
    assert not documents.reverse(redo).ids


def test_a_rejection_outlasts_any_new_reading(workspace):
    one = add_document(workspace, 1, invoice(), "rejected")
    assert extracted(workspace, one, Result("a.pdf", "failed", "It stopped.")).state == "rejected"
    assert extracted(workspace, one).state == "rejected"
