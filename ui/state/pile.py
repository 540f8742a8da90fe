"""The documents of a template or of the inbox. Every edit goes through here, as one undo step."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QCoreApplication, QObject, Signal
from PySide6.QtGui import QUndoStack

from core.batch import find_sources
from core.chunks import chunks
from core.errors import StudioError
from core.jobs import unsorted
from core.jobs.worker import Job
from core.review.entries import Entry, State
from core.teaching.lesson import Lesson, MarkedSample
from core.workspace.documents.filing import Snapshot
from core.workspace.documents.reviews import Reversal
from core.workspace.files import name_of, printable
from ui.state.studio import Activity, Studio
from ui.state.undo import Edit, Packed

T = TypeVar("T")
Back = TypeVar("Back", Snapshot, Reversal)  # what takes a change back
_AT_ONCE, _SLICE = 50, 15  # documents


class Pile(QObject):
    documents_changed = Signal(object)  # the ids that changed, or None if the list itself may have
    move_wanted = Signal(object)  # a list of ids
    cuts_wanted = Signal(int)

    def __init__(self, studio: Studio, template_id: int | None) -> None:
        super().__init__()
        self.studio = studio
        self.home = template_id
        self._documents, self._filing = studio.workspace.documents, studio.workspace.filing
        self.states = self._documents.states(template_id)  # of every document, in the order they came
        self.undo_stack = QUndoStack(self)
        self.closed = self._making = False
        studio.documents_changed.connect(self.follow_documents)

    @property
    def counts(self) -> Counter[str]:
        return self.studio.counts[self.home]

    def entry(self, document_id: int | None) -> Entry | None:
        return None if document_id is None else self._documents.entry(document_id)

    def edit(self, text: str, make: Callable[[], None], unmake: Callable[[], None], show: Callable[[], None]) -> None:
        """Makes a change that can be undone. `show` brings it into view after an undo or a redo."""
        make()
        self.undo_stack.push(Edit(text, make, unmake, show))

    def add_documents(self, paths: list[Path]) -> None:
        find = partial(find_sources, [str(path.absolute()) for path in paths])
        self.studio.threads.run(find, lambda found: self._add_found_documents(*found), self.studio.warn)

    def extract_again(self, states: Sequence[State]) -> None:
        self._documents.extract_again(self.home, states)
        self.studio.carry_on()

    def ask_move(self, document_ids: Collection[int]) -> None:
        self.move_wanted.emit(list(document_ids))

    def ask_cuts(self, document_id: int) -> None:
        self.cuts_wanted.emit(document_id)

    def move_documents(self, document_ids: Collection[int], template_id: int) -> None:
        def move(ids: list[int]) -> Snapshot:
            snapshot = self._filing.move(ids, template_id)
            self.studio.reviewed.emit(ids)  # an approval ends here, and its lesson with it
            return snapshot

        self._refile(QCoreApplication.translate("Pile", "Move documents"), sorted(document_ids), move)

    def make_template(self, name: str, document_ids: Sequence[int]) -> None:
        """Opens a new template with these documents in it. The first is its sample."""
        studio, entry = self.studio, self.entry(document_ids[0])
        if entry is None or entry.file is None or self._making:
            return
        create = partial(self._create_template, name or Path(entry.name).stem, document_ids)
        if entry.pages is None:
            create(entry.file)
        else:
            self._making = True
            arguments = (studio.workspace.files, entry.file, entry.pages)
            studio.reader.submit(Job(unsorted.excerpt, arguments, create, self._making_failed), urgent=True)

    def offer_undo(self, text: str) -> None:
        """Says what the last edit did, where its effect is out of sight."""
        stack, edit = self.undo_stack, self.undo_stack.command(self.undo_stack.index() - 1)

        def undo() -> None:
            if not self.closed and stack.command(stack.index() - 1) is edit:
                stack.undo()

        self.studio.say(text, (QCoreApplication.translate("Pile", "Undo"), undo))

    def remove_documents(self, document_ids: Collection[int]) -> None:
        self._refile(QCoreApplication.translate("Pile", "Remove documents"), sorted(document_ids), self._filing.remove)

    def cut(self, document_id: int, parts: Sequence[tuple[int, ...]]) -> None:
        text = QCoreApplication.translate("Pile", "Split the file")
        self._refile(text, [document_id], lambda _: self._filing.cut(document_id, parts))

    def not_duplicates(self, document_ids: Collection[int]) -> None:
        ids = [one for one in document_ids if self.states.get(one) == "duplicate"]
        make, unmake = (partial(self._filing.set_genuine, genuine=genuine) for genuine in (True, False))
        if ids:
            text = QCoreApplication.translate("Pile", "Not a duplicate")
            self.edit(text, partial(self.in_slices, ids, make), partial(self.in_slices, ids, unmake), lambda: None)

    def in_slices(self, things: Sequence[T], save: Callable[[list[T]], object]) -> None:
        """A few are saved at once, in one transaction. Many are saved by degrees, each document whole or not at all."""
        self.studio.slices.run(self._saving(list(chunks(things, _SLICE if len(things) > _AT_ONCE else _AT_ONCE)), save))

    def _saving(self, pieces: list[T], save: Callable[[T], object]) -> Iterator[None]:
        try:
            for done, piece in enumerate(pieces):
                if done:
                    saving = Activity(QCoreApplication.translate("Pile", "Saving"), done / len(pieces))
                    self.studio.show_activity(self, saving)
                    self.studio.announce_soon()
                    yield
                save(piece)
        finally:
            self.studio.show_activity(self, None)
        self.studio.batch.advance()
        self.studio.announce()

    def _refile(self, text: str, ids: list[int], change: Callable[[list[int]], Snapshot]) -> None:
        ways_back: list[Packed[Snapshot]] = []
        self.in_slices(ids, lambda piece: ways_back.append(Packed(change(piece))))
        self._push_reversible(text, ways_back, self._filing.restore)

    def _push_reversible(
        self,
        text: str,
        ways_back: list[Packed[Back]],
        reverse: Callable[[Back], Back],
        show: Callable[[], None] = lambda: None,
    ) -> None:
        """Undo and redo are one thing, since taking a change back gives the way to take that back."""

        def swapping() -> Iterator[None]:
            stayed, pending = 0, ways_back[::-1]
            ways_back.clear()

            def swap(piece: Packed[Back]) -> None:
                nonlocal stayed
                opposite = reverse(way_back := piece.unpacked())
                stayed += len(way_back.ids) - len(opposite.ids)
                ways_back.append(Packed(opposite))

            yield from self._saving(pending, swap)
            if stayed:
                text = QCoreApplication.translate("Pile", "Documents left as they are, to keep your later work: {0}")
                self.studio.say(text.format(stayed))

        def start() -> None:
            self.studio.slices.run(swapping())

        self.undo_stack.push(Edit(text, start, start, show))

    def _create_template(self, name: str, document_ids: Sequence[int], file: str) -> None:
        self._making, studio = False, self.studio
        if self.closed:
            return
        template_id = studio.workspace.templates.create(name, Lesson((), (MarkedSample(name_of(file), file),)))
        restores: list[Callable[[], None]] = []

        def delete() -> None:
            taught = studio.workspace.templates.lesson(template_id).fields  # then it is work that must not be lost
            restores.append((lambda: None) if taught else studio.delete_template(template_id))

        self.undo_stack.beginMacro(text := QCoreApplication.translate("Pile", "Make a template"))
        try:
            self.undo_stack.push(Edit(text, lambda: restores.pop()(), delete, lambda: None))
            self.move_documents(document_ids, template_id)
        finally:
            self.undo_stack.endMacro()
        studio.templates_changed.emit()
        studio.template_wanted.emit(template_id)

    def _making_failed(self, error: StudioError) -> None:
        self._making = False
        self.studio.warn(error)

    def _add_found_documents(self, sources: list[str], others: list[str]) -> None:
        if self.closed:
            return
        add = partial(self._documents.add, self.home)
        self.studio.slices.run(self._saving(list(chunks(sources, 400)), lambda piece: add(map(Path, piece))))
        if not sources:
            self.studio.warn(self._nothing_found())
        elif others:
            text = QCoreApplication.translate("Pile", "Left out as neither PDF nor image: {0} in all, such as {1}")
            self.studio.say(text.format(len(others), printable(Path(others[0]).name)))

    def _nothing_found(self) -> str:
        return QCoreApplication.translate("Pile", "There is no PDF or image in that folder.")

    def follow_documents(self, document_ids: set[int | None]) -> None:
        ids = sorted(one for one in document_ids if one is not None)
        if None in document_ids or len(ids) > 10_000:
            self.states = self._documents.states(self.home)
            self.documents_changed.emit(None)
            return
        own = self._documents.states(self.home, ids)
        gone = [one for one in ids if one in self.states and one not in own]
        new = [one for one in own if one not in self.states]
        in_order = not new or new[0] > next(reversed(self.states), 0)
        for one in gone:
            del self.states[one]
        self.states.update(own)
        if not in_order:
            self.states = {one: self.states[one] for one in sorted(self.states)}
        if own or gone:
            self.documents_changed.emit(None if new or gone else list(own))
