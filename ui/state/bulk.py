"""One decision about many documents, as one undo step."""

from collections.abc import Callable, Iterator, Sequence

from PySide6.QtCore import QObject

from core.review.entries import Entry
from ui.state.project import Decide, Decision, Project

_Then = Callable[[int], object]
_SLICE = 25


def in_slices(project: Project, document_ids: Sequence[int]) -> Iterator[tuple[float, list[Entry]]]:
    """The documents a few at a time, each lot after the share that came before it."""
    for start in range(0, len(document_ids), _SLICE):
        entries = project.studio.workspace.documents.some(document_ids[start : start + _SLICE])
        yield start / len(document_ids), entries


class Bulk(QObject):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._project, self._text = project, ""
        self._edited: set[int] | None = None  # since the decision under way began
        project.studio.reviewed.connect(self._note_edits)

    def decide(self, text: str, document_ids: Sequence[int], decide: Decide, then: _Then | None = None) -> None:
        """A document that the clerk edits meanwhile is left to them. `then` is told how many were changed."""
        if self._edited is not None:
            return
        edited: set[int] = set()
        self._text, self._edited, count = text, edited, 0

        def counting(entry: Entry) -> Decision | None:
            nonlocal count
            decision = None if entry.id in edited else decide(entry)
            count += decision is not None
            return decision

        def ending() -> Iterator[None]:
            self._edited = None
            if then and not self._project.closed:
                then(count)
            yield from ()

        try:
            self._project.review_each(text, document_ids, counting)
        except Exception:
            self._edited = None
            raise
        self._project.studio.slices.run(ending())  # once all of it is saved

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

    def _note_edits(self, document_ids: list[int]) -> None:
        if self._edited is not None:
            self._edited.update(document_ids)
