"""Extracts the documents of one input, and turns whatever goes wrong into a result."""

import logging
import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from core.document import Document
from core.errors import ModelUnavailable, StudioError
from core.extraction.identity import sure_identity
from core.routing.intake import Input, Order, Reading, is_scanned, planned, read
from core.routing.pipeline import Planned, extract_planned
from core.routing.shelf import Shelf
from core.schema import OcrEngine, Result

_log = logging.getLogger(__name__)
_one_at_a_time = threading.Lock()  # a process has one OCR engine, and an executor may have many threads


class Outcome(NamedTuple):
    """A result, and what its duplicates would share with it."""

    result: Result
    digest: str | None = None
    identity: str | None = None


def steps(order: Order, given: Input, reading: Callable[[], Reading]) -> list[Callable[[], Outcome]]:
    """One for each document, and at least one whatever goes wrong. They may run at once, in threads."""
    try:
        (document, digest, _), ocr, parts = planned(order, given, reading())
    except Exception as error:
        return [partial(Outcome, failure(given.source, error))]

    def step(part: Planned) -> Outcome:
        try:
            return _outcome(order.shelf, given, document, ocr, part)._replace(digest=digest)
        except Exception as error:
            return Outcome(replace(failure(given.source, error), template=part.template, pages=part.pages))

    return [partial(step, part) for part in parts]


def read_and_extract(order: Order, given: Input) -> list[Outcome]:
    """The whole job, for an executor."""
    for fault in order.shelf.cards()[1].values():
        raise ModelUnavailable(f"A worker must find the templates under the same paths as this PC. {fault}")
    reading = partial(read, given.content, order.engines[0], order.template is None)
    with _one_at_a_time:
        return [step() for step in steps(order, given, reading)]


def failure(source: str, error: Exception) -> Result:
    """Only a failure that no other input would escape is raised."""
    if isinstance(error, ModelUnavailable):
        raise error
    if isinstance(error, StudioError):
        return Result(source, "failed", str(error))
    if isinstance(error, MemoryError):
        return Result(source, "failed", "There is not enough memory for this document.")
    _log.error("Extraction failed on %s", source, exc_info=error)
    return Result(source, "failed", f"GC Studio ran into a fault of its own on this document: {error!r}")


def _outcome(shelf: Shelf, given: Input, document: Document, read_by: OcrEngine, part: Planned) -> Outcome:
    if part.template is None:
        return Outcome(extract_planned(shelf, document, given.source, part))
    card = shelf.card(part.template)
    if card.ocr != read_by and is_scanned(document):
        document = read(given.content, card.ocr, routed=False).document
    result = extract_planned(shelf, document, given.source, part)
    same = sure_identity(card.keys, card.rules.identifier, result.values, result.message)
    return Outcome(result, identity=same and f"{same} {part.template}")
