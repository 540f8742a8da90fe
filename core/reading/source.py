"""Opens a file as what its content says it is, whatever its name."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from io import BufferedReader
from pathlib import Path

from core.errors import UnreadableFile
from core.reading import limits
from core.reading.images import ImageFile
from core.reading.pdf import PdfFile


@contextmanager
def open_bytes(path: Path) -> Iterator[BufferedReader]:
    try:
        if path.is_dir():
            raise UnreadableFile("This is a folder, not a file.")
        limits.check_bytes(path.stat().st_size)
        with path.open("rb") as stream:
            yield stream
    except FileNotFoundError as error:
        raise UnreadableFile("The file was not found. It may have been moved or renamed.") from error
    except OSError as error:
        raise UnreadableFile(f"The file could not be opened: {error.strerror}.") from error


def open_source(path: Path) -> closing[PdfFile | ImageFile]:
    with open_bytes(path) as stream:
        is_pdf = b"%PDF-" in stream.read(1024)  # the format allows other bytes before its header
    return closing(PdfFile(path) if is_pdf else ImageFile(path))
