"""What runs inside a worker process."""

import faulthandler
import gc
import os
import queue
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection
from typing import Any

from core.jobs.faults import explained, start_log

CANCEL = "cancel"


class Cancelled(BaseException):
    """Not an Exception, so that code which survives one bad file does not swallow it."""


def serve(connection: Connection) -> None:
    """Runs each (function, arguments) that arrives, answering with progress and then one outcome."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in a terminal is for the window, and is no crash
    start_log()
    gc.set_threshold(100_000)  # loading a model makes a million lasting objects, which need no scanning
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")  # idle threads must not spin on another worker's core
    if sys.platform != "win32":
        os.nice(5)  # the window comes first
    requests: queue.SimpleQueue[tuple[Callable[..., Any], tuple[Any, ...]]] = queue.SimpleQueue()
    cancelled = threading.Event()

    def listen() -> None:
        try:
            while True:
                message = connection.recv()
                if message == CANCEL:
                    cancelled.set()
                else:
                    cancelled.clear()
                    requests.put(message)
        finally:
            os._exit(0)  # the pipe closes however the window ends, even when it is killed

    def progress(message: str, done: float | None) -> None:
        if cancelled.is_set():
            raise Cancelled
        connection.send(("progress", (message, done)))

    threading.Thread(target=listen, daemon=True).start()
    while True:
        function, arguments = requests.get()
        try:
            connection.send(("done", function(*arguments, progress=progress)))
        except Cancelled:
            connection.send(("cancelled", None))
        except BrokenPipeError:  # the window has gone
            return
        except Exception as error:
            connection.send(("failed", explained(error)))


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """Ends this process if the block takes longer. It works even while a library hangs holding Python's lock."""
    with open(os.devnull, "w") as nowhere:  # noqa: PTH123
        faulthandler.dump_traceback_later(seconds, file=nowhere, exit=True)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()
