"""Processes that read files while this one extracts. A file that hangs or kills one fails alone."""

import os
import threading
from collections import deque
from concurrent.futures import Future
from functools import partial
from pathlib import Path

from core.errors import StudioError, UnreadableFile
from core.jobs.tasks import CRASHED, SECONDS_A_PAGE, read_in_time
from core.jobs.worker import Job, Worker, WorkerCrashed
from core.progress import Progress
from core.reading.threads import use_threads
from core.routing.intake import Reading, read
from core.schema import OcrEngine

# Memory sets the limit: on scans a reader takes up to 800 MB, and with EasyOCR twice that.
_MOST: dict[OcrEngine, int] = {"rapidocr": 2, "easyocr": 1}


def usual_readers(ocr: OcrEngine) -> int:
    return min(_cores(), _MOST[ocr])


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Readers:
    def __init__(self, count: int, ocr: OcrEngine, routed: bool) -> None:
        self._settings = (ocr, routed, max(1, _cores() // max(count, 1)), SECONDS_A_PAGE)
        self._workers = [Worker("reader", lambda call: call()) for _ in range(count)]
        self._idle = list(self._workers)
        self._waiting: deque[tuple[Path, Future[Reading]]] = deque()
        self._lock = threading.Lock()

    def submit(self, path: Path) -> Future[Reading]:
        future: Future[Reading] = Future()
        self._waiting.append((path, future))
        self._hand_out()
        return future

    def close(self) -> None:
        with self._lock:
            self._waiting.clear()
        for worker in self._workers:
            worker.close()

    def _hand_out(self) -> None:
        with self._lock:
            while self._idle and self._waiting:
                self._start(self._idle.pop(), *self._waiting.popleft())

    def _start(self, worker: Worker, path: Path, future: Future[Reading]) -> None:
        def finish(outcome: Reading | StudioError) -> None:
            if isinstance(outcome, StudioError):
                future.set_exception(UnreadableFile(CRASHED) if isinstance(outcome, WorkerCrashed) else outcome)
            else:
                future.set_result(outcome)
            self._idle.append(worker)
            self._hand_out()

        worker.submit(Job(_read, (path, *self._settings), finish, finish))


def _read(path: Path, ocr: OcrEngine, routed: bool, threads: int, seconds: float, progress: Progress) -> Reading:
    use_threads(threads)
    return read(path, ocr, routed, partial(read_in_time, seconds_a_page=seconds))
