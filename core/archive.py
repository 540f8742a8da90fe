"""Reading a zip that came from elsewhere. No name in it is used as a path unchecked, and no size is believed."""

import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from core.errors import StudioError


class Damaged(Exception):
    pass


class _Header(msgspec.Struct):
    format: int


class Archive:
    def __init__(self, path: Path, content: zipfile.ZipFile) -> None:
        self._path, self._content = path, content
        self.sizes = {entry.filename: entry.file_size for entry in content.infolist()}
        for entry in content.infolist():
            if {"", ".", ".."} & set(entry.filename.removesuffix("/").split("/")):
                raise Damaged("it holds a file with an unsafe name")
            # Other methods unpack without a bound, whatever size they state.
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or entry.flag_bits & 1:
                raise Damaged("it was packed by another program")

    def read(self, name: str, most_bytes: int) -> bytes:
        self.require(name, most_bytes)
        with self._content.open(name) as entry:
            return entry.read(self.sizes[name] + 1)

    def read_description(self, name: str, most_bytes: int, known_format: int) -> bytes:
        description = self.read(name, most_bytes)
        if msgspec.json.decode(description, type=_Header).format > known_format:
            raise StudioError(f"{self._path} was saved by a newer GC Studio. Update this one to open it.")
        return description

    def copy(self, name: str, target: Path) -> None:
        with self._content.open(name) as entry, target.open("wb") as file:
            shutil.copyfileobj(entry, file, 1 << 20)

    def require(self, name: str, most_bytes: int) -> None:
        if name not in self.sizes:
            raise Damaged(f"{name} is missing from it")
        if self.sizes[name] > most_bytes:
            raise Damaged(f"{name} in it is too large")


@contextmanager
def open_archive(path: Path, what: str) -> Iterator[Archive]:
    """Puts whatever is wrong with the file into a clerk's words. `what` it should be is such as "template"."""
    refusal = f"{path} is not a GC Studio {what}, or it is damaged"
    try:
        with zipfile.ZipFile(path) as content:
            yield Archive(path, content)
    except OSError as error:
        raise StudioError(f"{path} cannot be opened: {error.strerror or error}.") from error
    except Damaged as error:
        raise StudioError(f"{refusal}: {error}.") from error
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        NotImplementedError,
        RecursionError,
        UnicodeDecodeError,
        msgspec.MsgspecError,
    ) as error:
        raise StudioError(f"{refusal}.") from error
