"""Which document comes next."""

from collections.abc import Mapping

from core.review.entries import REVIEWABLE, State

VIEWABLE: tuple[State, ...] = (*REVIEWABLE, "rejected", "duplicate")


def following(states: Mapping[int, State], current: int | None, *wanted: State) -> int | None:
    """The next document in the first of the `wanted` states that any other is in, going round to the start."""
    for state in wanted:
        if ids := [one for one, own in states.items() if own == state and one != current]:
            return next((one for one in ids if one > (current or 0)), ids[0])
    return None


def in_order(states: Mapping[int, State], current: int | None) -> list[int]:
    return [one for one, state in states.items() if state in VIEWABLE or one == current]
