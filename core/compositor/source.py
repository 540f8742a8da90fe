"""The dense part of X_m: each piece's encoder state, mixed with its measurements and with its neighbours' states."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from core.layout.layout import Indices, Layout
from core.layout.neighbours import NOTHING, stacked
from core.layout.tokens import TokenType

_TYPES = get_args(TokenType)
_WAVES = np.pi * np.array([1, 2, 4, 8, 16])
MEASURES = 65
_RELATIONS = 10


@dataclass(frozen=True)
class Sheet:
    """One page, as the model takes it. Its units are its pieces, then its runs of text, then its lines."""

    pieces: range  # in the layout
    measures: Tensor  # (pieces, MEASURES)
    members: Tensor  # (pieces, 2): the run and the line that each piece is part of
    related: Tensor  # (pieces, _RELATIONS): the unit in each relation to it, or NOTHING
    units: int


def sheets(layout: Layout) -> dict[int, Sheet]:
    """The pages that have any print, by number."""
    above, below = (nearest[layout.token_of] for nearest in stacked(layout))
    return {
        number: _sheet(layout, pieces, above[pieces], below[pieces])
        for number, pieces in enumerate(layout.pages)
        if pieces
    }


def _sheet(layout: Layout, pieces: range, above: Indices, below: Indices) -> Sheet:
    count, first_segment = len(pieces), layout.segment_of[pieces.start]
    segment, line = layout.segment_of[pieces] - first_segment, layout.line_of[pieces] - layout.line_of[pieces.start]
    starts = np.flatnonzero(np.diff(segment, prepend=-1))
    # A run is a segment, or all the segments that another program's OCR put on one line.
    groups = [layout.pieces[pieces[start]].group for start in starts]
    numbers: dict[object, int] = {}
    run = count + np.array(
        [numbers.setdefault((at,) if group is None else group, len(numbers)) for at, group in enumerate(groups)]
    )
    lines, line_unit = line[-1] + 1, count + len(numbers) + line

    def beside(step: int) -> Indices:
        other = np.clip(segment + step, 0, len(starts) - 1)
        return np.where((other != segment) & (line[starts][other] == line), run[other], NOTHING)

    def run_of(segments: Indices) -> Indices:
        return np.where(segments == NOTHING, NOTHING, run[np.maximum(segments - first_segment, 0)])

    opens, closes = np.diff(line, prepend=-1) > 0, np.diff(line, append=lines) > 0
    related = [
        np.where(opens, NOTHING, np.arange(count) - 1),
        np.where(closes, NOTHING, np.arange(count) + 1),
        run[segment],
        beside(-1),
        beside(1),
        run_of(above),
        run_of(below),
        line_unit,
        np.where(line > 0, line_unit - 1, NOTHING),
        np.where(line < lines - 1, line_unit + 1, NOTHING),
    ]
    measures = _measures(layout, pieces, run[segment], opens, closes, above)
    members = np.stack([run[segment], line_unit], axis=1)
    return Sheet(
        pieces,
        torch.from_numpy(measures),
        torch.from_numpy(members),
        torch.from_numpy(np.stack(related, axis=1)),
        int(line_unit[-1]) + 1,
    )


def _measures(
    layout: Layout, pieces: range, run: Indices, opens: NDArray[np.bool_], closes: NDArray[np.bool_], above: Indices
) -> NDArray[np.float32]:
    boxes, heights = layout.boxes[pieces], layout.heights[pieces]
    low, high = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    place = (boxes - np.tile(low, 2)) / np.tile(np.maximum(high - low, 1e-3), 2)
    gap = np.where(opens, 0, np.log1p(np.maximum(boxes[:, 0] - np.roll(boxes[:, 2], 1), 0) / heights))
    glued = np.diff([layout.pieces[index].word for index in pieces], prepend=-1) == 0
    token, segment = layout.token_of[pieces], layout.segment_of[pieces]
    texts = [layout.pieces[index].text for index in pieces]
    types = np.array([_TYPES.index(layout.tokens[at].type) for at in token])
    run_start, run_end = np.zeros((2, len(pieces)), bool)
    run_start[np.unique(run, return_index=True)[1]] = True
    run_end[len(run) - 1 - np.unique(run[::-1], return_index=True)[1]] = True
    over = layout.segment_boxes[above]
    # Digits alone compare amounts that share a style, without knowing which style it is.
    digits = ["".join(filter(str.isdecimal, layout.token_texts[at]))[:15] for at in token]
    is_amount = types == _TYPES.index("amount")
    size = np.array([float(number or 0) for number in digits]) * is_amount
    sizes, same, repeats = np.unique(size, return_inverse=True, return_counts=True)
    # [larger, smaller]: whether the two add up to another amount on the page, as net and tax do
    sums = np.add.outer(sizes, sizes)
    adds_up = np.tril(np.isin(sums, sizes), -1) & (sizes > 0)
    columns = [
        *place.T,
        *(
            wave(np.outer(_WAVES, (place[:, axis] + place[:, axis + 2]) / 2))
            for wave in (np.sin, np.cos)
            for axis in (0, 1)
        ),
        np.eye(len(_TYPES))[types].T,
        gap,
        np.roll(gap, -1),
        glued,
        np.roll(glued, -1),
        opens,
        closes,
        *(np.diff(units, **edge) != 0 for units in (token, segment) for edge in ({"prepend": -1}, {"append": -1})),
        run_start,
        run_end,
        np.full(len(pieces), layout.pieces[pieces.start].group is not None),
        np.log(heights / np.median(heights)).clip(-1, 1),
        np.where(above == NOTHING, 3, np.log1p(np.maximum(boxes[:, 1] - over[:, 3], 0) / heights).clip(0, 3)),
        np.tanh((layout.segment_boxes[segment, 0] - over[:, 0]) / heights) * (above != NOTHING),
        np.tanh((layout.segment_boxes[segment, 2] - over[:, 2]) / heights) * (above != NOTHING),
        *([test(text) for text in texts] for test in (str.isdecimal, str.isalpha, str.isupper, str.istitle)),
        [text == ":" for text in texts],
        np.log1p([len(text) for text in texts]) / 2,
        np.log1p([len(number) for number in digits]) / 2,
        size / max(size.max(), 1),
        is_amount & (size == size.max()),
        is_amount & (size == 0),
        is_amount & (repeats[same] > np.bincount(token - token[0])[token - token[0]]),
        same / len(sizes),
        np.full(len(pieces), np.log(len(pieces)) / 5),
        np.isin(size, sums[adds_up]),
        adds_up[same].any(axis=1),
        adds_up.T[same].any(axis=1),
    ]
    return np.vstack(columns).T.astype(np.float32)


class SourceMixer(nn.Module):
    def __init__(self, encoder_width: int, width: int) -> None:
        super().__init__()
        self.read = nn.Linear(encoder_width, width)
        self.measure = nn.Linear(MEASURES, width)
        self.norm = nn.LayerNorm(width)
        self.mix = nn.Sequential(nn.Linear((1 + _RELATIONS) * width, 2 * width), nn.GELU(), nn.Linear(2 * width, width))
        self.refine = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width)
        )
        self.out = nn.LayerNorm(width)

    def forward(
        self, pages: Sequence[Sheet], states: Sequence[Tensor], with_encoder: bool, with_context: bool
    ) -> list[Tensor]:
        """(pieces, width) for each page."""
        where = self.read.weight.device
        read = self.read(torch.cat(list(states)).to(where).float() * with_encoder)
        measured = self.measure(torch.cat([page.measures for page in pages]).to(where) * with_context)
        own = self.norm(nn.functional.dropout(read, 0.15, self.training) + measured)
        sizes = [len(page.pieces) for page in pages]
        around = torch.cat([_around(page, part) for page, part in zip(pages, own.split(sizes), strict=True)])
        mixed = own + self.mix(torch.cat([own, around if with_context else torch.zeros_like(around)], dim=1))
        return list(self.out(mixed + self.refine(mixed)).split(sizes))


def _around(page: Sheet, own: Tensor) -> Tensor:
    """For each piece, the mean state of each related unit, side by side."""
    members, related = page.members.to(own.device), page.related.to(own.device)
    # One spare row of zeros at the end is what NOTHING points at.
    sums = nn.functional.pad(own, (0, 0, 0, page.units + 1 - len(own))).index_add(
        0, members.T.flatten(), own.repeat(2, 1)
    )
    means = sums / torch.bincount(members.flatten(), minlength=page.units + 1).clamp(min=1)[:, None]
    return means.index_select(0, related.flatten() % len(means)).view(len(own), -1)
