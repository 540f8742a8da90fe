"""Duplicates, and moving, cutting and removing documents."""

import random
from contextlib import closing

import pytest

from core.schema import Key, Result, Rules, Value
from core.teaching.lesson import Field, Lesson
from core.workspace.documents.placement import Placement
from core.workspace.documents.queue import Shelved
from core.workspace.documents.reviews import Review
from core.workspace.workspace import Workspace

FIELDS = {one: (Field(Key("Number")), Field(Key("Total", "amount"))) for one in (1, 2)}


class Office:
    def __init__(self, workspace, folder):
        self.workspace, self.folder = workspace, folder
        self.documents, self.filing = workspace.documents, workspace.filing
        self.count = 0

    def add(self, content, template_id=1, parts=(None,), **doubts):
        self.count += 1
        (path := self.folder / f"scan {self.count}.pdf").write_text(content)
        self.documents.add(template_id, [path])
        (one,) = self.documents.uncopied(9)
        self.documents.record_copies({one: self.workspace.files.keep(path)})
        placements = [Placement(pages, template_id, **doubts) for pages in parts]
        self.workspace.queue.place(self.documents.entry(one), placements, "")
        return one

    def read(self, one, number, total="1.00"):
        values = (Value("Number", None, number, number), Value("Total", None, total, total))
        self.documents.record_result(one, Result("", "ok", None, values), FIELDS[self.documents.entry(one).template_id])
        return one

    def correct(self, one, number):
        entry = self.documents.entry(one)
        field = FIELDS[entry.template_id][0]
        self.documents.save_review(one, entry.correcting(field, 0, Value(field.id, None, number, number)), False)

    def decide(self, one, decision):
        self.documents.save_reviews([Review(one, self.documents.entry(one).approving(()), decision)])

    def states(self, template_id=1):
        return list(self.documents.states(template_id).values())

    def texts(self, one):
        return sorted(value.text for value in self.documents.entry(one).values())


@pytest.fixture
def office(tmp_path):
    with closing(Workspace(tmp_path / "workspace")) as workspace:
        for name, fields in zip(("Acme", "Nordlicht"), FIELDS.values(), strict=True):
            workspace.templates.create(name, Lesson(fields))
        yield Office(workspace, tmp_path)


def test_the_same_file_is_a_duplicate_anywhere_and_the_same_number_only_in_its_template(office):
    office.read(office.add("a"), "A-100")
    copy = office.read(office.add("a", 2), "misread")
    office.read(office.add("b", 2), "A-100")
    rescan = office.read(office.add("c"), "A 100")
    assert (office.states(1), office.states(2)) == (["ok", "duplicate"], ["duplicate", "ok"])
    assert "same file as scan 1.pdf in Acme" in office.documents.entry(copy).message
    assert "another copy of scan 1.pdf," in office.documents.entry(rescan).message
    assert office.texts(rescan) == ["1.00", "A 100"]


def test_the_first_to_arrive_is_the_original_unless_the_other_was_approved(office):
    first, second, third, fourth = map(office.add, "abcd")
    office.read(second, "A-100")
    office.read(first, "A-100")
    office.decide(office.read(fourth, "A-200"), "approved")
    office.read(third, "A-200")
    assert office.states() == ["ok", "duplicate", "duplicate", "approved"]


def test_a_document_that_is_declared_genuine_stays_so_and_spares_the_other(office):
    office.read(office.add("a"), "A-100")
    second = office.read(office.add("b"), "A-100")
    office.filing.set_genuine([second], True)
    office.decide(second, "approved")
    office.documents.extract_again(1, ["ok", "approved"])
    for one in (second, 1, office.add("c")):
        office.read(one, "A-100")
    assert office.states() == ["ok", "approved", "duplicate"]


def test_a_correction_can_reveal_a_duplicate_or_clear_one(office):
    first, second = office.read(office.add("a"), "A-100"), office.read(office.add("b"), "A-700")
    office.correct(second, "A-100")
    assert office.states() == ["ok", "duplicate"]
    office.correct(first, "A-101")
    assert office.states() == ["ok", "ok"]


def test_a_new_scan_replaces_a_rejected_one_but_the_same_file_does_not(office):
    for content in "aab":
        office.read(office.add(content), "A-100")
    office.decide(1, "rejected")
    assert office.states() == ["rejected", "duplicate", "ok"]


def test_the_identifier_decides_once_the_documents_are_identified_again(office):
    office.read(office.add("a"), "A-100", "1.00")
    office.read(office.add("b"), "A-100", "7.00")
    basis = office.filing.identity_basis(1)
    assert office.states() == ["ok", "ok"]
    office.workspace.templates.save_rules(1, Rules(identifier=FIELDS[1][0].id))
    office.filing.identify_again([1, 2])
    assert office.states() == ["ok", "duplicate"]
    assert office.filing.identity_basis(1) != basis


def test_a_doubtful_document_is_reviewed_before_it_is_taken_for_a_rescan(office):
    office.decide(office.read(office.add("a"), "A-100"), "approved")
    second = office.read(office.add("b", route_doubt="It may be another supplier's."), "A-100")
    assert office.states() == ["approved", "review"]
    office.decide(second, "approved")
    assert office.states() == ["approved", "duplicate"]


def test_removing_the_original_frees_one_duplicate_until_it_is_undone(office):
    for content in "aab":
        office.read(office.add(content), "A-100")
    snapshot = office.filing.remove([1])
    assert office.states() == ["ok", "duplicate"]
    office.filing.restore(snapshot)
    assert office.states() == ["ok", "duplicate", "duplicate"]


@pytest.mark.parametrize("seed", range(8))
def test_whatever_is_done_each_number_has_exactly_one_original(office, seed):
    rng, undo = random.Random(seed), []
    for step in range(40):
        ids, number = list(office.documents.states(1)), rng.choice(["A-100", "A-200", "A-300"])
        action = rng.choice(["add", "add", "correct", "approve", "reject", "reopen", "remove", "undo"])
        if action == "add" or not ids:
            office.read(office.add(str(step)), number)
        elif action == "correct":
            office.correct(rng.choice(ids), number)
        elif action == "remove":
            undo.append(office.filing.remove([rng.choice(ids)]))
        elif action == "undo" and undo:
            office.filing.restore(undo.pop())
        else:
            office.decide(rng.choice(ids), {"approve": "approved", "reject": "rejected"}.get(action))
        standing = {one: state for one, state in office.documents.states(1).items() if state != "rejected"}
        originals = [office.texts(one)[1] for one, state in standing.items() if state != "duplicate"]
        assert sorted(originals) == sorted({office.texts(one)[1] for one in standing})


def test_a_move_takes_the_corrections_along_and_can_be_undone(office):
    one = office.read(office.add("a"), "A-700")
    office.correct(one, "A-100")
    before = office.documents.entry(one)
    snapshot = office.filing.move([one], 2)
    assert (office.states(1), office.states(2)) == ([], ["waiting"])
    assert office.texts(office.read(one, "A-700", "2.00")) == ["2.00", "A-100"]
    assert not office.workspace.queue.still_wanted(before)
    office.filing.restore(snapshot)
    assert office.documents.entry(one) == before


def test_undoing_a_move_spares_what_was_corrected_in_the_new_template(office):
    first, second = office.add("a"), office.add("b")
    snapshot = office.filing.move([first, second], 2)
    office.correct(office.read(second, "A-700"), "A-100")
    assert office.filing.restore(snapshot).ids == [first]
    assert (office.states(1), office.texts(second)) == (["waiting"], ["1.00", "A-100"])


def test_new_cuts_keep_the_parts_that_did_not_change(office):
    office.add("a", parts=[(0,), (1, 2), (3,), (4,)], cut_doubt="Another document may begin on page 3.")
    for one in (1, 2, 3, 4):
        office.read(one, f"A-{one}00")
    assert office.states() == ["review"] * 4
    office.correct(1, "A-999")
    office.filing.remove([4])
    before = office.filing.parts(2)
    snapshot = office.filing.cut(2, [(0,), (1,), (2, 3), (4,)])
    after = [(part.pages, part.state) for part in office.filing.parts(1)]
    assert after == [((0,), "ok"), ((1,), "waiting"), ((2, 3), "waiting")]
    assert office.texts(1) == ["1.00", "A-999"]
    office.filing.restore(snapshot)
    assert office.filing.parts(1) == before


def test_an_unsorted_document_is_offered_again_for_new_templates_and_after_a_failure(office):
    one, queue = office.add("a", None), office.workspace.queue
    assert queue.next_to_place(Shelved({}, ""), None) is None
    assert queue.next_to_place(Shelved({}, "others"), None).entry.id == one
    office.documents.record_result(one, Result("", "failed", "It stopped."), ())
    office.documents.extract_again(None, ["failed"])
    assert queue.next_to_place(Shelved({}, ""), None).entry.id == one


def test_the_parts_of_a_file_are_duplicates_only_of_the_same_pages(office):
    for _ in range(2):
        office.add("a", parts=[(0,), (1,)])
    for one in (1, 2, 3, 4):
        office.read(one, "no code")
    assert office.states() == ["ok", "ok", "duplicate", "duplicate"]
