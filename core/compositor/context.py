"""The sparse part of X_m: a matrix of the context features that a template knows."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count, repeat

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
        return self.units_of_pieces @ (self.features_of_units @ weights)

    def rows(self, pieces: Sequence[int] | Indices) -> sparse.csr_array:
        return self.units_of_pieces[pieces] @ self.features_of_units


def joined(contexts: Sequence[Context], width: int) -> Context:
    """One document's pieces after another's, since a product of sparse matrices costs much to set up."""
    for context in contexts:
        context.features_of_units.resize(context.features_of_units.shape[0], width)
    return Context(
        sparse.block_diag([context.units_of_pieces for context in contexts], format="csr"),
        sparse.vstack([context.features_of_units for context in contexts], format="csr"),
    )


def describe(layout: Layout, vocabulary: Vocabulary, learn: bool = False) -> Context:
    """`learn` adds new features to the vocabulary; otherwise they are passed over."""
    width = sum(map(len, vocabulary.values()))
    columns: list[int] = []  # NOTHING for a feature that is passed over
    sizes: list[int] = []
    usual_sizes: list[int] = []
    links, link_strengths = [], []
    for block in Surroundings(layout).blocks():
        known = vocabulary.setdefault(block.group, {}) if learn else vocabulary.get(block.group, {})
        links.append(np.where(block.unit_of == NOTHING, len(block.units), block.unit_of) + len(sizes))
        link_strengths.append(np.broadcast_to(block.strength, len(layout)))
        features = [*chain.from_iterable(block.units), "<none>"]
        if learn:
            new = [feature for feature in dict.fromkeys(features) if feature not in known]
            known.update(zip(new, count(width)))
            width += len(new)
        columns += map(known.get, features, repeat(NOTHING))
        own = [*map(len, block.units), 1]
        sizes += own
        usual_sizes += [block.usual_size] * len(own) if block.usual_size else own
    column = np.array(columns, np.int32)
    kept = column != NOTHING
    values = np.repeat((np.maximum(usual_sizes, 1) ** -0.5).astype(np.float32), sizes)[kept]
    firsts = np.append(0, np.cumsum(kept))[np.cumsum([0, *sizes])]
    units = sparse.csr_array((values, column[kept], firsts), (len(sizes), width))
    link = np.stack(links, axis=1)
    starts = np.arange(len(layout) + 1) * len(links)
    return Context(
        sparse.csr_array(
            (np.stack(link_strengths, axis=1, dtype=np.float32).ravel(), link.ravel(), starts),
            (len(layout), len(sizes)),
        ),
        units,
    )
