"""Works through the waiting documents. The workspace is its only memory, so after a restart it just carries on."""

import time
from collections import deque
from collections.abc import Callable, Mapping
from functools import partial
from statistics import fmean

from core.errors import ModelUnavailable, StudioError
from core.jobs import tasks
from core.jobs.threads import Threads
from core.jobs.worker import Job, Worker, WorkerCrashed
from core.schema import Result
from core.workspace.entries import Entry
from core.workspace.templates import Model
from core.workspace.workspace import Workspace

_COPIES_AT_ONCE = 50


class Batch:
    def __init__(
        self,
        workspace: Workspace,
        worker: Worker,
        threads: Threads,
        *,
        changed: Callable[[int | None], None],  # given one document's id, or None if any may have changed
        skipped: Callable[[int], None],  # given how many files were already listed
        stopped: Callable[[StudioError], None],
    ) -> None:
        self._workspace, self._worker, self._threads = workspace, worker, threads
        self._changed, self._skipped, self._stopped = changed, skipped, stopped
        self._copying = self._extracting = False
        self._repeats = 0
        self._loaded: tuple[int | None, str] | None = None  # which process holds which model
        self._seconds: deque[float] = deque(maxlen=30)
        self.paused = False
        self.finished = 0  # since the queue was last empty

    @property
    def seconds_each(self) -> float | None:
        return fmean(self._seconds) if len(self._seconds) >= 3 else None

    def pause(self, paused: bool) -> None:
        self.paused = paused
        self.advance()

    def advance(self) -> None:
        self._copy_next()
        self._extract_next()

    def _copy_next(self) -> None:
        """Copies run ahead of extraction, so that the originals are soon no longer needed."""
        if self._copying:
            return
        if originals := self._workspace.documents.uncopied(_COPIES_AT_ONCE):
            self._copying = True
            self._threads.run(partial(self._workspace.files.keep_each, originals), self._copied, self._copying_failed)
        elif self._repeats:
            repeats, self._repeats = self._repeats, 0
            self._skipped(repeats)

    def _copied(self, copies: Mapping[int, str | StudioError]) -> None:
        self._copying = False
        self._repeats += self._workspace.documents.record_copies(copies)
        self._changed(None)
        self.advance()

    def _copying_failed(self, error: StudioError) -> None:
        self._copying = False
        self._halt(error)

    def _extract_next(self) -> None:
        if self._extracting or self.paused:
            return
        entry = self._workspace.documents.next_waiting()
        model = entry and self._workspace.templates.model(entry.template_id)
        if not entry or not entry.file or not model:
            self.finished = self.finished if self._copying else 0
            return
        self._extracting = True
        model_path = self._workspace.files.path(model.file)
        if self._loaded != (self._worker.pid, model.file):
            # A job of its own, so that a model that cannot load is not blamed on each file in turn.
            self._worker.submit(Job(tasks.load, (model_path,), partial(self._model_loaded, model), self._model_failed))
            return
        arguments = (model_path, self._workspace.files.path(entry.file), entry.source)
        finish = partial(self._finish, entry, model, time.monotonic())
        self._worker.submit(Job(tasks.extract, arguments, finish, partial(self._file_failed, entry, finish)))

    def _model_loaded(self, model: Model, _: None) -> None:
        self._loaded, self._extracting = (self._worker.pid, model.file), False
        self._extract_next()

    def _model_failed(self, error: StudioError) -> None:
        self._extracting = False
        self._halt(error)

    def _file_failed(self, entry: Entry, finish: Callable[[Result], None], error: StudioError) -> None:
        if isinstance(error, ModelUnavailable):
            self._model_failed(error)
        elif isinstance(error, WorkerCrashed):
            message = "Reading this file stopped without warning. It may be damaged, or too large for this PC's memory."
            finish(Result(entry.source, "failed", message))
        else:
            finish(Result(entry.source, "failed", str(error)))

    def _finish(self, entry: Entry, model: Model, started: float, result: Result) -> None:
        self._extracting = False
        current = self._workspace.templates.model(entry.template_id)
        if current and current.file == model.file:  # otherwise it stays waiting, for the newer model
            self._workspace.documents.record_result(entry.id, result, model.lesson.fields)
            self._seconds.append(time.monotonic() - started)
            self.finished += 1
        self._extract_next()
        self._changed(entry.id)

    def _halt(self, error: StudioError) -> None:
        self.paused = True
        self._stopped(error)
