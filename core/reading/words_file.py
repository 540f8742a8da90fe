"""A sample that came in a template without its image: all there is of it is what was read."""

from dataclasses import replace
from pathlib import Path

import msgspec

from core.document import Document
from core.errors import UnreadableFile

WORDS_SUFFIX = ".gcwords"


def write_words(document: Document, path: Path) -> None:
    path.write_bytes(msgspec.json.encode(replace(document, file=None)))


def read_words(path: Path) -> Document:
    try:
        return replace(msgspec.json.decode(path.read_bytes(), type=Document), file=None)
    except (OSError, msgspec.DecodeError) as error:
        raise UnreadableFile("The words of this sample are missing or damaged. Import its template again.") from error
