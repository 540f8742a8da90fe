"""Opens the database for this process alone, and brings its schema up to date."""

import sqlite3
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, StaticPool, create_engine, event, inspect
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import DBAPIError

from core.errors import StudioError
from core.workspace.files import DiskFull

NEWEST = "0001"  # the last migration. Naming it here spares every start the import of Alembic.


class AlreadyOpen(StudioError):
    pass


def open_database(path: Path) -> Engine:
    options = {"timeout": 0, "check_same_thread": False}  # a backup reads through this connection from a thread
    engine = create_engine(URL.create("sqlite", database=str(path)), poolclass=StaticPool, connect_args=options)
    event.listen(engine, "connect", _configure)
    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN IMMEDIATE"))
    event.listen(engine, "handle_error", _explain)
    try:
        with engine.begin() as connection:
            _migrate(connection)
    except DBAPIError as error:
        engine.dispose()
        if getattr(error.orig, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise AlreadyOpen("GC Studio is already open. Carry on in its other window.") from error
        raise StudioError(f"The workspace {path} cannot be opened: {error.orig}.") from error
    except StudioError:
        engine.dispose()
        raise
    return engine


def _configure(connection: sqlite3.Connection, _record: Any) -> None:
    connection.isolation_level = None  # the driver's own transactions would leave a migration half done
    # The exclusive lock lasts until the process ends, however it ends, so there is no stale lock to clear.
    for pragma in ("locking_mode=EXCLUSIVE", "journal_mode=WAL", "synchronous=NORMAL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _explain(context: ExceptionContext) -> None:
    if getattr(context.original_exception, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
        raise DiskFull from context.original_exception


def _migrate(connection: Connection) -> None:
    versioned = inspect(connection).has_table("alembic_version")
    current = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar() if versioned else None
    if current == NEWEST:
        return
    from alembic import command
    from alembic.config import Config
    from alembic.script import ScriptDirectory

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
    if current is not None and current not in known:
        raise StudioError("Your work was saved by a newer GC Studio. Update GC Studio to open it. Nothing was changed.")
    command.upgrade(config, NEWEST)
