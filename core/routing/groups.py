"""Sorts documents that no template claims into piles that could each become one."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from core.routing.index import SheetIndex
from core.routing.likeness import ALIKE, ONE_SENDER, same_layout, same_sender
from core.routing.look import Look, Sheet

_COMPARED = 6
_KNOWN_BY = 3  # how many of its members a newcomer to a group is compared with
_CANDIDATES = 6  # for a group's best sample
_OWN_PILE = 3  # documents from one sender


def group_looks(looks: Sequence[Look]) -> list[list[int]]:
    """Places in `looks`, the largest group first. Each group starts with its best sample.

    Where several senders share a layout, each that sent a few documents gets a group of its own.
    """
    sheets = {at: look.sheets[0] for at, look in enumerate(looks) if look.sheets}
    groups = []
    for layout in _gather(sheets, sheets, same_layout, ALIKE):
        senders = _gather(layout, sheets, same_sender, ONE_SENDER)
        regular = [sender for sender in senders if len(sender) >= _OWN_PILE]
        rest = sorted(at for sender in senders if len(sender) < _OWN_PILE for at in sender)
        groups += [*regular, rest] if len(regular) > 1 else [layout]
    groups = [_best_first(group, sheets) for group in groups if group]
    blank = [at for at in range(len(looks)) if at not in sheets]
    return sorted(groups, key=len, reverse=True) + [blank] * bool(blank)


def _gather(
    places: Iterable[int], sheets: Mapping[int, Sheet], likeness: Callable[[Sheet, Sheet], float], least: float
) -> list[list[int]]:
    groups: list[list[int]] = []
    index: SheetIndex[int] = SheetIndex()
    for at in places:
        near = index.nearest(sheets[at], _COMPARED)
        score, group = max(((likeness(known, sheets[at]), group) for group, known in near), default=(0.0, 0))
        if score < least:
            group = len(groups)
            groups.append([])
        groups[group].append(at)
        if len(groups[group]) <= _KNOWN_BY:
            index.add(group, sheets[at])
    return groups


def _best_first(group: list[int], sheets: Mapping[int, Sheet]) -> list[int]:
    """The best sample is the one most like the others."""
    some = group[:_CANDIDATES]
    best = max(some, key=lambda at: sum(same_layout(sheets[at], sheets[other]) for other in some if other != at))
    return [best, *(at for at in group if at != best)]
