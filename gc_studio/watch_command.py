"""`gc-studio watch`."""

from argparse import Namespace
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from time import monotonic, sleep, strftime

from core.batch.watch import Watch
from core.errors import ModelUnavailable, StudioError
from core.schema import Result
from gc_studio.tally import Tally, described
from gc_studio.templates import checked_order, exporter, order_of
from gc_studio.terminal import counted, say

_LONGEST_PAUSE = 1.0  # seconds between two looks at the folder
_SECONDS_BETWEEN_SHEETS = 30  # while files keep coming


def watch(options: Namespace) -> int:
    """Returns how many documents failed, if it was to run only once."""
    if not options.folder.is_dir():
        raise StudioError(f"There is no folder {options.folder}.")
    exporter(checked_order(options.templates), options.output, options.rows, options.profile)
    with closing(Watch(options.folder, options.output, options.settle)) as work:
        before = f" {counted(work.done, 'document')} came before." if work.done else ""
        say(f"Watching {options.folder}.{before}" + ("" if options.once else " Press Ctrl+C to stop."))
        watching = _Watching(options, work)
        try:
            watching.run()
        except KeyboardInterrupt:
            watching.save()
            say("Stopped. The same command carries on from here.")
        say(f"New in {options.output}: {watching.tally.summary()}.")
    return len(watching.tally.failures) if options.once else 0


class _Watching:
    def __init__(self, options: Namespace, work: Watch) -> None:
        self._options, self._work = options, work
        self._adds_lines = options.output.suffix.lower() == ".jsonl"
        self._troubles: dict[str, str] = {}
        self.tally = Tally()

    def run(self) -> None:
        while True:
            self._bearing("extracting", self._take_arrivals)
            self.save()
            if self._options.once and not self._work.waiting:
                return
            sleep(min(max(self._options.settle / 2, 0.05), _LONGEST_PAUSE))

    def save(self) -> None:
        self._bearing("saving", self._work.append if self._adds_lines else partial(self._work.rewrite, self._export))

    def _export(self, results: Iterable[Result]) -> None:
        options = self._options
        exporter(order_of(options.templates), options.output, options.rows, options.profile)(results)

    def _take_arrivals(self) -> None:
        options = self._options
        order = order_of(options.templates, options.strictness)  # anew, so that a new template counts at once
        for name, fault in order.shelf.cards()[1].items():
            self._say_once(f"template {name}", f"{fault} Its documents go unsorted.")
        if not (arrivals := self._work.arrivals()):
            return
        saved = monotonic()
        with closing(self._work.extract(order, arrivals, options.readers)) as files:
            for results in files:
                if self._adds_lines or monotonic() - saved > _SECONDS_BETWEEN_SHEETS:
                    self.save()
                    saved = monotonic()
                for result in self.tally.counting(results):
                    say(f"{strftime('%H:%M:%S')} {described(result)}")

    def _bearing(self, task: str, step: Callable[[], None]) -> None:
        """A share that is offline or a file that is open in Excel will pass, so the step is tried again later."""
        try:
            step()
        except StudioError as error:
            if self._options.once or isinstance(error, ModelUnavailable):
                raise
            self._say_once(task, f"{error} Nothing is lost, and it will be tried again.")
        else:
            self._troubles.pop(task, None)

    def _say_once(self, topic: str, message: str) -> None:
        if self._troubles.get(topic) != message:
            self._troubles[topic] = message
            say(message)
