"""Times the Python API in one process, which loads the models only once. CPU time leaves out the readers."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product, repeat
from pathlib import Path

from workload import print_row, workload

import gc_studio
from core.reading.files import read_document
from core.routing.groups import group_looks
from core.routing.look import look_of
from core.routing.shelf import Shelf, templates_in


@contextmanager
def timed(name: str, count: int = 0) -> Iterator[None]:
    start, cpu = time.perf_counter(), time.process_time()
    yield
    seconds = time.perf_counter() - start
    print_row(name, seconds, time.process_time() - cpu, count / seconds if count else "")


def route(name: str, templates: Path, pile: Path) -> None:
    documents = {path: read_document(path) for path in pile.iterdir()}
    with timed(f"open {name.partition(', ')[2]}, first time"):
        router = Shelf(templates_in(templates)).router
    with timed(f"route, {name}", len(documents)):
        looks = {path: look_of(document) for path, document in documents.items()}
        routes = {path: router.route(look) for path, look in looks.items()}
    right = sum(route == (path.stem.partition("-")[0], None) for path, route in routes.items())
    print_row(f"  {right} of {len(routes)} right and unflagged")
    for pile_of in (list(looks.values()), 10 * list(looks.values())):
        with timed(f"  group {len(pile_of)} as unsorted", len(pile_of)):
            group_looks(pile_of)


def main() -> None:
    with workload(__doc__) as work:
        print_row("", "seconds", "CPU s", "a second")
        with timed("first train, with imports and loading"):
            gc_studio.train(work.labels(1, first_seed=0))
        for name, labels in work.trainings():
            with timed(name):
                gc_studio.train(labels, work.folder / "trained.gctemplate")
        with timed("load"):
            template = gc_studio.load(work.folder / "trained.gctemplate")
        with timed("evaluate, 1 x 1 page, read before"):
            gc_studio.evaluate(template, labels)
        results: list[gc_studio.Result] = []
        for name, path, pages in work.extractions():
            with timed(name, pages):
                results += gc_studio.extract(template, path)
        for name, templates, pile, pages in work.piles(work.folder / "trained.gctemplate"):
            route(name, templates, pile)
            with timed(f"extract, {name}, read before", pages):
                list(gc_studio.extract(templates, pile))
        for count, suffix in product((200,) if work.quick else (1_000, 10_000), (".csv", ".xlsx", ".jsonl")):
            with timed(f"export, {count} documents, {suffix}", count):
                gc_studio.export(repeat(results[0], count), template, work.folder / f"out{suffix}")


if __name__ == "__main__":
    main()
