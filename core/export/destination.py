"""Finding out before the work starts that its outcome can be saved."""

import errno
import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from core.errors import StudioError
from core.storage import replacing


def check_destination(path: Path, suffixes: Sequence[str] = (), inputs: Iterable[Path] = ()) -> None:
    if suffixes and path.suffix.lower() not in suffixes:
        raise StudioError(f"The name {path} must end in {' or '.join(suffixes)}.")
    with explaining(path):
        if not path.parent.is_dir():
            raise StudioError(f"{path} cannot be written: there is no folder {path.parent}.")
        if path.is_dir():
            raise StudioError(f"{path} cannot be written: a folder has that name.")
        if path.exists():
            for given in inputs:
                with suppress(OSError):  # an input that is missing gets its own message
                    if path.samefile(given):
                        raise StudioError(f"{path} is one of the inputs, so it is left alone. Choose another name.")
            path.open("r+b").close()  # fails while Excel has it open
        tempfile.TemporaryFile(dir=path.resolve().parent).close()


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """Yields a draft that takes the place of `path`, and puts a failure to write it into a clerk's words."""
    with explaining(path), replacing(path.resolve()) as draft:
        start_draft(draft, path)
        yield draft
        flush(draft)


def start_draft(draft: Path, path: Path) -> None:
    """A file that was kept private stays so."""
    draft.touch(path.stat().st_mode & 0o777 | 0o200 if path.exists() else 0o666)


def flush(draft: Path) -> None:
    """Without this, a power cut could leave the name with no content. A full network drive may also tell only now."""
    with draft.open("r+b") as file:
        os.fsync(file.fileno())


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except PermissionError:
        raise StudioError(
            f"{path} cannot be written. If it is open in another program, close it there; or choose another place."
        ) from None
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EFBIG):
            raise StudioError(f"{path} cannot be written: the disk is full. Make room, or choose another.") from error
        raise StudioError(f"{path} cannot be written: {error.strerror or error}.") from error
