"""Many files through one template. One bad file never stops the rest, and each gets a result."""

import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from core.errors import ModelUnavailable, StudioError, UnreadableFile
from core.given import name_of, read_given_document
from core.json_lines import Line, is_json_lines, read_lines
from core.progress import Progress, silent
from core.reading.files import SUFFIXES, read_document
from core.schema import Result

if TYPE_CHECKING:
    from core.extraction.extractor import Extractor

_log = logging.getLogger(__name__)
_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx")


def find_documents(paths: Iterable[Path]) -> list[Path]:
    return [Path(source) for source in find_sources(map(str, paths))[0]]


def find_sources(given: Iterable[str]) -> tuple[list[str], list[str]]:
    """The files to extract, spelt as they were given, and the files in folders that are not documents.

    Whatever is named outright is kept, readable or not, so that its result says what is wrong with it.
    """
    sources: list[str] = []
    others: list[str] = []
    for source in given:
        if not (source and os.path.isdir(source)):  # noqa: PTH112  Path.is_dir raises where access is denied
            sources.append(source)
            continue
        for found, listed in _walk(source, set()):
            (sources if not listed or Path(found).suffix.lower() in SUFFIXES else others).append(found)
    return list(dict.fromkeys(sources)), others


def extract_sources(extractor: "Extractor", sources: Sequence[str], progress: Progress = silent) -> Iterator[Result]:
    """A result for each file, or for each line of a file of given documents."""
    for done, source in enumerate(sources):
        progress(f"Extracting {done + 1} of {len(sources)}", done / len(sources))
        if is_json_lines(path := Path(source)):
            for count, result in enumerate(_extract_lines(extractor, path, source), 1):
                progress(f"Extracted {count} from {path.name}", None)
                yield result
        else:
            yield extract_file(extractor, path, source)


def extract_file(extractor: "Extractor", path: Path, source: str) -> Result:
    ocr = extractor.template.settings.ocr
    return _attempt(source, lambda: extractor.extract(read_document(path, ocr), source))


def _extract_lines(extractor: "Extractor", path: Path, source: str) -> Iterator[Result]:
    line = None
    try:
        for line in read_lines(path):
            yield _extract_line(extractor, line)
        if line is None:
            raise UnreadableFile("The file is empty.")
    except UnreadableFile as error:
        yield Result(source, "failed", str(error))


def _extract_line(extractor: "Extractor", line: Line) -> Result:
    try:
        name, document = read_given_document(line)
    except UnreadableFile as error:
        return Result(name_of(line), "failed", str(error))
    return _attempt(name, lambda: extractor.extract(document, name))


def _attempt(source: str, extract: Callable[[], Result]) -> Result:
    try:
        return extract()
    except ModelUnavailable:
        raise  # no other file would fare better
    except StudioError as error:
        return Result(source, "failed", str(error))
    except MemoryError:
        return Result(source, "failed", "There is not enough memory for this document.")
    except Exception as error:
        _log.exception("Extraction failed on %s", source)
        return Result(source, "failed", f"GC Studio ran into a fault of its own on this document: {error!r}")


def _walk(folder: str, visited: set[str]) -> Iterator[tuple[str, bool]]:
    """The visible files under a folder, in a file manager's order. False marks a folder that cannot be listed."""
    if (real := os.path.realpath(folder)) in visited:  # a link may lead back up
        return
    visited.add(real)
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: _natural(entry.name))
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


def _natural(name: str) -> tuple[list[str | int], str]:
    """Puts "scan 2" before "scan 10"."""
    return [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", name.casefold())], name
