"""The documents that belong to no template yet: being sorted, unsorted or unreadable."""

from collections.abc import Iterator

from PySide6.QtCore import QTimer, Signal

from core.chunks import chunks
from core.errors import StudioError
from core.jobs import unsorted
from core.jobs.unsorted import Group
from core.jobs.worker import Job
from ui.state.pile import Pile
from ui.state.studio import Studio


class Inbox(Pile):
    grouped = Signal()

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio, None)
        self._groups: list[Group] = []
        self._asked: list[int] = []
        self._grouping = False
        self._rest = QTimer(self, singleShot=True, interval=1500)  # so that the groups do not jump with every file
        self._rest.timeout.connect(self._rested)
        studio.closing.connect(self._rest.stop)

    @property
    def groups(self) -> list[Group]:
        """By look, as of the last `regroup`, without the documents that have left since."""
        kept = (Group(name, [one for one in ids if self.states.get(one) == "unsorted"]) for name, ids in self._groups)
        return [group for group in kept if group.ids]

    def having(self, state: str) -> list[int]:
        return [one for one, own in self.states.items() if own == state]

    def regroup(self) -> None:
        ids = self.having("unsorted")
        if not self._grouping and not set(ids) <= set(self._asked):
            self._grouping, self._asked = True, ids
            self.studio.slices.run(self._asking(ids))

    def _asking(self, ids: list[int]) -> Iterator[None]:
        looks: dict[int, tuple[bytes | None, str]] = {}
        for some in chunks(ids, 1000):
            if looks:
                yield
            looks |= self._documents.looks(some)
        self.studio.grouper.submit(Job(unsorted.group, (looks,), self._keep, self._fail))

    def _keep(self, groups: list[Group]) -> None:
        self._groups = groups
        self.studio.grouper.release(after=30)
        self._rest.start()
        self.grouped.emit()

    def _fail(self, error: StudioError) -> None:
        self.studio.warn(error)
        self._keep([Group("", self._asked)])

    def _rested(self) -> None:
        self._grouping = False
        self.grouped.emit()
