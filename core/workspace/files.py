"""The workspace's own copy of each document, and its trained models."""

import errno
import os
import shutil
import uuid
from collections.abc import Iterator, Mapping, Set
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from core.errors import StudioError, UnreadableFile
from core.reading.files import file_digest
from core.reading.source import open_bytes

_Id = TypeVar("_Id")


class DiskFull(StudioError):
    def __init__(
        self, message: str = "The disk is full, so this was not saved. Free some space and try again."
    ) -> None:
        super().__init__(message)


def printable(path: str | bytes | Path) -> str:
    return os.fsencode(path).decode(errors="replace")


def digest_of(file: str) -> str:
    return file.partition("/")[0]


def name_of(file: str) -> str:
    return file.partition("/")[2]


class FileStore:
    """Files are known as "digest/name": the content tells them apart, and messages still show the clerk's name."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def path(self, file: str) -> Path:
        return self._folder / file

    def keep(self, original: Path) -> str:
        """The copy is what is hashed, so its name fits it even if the original is changing."""
        draft = self._folder / f".{uuid.uuid4().hex}.part"
        try:
            with open_bytes(original) as source, _noticing_a_full_disk(), draft.open("wb") as copy:
                shutil.copyfileobj(source, copy)
                copy.flush()
                os.fsync(copy.fileno())  # the original may be thrown away as soon as this is listed
            file = f"{file_digest(draft)[:32]}/{printable(original.name)}"
            if not self.path(file).exists():
                self.path(file).parent.mkdir(exist_ok=True)
                draft.replace(self.path(file))
        except OSError as error:
            raise UnreadableFile(f"{printable(original.name)} could not be copied: {error.strerror}.") from error
        finally:
            draft.unlink(missing_ok=True)
        return file

    def keep_each(self, originals: Mapping[_Id, Path]) -> dict[_Id, str | StudioError]:
        """One bad file does not stop the others."""
        copies: dict[_Id, str | StudioError] = {}
        for key, original in originals.items():
            try:
                copies[key] = self.keep(original)
            except UnreadableFile as error:
                copies[key] = error
        return copies

    def name_for_model(self) -> str:
        """A name that nothing has yet, so that training never writes over the last good model."""
        return f"{uuid.uuid4().hex}.gctemplate"

    def remove_all_but(self, files: Set[str]) -> None:
        wanted = {digest_of(file) for file in files}
        for entry in self._folder.iterdir():
            if entry.name in wanted:
                continue
            if entry.is_dir():
                shutil.rmtree(entry, ignore_errors=True)
            else:
                entry.unlink()


@contextmanager
def _noticing_a_full_disk() -> Iterator[None]:
    """That is no fault of the file's, and the next would fare no better."""
    try:
        yield
    except OSError as error:
        if error.errno == errno.ENOSPC:
            raise DiskFull from error
        raise
