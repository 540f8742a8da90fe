"""From the paths that were given to the files to read."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from core.errors import StudioError
from core.reading.files import SUFFIXES
from core.text import natural

_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx")


def find_documents(paths: Iterable[Path]) -> list[Path]:
    return [Path(source) for source in find_sources(map(str, paths))[0]]


def find_sources(given: Iterable[str], required: bool = False) -> tuple[list[str], list[str]]:
    """The files to extract, spelt as they were given, and the files in folders that are not documents.

    Whatever is named outright is kept, readable or not, so that its result says what is wrong with it.
    """
    given = list(given)
    sources: list[str] = []
    others: list[str] = []
    for source in given:
        if not (source and os.path.isdir(source)):  # noqa: PTH112  Path.is_dir raises where access is denied
            sources.append(source)
            continue
        for found, listed in _walk(source, set()):
            (sources if not listed or Path(found).suffix.lower() in SUFFIXES else others).append(found)
    if required and not sources:
        raise StudioError(f"There is no PDF or image in {', '.join(given) or 'an empty list of paths'}.")
    return list(dict.fromkeys(sources)), others


def _walk(folder: str, visited: set[str]) -> Iterator[tuple[str, bool]]:
    """The visible files under a folder, in a file manager's order. False marks a folder that cannot be listed."""
    if (real := os.path.realpath(folder)) in visited:  # a link may lead back up
        return
    visited.add(real)
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: (natural(entry.name), entry.name))
    except OSError:
        yield folder, False
        return
    for entry in entries:
        if entry.name.startswith((".", "~$")) or entry.name.lower() in _SYSTEM_FILES:
            continue
        if os.path.isdir(entry):  # noqa: PTH112
            yield from _walk(entry.path, visited)
        else:
            yield entry.path, True
