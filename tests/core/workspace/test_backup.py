import json
import sqlite3
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from invoices import make_invoice
from office import add_document, add_template, invoice_result

from core.errors import StudioError
from core.progress import silent
from core.teaching.lesson import MarkedSample
from core.workspace import backup
from core.workspace.database import AlreadyOpen
from core.workspace.workspace import Workspace


@pytest.fixture
def folder(tmp_path):
    """A workspace that was backed up as "Before", and then renamed its template to "After"."""
    with closing(Workspace(tmp_path / "home" / "workspace")) as workspace:
        template = add_template(workspace, "Before")
        sample = MarkedSample("a", workspace.files.keep(make_invoice(tmp_path / "Müller.pdf", 1).path))
        workspace.files.keep(make_invoice(tmp_path / "removed.pdf", 2).path)
        workspace.templates.save_lesson(template, workspace.templates.lesson(template).with_sample(sample))
        add_document(workspace, template, invoice_result(1))
        backup.backing_up(workspace, tmp_path / "a.gcbackup")(silent)
        workspace.templates.rename(template, "After")
    return workspace.folder


def name_in(folder):
    backup.finish_restore(folder)
    with closing(Workspace(folder)) as workspace:
        (template,) = workspace.templates.all()
        assert workspace.files.path(workspace.templates.lesson(template.id).samples[0].file).is_file()
        assert list(workspace.documents.states(template.id).values()) == ["approved"]
        return template.name


def test_a_restore_can_be_gone_back_on(folder, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.gcbackup") as archive:
        assert [name.rpartition("/")[2] for name in archive.namelist()] == [
            "workspace.sqlite",
            "Müller.pdf",
            "backup.json",
        ]
    backup.stage_restore(tmp_path / "a.gcbackup", folder, silent)
    assert name_in(folder) == "Before"
    for name in ("After", "Before"):
        backup.stage_set_aside(folder)
        assert name_in(folder) == name


def test_an_open_workspace_is_not_replaced_and_a_damaged_one_is(folder, tmp_path):
    backup.stage_restore(tmp_path / "a.gcbackup", folder, silent)
    with closing(Workspace(folder)), pytest.raises(AlreadyOpen):
        backup.finish_restore(folder)
    (folder / "workspace.sqlite").write_bytes(b"ruined" * 1000)
    assert name_in(folder) == "Before"


def test_a_kill_between_setting_aside_and_putting_in_place(folder, tmp_path):
    backup.stage_restore(tmp_path / "a.gcbackup", folder, silent)
    folder.rename(folder.with_name("workspace before restore 1"))
    assert name_in(folder) == "Before"


def test_work_goes_on_during_a_backup(tmp_path):
    with closing(Workspace(tmp_path / "workspace")) as workspace, ThreadPoolExecutor(1) as thread:
        template, number = add_template(workspace, "Acme"), 0
        workspace.preferences.set("ballast", "x" * 8_000_000)
        running = thread.submit(backup.backing_up(workspace, tmp_path / "a.gcbackup"), silent)
        while not running.done():
            add_document(workspace, template, invoice_result(number := number + 1))
        running.result()
    backup.stage_restore(tmp_path / "a.gcbackup", tmp_path / "other", silent)
    backup.finish_restore(tmp_path / "other")
    with closing(Workspace(tmp_path / "other")) as restored:
        states = list(restored.documents.states(template).values())
        assert set(states[:-1]) <= {"approved"} and len(restored.preferences.get("ballast")) == 8_000_000


def from_a_newer_schema(entries, scratch):
    scratch.write_bytes(entries["workspace.sqlite"])
    with closing(sqlite3.connect(scratch)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = 'later'")
    return entries | {"workspace.sqlite": scratch.read_bytes()}


def with_file_as(name):
    return lambda entries, _: {(name if old.startswith("files/") else old): data for old, data in entries.items()}


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda entries, _: entries | {"backup.json": json.dumps({"format": 2})}, "newer GC Studio"),
        (from_a_newer_schema, "newer GC Studio"),
        (lambda entries, _: entries | {"workspace.sqlite": entries["workspace.sqlite"][:9000]}, "database cannot"),
        (lambda entries, _: entries | {"workspace.sqlite": b""}, "database cannot"),
        (lambda entries, _: {"template.json": b"{}"}, "not a GC Studio backup"),
        (with_file_as("other"), "files are missing"),
        (with_file_as("files/../../escaped"), "unsafe name"),
    ],
)
def test_a_bad_backup_is_refused_and_changes_nothing(folder, tmp_path, spoil, cause):
    with zipfile.ZipFile(tmp_path / "a.gcbackup") as good, zipfile.ZipFile(tmp_path / "bad.gcbackup", "w") as bad:
        for name, data in spoil({name: good.read(name) for name in good.namelist()}, tmp_path / "scratch").items():
            bad.writestr(name, data)
    with pytest.raises(StudioError, match=cause):
        backup.stage_restore(tmp_path / "bad.gcbackup", folder, silent)
    assert list(folder.parent.iterdir()) == [folder] and name_in(folder) == "After"


def test_a_changed_byte_is_noticed(folder, tmp_path):
    content = (tmp_path / "a.gcbackup").read_bytes()
    (tmp_path / "a.gcbackup").write_bytes(content.replace(b"%PDF", b"%PDG"))
    with pytest.raises(StudioError, match="damaged"):
        backup.stage_restore(tmp_path / "a.gcbackup", folder, silent)
