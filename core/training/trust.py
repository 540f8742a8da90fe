"""What is believed of each group of context features before any sample is seen."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from core.compositor.context import Vocabulary
from core.schema import Key
from core.training.solver import Floats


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


def trust_columns(key: Key, vocabulary: Vocabulary) -> tuple[Floats, NDArray[np.intp]]:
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


def spoiled(rows: sparse.csr_array, family: NDArray[np.intp], random: np.random.Generator) -> sparse.csr_array:
    """The rows with whole families of features missing, so that no single cue is needed to find a value."""
    families = dict.fromkeys(row.fails_with for row in _TRUST.values())
    rates = np.array([_FAILURE.get(name, _USUAL_FAILURE) for name in families])
    kept = random.random((rows.shape[0], len(rates))) >= rates
    rows.data *= kept[np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr)), family[rows.indices]]
    return rows
