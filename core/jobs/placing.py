"""What a reader process does with a file: read it into the cache, split it and route it. It never loads torch."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from core.jobs.tasks import reading
from core.progress import Progress
from core.reading.threads import use_threads
from core.routing.look import encode_look, look_of
from core.routing.router import Route
from core.routing.shelf import Shelf
from core.routing.splitting import Part, split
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
    count = len(document.pages)
    shelf, ids = _shelf(tuple(models.values())), {name: one for one, (name, _) in models.items()}
    placements = []
    for part in [Part(order.pages or tuple(range(count)))] if order.cut else split(document):
        pages = part.pages if len(part.pages) < count else None
        if order.template_id is not None:
            placements.append(Placement(pages, order.template_id, part.doubt))
            continue
        look = look_of(document, part.pages)
        route: Route = shelf.router.route(look)
        doubt = " ".join(filter(None, (route.doubt, part.doubt))) or None
        placements.append(Placement(pages, ids.get(route.template or ""), doubt, encode_look(look)))
    return placements


@lru_cache(maxsize=2)
def _shelf(models: tuple[tuple[str, Path], ...]) -> Shelf:
    return Shelf(dict(models))
