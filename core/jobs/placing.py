"""What a reader process does with a file: read it into the cache, split it and route it. It never loads torch."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from core.jobs.tasks import reading
from core.progress import Progress
from core.reading.threads import use_threads
from core.routing.look import encode_look, look_of
from core.routing.pipeline import plan
from core.routing.shelf import Shelf
from core.schema import OcrEngine
from core.workspace.queue import Pages, Placement

Models = Mapping[int, tuple[str, Path]]  # by template id: its name and its model's file


class Order(NamedTuple):
    path: Path
    ocr: OcrEngine
    template_id: int | None  # None asks for routing
    pages: Pages
    cut: bool  # its pages are settled
    seconds_a_page: float  # after which the file is taken to hang


def place(order: Order, models: Models, progress: Progress) -> list[Placement]:
    use_threads(1)
    document = reading(order.path, order.ocr, order.seconds_a_page)
    names = {name: template_id for template_id, (name, _) in models.items()}
    shelf = Shelf(dict(models.values()))
    template = None if order.template_id is None else models[order.template_id][0]
    pages = (order.pages or range(len(document.pages))) if order.cut else None
    return [
        Placement(part.pages, names[part.template], part.doubt)
        if part.template is not None
        else Placement(part.pages, None, part.doubt, encode_look(look_of(document, part.pages)))
        for part in plan(shelf, document, template=template, pages=pages)
    ]
