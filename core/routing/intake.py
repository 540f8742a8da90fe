"""The first half of a file's way, in the window and on the command line: read, split, route. It needs no model."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import msgspec

from core.document import Document
from core.errors import StudioError
from core.given import read_given_document
from core.json_lines import Line
from core.reading.files import file_digest, read_document
from core.routing.pipeline import Planned, plan
from core.routing.shelf import Shelf
from core.routing.survey import Survey, survey_pages
from core.schema import OcrEngine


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


def read(
    content: Path | Line | StudioError,
    ocr: OcrEngine,
    routed: bool,
    read_file: Callable[[Path, OcrEngine], Document] = read_document,
) -> Reading:
    if isinstance(content, StudioError):
        raise content
    if isinstance(content, Line):
        document = read_given_document(content)[1]
        digest = hashlib.sha256(msgspec.msgpack.encode(document)).hexdigest()
    else:
        document, digest = read_file(content, ocr), file_digest(content)
    return Reading(document, digest, survey_pages(document) if routed or len(document.pages) > 1 else None)


def planned(order: Order, given: Input, reading: Reading) -> tuple[Reading, OcrEngine, list[Planned]]:
    """A scan that no template claims may be in a script that only another template's engine reads."""
    parts = plan(order.shelf, reading.document, template=order.template, surveys=reading.surveys)
    if is_scanned(reading.document) and not any(part.template for part in parts):
        for ocr in order.engines[1:]:
            again = read(given.content, ocr, routed=True)
            others = plan(order.shelf, again.document, surveys=again.surveys)
            if any(part.template for part in others):
                return again, ocr, others
    return reading, order.engines[0], parts


def is_scanned(document: Document) -> bool:
    return any(page.origin == "ocr" for page in document.pages)
