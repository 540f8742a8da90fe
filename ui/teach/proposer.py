"""Asks the worker for proposals, and holds them until the clerk accepts or rejects them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from core.document import Document
from core.errors import StudioError
from core.extraction.usual import USUAL_KEYS
from core.jobs import tasks
from core.jobs.worker import Job
from core.schema import Label, Value
from core.teaching.lesson import Field, MarkedSample
from core.teaching.proposals import Proposal, leading_rows, proposals_from, standing
from ui.state.project import Project
from ui.state.studio import Activity


class Proposer(QObject):
    changed = Signal()

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        self._held: dict[str, list[Proposal]] = defaultdict(list)  # by sample
        self._rejected: set[tuple[str, Label]] = set()
        self._prefilled: dict[str, str] = {}  # each sample's model file
        self._jobs: dict[tuple[str, str], Job] = {}  # by sample and question

    def busy(self, sample: MarkedSample) -> bool:
        return any(sample_id == sample.id for sample_id, _ in self._jobs)

    def standing(self, sample: MarkedSample, document: Document) -> list[Proposal]:
        held = [one for one in self._held[sample.id] if _place(sample, one) not in self._rejected]
        return standing(held, self._project.lesson, sample, document)

    def reject(self, sample: MarkedSample, proposals: Iterable[Proposal]) -> None:
        self._rejected.update(_place(sample, one) for one in proposals)
        self.changed.emit()

    def prefill(self, sample: MarkedSample, document: Document) -> None:
        model = self._project.model
        if model and not sample.confirmed and self._prefilled.get(sample.id) != model.file:
            self._prefilled[sample.id] = model.file
            path = self._project.studio.workspace.files.path(model.file)
            self._ask(sample, "prefill", model.lesson.fields, tasks.prefill, (path, document))

    def find(self, sample: MarkedSample, document: Document, field: Field) -> None:
        arguments = (document, [field.key], self._project.settings)
        nothing = self.tr("{0} was not found by its name. Draw a box round it.").format(field.key.name)
        self._ask(sample, field.id, [field], tasks.propose_fields, arguments, nothing)

    def suggest(self, sample: MarkedSample, document: Document) -> None:
        keys = [key for key in USUAL_KEYS if not self._project.lesson.field_named(key.name)]
        nothing = self.tr("No further fields were found on this sample.")
        arguments = (document, keys, self._project.settings)
        self._ask(sample, "suggest", [Field(key) for key in keys], tasks.propose_fields, arguments, nothing)

    def complete_rows(self, sample: MarkedSample, document: Document) -> None:
        lesson, cells = (
            self._project.lesson,
            [one for one in self.standing(sample, document) if one.field.is_column and not one.suggested],
        )
        if sample.all_rows or not (rows := leading_rows(sample, cells, document)):
            return
        shown = [one for one in (*sample.labels, *(cell.label for cell in cells)) if one.row is None or one.row in rows]
        arguments = (
            lesson.keys,
            lesson.for_training(replace(sample, labels=tuple(shown)), document),
            self._project.settings,
        )
        # A pre-filled table stands, and is only added to: it comes from all the samples, not from a row or two.
        kept = [cell for cell in cells if cell.label.row in rows or sample.id in self._prefilled]
        self._ask(sample, "rows", lesson.columns, tasks.propose_rows, arguments, kept=kept)

    def cancel(self) -> None:
        for job in self._jobs.values():
            job.cancel()
        self._jobs.clear()
        self._show_activity()

    def _ask(
        self,
        sample: MarkedSample,
        question: str,
        fields: Sequence[Field],
        function: Callable[..., Any],
        arguments: tuple[Any, ...],
        nothing: str = "",
        kept: Sequence[Proposal] = (),
    ) -> None:
        key = (sample.id, question)
        if older := self._jobs.get(key):
            older.cancel()
        job = Job(function, arguments, partial(self._answered, key, fields, nothing, kept), partial(self._failed, key))
        self._jobs[key] = self._project.studio.worker.submit(job)
        self._show_activity()

    def _answered(
        self,
        key: tuple[str, str],
        fields: Sequence[Field],
        nothing: str,
        kept: Sequence[Proposal],
        values: Sequence[Value],
    ) -> None:
        (sample_id, question), asked = key, {field.key.name for field in fields}
        others = [*(one for one in self._held[sample_id] if one.field.key.name not in asked), *kept]
        first_row = max((one.label.row or 0 for one in others), default=0) + 1
        fresh = proposals_from(values, fields, first_row, suggested=question == "suggest")
        self._held[sample_id] = others + fresh
        if nothing and not fresh:
            self._project.studio.say(nothing)
        self._finish(key)

    def _failed(self, key: tuple[str, str], error: StudioError) -> None:
        self._project.studio.warn(error)
        self._finish(key)

    def _finish(self, key: tuple[str, str]) -> None:
        del self._jobs[key]
        self._show_activity()
        self.changed.emit()

    def _show_activity(self) -> None:
        self._project.studio.show_activity(self, Activity(self.tr("Looking for values")) if self._jobs else None)


def _place(sample: MarkedSample, proposal: Proposal) -> tuple[str, Label]:
    return sample.id, replace(proposal.label, row=None)
