"""A process that stays warm and runs one job at a time."""

import contextlib
import multiprocessing
import sys
import threading
import time
import types
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from multiprocessing.process import BaseProcess
from typing import Any

from core.errors import StudioError
from core.jobs.faults import explained
from core.jobs.process import CANCEL, serve
from core.progress import Progress, silent

# Hands a call to the thread that owns the workspace and the window.
Deliver = Callable[[Callable[[], None]], None]

_POLL_SECONDS = 0.1
_SECONDS_TO_OBEY_CANCEL = 3.0
_SECONDS_TO_GIVE_WAY = 3.0
_starting = threading.Lock()


class WorkerCrashed(StudioError):
    """The process died in the middle of a job. The next job gets a fresh one."""


@dataclass(eq=False)
class Job:
    """A call to a module-level function that takes `progress`. Once it is cancelled, no callback runs."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    done: Callable[[Any], None]
    failed: Callable[[StudioError], None]
    progress: Progress = silent
    gives_way: bool = False  # if it keeps an urgent job waiting, it is stopped and run again afterwards
    cancelled: bool = False

    def cancel(self) -> None:
        self.cancelled = True


class Worker:
    def __init__(self, name: str, deliver: Deliver) -> None:
        self._name = name
        self._deliver = deliver
        self._waiting: deque[Job] = deque()
        self._changed = threading.Condition()
        self._closed = False
        self._release_at: float | None = None
        self._urgent: set[Job] = set()
        self.relaxed: Callable[[], None] = lambda: None  # called when the last urgent job is over
        self._process: BaseProcess | None = None
        self._thread = threading.Thread(target=self._dispatch, name=name, daemon=True)
        self._thread.start()

    @property
    def pid(self) -> int | None:
        process = self._process
        return process.pid if process else None

    @property
    def hurried(self) -> bool:
        return bool(self._urgent)

    def submit(self, job: Job, urgent: bool = False) -> Job:
        with self._changed:
            self._waiting.insert(0 if urgent else len(self._waiting), job)
            if urgent:
                self._urgent.add(job)
            self._release_at = None
            self._changed.notify()
        return job

    def release(self, after: float = 0) -> None:
        """Ends the process to give its memory back, if no further job is submitted within `after` seconds."""
        with self._changed:
            self._release_at = time.monotonic() + after
            self._changed.notify()

    def close(self) -> None:
        """Ends the process at once. Jobs only ever write whole files, so this loses nothing that was finished."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join()

    def _dispatch(self) -> None:
        while job := self._next_job():
            try:
                if not job.cancelled:
                    self._run(job)
            except (EOFError, ConnectionError):
                self._stop_process()
                crash = WorkerCrashed("The work stopped without warning. This PC may have run out of memory.")
                self._report(job, job.failed, crash)
            except Exception as error:
                self._stop_process()
                self._report(job, job.failed, explained(error))
            if job in self._urgent:
                self._urgent.remove(job)
                self._deliver(lambda: None if self._closed else self.relaxed())
        self._stop_process()

    def _next_job(self) -> Job | None:
        while True:
            with self._changed:
                if self._closed or self._waiting:
                    return None if self._closed else self._waiting.popleft()
                left = None if self._release_at is None else self._release_at - time.monotonic()
                if left is None or left > 0:
                    self._changed.wait(left)
                    continue
                self._release_at = None
            self._stop_process()

    def _run(self, job: Job) -> None:
        if self._process is None or not self._process.is_alive():  # dying while idle is not this job's fault
            self._start_process()
        self._connection.send((job.function, job.arguments))
        deadline: float | None = None
        unhurried_at = time.monotonic()
        while not self._closed:
            if not (job.gives_way and self._urgent):
                unhurried_at = time.monotonic()
            elif time.monotonic() > unhurried_at + _SECONDS_TO_GIVE_WAY:
                self._stop_process()
                with self._changed:
                    self._waiting.append(job)
                return
            if job.cancelled and deadline is None:
                self._connection.send(CANCEL)
                deadline = time.monotonic() + _SECONDS_TO_OBEY_CANCEL
            if deadline is not None and time.monotonic() > deadline:
                self._stop_process()
                return
            if not self._connection.poll(_POLL_SECONDS):
                continue
            kind, content = self._connection.recv()
            if kind != "progress":
                self._report(job, job.done if kind == "done" else job.failed, content)
                return
            self._report(job, job.progress, *content)

    def _report(self, job: Job, callback: Callable[..., None], *arguments: Any) -> None:
        self._deliver(partial(self._call_if_wanted, job, callback, arguments))

    def _call_if_wanted(self, job: Job, callback: Callable[..., None], arguments: tuple[Any, ...]) -> None:
        # Checked on the receiving thread: an answer may already be on its way when Cancel is clicked.
        if not job.cancelled and not self._closed:
            callback(*arguments)

    def _start_process(self) -> None:
        self._stop_process()
        context = multiprocessing.get_context("spawn")  # forking a process with Qt or threads is unsafe
        self._connection, theirs = context.Pipe()
        with contextlib.closing(theirs):
            process = context.Process(target=serve, args=(theirs,), name=self._name, daemon=True)
            with _main_hidden():
                process.start()
        self._process = process

    def _stop_process(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.join()
            self._connection.close()
            self._process = None


@contextlib.contextmanager
def _main_hidden() -> Iterator[None]:
    """A spawned process would run the caller's script again, which no job needs and few scripts survive."""
    with _starting:
        main, sys.modules["__main__"] = sys.modules["__main__"], types.ModuleType("__main__")
        try:
            yield
        finally:
            sys.modules["__main__"] = main
