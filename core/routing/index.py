"""Finds the few pages worth comparing, so that the work does not grow with the number of templates."""

from collections import Counter, defaultdict
from typing import Generic, TypeVar

from core.routing.look import Sheet

Owner = TypeVar("Owner")
_MOST_A_WORD = 48  # a word on more pages than this says little about which of them is meant


class SheetIndex(Generic[Owner]):
    def __init__(self) -> None:
        self._entries: list[tuple[Owner, Sheet]] = []
        self._holders: dict[str, list[int]] = defaultdict(list)

    def add(self, owner: Owner, sheet: Sheet) -> None:
        for term in _terms(sheet):
            self._holders[term].append(len(self._entries))
        self._entries.append((owner, sheet))

    def nearest(self, sheet: Sheet, count: int) -> list[tuple[Owner, Sheet]]:
        if len(self._entries) <= count:
            return list(self._entries)
        votes: Counter[int] = Counter()
        for term, weight in _terms(sheet).items():
            if holders := self._holders.get(term):
                vote = round(100 * weight / len(holders) ** 0.5)
                for holder in holders[-_MOST_A_WORD:]:
                    votes[holder] += vote
        return [self._entries[holder] for holder, _ in votes.most_common(count)]


def _terms(sheet: Sheet) -> dict[str, int]:
    return dict(zip(sheet.words, sheet.weights, strict=True)) | dict.fromkeys((*sheet.letterhead, *sheet.contacts), 200)
