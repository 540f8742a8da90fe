"""What a reader process does with a file: read it into the cache, split it and route it. It never loads torch."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from core.document import Document
from core.jobs.tasks import reading
from core.layout.wording import letters
from core.progress import Progress
from core.routing.look import encode_look, look_of
from core.routing.pipeline import Planned, plan
from core.routing.shelf import Shelf
from core.schema import OcrEngine
from core.workspace.placement import Placement

_HEADING_WORDS = 3
Models = Mapping[int, tuple[str, Path]]  # by template id: its name and its model's file


class Order(NamedTuple):
    path: Path
    ocr: OcrEngine
    template_id: int | None  # None asks for routing
    pages: tuple[int, ...] | None
    cut: bool  # its pages are settled
    seconds_a_page: float  # after which the file is taken to hang


def place(order: Order, models: Models, progress: Progress) -> list[Placement]:
    document = reading(order.path, order.ocr, order.seconds_a_page)
    names = {name: template_id for template_id, (name, _) in models.items()}
    shelf = Shelf(dict(models.values()))
    template = None if order.template_id is None else models[order.template_id][0]
    pages = (order.pages or range(len(document.pages))) if order.cut else None
    return [
        Placement(part.pages, names[part.template], part.doubt)
        if part.template is not None
        else _unclaimed(document, part)
        for part in plan(shelf, document, template=template, pages=pages)
    ]


def _unclaimed(document: Document, part: Planned) -> Placement:
    look = look_of(document, part.pages)
    pages = (document.pages[number] for number in part.pages or range(len(document.pages)))
    # A look keeps bare letters, and a name needs its capitals and accents back.
    printed = {
        letters(word.text): word.text.strip(",.:") for word in next((p.words for p in pages if p.words), ())[::-1]
    }
    words = look.sheets[0].letterhead[:_HEADING_WORDS] if look.sheets else ()
    heading = " ".join(printed.get(word, word.title()) for word in words)
    return Placement(part.pages, None, part.doubt, encode_look(look), heading)
