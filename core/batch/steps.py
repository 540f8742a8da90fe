"""What is done with one input: reading it, which needs no model, and then extracting its documents."""

import hashlib
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import msgspec

from core.document import Document
from core.errors import ModelUnavailable, StudioError
from core.extraction.identity import identity
from core.given import read_given_document
from core.json_lines import Line
from core.reading.files import file_digest, page_sizes, read_document
from core.routing.pipeline import Planned, extract_planned, plan
from core.routing.shelf import Shelf
from core.routing.survey import Survey, survey_pages
from core.schema import OcrEngine, Result

_log = logging.getLogger(__name__)
_one_at_a_time = threading.Lock()  # the models of a process are shared, and not made for several threads


class Input(NamedTuple):
    source: str  # as the user spelt it
    content: Path | Line | StudioError  # the error of a file of given documents that could not be opened


class Order(NamedTuple):
    shelf: Shelf
    template: str | None  # None asks for routing
    engines: tuple[OcrEngine, ...]  # those that the templates use, the commonest first


class Reading(NamedTuple):
    document: Document
    digest: str
    surveys: list[Survey] | None


class Outcome(NamedTuple):
    """A result, and what its duplicates would share with it."""

    result: Result
    digest: str | None = None
    identity: str | None = None


def read(
    content: Path | Line | StudioError,
    ocr: OcrEngine,
    routed: bool,
    within: Callable[[int], AbstractContextManager[object]] | None = None,
) -> Reading:
    """`within` limits the time, given a number of pages."""
    if isinstance(content, StudioError):
        raise content
    if isinstance(content, Line):
        document = read_given_document(content)[1]
        digest = hashlib.sha256(msgspec.msgpack.encode(document)).hexdigest()
    else:
        with within(1) if within else nullcontext():
            digest, count = file_digest(content), len(page_sizes(content)) if within else 0
        with within(count + 1) if within else nullcontext():
            document = read_document(content, ocr)
    return Reading(document, digest, survey_pages(document) if routed or len(document.pages) > 1 else None)


def extract(order: Order, given: Input, reading: Callable[[], Reading]) -> Iterator[Outcome]:
    """At least one outcome, whatever goes wrong. Only a failure that no other input would escape is raised."""
    try:
        (document, digest, _), ocr, parts = planned(order, given, reading())
    except Exception as error:
        yield Outcome(failure(given.source, error))
        return
    for part in parts:
        try:
            yield _outcome(order.shelf, given, document, ocr, part)._replace(digest=digest)
        except Exception as error:
            yield Outcome(replace(failure(given.source, error), template=part.template, pages=part.pages))


def read_and_extract(order: Order, given: Input) -> list[Outcome]:
    """The whole job, for an executor."""
    with _one_at_a_time:
        for fault in order.shelf.cards()[1].values():
            raise ModelUnavailable(f"A worker must find the templates under the same paths as this PC. {fault}")
        return list(extract(order, given, lambda: read(given.content, order.engines[0], order.template is None)))


def failure(source: str, error: Exception) -> Result:
    if isinstance(error, ModelUnavailable):
        raise error  # no other file would fare better
    if isinstance(error, StudioError):
        return Result(source, "failed", str(error))
    if isinstance(error, MemoryError):
        return Result(source, "failed", "There is not enough memory for this document.")
    _log.error("Extraction failed on %s", source, exc_info=error)
    return Result(source, "failed", f"GC Studio ran into a fault of its own on this document: {error!r}")


def planned(order: Order, given: Input, reading: Reading) -> tuple[Reading, OcrEngine, list[Planned]]:
    """A scan that no template claims may be in a script that only another template's engine reads."""
    parts = plan(order.shelf, reading.document, template=order.template, surveys=reading.surveys)
    if _is_scanned(reading.document) and not any(part.template for part in parts):
        for ocr in order.engines[1:]:
            again = read(given.content, ocr, routed=True)
            others = plan(order.shelf, again.document, surveys=again.surveys)
            if any(part.template for part in others):
                return again, ocr, others
    return reading, order.engines[0], parts


def _outcome(shelf: Shelf, given: Input, document: Document, read_by: OcrEngine, part: Planned) -> Outcome:
    if part.template is None:
        return Outcome(extract_planned(shelf, document, given.source, part))
    card = shelf.card(part.template)
    if card.ocr != read_by and _is_scanned(document):
        document = read(given.content, card.ocr, routed=False).document
    result = extract_planned(shelf, document, given.source, part)
    # A doubtful document may be another supplier's, and a doubtful number may be any number on the page.
    doubtful = result.message or any(value.flags for value in result.values if value.key == card.rules.identifier)
    same = None if doubtful else identity(card.keys, card.rules.identifier, result.values)
    return Outcome(result, identity=same and f"{same} {part.template}")


def _is_scanned(document: Document) -> bool:
    return any(page.origin == "ocr" for page in document.pages)
