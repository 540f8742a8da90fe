"""Sorts documents that no template claims into piles that could each become one."""

from collections.abc import Sequence

from core.routing.look import Look
from core.routing.router import alike


def group_looks(looks: Sequence[Look]) -> list[list[int]]:
    """Places in `looks`, the largest group first. Each group starts with its best sample."""
    groups: list[list[int]] = []
    for at, look in enumerate(looks):
        if group := next((group for group in groups if alike(looks[group[0]], look) > 0.4), None):
            group.append(at)
        else:
            groups.append([at])
    return sorted(groups, key=len, reverse=True)
