"""Times each function of the Python API in one process, which loads the models only once."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import repeat

from workload import print_row, workload

import gc_studio


@contextmanager
def timed(name: str, count: int = 0) -> Iterator[None]:
    start, cpu = time.perf_counter(), time.process_time()
    yield
    seconds = time.perf_counter() - start
    print_row(name, seconds, time.process_time() - cpu, count / seconds if count else "")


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
        count = 200 if work.quick else 10_000
        for suffix in (".csv", ".xlsx", ".jsonl"):
            with timed(f"export, {count} documents, {suffix}", count):
                gc_studio.export(repeat(results[0], count), template, work.folder / f"out{suffix}")


if __name__ == "__main__":
    main()
