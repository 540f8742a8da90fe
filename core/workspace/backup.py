"""A whole workspace in one file. Restoring it sets the current workspace aside, and never deletes it."""

import os
import shutil
import sqlite3
import time
import zipfile
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import msgspec

from core.archive import Archive, Damaged, open_archive
from core.errors import StudioError
from core.export.destination import check_destination, writing
from core.progress import Progress
from core.workspace.database import AlreadyOpen, open_database
from core.workspace.workspace import Workspace

BACKUP_SUFFIX = ".gcbackup"
_FORMAT = 1
_DESCRIPTION, _DATABASE, _FILES = "backup.json", "workspace.sqlite", "files"
_PAGES_AT_ONCE = 256  # the window waits for at most one such step
_SET_ASIDE = "before restore"


class _Description(msgspec.Struct):
    format: int
    files: int


def backing_up(workspace: Workspace, path: Path) -> Callable[[Progress], None]:
    """Call this where the workspace lives. What it returns may run in any thread, while work goes on."""
    with workspace.sessions() as session:
        connection = session.connection().connection.driver_connection
    assert isinstance(connection, sqlite3.Connection)
    return partial(_back_up, connection, workspace.folder, path)


def stage_restore(path: Path, folder: Path, progress: Progress) -> None:
    """Unpacks and checks a backup beside the workspace, for `finish_restore`."""
    unpacked = _beside(folder, "unpacking")
    shutil.rmtree(unpacked, ignore_errors=True)
    try:
        with open_archive(path, "backup") as archive:
            _unpack(archive, unpacked, progress)
            progress("Checking the backup", None)
            _check(unpacked, path)
            shutil.rmtree(_beside(folder, "restored"), ignore_errors=True)
            unpacked.rename(_beside(folder, "restored"))
    finally:
        shutil.rmtree(unpacked, ignore_errors=True)


def last_set_aside(folder: Path) -> Path | None:
    start = _beside(folder, _SET_ASIDE).name
    return max((other for other in folder.parent.iterdir() if other.name.startswith(start)), default=None)


def stage_set_aside(folder: Path) -> None:
    """For going back to the workspace that the last restore replaced."""
    if earlier := last_set_aside(folder):
        earlier.rename(_beside(folder, "restored"))


def finish_restore(folder: Path) -> bool:
    """Puts any staged workspace in place. Call it before opening `folder`; after a kill it carries on."""
    if not (staged := _beside(folder, "restored")).exists():
        return False
    try:
        if folder.exists():
            _check_closed(folder)
            folder.rename(_beside(folder, f"{_SET_ASIDE} {time.strftime('%Y-%m-%d %H.%M.%S')} {time.time_ns()}"))
        staged.rename(folder)
    except OSError as error:
        raise StudioError(
            f"The backup cannot take the place of {folder}: {error.strerror}. Close whatever has that folder open, "
            "and start GC Studio again. Nothing is lost."
        ) from error
    return True


def _beside(folder: Path, what: str) -> Path:
    return folder.with_name(f"{folder.name} {what}")


def _check_closed(folder: Path) -> None:
    try:
        open_database(folder / _DATABASE).dispose()
    except AlreadyOpen:
        raise
    except StudioError:
        pass  # a workspace that cannot be opened is the best reason to restore


def _back_up(connection: sqlite3.Connection, folder: Path, path: Path, progress: Progress) -> None:
    check_destination(path, [BACKUP_SUFFIX])
    if path.resolve().is_relative_to(folder.resolve()):
        raise StudioError("A backup inside the workspace would be lost with it. Choose another folder.")
    scratch = folder / "backing up"
    shutil.rmtree(scratch, ignore_errors=True)
    try:
        with writing(path) as draft, zipfile.ZipFile(draft, "w", strict_timestamps=False) as archive:
            files = sorted(_snapshot(connection, scratch, progress))
            archive.write(scratch / _DATABASE, _DATABASE, zipfile.ZIP_DEFLATED, compresslevel=1)
            for done, file in enumerate(files):
                progress("Backing up the documents", done / len(files))
                with suppress(FileNotFoundError):  # such as an old model that has just been dropped
                    archive.write(folder / _FILES / file, f"{_FILES}/{file}")
            archive.writestr(_DESCRIPTION, msgspec.json.encode(_Description(_FORMAT, len(archive.infolist()) - 1)))
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _snapshot(connection: sqlite3.Connection, scratch: Path, progress: Progress) -> set[str]:
    """Returns the files that it refers to. SQLite brings edits made meanwhile into the copy."""

    def between_steps(_status: int, left: int, pages: int) -> None:
        progress("Backing up the results", 1 - left / pages if pages else None)

    scratch.mkdir()
    try:
        with closing(sqlite3.connect(scratch / _DATABASE)) as copy:
            copy.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF")
            connection.backup(copy, pages=_PAGES_AT_ONCE, progress=between_steps, sleep=0.005)
    except sqlite3.Error as error:
        raise StudioError(f"The workspace could not be copied: {error}.") from error
    with closing(Workspace(scratch)) as snapshot:
        snapshot.templates.purge()
        return snapshot.files_in_use()


def _unpack(archive: Archive, folder: Path, progress: Progress) -> None:
    description = msgspec.json.decode(archive.read_description(_DESCRIPTION, 10_000, _FORMAT), type=_Description)
    files = [name for name in archive.sizes if name.startswith(f"{_FILES}/") and not name.endswith("/")]
    if len(files) != description.files or _DATABASE not in archive.sizes:
        raise Damaged("some of its files are missing")
    _check_inside(files)
    folder.mkdir(parents=True)
    if (needed := sum(archive.sizes.values())) > shutil.disk_usage(folder).free:
        raise StudioError(f"Restoring needs {needed / 1e9:,.1f} GB of room in {folder.parent}. Nothing was changed.")
    for done, name in enumerate((_DATABASE, *files)):
        progress("Unpacking the backup", done / (len(files) + 1))
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        archive.copy(name, folder / name)


def _check(folder: Path, backup: Path) -> None:
    try:
        with closing(sqlite3.connect(folder / _DATABASE)) as database:
            sound = database.execute("PRAGMA quick_check").fetchall() == [("ok",)]
            if not sound or not database.execute("SELECT * FROM alembic_version").fetchall():
                raise sqlite3.DatabaseError
    except sqlite3.Error as error:
        raise Damaged("its database cannot be read") from error
    try:
        with closing(Workspace(folder)) as workspace:
            _check_inside(workspace.files_in_use())
    except StudioError as error:
        raise StudioError(f"{backup} cannot be restored. {error}") from error


def _check_inside(names: Iterable[str]) -> None:
    """As this system reads them: on Windows, a backslash or a drive letter also leads elsewhere."""
    if any(Path(name).anchor or os.pardir in Path(name).parts for name in names):
        raise Damaged("it holds a file with an unsafe name")
