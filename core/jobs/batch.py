"""Works through the waiting documents. The workspace is its only memory, so after a restart it just carries on.

Three stages overlap: a thread copies files, a reader places them, and the model's worker extracts them.
"""

import time
from collections import Counter, deque
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from core.errors import ModelUnavailable, StudioError
from core.jobs import placing, tasks
from core.jobs.faults import explained
from core.jobs.threads import Threads
from core.jobs.worker import Job, Worker, WorkerCrashed
from core.review.entries import Entry
from core.schema import DEFAULT_OCR, Result, Rules
from core.workspace.documents.placement import Placement
from core.workspace.documents.queue import Shelved, Unplaced
from core.workspace.templates import Model
from core.workspace.workspace import Workspace

_COPIES_AT_ONCE = 20


class Batch:
    def __init__(
        self,
        workspace: Workspace,
        worker: Worker,
        reader: Worker,
        threads: Threads,
        *,
        changed: Callable[[], None],
        skipped: Callable[[int], None],  # given how many files were already listed
        stopped: Callable[[StudioError], None],
    ) -> None:
        self._workspace, self._worker, self._reader, self._threads = workspace, worker, reader, threads
        self._changed, self._skipped, self._stopped = changed, skipped, stopped
        self._copying = self._placing = self._extracting = self._halted = False
        self._repeats = 0
        self._suspects: set[int] = set()  # documents that a process has died on once
        self._loaded: tuple[int | None, str] | None = None  # which process holds which model
        self._last: int | None = None  # the template that it is the model of
        self._finished_at: deque[float] = deque(maxlen=30)
        self.shelved: Shelved = workspace.queue.shelved()
        self.paused: bool = workspace.preferences.get("paused", False)
        self.finished = 0  # since the queue was last empty
        self.routed: Counter[int] = Counter()  # how many went from the inbox to each template
        self.favourite: int | None = None  # the template on screen, whose documents go first
        self.seconds_a_page = tasks.SECONDS_A_PAGE
        worker.relaxed = self.advance

    @property
    def seconds_each(self) -> float | None:
        times = self._finished_at
        return (times[-1] - times[0]) / (len(times) - 1) if len(times) > 3 else None

    @property
    def idle(self) -> bool:
        return not (self._copying or self._placing or self._extracting)

    def pause(self, paused: bool) -> None:
        self._workspace.preferences.set("paused", paused)
        self.paused, self._halted = paused, False
        self._finished_at.clear()
        self.advance()

    def follow_templates(self) -> None:
        self.shelved = self._workspace.queue.shelved()
        self.advance()

    def advance(self) -> None:
        if not self._halted:
            self._copy_next()
        if not self.paused:
            self._place_next()
            self._extract_next()
        if self.idle:
            self._reader.release(after=20)  # a scanner's next file often follows soon
            if not self.paused:
                self.finished = 0
                self._finished_at.clear()

    def _copy_next(self) -> None:
        """Copies run ahead of the rest, so that the originals are soon no longer needed."""
        if self._copying:
            return
        if originals := self._workspace.documents.uncopied(_COPIES_AT_ONCE):
            self._copying = True
            copy = partial(self._workspace.files.keep_each, originals)
            self._threads.run(copy, self._then(self._copied), self._copying_failed)
        elif self._repeats:
            repeats, self._repeats = self._repeats, 0
            self._skipped(repeats)

    def _copied(self, copies: Mapping[int, str | StudioError]) -> None:
        self._copying = False
        self._repeats += self._workspace.documents.record_copies(copies)

    def _copying_failed(self, error: StudioError) -> None:
        self._copying = False
        self._halt(error)

    def _place_next(self) -> None:
        if self._placing or self._worker.hurried:  # Train gets every core
            return
        if unplaced := self._workspace.queue.next_to_place(self.shelved, self.favourite):
            done = self._then(self._placed, unplaced.entry, self.shelved.mark)
            failed = self._then(self._placing_failed, unplaced.entry)
            self._reader.submit(Job(placing.place, self._request(unplaced), done, failed))
            self._placing = True

    def _request(self, unplaced: Unplaced) -> tuple[placing.Request, placing.Models]:
        entry, files, models = unplaced.entry, self._workspace.files, self.shelved.models
        ocr = DEFAULT_OCR
        if entry.template_id is not None and (model := self._workspace.templates.model(entry.template_id)):
            ocr, models = model.settings.ocr, {entry.template_id: models[entry.template_id]}
        path = files.path(entry.file or "")
        request = placing.Request(path, ocr, entry.template_id, entry.pages, unplaced.cut, self.seconds_a_page)
        return request, {one: (name, files.path(file)) for one, (name, file) in models.items()}

    def _placed(self, entry: Entry, mark: str, placements: list[Placement]) -> None:
        self._placing = False
        self._suspects.discard(entry.id)
        if self._workspace.queue.place(entry, placements, mark) and entry.template_id is None:
            self.routed.update(placement.template_id for placement in placements if placement.template_id)
        if entry.state == "waiting":
            self.finished += sum(placement.template_id is None for placement in placements)

    def _placing_failed(self, entry: Entry, error: StudioError) -> None:
        self._placing = False
        self._file_failed(entry, error)

    def _extract_next(self) -> None:
        if self._extracting:
            return
        trained, templates = self.shelved.models.keys(), self._workspace.templates
        entry = self._workspace.queue.next_to_extract((trained & {self.favourite}, trained & {self._last}, trained))
        if not entry or not entry.file or not entry.template_id or not (model := templates.model(entry.template_id)):
            return
        model_path, path = map(self._workspace.files.path, (model.file, entry.file))
        rules = templates.named_rules(entry.template_id, model)
        self._extracting, self._last = True, entry.template_id
        if self._loaded != (self._worker.pid, model.file):
            # A job of its own, so that a model that cannot load is not blamed on each file in turn.
            loaded, failed = self._then(self._model_loaded, model), self._then(self._model_failed, entry)
            self._worker.submit(Job(tasks.load, (model_path, rules), loaded, failed))
            return
        arguments = (model_path, path, entry.source, entry.pages, rules, self.seconds_a_page)
        done, failed = self._then(self._extracted, entry, model, rules), self._then(self._extraction_failed, entry)
        self._worker.submit(Job(tasks.extract, arguments, done, failed, gives_way=True))

    def _model_loaded(self, model: Model, _: None) -> None:
        self._loaded, self._extracting = (self._worker.pid, model.file), False

    def _model_failed(self, entry: Entry, error: StudioError) -> None:
        self._extracting = False
        if not self._deserves_another_try(entry, error):
            raise error

    def _extracted(self, entry: Entry, model: Model, rules: Rules, result: Result) -> None:
        self._extracting = False
        templates, template_id = self._workspace.templates, entry.template_id or 0
        current = templates.model(template_id)
        # Otherwise it stays waiting, for the newer model or rules.
        if current and (current.file, templates.named_rules(template_id)) == (model.file, rules):
            self._finish(entry, result, model)

    def _extraction_failed(self, entry: Entry, error: StudioError) -> None:
        self._extracting = False
        self._file_failed(entry, error)

    def _file_failed(self, entry: Entry, error: StudioError) -> None:
        if isinstance(error, ModelUnavailable):
            raise error
        if not self._deserves_another_try(entry, error):
            message = tasks.CRASHED if isinstance(error, WorkerCrashed) else str(error)
            self._finish(entry, Result(entry.source, "failed", message), None)

    def _deserves_another_try(self, entry: Entry, error: StudioError) -> bool:
        """A process can die through no fault of its file's, as when another program takes all the memory."""
        again = isinstance(error, WorkerCrashed) and entry.id not in self._suspects
        self._suspects.add(entry.id) if again else self._suspects.discard(entry.id)
        return again

    def _finish(self, entry: Entry, result: Result, model: Model | None) -> None:
        self._suspects.discard(entry.id)
        if self._workspace.queue.still_wanted(entry):
            fields, file = (model.lesson.fields, model.file) if model else ((), None)
            self._workspace.documents.record_result(entry.id, result, fields, file)
            self._finished_at.append(time.monotonic())
            self.finished += 1

    def _then(self, step: Callable[..., None], *arguments: object) -> Callable[[Any], None]:
        """What follows a job. If its outcome cannot be saved, the batch pauses, and Resume does the job again."""

        def follow(outcome: Any) -> None:
            try:
                step(*arguments, outcome)
                self.advance()
            except Exception as error:
                self._halt(explained(error))
            self._changed()

        return follow

    def _halt(self, error: StudioError) -> None:
        self.paused = self._halted = True
        self._stopped(error)
