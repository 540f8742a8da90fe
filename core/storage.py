"""Where files live, and how they are written without ever leaving half of one."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    """The folder for the workspace and the caches."""
    return Path(os.environ.get("GC_STUDIO_HOME") or user_data_path("GC Studio", appauthor=False))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a sibling to write, which takes the place of `path` only if the block succeeds."""
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def trim(folder: Path, most_bytes: int) -> None:
    """Removes a cache's oldest files, until the rest are within the limit."""
    files = []
    for path in folder.iterdir():
        with suppress(OSError):  # another process may be trimming too
            status = path.stat()
            files.append((status.st_mtime, status.st_size, path))
    kept = 0
    for _, size, path in sorted(files, reverse=True):
        kept += size
        if kept > most_bytes:
            with suppress(OSError):
                path.unlink()
