"""One template's checks: the clerk's choices, and the constants that approvals bear out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from core.chunks import chunks
from core.learning.constants import constants_of, rechecked
from core.learning.rules import Checking
from core.schema import Check, Rules
from core.workspace.approvals import Approvals
from core.workspace.documents.rereading import UNDECIDED, Reread, Rereading
from core.workspace.templates import Model
from ui.state.project import Project
from ui.state.slices import Slices


class Rulebook(QObject):
    changed = Signal()
    wanted = Signal()  # on screen
    extracting_again = Signal()

    def __init__(self, project: Project, chores: Slices, approvals: Approvals) -> None:
        super().__init__()
        self._project, self._chores, self._approvals = project, chores, approvals
        self._workspace = project.studio.workspace
        self._store = Rereading(self._workspace.sessions, project.id)
        self._under_way = f"constants before, in {project.id}"  # kept until every document has met the new ones
        if (before := self._workspace.preferences.get(self._under_way, None, list[Check] | None)) is not None:
            chores.run(self._recheck(before))

    @property
    def checking(self) -> Checking:
        return self._workspace.templates.checking(self._project.id)

    def choose(self, text: str, rules: Rules) -> None:
        """`rules` go by field id, and `text` says what is different."""
        if rules != (before := self.checking.rules):
            make = partial(self._save, rules, text)
            unmake = partial(self._save, before, self.tr("Undone: {0}").format(text))
            self._project.edit(text, make, unmake, self.wanted.emit)

    def follow_approvals(self) -> None:
        if (model := self._project.model) is None:
            return
        before = self.checking
        constants = constants_of(self._approvals, model, before.rules)
        if constants != before.constants:
            old, new = (_constants(checking, model) for checking in (before, replace(before, constants=constants)))
            if old != new:
                self._workspace.preferences.set(self._under_way, old)
            self._workspace.templates.save_constants(self._project.id, constants)
            if old != new:
                self._chores.run(self._recheck(old))
            self.changed.emit()

    def _save(self, rules: Rules, text: str) -> None:
        project, before = self._project, self.checking.rules
        if (before.strictness, before.added, before.dropped) != (rules.strictness, rules.added, rules.dropped):
            # First, so that a kill in between leaves no document that was checked by other rules than those saved.
            self._workspace.documents.extract_again(project.id, (*UNDECIDED, "rejected"))
            self.extracting_again.emit()
        self._workspace.templates.save_rules(project.id, rules, text)
        project.studio.carry_on()
        self.changed.emit()
        project.changed.emit()

    def _recheck(self, before: Sequence[Check]) -> Iterator[None]:
        after = _constants(self.checking, self._project.model)
        for some in chunks([one for state in UNDECIDED for one in self._store.undecided(state)], 25):
            readings = {
                entry.id: Reread(values, entry.message, entry.model)
                for entry in self._workspace.documents.some(some)
                if (values := rechecked(entry.extracted, before, after)) != entry.extracted
            }
            if readings:
                self._store.save(readings)
                self._project.studio.announce_soon()
            yield
        if after == _constants(self.checking, self._project.model):  # or another round is on its way
            self._workspace.preferences.set(self._under_way, None)


def _constants(checking: Checking, model: Model | None) -> list[Check]:
    return [check for check in checking.in_force(model.checks if model else ()) if check.rule == "constant"]
