import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from core.errors import StudioError
from core.workspace import database
from core.workspace.database import NEWEST, AlreadyOpen, open_database
from core.workspace.tables import Base
from core.workspace.workspace import Workspace


def test_the_migrations_build_exactly_the_tables_that_the_code_expects(tmp_path):
    engine = open_database(tmp_path / "50% done.sqlite")
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []
    engine.dispose()


def test_the_newest_migration_is_the_one_named():
    assert ScriptDirectory(Path(database.__file__).with_name("migrations")).get_current_head() == NEWEST


def test_a_newer_schema_is_refused_and_left_alone(tmp_path):
    path = tmp_path / "workspace.sqlite"
    open_database(path).dispose()
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    before = path.read_bytes()
    with pytest.raises(StudioError, match="newer GC Studio"):
        open_database(path)
    assert path.read_bytes() == before


def test_a_damaged_database_is_named_and_left_alone(tmp_path):
    (tmp_path / "workspace.sqlite").write_text("not a database" * 100)
    with pytest.raises(StudioError, match="cannot be opened"):
        Workspace(tmp_path)
    assert (tmp_path / "workspace.sqlite").read_text() == "not a database" * 100


def test_a_second_copy_is_refused_and_a_killed_one_leaves_its_work_and_no_lock(tmp_path):
    script = (
        "import pathlib, sys; from core.workspace.workspace import Workspace;"
        "w = Workspace(pathlib.Path(sys.argv[1])); w.templates.create('Acme'); print(flush=True); input()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script, tmp_path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as first:
        first.stdout.readline()
        with pytest.raises(AlreadyOpen):
            Workspace(tmp_path)
        first.kill()
    with closing(Workspace(tmp_path)) as workspace:
        assert [template.name for template in workspace.templates.all()] == ["Acme"]


def test_a_workspace_that_has_only_been_read_is_locked_too(tmp_path):
    Workspace(tmp_path).close()
    with closing(Workspace(tmp_path)), pytest.raises(AlreadyOpen):
        Workspace(tmp_path)
