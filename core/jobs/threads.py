"""Short, safe work (copying, drawing a page, exporting) that needs a thread but no process."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from core.errors import StudioError
from core.jobs.faults import explained
from core.jobs.worker import Deliver

T = TypeVar("T")


class Threads:
    def __init__(self, count: int, deliver: Deliver) -> None:
        self._pool = ThreadPoolExecutor(count)
        self._deliver = deliver
        self._closed = False

    def run(self, work: Callable[[], T], done: Callable[[T], None], failed: Callable[[StudioError], None]) -> None:
        def finish(future: Future[T]) -> None:
            if self._closed:
                return
            if error := future.exception():
                failed(explained(error))
            else:
                done(future.result())

        if not self._closed:
            self._pool.submit(work).add_done_callback(lambda future: self._deliver(partial(finish, future)))

    def close(self) -> None:
        """Waits for what has begun, so that an export under way is completed."""
        self._closed = True
        self._pool.shutdown(cancel_futures=True)
