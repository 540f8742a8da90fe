"""One decision about many documents, as one undo step."""

from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial

from PySide6.QtCore import QObject

from core.review.entries import Corrections, Entry, State
from ui.state.project import Project
from ui.state.stepper import Stepper
from ui.state.studio import Activity

Decision = tuple[Entry, Corrections, State | None]
Decide = Callable[[Entry], Decision | None]
_Then = Callable[[int], object]
_SLICE = 25


def in_slices(project: Project, document_ids: Sequence[int]) -> Iterator[tuple[float, list[Entry]]]:
    """The documents a few at a time, each lot after the share that came before it."""
    for start in range(0, len(document_ids), _SLICE):
        entries = project.studio.workspace.documents.some(document_ids[start : start + _SLICE])
        yield start / len(document_ids), entries


def _calling(call: Callable[[], object]) -> Iterator[None]:
    call()
    yield from ()


class Bulk(QObject):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._project, self._stepper = project, Stepper(self)
        self._text = ""
        self._changed: set[int | None] = set()
        self._stepper.progressed.connect(self._show)
        project.studio.documents_changed.connect(self._note_changes)

    @property
    def running(self) -> bool:
        return self._stepper.running

    def decide(self, text: str, document_ids: Sequence[int], decide: Decide, then: _Then | None = None) -> None:
        """`then` is told how many documents were changed."""
        if not self.running:
            self._text, self._changed = text, set()
            self._stepper.run(self._decisions(document_ids, decide), partial(self._save, then))

    def approve_unflagged(self, then: Callable[[], object] | None = None, template_ids: Sequence[int] = ()) -> None:
        """Only documents that are Ready: one with a doubt about it as a whole needs a look, though no value does."""
        workspace = self._project.studio.workspace
        models = {one: workspace.templates.model(one) for one in template_ids or [self._project.id]}

        def approve(entry: Entry) -> Decision | None:
            model = models.get(entry.template_id or 0)
            return (entry, entry.approving(model.lesson.fields), "approved") if model and entry.state == "ok" else None

        def report(count: int) -> None:
            self.report(self.tr("Documents approved: {0:,}").format(count), count)
            if then:
                then()

        ready = [one for home in models for one, state in workspace.documents.states(home).items() if state == "ok"]
        self.decide(self.tr("Approve all unflagged"), ready, approve, report)

    def report(self, text: str, count: int) -> None:
        """Offers to undo the decision, unless it changed nothing or another edit has come since."""
        if count and self._project.undo_stack.undoText() == self._text:
            self._project.offer_undo(text)
        else:
            self._project.studio.say(text)

    def _decisions(self, document_ids: Sequence[int], decide: Decide) -> Generator[float, None, list[Decision]]:
        decisions: dict[int, Decision | None] = {}
        for share, entries in in_slices(self._project, document_ids):
            if share:  # a few documents are decided before the clerk's next key, however busy the PC is
                yield share
            decisions |= {entry.id: decide(entry) for entry in entries}
        # Whatever has changed meanwhile is left alone, or an edit would be overwritten.
        return [decision for one, decision in decisions.items() if decision and one not in self._changed]

    def _save(self, then: _Then | None, decisions: list[Decision]) -> None:
        self._project.studio.show_activity(self, None)
        if decisions and not self._project.closed:
            self._project.review_many(self._text, decisions)
        if then:
            self._project.studio.slices.run(_calling(partial(then, len(decisions))))  # once all of it is saved

    def _note_changes(self, document_ids: set[int | None]) -> None:
        if self.running:
            self._changed |= document_ids

    def _show(self, share: float) -> None:
        self._project.studio.show_activity(self, Activity(self._text, share, (self.tr("Cancel"), self._cancel)))

    def _cancel(self) -> None:
        self._stepper.cancel()
        self._project.studio.show_activity(self, None)
