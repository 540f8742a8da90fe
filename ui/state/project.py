"""One open template. Every edit goes through here, as one transaction and one undo step."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from enum import IntEnum
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from core.batch import find_documents, find_sources
from core.errors import StudioError
from core.schema import Settings
from core.workspace.entries import REVIEWABLE, Corrections, Entry, State
from core.workspace.files import name_of, printable
from core.workspace.lesson import MOST_SAMPLES, Lesson, MarkedSample
from core.workspace.templates import Model, SavedTemplate
from ui.state.studio import Studio


class Step(IntEnum):
    TEACH = 0
    EXTRACT = 1
    REVIEW = 2
    EXPORT = 3
    ADVANCED = 4


class _Edit(QUndoCommand):
    """Pushed once it has been made, so that an edit which could not be saved leaves no step behind."""

    def __init__(self, text: str, make: Callable[[], None], unmake: Callable[[], None], show: Callable[[], None]):
        super().__init__(text)
        self._make, self._unmake, self._show = make, unmake, show
        self._pushed = False

    def redo(self) -> None:
        if self._pushed:
            self._make()
            self._show()
        self._pushed = True

    def undo(self) -> None:
        self._unmake()
        self._show()


class Project(QObject):
    changed = Signal()
    documents_changed = Signal(object)  # the ids that changed, or None if the list itself may have
    step_wanted = Signal(int)
    sample_wanted = Signal(object)
    document_wanted = Signal(int)

    def __init__(self, studio: Studio, saved: SavedTemplate) -> None:
        super().__init__()
        self.studio = studio
        self.id, self.name, self.demo, self.settings = saved.id, saved.name, saved.demo, saved.settings
        self._templates, self._documents = studio.workspace.templates, studio.workspace.documents
        self.lesson = self._templates.lesson(self.id)
        self.model = self._templates.model(self.id)
        self.states = self._documents.states(self.id)  # of every document, in the order they came
        self.undo_stack = QUndoStack(self)
        self.closed = False
        studio.documents_changed.connect(self._follow_documents)

    @property
    def counts(self) -> Counter[str]:
        return self.studio.counts[self.id]

    @property
    def extracting(self) -> Lesson:
        """The fields as documents hold them: a change of kind or of repeating takes effect only with Train."""
        return self.lesson.read_as_in(self.model.lesson) if self.model else self.lesson

    @property
    def needs_training(self) -> bool:
        model = self.model
        return model is None or (model.lesson, model.settings) != (self.lesson.confirmed(), self.settings)

    def rename(self, name: str) -> None:
        self._templates.rename(self.id, name)
        self.name = name
        self.studio.templates_changed.emit()
        self.changed.emit()

    def configure(self, settings: Settings) -> None:
        if settings != self.settings:
            make, unmake = partial(self._save_settings, settings), partial(self._save_settings, self.settings)
            self.edit(self.tr("Change settings"), make, unmake, partial(self.step_wanted.emit, Step.ADVANCED))

    def adopt(self, model: Model) -> None:
        """Also extracts again whatever the new model may read better."""
        before = self.model.lesson if self.model else Lesson()
        changed = model.lesson.changed_since(before)
        # The documents go first: after a kill in between, Train is still due and does all this again.
        if changed:
            self._documents.revise_corrections(self.id, lambda one: one.following(before, model.lesson, model.styles))
        if model.stage == "fit":
            self._documents.extract_again(self.id, REVIEWABLE if changed else ("review",))
        self._templates.save_model(self.id, model)
        self.model = model
        self.studio.carry_on()
        self.changed.emit()

    def teach(self, text: str, lesson: Lesson, sample_id: str | None = None) -> None:
        if lesson != self.lesson:
            make, unmake = partial(self._save_lesson, lesson), partial(self._save_lesson, self.lesson)
            self.edit(text, make, unmake, partial(self.sample_wanted.emit, sample_id))

    def review(self, text: str, entry: Entry, corrections: Corrections, approved: bool) -> None:
        make = partial(self._save_review, entry.id, corrections, approved)
        unmake = partial(self._save_review, entry.id, entry.corrections, entry.approved)
        self.edit(text, make, unmake, partial(self.document_wanted.emit, entry.id))

    def add_samples(self, paths: list[Path]) -> None:
        def copy() -> tuple[dict[Path, str | StudioError], int]:
            found = find_documents(paths)
            return self.studio.workspace.files.keep_each({path: path for path in found[:MOST_SAMPLES]}), len(found)

        self.studio.threads.run(copy, lambda copied: self._add_copied_samples(*copied), self.studio.warn)

    def add_documents(self, paths: list[Path]) -> None:
        self.step_wanted.emit(Step.EXTRACT)
        find = partial(find_sources, [str(path.absolute()) for path in paths])
        self.studio.threads.run(find, lambda found: self._add_found_documents(*found), self.studio.warn)

    def extract_again(self, states: Sequence[State]) -> None:
        self._documents.extract_again(self.id, states)
        self.studio.carry_on()

    def remove_documents(self, document_ids: Collection[int]) -> None:
        self._documents.remove(document_ids)
        self.studio.carry_on()

    def entry(self, document_id: int | None) -> Entry | None:
        return None if document_id is None else self._documents.entry(document_id)

    def edit(self, text: str, make: Callable[[], None], unmake: Callable[[], None], show: Callable[[], None]) -> None:
        """Makes a change that can be undone. `show` brings it into view after an undo or a redo."""
        make()
        self.undo_stack.push(_Edit(text, make, unmake, show))

    def _save_settings(self, settings: Settings) -> None:
        self._templates.save_settings(self.id, settings)
        self.settings = settings
        self.changed.emit()

    def _save_lesson(self, lesson: Lesson) -> None:
        self._templates.save_lesson(self.id, lesson)
        self.lesson = lesson
        self.changed.emit()

    def _save_review(self, document_id: int, corrections: Corrections, approved: bool) -> None:
        self._documents.save_review(document_id, corrections, approved)
        self.studio.announce(document_id)

    def _add_copied_samples(self, copies: dict[Path, str | StudioError], offered: int) -> None:
        if self.closed:
            return
        files = [copy for copy in copies.values() if isinstance(copy, str)]
        refused = [f"{printable(path.name)}: {copy}" for path, copy in copies.items() if isinstance(copy, StudioError)]
        fresh = [file for file in dict.fromkeys(files) if all(file != old.file for old in self.lesson.samples)]
        room = MOST_SAMPLES - len(self.lesson.samples)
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

    def _add_found_documents(self, sources: list[str], others: list[str]) -> None:
        if self.closed:
            return
        self._documents.add(self.id, map(Path, sources))
        self.studio.carry_on()
        if not sources:
            self.studio.warn(self._nothing_found())
        elif others:
            text = self.tr("Left out as neither PDF nor image: {0} in all, such as {1}")
            self.studio.say(text.format(len(others), Path(others[0]).name))

    def _nothing_found(self) -> str:
        return self.tr("There is no PDF or image in that folder.")

    def _follow_documents(self, document_ids: set[int | None]) -> None:
        if None in document_ids:
            self.states = self._documents.states(self.id)
            self.documents_changed.emit(None)
        elif own := [one for one in document_ids if one in self.states]:
            self.states.update({entry.id: entry.state for one in own if (entry := self.entry(one))})
            self.documents_changed.emit(own)
