"""JSON Lines input, plain or gzipped, with errors that name the line."""

import gzip
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TypeVar

import msgspec

from core.errors import UnreadableFile

Entry = TypeVar("Entry")


@dataclass(frozen=True, slots=True)
class Line:
    place: str  # "labels.jsonl, line 3"
    content: bytes

    def decode(self, shape: type[Entry]) -> Entry:
        try:
            # Lax, so that scripts may write 1.0 or "1" for 1.
            return msgspec.json.decode(self.content.decode("utf-8-sig"), type=shape, strict=False)
        except UnicodeDecodeError:
            raise self.error("the text is not UTF-8. Save the file with that encoding") from None
        except msgspec.ValidationError as error:
            raise self.error(str(error)) from None
        except (msgspec.DecodeError, RecursionError) as error:
            raise self.error(f"{error}. Each line must hold one whole JSON object") from None

    def error(self, cause: str) -> UnreadableFile:
        return UnreadableFile(f"{self.place}: {cause}.")


def is_json_lines(path: Path) -> bool:
    return path.name.lower().endswith((".jsonl", ".jsonl.gz"))


def read_lines(path: Path) -> Iterator[Line]:
    """The lines that are not blank."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rb") as file:
            for number, content in enumerate(chain.from_iterable(map(bytes.splitlines, file)), 1):
                if content.removeprefix(b"\xef\xbb\xbf").strip():
                    yield Line(f"{path}, line {number}", content)
    except (OSError, EOFError, zlib.error) as error:
        raise UnreadableFile(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}.") from None
