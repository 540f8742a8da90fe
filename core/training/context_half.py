"""The context half of Fit: which surroundings mark where each key's values start and end."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.compositor.context import Vocabulary, describe, joined
from core.compositor.steps import prior
from core.progress import Progress
from core.schema import Key, Matcher, Settings
from core.template import Learned
from core.training.augmentation import variants
from core.training.context_fit import fit_starts
from core.training.examples import Example
from core.training.step_fit import fit_steps

_PIECES_TO_VARY = 6000
_MOST_COPIES = 6
_MOST_SAMPLES = 60  # past this, samples differ too much for their surroundings to add anything


class ContextHalf(NamedTuple):
    learned: Learned
    weights: NDArray[np.float32]  # (context features, keys)
    biases: NDArray[np.float32]


def fit_context(
    keys: Sequence[Key],
    examples: Sequence[Example],
    matchers: Sequence[Matcher],
    captioned: bool,
    settings: Settings,
    random: Random,
    progress: Progress,
    quick: bool = False,
) -> list[ContextHalf]:
    """One for each matcher. `quick` makes fewer varied copies, for when the samples bring variety of their own."""
    taught = [] if "context" in settings.without else list(examples[:_MOST_SAMPLES])
    if taught:
        pieces = max(sum(len(example.layout) for example in taught), 1)
        copies = min(_MOST_COPIES, _PIECES_TO_VARY // (pieces * (3 if quick else 1)) + 1)
        taught += [variant.example for own in variants(taught, copies, random) for variant in own]
    vocabulary: Vocabulary = {}
    contexts = [describe(example.layout, vocabulary, learn=True) for example in taught]
    width = sum(map(len, vocabulary.values()))
    context = joined(contexts, width) if contexts else None
    weights = np.zeros((len(matchers), width, len(keys)), np.float32)
    biases = np.zeros((len(matchers), len(keys)), np.float32)
    steps = [prior(key) for key in keys]
    for at, key in enumerate(keys):
        progress("Learning the layout", 0.5 + at / len(keys) / 2)
        if context and any(example.spans(key) for example in taught):
            steps[at] = fit_steps(key, taught)
            starts = fit_starts(key, taught, context, vocabulary, matchers, settings.seed)
            for number, matcher in enumerate(matchers):
                weights[number, :, at], biases[number, at] = starts[matcher]
    halves = []
    for matcher, own, bias in zip(matchers, weights, biases, strict=True):
        used = np.abs(own).max(axis=1, initial=0) > 1e-3
        halves.append(
            ContextHalf(Learned(matcher, captioned, _pruned(vocabulary, used), tuple(steps)), own[used], bias)
        )
    return halves


def _pruned(vocabulary: Vocabulary, used: NDArray[np.bool_]) -> Vocabulary:
    """Without the context features that no key has a use for."""
    kept, column = used.tolist(), (np.cumsum(used) - 1).tolist()
    return {
        group: {feature: column[old] for feature, old in features.items() if kept[old]}
        for group, features in vocabulary.items()
    }
