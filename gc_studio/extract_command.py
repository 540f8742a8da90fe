"""`gc-studio extract`."""

import glob
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing, contextmanager
from pathlib import Path

from core.batch import find_sources
from core.batch.runner import extract_sources
from core.errors import StudioError
from core.export import SUFFIXES
from core.export.destination import check_destination
from gc_studio.tally import Tally
from gc_studio.templates import checked_order, exporter
from gc_studio.terminal import progress_bar, say, say_list

_SECONDS_TO_CONNECT = 10


def extract(options: Namespace) -> int:
    """Returns how many documents failed."""
    paths = _expanded(options.paths)
    check_destination(options.output, SUFFIXES, [options.templates, *map(Path, paths)])
    order = checked_order(options.templates, options.strictness)
    export = exporter(order, options.output, options.rows, options.profile)
    sources, others = find_sources(paths, required=True)
    tally = Tally()
    with (
        _cluster(options.dask) as executor,
        progress_bar() as progress,
        closing(extract_sources(order, sources, progress, executor=executor, readers=options.readers)) as results,
    ):
        totals = export(tally.counting(results))
    say_list("Not a PDF or an image, so left out:", others)
    say_list("Failed:", tally.failures)
    if order.template is None:
        unsorted = tally.templates.pop(None, 0)
        counts = [("like no template", unsorted)] * bool(unsorted) + tally.templates.most_common()
        say_list("Sorted:", [f"{name}: {count}" for name, count in counts])
    say_list("Control totals:", totals.lines())
    say(f"Wrote {options.output}: {tally.summary()}.")
    return len(tally.failures)


@contextmanager
def _cluster(address: str | None) -> Iterator[Executor | None]:
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise StudioError('--dask needs an extra package: pip install "gc-studio[cluster]"') from None
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise StudioError(f"No Dask scheduler answers at {address}: {error}") from error
    with client:
        if not client.nthreads():
            say("The cluster has no workers yet. The run starts when one joins.")
        yield client.get_executor(pure=False)


def _expanded(paths: Sequence[str]) -> list[str]:
    """The shells of Windows leave `*.pdf` for the program to expand."""
    if sys.platform == "win32":
        return [found for path in paths for found in sorted(glob.glob(path.replace("[", "[[]"))) or [path]]  # noqa: PTH207
    return list(paths)
