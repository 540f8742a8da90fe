"""Fits where each key's values end."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse, special

from core.compositor.steps import STOP, prior, step_features, steps_along
from core.layout.neighbours import NOTHING
from core.schema import Key
from core.training.examples import Example
from core.training.solver import Floats, solve

_PENALTY = 0.02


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
    changes, _ = solve(matrix, loss, _PENALTY, np.zeros(len(columns)), np.full(len(columns), -np.inf))
    for name, change in zip(columns, changes.tolist(), strict=True):
        if abs(change) > 0.005:
            weights[name] = round(weights.get(name, 0.0) + change, 3)
    return weights
