"""From a read file to its results: split, route, extract."""

from collections.abc import Sequence
from dataclasses import replace

from core.document import Document
from core.routing.look import look_of
from core.routing.router import Route
from core.routing.shelf import Shelf
from core.routing.splitting import parts_at, split
from core.schema import Result


def extract_document(
    shelf: Shelf,
    document: Document,
    source: str,
    *,
    template: str | None = None,
    cuts: Sequence[int] | None = None,
    pages: Sequence[int] | None = None,
) -> list[Result]:
    """A result for each document in the file. Page numbers stay those of the whole file.

    A given `template` is used in place of routing. Given `cuts`, the pages on which a new document begins, are used
    in place of splitting. Given `pages` are one document, and the rest of the file is left out.
    """
    count = len(document.pages)
    parts = split(document) if cuts is None and pages is None else parts_at(cuts or (), count)
    results = []
    for part in parts:
        own = tuple(pages or part.pages)
        route = Route(template) if template is not None else shelf.router.route(look_of(document, own))
        some = own if len(own) < count else None
        result = Result(source, "review")
        if route.template is not None:
            result = shelf.extractor(route.template).extract(document, source, some)
        if doubts := [doubt for doubt in (route.doubt, part.doubt) if doubt]:
            result = replace(result, status="review", message=" ".join(filter(None, [result.message, *doubts])))
        results.append(replace(result, template=route.template, pages=some))
    return results
