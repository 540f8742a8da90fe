"""From a read file to its results: split, route, extract."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from core.document import Document
from core.routing.look import look_from, look_of
from core.routing.router import Route
from core.routing.shelf import Shelf
from core.routing.splitting import Part, split_pages
from core.routing.survey import Survey, survey_pages
from core.schema import Result
from core.text import joined


class Planned(NamedTuple):
    """One document of a file."""

    pages: tuple[int, ...] | None  # None for the whole file
    template: str | None
    route_doubt: str | None = None
    cut_doubt: str | None = None


def plan(
    shelf: Shelf,
    document: Document,
    *,
    template: str | None = None,
    pages: Sequence[int] | None = None,
    surveys: Sequence[Survey] | None = None,
) -> list[Planned]:
    """The documents in a file and their templates. It needs no model.

    A given `template` is used in place of routing. Given `pages` are one document, and the rest of the file is left
    out. `surveys` are the pages' own, if another process has made them.
    """
    count = len(document.pages)
    if pages is not None or count == 1:
        parts = [Part(tuple(pages or range(count)))]
    else:
        surveys = surveys or survey_pages(document)
        parts = split_pages(surveys, shelf.router.knows)
    planned = []
    for part in parts:
        if template is not None:
            route = Route(template)
        else:
            look = look_from(surveys[page].sheet for page in part.pages) if surveys else look_of(document, part.pages)
            route = shelf.router.route(look)
        own = part.pages if len(part.pages) < count else None
        planned.append(Planned(own, route.template, route.doubt, part.doubt))
    return planned


def extract_planned(shelf: Shelf, document: Document, source: str, planned: Planned) -> Result:
    """Page numbers stay those of the whole file."""
    result = Result(source, "review")
    if planned.template is not None:
        result = shelf.extractor(planned.template).extract(document, source, planned.pages)
    if doubts := joined(planned.route_doubt, planned.cut_doubt):
        result = replace(result, status="review", message=joined(doubts, result.message))
    return replace(result, template=planned.template, pages=planned.pages)
