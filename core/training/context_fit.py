"""Fits the part of each key's V that lies over the context features. The problem is convex, and solved key by key."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from core.compositor.context import Context, Vocabulary
from core.schema import Key, Matcher
from core.training.examples import Example
from core.training.solver import Floats, solve
from core.training.trust import spoiled, trust_columns

_POSITIVES = 160
_NEGATIVES = 700
_LIKENESS = 30.0  # the score that a piece just like the values starts with
_FLOOR = 0.5
_PENALTY = 0.03


def fit_starts(
    key: Key,
    examples: Sequence[Example],
    context: Context,  # of all the examples, joined
    vocabulary: Vocabulary,
    matchers: Sequence[Matcher],
    seed: int,
) -> dict[Matcher, tuple[Floats, float]]:
    """For each matcher, the weights and bias that score a piece as the start of one of the key's values."""
    trust, family = trust_columns(key, vocabulary)
    width = len(trust)
    starts = [[span[0] for span in example.spans(key)] for example in examples]
    offsets = np.cumsum([0, *(len(example.layout) for example in examples)])
    positives = context.rows([offset + piece for offset, own in zip(offsets, starts, strict=False) for piece in own])
    # Only the pieces most like the values can be mistaken for them, so few of the rest are needed.
    random = np.random.default_rng(seed)
    typicality = context.scores((positives.sum(axis=0) * trust**2).astype(np.float32))
    negatives = []
    for example, offset, own in zip(examples, offsets, starts, strict=False):
        known = example.known(key)
        known[own] = False
        rivals = offset + np.flatnonzero(known)
        alike = np.argsort(-typicality[rivals], kind="stable")
        count = max(_NEGATIVES // len(examples), 12)
        others = random.permutation(alike[count:])[: count // 3]
        negatives.append(rivals[np.append(alike[:count], others)])
    draws = np.resize(random.permutation(positives.shape[0]), max(_POSITIVES, positives.shape[0]))
    rows = sparse.vstack([spoiled(positives[draws], family, random), context.rows(np.concatenate(negatives))]).tocsr()
    used = np.flatnonzero(np.bincount(rows.indices, minlength=width) * trust)
    rows = (rows[:, used] * trust[used]).tocsr()
    positive_in = np.repeat(np.arange(len(examples)), [len(own) for own in starts])[draws]
    negative_in = np.repeat(np.arange(len(examples)), [len(own) for own in negatives])

    # Whatever the values have counts in a piece's favour from the start, and never against it.
    likeness = (positives.mean(axis=0) * trust)[used]
    start = _LIKENESS * likeness / np.square(likeness).sum()
    floor = np.where(likeness > 0, _FLOOR * start, -np.inf)
    fitted = {}
    for matcher in matchers:
        loss = _pointer_loss if matcher == "sequential" else _tag_loss
        placed = partial(loss, positive_in=positive_in, negative_in=negative_in, documents=len(examples))
        solution, bias = solve(rows, placed, _PENALTY, start, floor, -0.6 * _LIKENESS)
        weights = np.zeros(width, np.float32)
        weights[used] = solution * trust[used]
        fitted[matcher] = weights, bias
    return fitted


def _pointer_loss(
    scores: Floats, positive_in: NDArray[np.intp], negative_in: NDArray[np.intp], documents: int
) -> tuple[float, Floats]:
    """Eq. 3 with [EOS] scored 0: each start must beat its document's other pieces, and then [EOS] must."""
    positive, negative = scores[: len(positive_in)], np.exp(np.minimum(scores[len(positive_in) :], 60))
    rest = 1 + np.bincount(negative_in, negative, documents)
    behind = np.log(rest)[positive_in] - positive
    missed = special.expit(behind) / len(positive)
    pull = np.bincount(positive_in, missed, documents) + 1 / documents
    loss = np.logaddexp(0, behind).mean() + np.log(rest).mean()
    return loss, np.concatenate([-missed, negative * (pull / rest)[negative_in]])


def _tag_loss(
    scores: Floats, positive_in: NDArray[np.intp], negative_in: NDArray[np.intp], documents: int
) -> tuple[float, Floats]:
    """Eq. 2 for the B tag."""
    sign = np.repeat([-1, 1], [len(positive_in), len(negative_in)])
    weight = np.where(sign < 0, 1 / len(positive_in), 1 / documents)
    return (weight * np.logaddexp(0, sign * scores)).sum(), weight * sign * special.expit(sign * scores)
