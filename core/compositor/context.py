"""The sparse part of X_m: a matrix of the context features that a template knows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from core.compositor.surroundings import Surroundings
from core.layout.layout import Indices, Layout
from core.layout.neighbours import NOTHING

# group -> feature -> column
Vocabulary = dict[str, dict[str, int]]


@dataclass(frozen=True)
class Context:
    """The pieces x features matrix, kept as a product because it is many times smaller so."""

    units_of_pieces: sparse.csr_array
    features_of_units: sparse.csr_array

    def scores(self, weights: NDArray[np.float32]) -> NDArray[np.float32]:
        return self.units_of_pieces @ (self.features_of_units @ weights[: self.features_of_units.shape[1]])

    def rows(self, pieces: Sequence[int] | Indices, width: int) -> sparse.csr_array:
        rows = self.units_of_pieces[pieces] @ self.features_of_units
        rows.resize(rows.shape[0], width)
        return rows


def describe(layout: Layout, vocabulary: Vocabulary, learn: bool = False) -> Context:
    """`learn` adds new features to the vocabulary; otherwise they are passed over."""
    width = sum(map(len, vocabulary.values()))
    columns: list[int] = []
    sizes: list[int] = []
    strengths: list[float] = []
    links, link_strengths = [], []
    for block in Surroundings(layout).blocks():
        known = vocabulary.setdefault(block.group, {}) if learn else vocabulary.get(block.group, {})
        links.append(np.where(block.unit_of == NOTHING, len(block.units), block.unit_of) + len(sizes))
        link_strengths.append(np.broadcast_to(block.strength, len(layout)))
        for features in (*block.units, ("<none>",)):
            if learn:
                for feature in features:
                    if feature not in known:
                        known[feature] = width
                        width += 1
            found = [known[feature] for feature in features if feature in known]
            columns += found
            sizes.append(len(found))
            strengths.append((block.usual_size or len(features) or 1) ** -0.5)
    values = np.repeat(np.array(strengths, np.float32), sizes)
    units = sparse.csr_array((values, np.array(columns, np.int32), np.cumsum([0, *sizes])), (len(sizes), width))
    link = np.stack(links, axis=1)
    starts = np.arange(len(layout) + 1) * len(links)
    return Context(
        sparse.csr_array(
            (np.stack(link_strengths, axis=1, dtype=np.float32).ravel(), link.ravel(), starts),
            (len(layout), len(sizes)),
        ),
        units,
    )
