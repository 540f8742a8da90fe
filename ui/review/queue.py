"""Which document comes next."""

from collections.abc import Sequence

from core.review.entries import REVIEWABLE, State
from ui.state.project import Project

VIEWABLE: tuple[State, ...] = (*REVIEWABLE, "rejected", "duplicate")


class Queue:
    """Documents come as they arrived, unless the clerk has sorted, filtered or searched their list."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.arranged: Sequence[int] = ()  # as last seen, so that an approval moves nothing under the clerk

    def in_order(self, current: int | None) -> list[int]:
        """Those that can be stepped through from `current`."""
        states = self._project.states
        if current in self.arranged:
            return [one for one in self.arranged if states.get(one) in VIEWABLE or one == current]
        return [one for one, state in states.items() if state in VIEWABLE or one == current]

    def following(self, current: int | None, *wanted: State) -> int | None:
        """The next document in the first of the `wanted` states that any other is in, going round to the start."""
        states, arranged = self._project.states, self.arranged
        after = arranged.index(current) + 1 if current in arranged else 0
        onward = (*arranged[after:], *arranged[: max(0, after - 1)])
        for state in wanted:
            if listed := next((one for one in onward if states.get(one) == state), None):
                return listed
            if ids := [one for one, own in states.items() if own == state and one != current]:
                return next((one for one in ids if one > (current or 0)), ids[0])
        return None
