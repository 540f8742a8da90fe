"""Fits the part of each key's V that lies over the context features. The problem is convex, and solved key by key."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special

from core.compositor.context import Context, Vocabulary
from core.compositor.steps import STOP, prior, step_features, steps_along
from core.layout.neighbours import NOTHING
from core.schema import Key, Matcher
from core.training.examples import Example

Floats = NDArray[np.floating]


class Trust(NamedTuple):
    """How far a group of features may be relied on for each sort of key, and which groups fail together."""

    text: float
    figure: float
    cell: float
    fails_with: str


_TRUST = {
    "edge": Trust(1.5, 1.5, 1.5, "never"),
    "given line": Trust(1.5, 0.5, 1.5, "never"),
    "type": Trust(0.6, 1.2, 1.2, "own"),
    "shape": Trust(0.65, 0.45, 0.5, "own"),
    "text": Trust(0.55, 0.0, 0.2, "value"),
    "rest": Trust(1.0, 0.3, 0.3, "value"),
    "apart": Trust(0.7, 0.55, 0.8, "apart"),
    "caption": Trust(0.95, 1.4, 0.4, "caption"),
    "whole caption": Trust(0.65, 0.95, 0.3, "caption"),
    "previous": Trust(0.6, 0.7, 0.7, "caption"),
    "left": Trust(0.55, 0.9, 0.5, "caption"),
    "next": Trust(0.3, 0.45, 0.7, "next"),
    "right": Trust(0.4, 0.5, 0.4, "next"),
    "ordinal": Trust(0.4, 0.6, 0.7, "ordinal"),
    "above": Trust(0.9, 0.65, 0.2, "above"),
    "two above": Trust(0.55, 0.4, 0.1, "above"),
    "line before": Trust(0.45, 0.6, 0.2, "above"),
    "below": Trust(0.6, 0.5, 0.15, "below"),
    "line after": Trust(0.45, 0.9, 0.2, "below"),
    "lines before": Trust(1.15, 0.65, 0.15, "before"),
    "lines after": Trust(0.65, 0.75, 0.15, "after"),
    "landmarks": Trust(0.6, 0.6, 0.5, "landmarks"),
    "heading": Trust(0.4, 0.3, 0.7, "heading"),
    "spacing": Trust(0.5, 0.3, 0.3, "apart"),
    "line form": Trust(0.9, 0.45, 1.2, "form"),
    "turn": Trust(0.3, 0.4, 0.0, "turn"),
    "left edge": Trust(1.05, 0.5, 1.0, "across"),
    "right edge": Trust(0.3, 0.7, 1.0, "across"),
    "top": Trust(1.0, 0.45, 0.0, "down"),
    "page": Trust(0.5, 0.3, 0.0, "page"),
}
# How often each family of groups is taken to look different in the next document.
_FAILURE = {"never": 0.0, "own": 0.1, "caption": 0.15, "across": 0.15, "value": 0.5, "down": 0.4, "page": 0.3}
_USUAL_FAILURE = 0.3
_POSITIVES = 160
_NEGATIVES = 700
_LIKENESS = 30.0  # the score that a piece just like the values starts with
_FLOOR = 0.5
_PENALTY = 0.03
_STEP_PENALTY = 0.02


def fit_starts(
    key: Key,
    examples: Sequence[Example],
    contexts: Sequence[Context],
    vocabulary: Vocabulary,
    matchers: Sequence[Matcher],
    seed: int,
) -> dict[Matcher, tuple[Floats, float]]:
    """For each matcher, the weights and bias that score a piece as the start of one of the key's values."""
    trust, family = _columns(key, vocabulary)
    width = len(trust)
    starts = [[span[0] for span in example.spans(key)] for example in examples]
    positives = sparse.vstack([context.rows(own, width) for context, own in zip(contexts, starts, strict=True)]).tocsr()
    # Only the pieces most like the values can be mistaken for them, so few of the rest are needed.
    random = np.random.default_rng(seed)
    typical = (positives.sum(axis=0) * trust**2).astype(np.float32)
    negatives = []
    for example, context, own in zip(examples, contexts, starts, strict=True):
        rivals = np.setdiff1d(np.flatnonzero(example.known(key)), own)
        alike = np.argsort(-context.scores(typical)[rivals], kind="stable")
        count = max(_NEGATIVES // len(examples), 12)
        others = random.permutation(alike[count:])[: count // 3]
        negatives.append(context.rows(rivals[[*alike[:count], *others]], width))

    draws = np.resize(random.permutation(positives.shape[0]), max(_POSITIVES, positives.shape[0]))
    rows = sparse.vstack([_spoiled(positives[draws], family, random), *negatives]).tocsr()
    used = np.intersect1d(rows.indices, np.flatnonzero(trust))
    rows = (rows[:, used] * trust[used]).tocsr()
    positive_in = np.repeat(np.arange(len(examples)), [len(own) for own in starts])[draws]
    negative_in = np.repeat(np.arange(len(examples)), [block.shape[0] for block in negatives])

    # Whatever the values have counts in a piece's favour from the start, and never against it.
    likeness = (positives.mean(axis=0) * trust)[used]
    start = _LIKENESS * likeness / np.square(likeness).sum()
    floor = np.where(likeness > 0, _FLOOR * start, -np.inf)
    fitted = {}
    for matcher in matchers:
        loss = _pointer_loss if matcher == "sequential" else _tag_loss
        placed = partial(loss, positive_in=positive_in, negative_in=negative_in, documents=len(examples))
        solution, bias = _solve(rows, placed, _PENALTY, start, floor, -0.6 * _LIKENESS)
        weights = np.zeros(width, np.float32)
        weights[used] = solution * trust[used]
        fitted[matcher] = weights, bias
    return fitted


def fit_steps(key: Key, examples: Sequence[Example]) -> dict[str, float]:
    """The weights of the step features: the prior, corrected where the samples contradict it."""
    columns: dict[str, int] = {}
    entries: list[tuple[int, int, float]] = []
    offsets: list[float] = []
    choices = []
    values = [(example.layout, span) for example in examples for span in example.spans(key)]
    values = values[:: len(values) // 400 + 1]
    weights = prior(key, values[:3])
    for layout, span in values:
        for length, step in enumerate(steps_along(layout, span), 1):
            if step.choice == NOTHING:
                continue
            choices.append(step.choice)
            for option in step.options:
                features = step_features(layout, span[:length], option) if option != NOTHING else {}
                entries += [(len(offsets), columns.setdefault(name, len(columns)), v) for name, v in features.items()]
                offsets.append(sum(weights.get(name, 0) * v for name, v in features.items()) if features else -np.inf)
    if not entries:
        return weights
    row, column, value = zip(*entries, strict=True)
    chosen = np.eye(STOP + 1)[choices]

    def loss(scores: Floats) -> tuple[float, Floats]:
        logits = np.pad((scores + offsets).reshape(-1, STOP), ((0, 0), (0, 1)))
        log_p = special.log_softmax(logits, axis=1)
        return -log_p[chosen > 0].sum() / len(values), (np.exp(log_p) - chosen)[:, :STOP].ravel() / len(values)

    matrix = sparse.csr_array((value, (row, column)), (len(offsets), len(columns)))
    changes, _ = _solve(matrix, loss, _STEP_PENALTY, np.zeros(len(columns)), np.full(len(columns), -np.inf))
    for name, change in zip(columns, changes.tolist(), strict=True):
        if abs(change) > 0.005:
            weights[name] = round(weights.get(name, 0.0) + change, 3)
    return weights


def _columns(key: Key, vocabulary: Vocabulary) -> tuple[Floats, NDArray[np.intp]]:
    """Each feature's trust, and the family it fails with."""
    width = sum(map(len, vocabulary.values()))
    trust, family = np.zeros(width, np.float32), np.zeros(width, np.intp)
    families = list(dict.fromkeys(row.fails_with for row in _TRUST.values()))
    for group, features in vocabulary.items():
        row, columns = _TRUST[group], list(features.values())
        trust[columns] = row.text if key.kind == "text" else row.figure
        if key.repeats == "many":
            trust[columns] = (row.cell + row.text) / 2
        elif key.repeats == "column":
            # Text is as changeable in a cell as anywhere else.
            trust[columns] = min(row.cell, 1.25 * row.text) if key.kind == "text" else row.cell
        family[columns] = families.index(row.fails_with)
    return trust, family


def _spoiled(rows: sparse.csr_array, family: NDArray[np.intp], random: np.random.Generator) -> sparse.csr_array:
    """The rows with whole families of features missing, so that no single cue is needed to find a value."""
    families = dict.fromkeys(row.fails_with for row in _TRUST.values())
    rates = np.array([_FAILURE.get(name, _USUAL_FAILURE) for name in families])
    kept = random.random((rows.shape[0], len(rates))) >= rates
    rows.data *= kept[np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr)), family[rows.indices]]
    return rows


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


def _solve(
    rows: sparse.csr_array,
    loss: Callable[[Floats], tuple[float, Floats]],
    penalty: float,
    start: Floats,
    floor: Floats,
    bias: float | None = None,
) -> tuple[Floats, float]:
    """The weights above `floor`, and the bias if there is one, that minimise `loss` while staying near `start`."""
    transposed = rows.T.tocsr()
    reach = 0.0 if bias is None else 3.0  # the bias is a feature this large, and so hardly penalised
    origin = np.append(start, bias / reach if bias else 0)

    def objective(solution: Floats) -> tuple[float, Floats]:
        value, slope = loss(rows @ solution[:-1] + reach * solution[-1])
        # The floor is a steep penalty, since SciPy's bounds take longer to set up than this takes to solve.
        moved, sunk = solution - origin, np.append(np.minimum(solution[:-1] - floor, 0), 0)
        gradient = np.append(transposed @ slope, reach * slope.sum()) + penalty * (moved + 20 * sunk)
        return value + penalty * (moved @ moved + 20 * sunk @ sunk) / 2, gradient

    options = {"maxiter": 40, "maxcor": 6, "ftol": 1e-3}
    solution = optimize.minimize(objective, origin, jac=True, method="L-BFGS-B", options=options).x
    return solution[:-1], float(reach * solution[-1])
