"""What a reader process does with a file: read it into the cache, split it and route it. It never loads torch."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from core.document import Document
from core.jobs.process import deadline
from core.jobs.tasks import reading
from core.layout.wording import letters
from core.progress import Progress
from core.routing import intake
from core.routing.look import encode_look, look_of
from core.routing.pipeline import Planned, plan
from core.routing.shelf import Shelf
from core.schema import OcrEngine
from core.workspace.documents.placement import Placement

_HEADING_WORDS = 3
Models = Mapping[int, tuple[str, Path]]  # by template id: its name and its model's file


class Request(NamedTuple):
    path: Path
    ocr: OcrEngine  # of its template, if that is known
    template_id: int | None  # None asks for routing
    pages: tuple[int, ...] | None
    cut: bool  # its pages are settled
    seconds_a_page: float  # after which the file is taken to hang


def place(request: Request, models: Models, progress: Progress) -> list[Placement]:
    shelf, ids = Shelf(dict(models.values())), {name: template_id for template_id, (name, _) in models.items()}
    template = None if request.template_id is None else models[request.template_id][0]
    engines = tuple(shelf.engines()) if template is None else (request.ocr,)
    document = reading(request.path, engines[0], request.seconds_a_page)
    with deadline(request.seconds_a_page * (len(document.pages) + 1)):
        if request.cut:
            parts = plan(shelf, document, template=template, pages=request.pages or range(len(document.pages)))
        else:
            given, read = intake.Input("", request.path), intake.Reading(document, "", None)
            (document, _, _), _, parts = intake.planned(intake.Order(shelf, template, engines), given, read)
    return [_placement(document, part, ids) for part in parts]


def _placement(document: Document, part: Planned, ids: Mapping[str, int]) -> Placement:
    if part.template is not None:
        return Placement(part.pages, ids[part.template], part.route_doubt, part.cut_doubt)
    look = look_of(document, part.pages)
    pages = (document.pages[number] for number in part.pages or range(len(document.pages)))
    # A look keeps bare letters, and a name needs its capitals and accents back.
    printed = {
        letters(word.text): word.text.strip(",.:") for word in next((p.words for p in pages if p.words), ())[::-1]
    }
    words = look.sheets[0].letterhead[:_HEADING_WORDS] if look.sheets else ()
    heading = " ".join(printed.get(word, word.title()) for word in words)
    return Placement(part.pages, None, part.route_doubt, part.cut_doubt, encode_look(look), heading)
