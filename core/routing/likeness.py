"""How alike two pages are: in their layout, and in who sent them."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from core.routing.look import Sheet

# Of `same_layout`: pages that are related, and pages of one layout. Of `same_sender`: pages from one sender.
RELATED, ALIKE, ONE_SENDER = 0.22, 0.34, 0.55

_SAME_WORD, _SAME_NUMBER = 78, 88  # per cent; one letter in five may be misread, and one digit in nine
_ASIDE, _OFF_LINE = 60, 25  # how far a word may stray, in thousandths of the print's width
_NEIGHBOURS = 3  # on either side, in reading order
_ALLOWANCE = 300  # a few common words prove little


def same_layout(known: Sheet, new: Sheet) -> float:
    """From 0 to 1: how much of their wording the pages share, each word in its column and among its neighbours.

    Blocks may move up and down, as they do when a table grows.
    """
    if not known.words or not new.words:
        return 0.0
    ours, theirs = np.nonzero(_matches(known.words, new.words))
    if len(ours) < 3:
        return 0.0
    x, y = np.array(known.across)[ours], np.array(known.down)[ours]
    new_x, new_y = np.array(new.across)[theirs], np.array(new.down)[theirs]
    weights = np.minimum(np.array(known.weights)[ours], np.array(new.weights)[theirs])
    scale, shift = _fit(x, new_x, weights)
    kept = np.flatnonzero(np.abs(scale * x + shift - new_x) < _ASIDE)
    ours, theirs, drop = ours[kept], theirs[kept], (new_y - scale * y)[kept]
    # A word is in its place if the words round it have moved up or down by as much.
    rank = np.unique(ours, return_inverse=True)[1]
    near = (np.abs(rank[:, None] - rank) <= _NEIGHBOURS) & (rank[:, None] != rank) & (theirs[:, None] != theirs)
    support = (near & (np.abs(drop[:, None] - drop) < _OFF_LINE)).sum(1)
    credit = 0.25 + 0.75 * np.minimum(support / _NEIGHBOURS, 1)
    shared = min(_credited(known, ours, credit), _credited(new, theirs, credit))
    sizes = sum(known.weights), sum(new.weights)
    return float(shared / (0.75 * min(sizes) + 0.25 * max(sizes) + _ALLOWANCE))


def same_sender(known: Sheet, new: Sheet, strangers: Sequence[Sheet] = ()) -> float:
    """From 0 to 1: how much of a known page's letterhead, numbers and addresses the new page has.

    What `strangers` print too belongs to the billing software or the buyer, and proves nothing.
    """
    letterhead = _without(known.letterhead, [word for other in strangers for word in other.letterhead])
    contacts = _without(known.contacts, [contact for other in strangers for contact in other.contacts], _SAME_NUMBER)
    shares = [found(letterhead, (*new.letterhead, *new.words)).mean()] if letterhead else []
    if contacts:
        # Some of the numbers belong to the one document, so a few that recur are enough.
        recurring = found(contacts, new.contacts, _SAME_NUMBER).sum()
        shares.append(np.clip(recurring / min(0.7 * len(contacts), 3), 0.1, 1))
    return float(np.prod(shares) ** (1 / len(shares))) if shares else 1.0


def found(ours: Sequence[str], theirs: Sequence[str], least: int = _SAME_WORD) -> NDArray[np.bool_]:
    return np.count_nonzero(_matches(ours, theirs, least), axis=1) > 0


def _without(ours: Sequence[str], theirs: Sequence[str], least: int = _SAME_WORD) -> list[str]:
    return list(compress(ours, ~found(ours, theirs, least)))


def _matches(ours: Sequence[str], theirs: Sequence[str], least: int = _SAME_WORD) -> NDArray[np.uint8]:
    return process.cdist(ours, theirs, scorer=fuzz.ratio, score_cutoff=least, dtype=np.uint8)


def _fit(x: NDArray[np.int64], new_x: NDArray[np.int64], weights: NDArray[np.int64]) -> tuple[float, float]:
    """The stretch and shift that bring most words into their columns. A scribble in the margin calls for both."""
    best = np.argsort(-weights, kind="stable")[:60]
    scales = np.array([1, 0.92, 1.08, 0.84, 1.18, 0.75, 1.33])
    shifts = new_x[best] - scales[:, None] * x[best]  # scale, pair
    closeness = np.maximum(1 - np.abs(shifts[:, :, None] - shifts[:, None, :]) / _ASIDE, 0)
    votes = closeness @ weights[best] * (np.abs(shifts) < 300)
    scale, pair = np.unravel_index(votes.argmax(), votes.shape)
    return float(scales[scale]), float(shifts[scale, pair])


def _credited(sheet: Sheet, words: NDArray[np.intp], credit: NDArray[np.float64]) -> float:
    best = np.zeros(len(sheet.words))
    np.maximum.at(best, words, credit)
    return float(best @ sheet.weights)
