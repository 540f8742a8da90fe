"""Every release leaves a folder in fixtures/, made by make_fixtures.py. None may ever be changed to pass."""

import json
from contextlib import closing
from pathlib import Path

import pytest
from invoices import CUSTOMER, NUMBER, ORDER
from office import finish
from pages import found

from core.export import export
from core.export.spool import keys_by_name, results_of
from core.extraction.extractor import Extractor
from core.progress import silent
from core.reading.files import read_document
from core.template import load_template
from core.workspace import backup, transfer
from core.workspace.exporting import Exports
from core.workspace.profiles import Profiles
from core.workspace.workspace import Workspace

RELEASES = sorted(Path(__file__).with_name("fixtures").iterdir())
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


@pytest.fixture
def expected(release):
    return json.loads((release / "expected.json").read_text("utf-8"))


@pytest.fixture
def workspace(release, tmp_path):
    backup.stage_restore(release / "workspace.gcbackup", tmp_path / "workspace", silent)
    backup.finish_restore(tmp_path / "workspace")
    with closing(Workspace(tmp_path / "workspace")) as workspace:
        yield workspace


def entries(workspace):
    return {entry.name: entry for entry in workspace.documents.some(workspace.documents.states(1))}


def assert_taught(workspace, template_id, expected):
    lesson, rules = workspace.templates.lesson(template_id), workspace.templates.named_rules(template_id)
    (sample,) = lesson.samples
    assert sample.confirmed and len(sample.labels) == expected["labels"]
    assert workspace.files.path(sample.file).read_bytes().startswith(b"%PDF")
    assert (rules.strictness, rules.identifier, [one.key for one in rules.dropped]) == ("relaxed", NUMBER, [ORDER])
    (profile,) = Profiles(workspace).carried_by(template_id)
    assert (profile.name, profile.columns[0].content) == ("Ledger", "70001")


def assert_extracts(path, workspace, expected):
    document = read_document(workspace.files.path(entries(workspace)["undecided.pdf"].file))
    result = Extractor(load_template(path)).extract(document, "")
    assert found(result) == {(key, row): value for key, row, value in expected["undecided"]}


def test_the_workspace_is_whole(workspace, expected, tmp_path):
    assert_taught(workspace, 1, expected)
    assert [version.number for version in workspace.templates.versions(1)] == [2, 1]
    assert [line.action for line in workspace.audit.lines()] == expected["audit"]
    model, documents = workspace.templates.model(1), entries(workspace)
    assert (documents["corrected.pdf"].state, documents["rejected.pdf"].state) == ("approved", "rejected")
    (customer,) = documents["corrected.pdf"].values_of(model.ids[CUSTOMER])
    assert (customer.text, customer.typed) == ("Müller & Söhne", True)

    survey = finish(Exports(workspace).survey([1]))
    assert not survey.due
    (stored,) = Exports(workspace).read(list(survey.approved), survey.shapes)
    results, (profile,) = results_of(stored.values(), survey.shapes), Profiles(workspace).all()
    export(results, keys_by_name(survey.shapes), tmp_path / "again.csv", profile=profile)
    assert (tmp_path / "again.csv").read_text("utf-8-sig") == expected["export"]
    assert_extracts(workspace.files.path(model.file), workspace, expected)


def test_the_template_is_whole(release, workspace, expected):
    path = release / "Larkfield.gctemplate"
    assert_taught(workspace, transfer.add_parcel(workspace, transfer.read_parcel(path, workspace.files)), expected)
    assert_extracts(path, workspace, expected)
