"""Shares a document's pieces out among the keys, surest value first."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from torch import Tensor

from core.compositor.fitted import Fitted
from core.compositor.pointer import Pointer
from core.extraction.found import Found
from core.extraction.habits import Habits
from core.extraction.rows import assemble_rows
from core.layout.layout import Layout
from core.schema import Key

_CANDIDATES = 5
_UNSEEN = 2.0  # log-odds against a key that no sample shows, for each e-fold of samples
# Fit weighs a blank field like a filled one, but a field that every sample has is seldom blank.
_TEXT_BENEFIT, _FIGURE_BENEFIT = 3.0, 4.0
_FAINTEST = -4.5  # log-odds below which a start is not worth following


def find_values(
    fitted: Fitted,
    habits: Habits,
    layout: Layout,
    states: Mapping[int, Tensor] | None = None,
    familiarity: float | None = None,
    leniency: float = 0.0,
) -> list[Found]:
    """Fields in the order of their keys, then each table's cells, row by row. `leniency` favours every cell."""
    if not len(layout) or not fitted.keys:
        return []
    familiarity = habits.familiarity(layout) if familiarity is None else familiarity
    pointer = Pointer(fitted, layout, states, familiarity, leniency)
    # Where the samples leave little unmarked, a piece more likely belongs to its best key than to none.
    scores = pointer.starts - np.log1p(-0.995 * habits.coverage**2)
    # A key that several samples all lack is likelier to be missing here too.
    scores[[key.name not in habits.texts for key in fitted.keys]] -= _UNSEEN * np.log1p(len(habits.wordings))
    starts = []
    for index, key in enumerate(fitted.keys):
        ranked = np.argsort(-scores[index], kind="stable")[: _CANDIDATES if key.repeats == "one" else None]
        faintest = min(_FAINTEST, _least_score(key, habits, familiarity))
        starts += [(index, piece) for piece in ranked[scores[index, ranked] > faintest].tolist()]
    candidates = []
    for path in pointer.follow(starts):
        key = fitted.keys[path.key]
        score = scores[path.key, path.span[0]] - familiarity * habits.oddness(key, layout, path.span)
        candidates.append(Found(key, path.span, float(score), path.certainty))
    chosen = _share_out(sorted(candidates, key=lambda found: -found.score), habits, familiarity)
    fields = [found for found in chosen if found.key.repeats != "column"]
    fields.sort(key=lambda found: (fitted.keys.index(found.key), found.span[0]))
    taken = {piece for found in fields for piece in found.span}
    cells = []
    for name, table in habits.tables.items():
        own = [found for found in chosen if found.key.repeats == "column" and found.key.table == name]
        cells += assemble_rows(layout, own, table, familiarity, taken)
    return fields + cells


def _share_out(ranked: list[Found], habits: Habits, familiarity: float) -> list[Found]:
    """Doubtful cells are kept, since their rows may yet vouch for them."""
    owners: dict[int, list[str]] = defaultdict(list)
    chosen: list[Found] = []
    answered: dict[str, int] = {}
    for found in ranked:
        name = found.key.name
        free = [all({name, other} in habits.overlapping for other in owners[piece]) for piece in found.span]
        if not (span := found.span[: [*free, False].index(False)]):
            continue
        if name in answered:
            first = chosen[answered[name]]
            chosen[answered[name]] = replace(first, rivals=(*first.rivals, found))
        elif found.key.repeats == "column" or found.score > _least_score(found.key, habits, familiarity):
            if found.key.repeats == "one":
                answered[name] = len(chosen)
            chosen.append(replace(found, span=span))
            for piece in span:
                owners[piece].append(name)
    return chosen


def _least_score(key: Key, habits: Habits, familiarity: float) -> float:
    """What a value must score to be taken. With no sample, a field was presumably asked for because it is there."""
    if key.repeats != "one":
        return 0.0
    if not habits.wordings:
        return -2 * _TEXT_BENEFIT
    return -(_TEXT_BENEFIT if key.kind == "text" else _FIGURE_BENEFIT) * familiarity * (key.name in habits.expected)
