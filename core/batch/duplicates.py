"""Marks a document that has come before, as the same file or with the same values."""

from collections.abc import MutableMapping
from dataclasses import replace

from core.batch.steps import Outcome
from core.schema import Result
from core.text import joined


def checked(outcome: Outcome, firsts: MutableMapping[str, str]) -> Result:
    """The result, as a duplicate if it is one. `firsts` remembers which document each key first came with."""
    result = outcome.result
    if outcome.digest is None:
        return result
    keys = {f"{outcome.digest} {min(result.pages or (0,))}": "This is the same file as"}
    if outcome.identity:
        keys[outcome.identity] = "This is the same document as"
    earlier = next(((sentence, firsts[key]) for key, sentence in keys.items() if key in firsts), None)
    for key in keys:
        if key not in firsts:
            firsts[key] = earlier[1] if earlier else place_of(result)
    if earlier is None:
        return result
    return replace(result, status="duplicate", message=joined(" ".join(earlier) + ".", result.message))


def place_of(result: Result) -> str:
    return f"{result.source}, page {result.pages[0] + 1}" if result.pages else result.source
