"""One open template. Every edit goes through here, as one transaction and one undo step."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal

from core.batch import find_documents
from core.errors import StudioError
from core.review.entries import Corrections, Entry, State
from core.schema import Settings
from core.teaching.lesson import MOST_SAMPLES, Lesson, MarkedSample
from core.workspace.documents.reviews import Reversal, Review
from core.workspace.files import name_of, printable
from core.workspace.templates import SavedTemplate
from ui.state.pile import Pile
from ui.state.studio import Studio
from ui.state.undo import Packed

Decision = tuple[Entry, Corrections, State | None]
Decide = Callable[[Entry], Decision | None]


class Step(IntEnum):
    TEACH = 0
    EXTRACT = 1
    REVIEW = 2
    EXPORT = 3
    QUALITY = 4


class Project(Pile):
    changed = Signal()
    reviewed = Signal(object)  # as the studio's, for this template's documents
    step_wanted = Signal(int)
    sample_wanted = Signal(object)
    document_wanted = Signal(int)

    def __init__(self, studio: Studio, saved: SavedTemplate) -> None:
        super().__init__(studio, saved.id)
        self.id, self.name, self.demo, self.settings = saved.id, saved.name, saved.demo, saved.settings
        self._templates = studio.workspace.templates
        self.lesson = self._templates.lesson(self.id)
        self.model = self._templates.model(self.id)
        self.changed.connect(self._tell_studio)
        studio.reviewed.connect(self._follow_reviews)
        self._tell_studio()

    @property
    def extracting(self) -> Lesson:
        """The fields as documents hold them: a change of kind or of repeating takes effect only with Train."""
        return self.lesson.read_as_in(self.model.lesson) if self.model else self.lesson

    @property
    def needs_training(self) -> bool:
        model = self.model
        if model is None or model.settings != self.settings:
            return True
        taught, trained = self.lesson.confirmed(), model.lesson
        same_fields = len(taught.fields) == len(trained.fields) and not taught.changed_since(trained)
        return not same_fields or taught.samples != trained.samples

    def rename(self, name: str) -> None:
        self._templates.rename(self.id, name)
        self.name = name
        self.studio.templates_changed.emit()
        self.changed.emit()

    def configure(self, settings: Settings) -> None:
        if settings != self.settings:
            make, unmake = partial(self._save_settings, settings), partial(self._save_settings, self.settings)
            self.edit(self.tr("Change settings"), make, unmake, partial(self.step_wanted.emit, Step.QUALITY))

    def teach(self, text: str, lesson: Lesson, sample_id: str | None = None) -> None:
        if lesson != self.lesson:
            make, unmake = partial(self._save_lesson, lesson), partial(self._save_lesson, self.lesson)
            self.edit(text, make, unmake, partial(self.sample_wanted.emit, sample_id))

    def review(self, text: str, entry: Entry, corrections: Corrections, decision: State | None) -> None:
        """`decision` is "approved", "rejected" or None. It is saved at once, however long a batch's saving takes."""
        way_back = Packed(self._save_reviews([Review(entry.id, corrections, decision)]))
        self.studio.announce()
        self._push_reversible(text, [way_back], self._reverse, partial(self.document_wanted.emit, entry.id))

    def review_each(self, text: str, document_ids: Sequence[int], decide: Decide) -> None:
        """One undo step. Each document is decided on as it is when its turn comes, and none is held in memory."""
        ways_back: list[Packed[Reversal]] = []

        def save(ids: list[int]) -> None:
            decisions = filter(None, map(decide, self._documents.some(ids)))
            if reviews := [Review(entry.id, corrections, decision) for entry, corrections, decision in decisions]:
                ways_back.append(Packed(self._save_reviews(reviews)))

        self.in_slices(document_ids, save)
        if ways_back or self.studio.slices.busy:
            show = partial(self.document_wanted.emit, document_ids[0]) if len(document_ids) == 1 else lambda: None
            self._push_reversible(text, ways_back, self._reverse, show)

    def add_samples(self, paths: list[Path]) -> None:
        def copy() -> tuple[dict[Path, str | StudioError], int]:
            found = find_documents(paths)
            return self.studio.workspace.files.keep_each({path: path for path in found[:MOST_SAMPLES]}), len(found)

        self.studio.threads.run(copy, lambda copied: self._add_copied_samples(*copied), self.studio.warn)

    def add_documents(self, paths: list[Path]) -> None:
        self.step_wanted.emit(Step.EXTRACT)
        super().add_documents(paths)

    def _save_settings(self, settings: Settings) -> None:
        self._templates.save_settings(self.id, settings)
        self.settings = settings
        self.changed.emit()

    def _save_lesson(self, lesson: Lesson) -> None:
        self._templates.save_lesson(self.id, lesson)
        self.lesson = lesson
        self.changed.emit()

    def _save_reviews(self, reviews: list[Review]) -> Reversal:
        reversal = self._documents.save_reviews(reviews)
        self.studio.reviewed.emit(reversal.ids)
        return reversal

    def _reverse(self, reversal: Reversal) -> Reversal:
        opposite = self._documents.reverse(reversal)
        self.studio.reviewed.emit(opposite.ids)
        return opposite

    def _follow_reviews(self, document_ids: list[int]) -> None:
        if not self.closed and (own := [one for one in document_ids if one in self.states]):
            self.reviewed.emit(own)

    def _tell_studio(self) -> None:
        self.studio.follow_identity(self.id)
        batch = self.studio.batch
        if self.model and batch.shelved.models.get(self.id, ("", ""))[1] != self.model.file:
            batch.follow_templates()

    def _add_copied_samples(self, copies: dict[Path, str | StudioError], offered: int) -> None:
        if self.closed:
            return
        files = [copy for copy in copies.values() if isinstance(copy, str)]
        refused = [f"{printable(path.name)}: {copy}" for path, copy in copies.items() if isinstance(copy, StudioError)]
        fresh = [file for file in dict.fromkeys(files) if all(file != old.file for old in self.lesson.samples)]
        room = self.lesson.room
        if samples := tuple(MarkedSample(name_of(file), file) for file in fresh[:room]):
            self.teach(self.tr("Add samples"), Lesson(self.lesson.fields, self.lesson.samples + samples), samples[0].id)
            self.sample_wanted.emit(samples[0].id)
        if len(fresh) > room or offered > len(copies):
            text = self.tr("A template takes up to {0} samples, so only {1} of the {2} files were added.")
            self.studio.warn(text.format(MOST_SAMPLES, len(samples), offered))
        elif refused:
            self.studio.warn("\n".join(refused))
        elif not samples:
            self.studio.say(self.tr("That is already a sample.") if files else self._nothing_found())
