"""Approved documents on their way from the database, which only the window may read, to a process that writes them."""

import pickle
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import msgspec

from core.export import check_export, write
from core.export.destination import explaining, flush, start_draft
from core.export.profile import Profile
from core.progress import Progress
from core.schema import Key, Result, Value

# A document as it is stored: its template's id, its source, and the JSON of its pages and of its values by field id.
Stored = tuple[int, str, bytes, bytes]

_decode_pages = msgspec.json.Decoder(tuple[int, ...] | None).decode
_decode_values = msgspec.json.Decoder(dict[str, tuple[Value, ...]]).decode


@dataclass(frozen=True, slots=True)
class Shape:
    """A template's name, and its keys by field id."""

    name: str
    keys: dict[str, Key]


def keys_by_name(shapes: Mapping[int, Shape]) -> dict[str, list[Key]]:
    return {shape.name: list(shape.keys.values()) for shape in shapes.values()}


def results_of(documents: Iterable[Stored], shapes: Mapping[int, Shape]) -> Iterator[Result]:
    for template_id, source, pages, stored in documents:
        shape, by_id, values = shapes[template_id], _decode_values(stored), []
        for field_id, key in shape.keys.items():
            for value in by_id.get(field_id, ()):
                if value.text is not None:
                    object.__setattr__(value, "key", key.name)  # nothing else holds it yet, and a copy is slow
                    values.append(value)
        yield Result(source, "ok", None, tuple(values), shape.name, _decode_pages(pages))


def append(documents: list[Stored], spool: BinaryIO) -> None:
    pickle.dump(documents, spool)


def write_draft(
    spool: Path, count: int, shapes: Mapping[int, Shape], profile: Profile, path: Path, draft: Path, progress: Progress
) -> list[str]:
    """Writes what is to become `path`, and returns its control totals."""

    def spooled(file: BinaryIO) -> Iterator[Stored]:
        done = told = 0
        while done < count:
            documents = pickle.load(file)
            yield from documents
            if (done := done + len(documents)) >= told + 500:
                progress("", (told := done) / count)

    check_export(path)
    with explaining(path), spool.open("rb") as file:
        start_draft(draft, path)
        totals = write(
            results_of(spooled(file), shapes), keys_by_name(shapes), profile, path.suffix, draft, spool.parent
        )
        flush(draft)
    spool.unlink()  # a large one takes too long for the window to do it
    return totals.lines()
