"""Documents that another OCR has read, given as words and boxes in JSON Lines."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from core.document import Box, Document, Page, Word
from core.errors import UnreadableFile
from core.json_lines import Line, read_lines

_FAR = 1e7  # beyond any page; the bound also keeps out "nan" and "inf"
Coordinate = Annotated[float, Meta(ge=-_FAR, le=_FAR)]
Corners = tuple[Coordinate, Coordinate, Coordinate, Coordinate]
_Length = Annotated[float, Meta(gt=0, le=_FAR)]

BOX_FORMAT = "Boxes are [x0, y0, x1, y1] from the top left of the page"


class _Word(Struct, gc=False):
    text: str | None
    box: Corners
    line: int | None = None


class GivenPage(Struct):
    width: _Length
    height: _Length
    words: list[_Word]


class _Named(Struct):
    id: str | int | None = None


class _GivenDocument(Struct):
    pages: list[GivenPage]


def read_given_documents(path: Path) -> Iterator[tuple[str, Document]]:
    """Each document of a .jsonl or .jsonl.gz file, with its id. A bad line raises UnreadableFile."""
    return map(read_given_document, read_lines(path))


def read_given_document(line: Line) -> tuple[str, Document]:
    return name_of(line), to_document(line.decode(_GivenDocument).pages, line)


def name_of(line: Line) -> str:
    """The document's id or, where the line gives none, its place in the file."""
    try:
        name = line.decode(_Named).id
    except UnreadableFile:
        name = None
    return line.place if name is None else str(name)


def to_document(pages: Sequence[GivenPage], line: Line) -> Document:
    if not pages:
        raise line.error("the document has no pages")
    return Document(tuple(_page(page, number, line) for number, page in enumerate(pages)))


def to_box(corners: Corners) -> Box:
    """Any two opposite corners will do, as a drag in any direction gives them."""
    x0, y0, x1, y1 = corners
    return Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))


def ends_in_a_size(corners: Corners) -> bool:
    """Whether this is [x, y, width, height]: the last number is too small to be the other edge of some text."""
    return corners[3] < corners[1] / 2


def _page(page: GivenPage, number: int, line: Line) -> Page:
    words = tuple(
        Word(text, to_box(word.box), line=word.line)
        for word in page.words
        if (text := " ".join((word.text or "").replace("\0", "").split()))
    )
    if 2 * sum(ends_in_a_size(word.box) for word in page.words) > len(page.words):
        raise line.error(f"the boxes on page {number} seem to end in a width and a height. {BOX_FORMAT}")
    if 2 * sum(word.box.x0 > page.width or word.box.y0 > page.height for word in words) > len(words):
        raise line.error(f"most words lie outside page {number}. Give its width and height in the units of its boxes")
    return Page(page.width, page.height, words)
