"""Picks a template for a document."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from core.routing.look import Look

UNKNOWN = "This document does not look like any template's samples."


class Route(NamedTuple):
    template: str | None
    doubt: str | None = None  # a sentence for the clerk; always there when the template is None


def alike(one: Look, other: Look) -> float:
    return len(one.words & other.words) / (min(len(one.words), len(other.words)) + 10)


class Router:
    def __init__(self, templates: Mapping[str, Sequence[Look]]) -> None:
        self._looks = [(name, look) for name, looks in templates.items() for look in looks]

    def route(self, look: Look) -> Route:
        score, name = max(((alike(look, own), name) for name, own in self._looks), default=(0, ""))
        return Route(name) if score > 0.4 else Route(None, UNKNOWN)
