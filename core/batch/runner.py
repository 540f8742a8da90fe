"""Works through inputs in order, with a few of them under way at a time."""

import multiprocessing
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TypeVar

from core.batch.duplicates import checked
from core.batch.readers import Readers, usual_readers
from core.batch.steps import Outcome, failure, read_and_extract, steps
from core.errors import StudioError, UnreadableFile
from core.given import name_of
from core.json_lines import is_json_lines, read_lines
from core.progress import Progress, silent
from core.routing.intake import Input, Order, Reading, read
from core.routing.shelf import Shelf
from core.schema import Result

Started = TypeVar("Started")
_LANES = 2
_READ_AHEAD = 100  # files: enough to keep the readers busy while the model loads
_SENT_AHEAD = 256  # enough to keep a cluster busy
_FEW_FILES = 3


def order_for(shelf: Shelf, template: str | None) -> Order:
    return Order(shelf, template, (shelf.card(template).ocr,) if template is not None else tuple(shelf.engines()))


def extract_sources(
    order: Order,
    sources: Sequence[str],
    progress: Progress = silent,
    *,
    executor: Executor | None = None,
    readers: int | None = None,
) -> Generator[Result, None, None]:
    """A result for each document in each file, and for each line of a file of given documents."""
    firsts: dict[str, str] = {}
    with closing(outcomes(order, sources, progress, executor=executor, readers=readers)) as files:
        for _, own in files:
            for outcome in own:
                yield checked(outcome, firsts)


def outcomes(
    order: Order,
    sources: Sequence[str],
    progress: Progress = silent,
    *,
    executor: Executor | None = None,
    readers: int | None = None,
) -> Generator[tuple[Input, Iterable[Outcome]], None, None]:
    """An `executor` does the whole job. Otherwise `readers` processes read, or this one does if there are none."""
    files = sum(not is_json_lines(Path(source)) for source in sources)
    if executor is not None:
        work = _elsewhere(order, _inputs(sources), executor)
    else:
        count = _usual_count(order, files) if readers is None else readers
        work = _here(order, _inputs(sources), min(count, files), progress)
    with closing(work):
        for done, (given, own) in enumerate(work):
            if files < len(sources):  # lines are not counted beforehand
                report = partial(_report, progress, f"Extracting document {done + 1}", None)
            else:
                report = partial(_report, progress, f"Extracting {done + 1} of {files}", done / files)
            yield given, report(own)


def _report(progress: Progress, message: str, done: float | None, own: Iterable[Outcome]) -> Iterator[Outcome]:
    progress(message, done)
    for outcome in own:
        if outcome.result.pages:
            progress(f"{message}, page {outcome.result.pages[-1] + 1}", done)
        yield outcome


def _usual_count(order: Order, files: int) -> int:
    # A reader's start is free while the model loads. Once it has, a few files are quicker without.
    warm = "core.extraction.extractor" in sys.modules
    childless = multiprocessing.current_process().daemon
    return 0 if childless or (warm and files <= _FEW_FILES) else usual_readers(order.engines[0])


def _inputs(sources: Sequence[str]) -> Iterator[Input]:
    for source in sources:
        if not is_json_lines(path := Path(source)):
            yield Input(source, path.absolute())
            continue
        line = None
        try:
            for line in read_lines(path):
                yield Input(name_of(line), line)
            if line is None:
                raise UnreadableFile("The file is empty.")
        except UnreadableFile as error:
            yield Input(source, error)


def _here(
    order: Order, inputs: Iterator[Input], count: int, progress: Progress
) -> Generator[tuple[Input, Iterable[Outcome]], None, None]:
    ocr, routed = order.engines[0], order.template is None

    def start(given: Input) -> Callable[[], Reading]:
        if count and isinstance(given.content, Path):
            return readers.submit(given.content).result
        return partial(read, given.content, ocr, routed)

    with closing(Readers(count, ocr, routed)) as readers:
        started = deque((given, start(given)) for given in islice(inputs, _READ_AHEAD))
        progress("Loading the model", None)
        order.shelf.prepare(order.template, progress)
        with _lanes() as lanes:
            under_way: deque[tuple[Input, list[Future[Outcome]]]] = deque()
            for given, reading in _in_turn(started, inputs, start):
                under_way.append((given, [lanes.submit(step) for step in steps(order, given, reading)]))
                while under_way and (len(under_way) > 2 * _LANES or not started or under_way[0][1][-1].done()):
                    given, futures = under_way.popleft()
                    yield given, map(Future.result, futures)


@contextmanager
def _lanes() -> Iterator[Executor]:
    """While one document is in the encoder, another can have Python. More lanes would only wait for it."""
    import torch

    threads = torch.get_num_threads()
    pool = ThreadPoolExecutor(_LANES, initializer=torch.set_num_threads, initargs=(max(threads // _LANES, 1),))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)


def _elsewhere(
    order: Order, inputs: Iterator[Input], executor: Executor
) -> Generator[tuple[Input, Iterable[Outcome]], None, None]:
    def start(given: Input) -> Future[list[Outcome]]:
        return executor.submit(read_and_extract, order, given)

    started: deque[tuple[Input, Future[list[Outcome]]]] = deque()
    try:
        started.extend((given, start(given)) for given in islice(inputs, _SENT_AHEAD))
        for given, future in _in_turn(started, inputs, start):
            try:
                own = future.result()
            except (BrokenExecutor, CancelledError):
                raise
            except Exception as error:  # such as a cluster's, for a file that kills each worker it is sent to
                lost = StudioError(f"The worker stopped on this file ({type(error).__name__}). It may be damaged.")
                own = [Outcome(failure(given.source, error if isinstance(error, StudioError) else lost))]
            yield given, own
    except (BrokenExecutor, CancelledError) as error:
        raise StudioError(f"The workers stopped before all files were done ({type(error).__name__}).") from error
    finally:
        for _, future in started:
            future.cancel()


def _in_turn(
    started: deque[tuple[Input, Started]], inputs: Iterator[Input], start: Callable[[Input], Started]
) -> Iterator[tuple[Input, Started]]:
    """Starts another input for each that it hands on."""
    while started:
        started.extend((given, start(given)) for given in islice(inputs, 1))
        yield started.popleft()
