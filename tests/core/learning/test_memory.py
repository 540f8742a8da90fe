"""What the workspace keeps for learning: rules, versions and outcomes. No model is loaded."""

import csv
from contextlib import closing
from dataclasses import replace

import pytest

from core.extraction.checks import in_force
from core.learning.comparing import Replay
from core.learning.plan import passing_over, plan_refit
from core.learning.record import FieldRecord, Stretch, record_of, worth_labelling
from core.learning.rules import Checking, adding, checks_under, switching
from core.learning.trail import write_trail
from core.schema import Check, Key, Result, Rules, Settings, Value
from core.teaching.lesson import Field, LearnedSample, Lesson, MarkedSample
from core.workspace.approvals import Approvals
from core.workspace.templates import MOST_VERSIONS, Model
from core.workspace.workspace import Workspace

BANK, TOTAL = Field(Key("Bank")), Field(Key("Total", "amount"))
LESSON = Lesson((BANK, TOTAL))
MODEL = Model("first.gctemplate", "fit", Settings(), LESSON, {})


@pytest.fixture
def workspace(tmp_path):
    with closing(Workspace(tmp_path / "workspace")) as workspace:
        workspace.templates.save_model(workspace.templates.create("Acme", LESSON), MODEL)
        yield workspace


@pytest.fixture
def approvals(workspace):
    return Approvals(workspace.sessions, 1)


@pytest.fixture
def extracted(workspace, tmp_path):
    def add(*flags, name=None):
        documents = workspace.documents
        number = len(documents.states(1)) + 1
        (path := tmp_path / (name or f"{number}.pdf")).write_text(str(number))
        documents.add(1, [path])
        documents.record_copies(workspace.files.keep_each(documents.uncopied(1)))
        values = (Value("Total", None, "5", "5", flags=flags),)
        documents.record_result(number, Result("", "ok", None, values), LESSON.fields, MODEL.file)
        return documents.entry(number)

    return add


@pytest.fixture
def approve(workspace, approvals):
    def save(entry, total="5"):
        corrected = replace(entry, corrections={TOTAL.id: (Value(TOTAL.id, None, total, total),)})
        workspace.documents.save_review(entry.id, corrected.approving(LESSON.fields), True)
        approvals.note([entry.id], LESSON.fields)

    return save


def test_a_check_stays_off_when_its_field_is_renamed_and_when_it_learns_a_text(workspace):
    templates, required = workspace.templates, Check("required", TOTAL.id)
    constant = Check("constant", BANK.id, texts=("A",))
    renamed = LESSON.with_field(replace(BANK, key=Key("Account")))
    templates.save_rules(1, adding(switching(Rules(identifier=BANK.id), constant, False), required))
    templates.save_model(1, model := replace(MODEL, file="second", lesson=renamed, checks=(constant,)))
    templates.save_constants(1, [replace(constant, texts=("A", "B"))])
    assert templates.checks(1) == [Check("required", "Total")]

    templates.save_rules(1, switching(templates.rules(1), constant, True))
    rules = templates.named_rules(1)
    assert rules.identifier == "Account"
    assert in_force(checks_under(model.checks, model.names), rules) == templates.checks(1)
    assert Check("constant", "Account", texts=("A", "B")) in templates.checks(1)


def test_versions_are_bounded_but_the_last_train_and_all_their_files_are_kept(workspace):
    templates, dropped = workspace.templates, []
    for number in range(2, MOST_VERSIONS + 4):
        learned = (LearnedSample(number, MarkedSample("", f"sample {number}"), frozenset()),)
        dropped += templates.save_model(1, replace(MODEL, file=f"model {number}", learned=learned, replay=Replay()))
    assert [version.number for version in templates.versions(1)] == [*range(MOST_VERSIONS + 3, 3, -1), 1]
    assert dropped == ["model 2", "model 3"]
    assert templates.files() >= {MODEL.file, "model 4", "sample 4"}
    assert templates.files().isdisjoint({"model 3", "sample 3"})
    assert templates.version_numbers(1)["model 2"] == 2


def test_the_record_tells_how_documents_were_first_read_and_outlives_them(workspace, approvals, extracted, approve):
    for flags, total in (((), "5"), (("Odd",), "5"), (("Odd",), "6"), ((), "7")):
        approve(extracted(*flags), total)
    workspace.documents.record_result(4, Result("", "ok", None, (Value("Total", None, "7", "7"),)), LESSON.fields)
    workspace.filing.remove([1, 2, 3])
    assert approvals.overlooked() == []
    record = record_of(list(approvals.outcomes().values()))
    assert record.whole == Stretch(untouched=1, confirmed=1, corrected=2)
    assert record.fields == {BANK.id: FieldRecord(4, 4, 0), TOTAL.id: FieldRecord(4, 2, 1)}


def test_reviews_that_a_kill_kept_from_being_noted_are_found(workspace, approvals, extracted, approve):
    first, second = extracted(), extracted()
    approve(first)
    workspace.documents.save_review(first.id, {}, False)
    workspace.documents.save_review(second.id, second.approving(LESSON.fields), True)
    approvals.note(approvals.overlooked(), LESSON.fields)
    assert [approval.entry.id for approval in approvals.fetch(approvals.listed())] == [second.id]


def test_only_doubted_or_corrected_approvals_call_for_a_refit_and_corrections_go_first(approvals, extracted, approve):
    approve(extracted())
    assert plan_refit(approvals, MODEL, Checking()) is None
    approve(corrected := extracted(), "6")
    for _ in range(20):
        approve(extracted("Odd"))
    plan = plan_refit(approvals, MODEL, Checking())
    assert [approval.entry.id for approval in plan.fresh] == [corrected.id, 20, 21, 22]
    assert 1 in {approval.entry.id for approval in plan.replayed}
    assert len(plan.replayed) <= 16
    assert plan_refit(approvals, passing_over(MODEL, plan.kept, plan.seen), Checking()) is None


def test_taking_back_an_approval_takes_back_its_sample(workspace, approvals, extracted, approve):
    approve(entry := extracted(), "6")
    model = replace(MODEL, learned=(LearnedSample(1, MarkedSample("", entry.file), frozenset()),), seen=1)
    assert plan_refit(approvals, model, Checking()) is None
    workspace.documents.save_review(entry.id, {}, False)
    approvals.note([entry.id], LESSON.fields)
    assert plan_refit(approvals, model, Checking()).kept == ()


def test_the_document_worth_labelling_is_one_of_many_with_the_same_doubt(extracted):
    usual = [extracted("Odd") for _ in range(3)]
    odd = replace(usual[0], id=9, extracted=(Value(BANK.id, flags=("Odd",)), *usual[0].extracted))
    advice = worth_labelling([odd, *usual])
    assert (advice.entry in usual, advice.field_ids, advice.alike) == (True, {TOTAL.id}, 2)


def test_the_saved_trail_names_the_version_and_keeps_text_as_text(workspace, extracted, approve, tmp_path):
    approve(entry := extracted(name="=1+1.pdf"), "6")
    write_trail(workspace.audit.lines(1), workspace.templates.version_numbers(1), tmp_path / "trail.csv")
    with (tmp_path / "trail.csv").open(encoding="utf-8-sig", newline="") as file:
        row = next(row for row in csv.reader(file) if row[2] == "corrected")
    assert row[3:] == ["'=1+1.pdf", "Total", "5", "6", "1", entry.file.partition("/")[0]]
