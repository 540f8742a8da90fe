"""Points at one document's pieces: the dense and the context halves of X_m · V, added up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from core.compositor.context import describe
from core.compositor.fitted import Fitted
from core.compositor.matchers import INSIDE, start_scores, step_scores, tag_scores
from core.compositor.model import Match
from core.compositor.source import sheets
from core.compositor.steps import STOP, step_score
from core.layout.layout import Layout, Span
from core.layout.neighbours import NOTHING, successors

_LONGEST = 250
# The weight of the context half, in a document unlike the samples and in one just like them.
_CONTEXT_SHARE = (0.33, 0.76)
_GAIN = 1.2
_VETO = -2.0
_MUTED = 0.7
_REACH = 14.0  # the most by which the dense half is taken to favour one piece over another
_ABOVE, _RUN_ON = 1.0, 4.0  # in text heights


@dataclass
class Path:
    """A value as it is being written."""

    key: int
    span: Span
    certainty: float = 1.0  # of the least certain step


class Pointer:
    """`starts[key, piece]` is the log-odds that one of the key's values starts at the piece."""

    @torch.no_grad()
    def __init__(
        self,
        fitted: Fitted,
        layout: Layout,
        states: Mapping[int, Tensor] | None,
        familiarity: float,
        leniency: float = 0.0,
    ) -> None:
        """Without `states`, pages are encoded as they are needed. `leniency` favours every table cell."""
        self.fitted, self.layout = fitted, layout
        context = describe(layout, fitted.learned.vocabulary).scores(fitted.context_weights) + fitted.context_biases
        # What the samples' surroundings taught holds only as far as this document is like them.
        self._share: np.ndarray = np.where(
            fitted.context_weights.any(axis=0), np.interp(familiarity, (0, 1), _CONTEXT_SHARE), 0
        )
        single = np.array([key.repeats == "one" for key in fitted.keys])
        lowest = np.where(single, context.max(axis=0), 0) - _REACH * (1 - self._share) / np.maximum(self._share, 1e-3)
        self._favour = leniency * np.array([key.repeats == "column" for key in fitted.keys])
        lowest -= self._favour
        self._matches: dict[int, Match] = {}
        self.starts = np.full(context.T.shape, -np.inf, np.float32)
        for page, sheet in sheets(layout).items():
            own = context[sheet.pieces]
            if (own >= lowest).any():  # on any other page, no piece could make up the ground
                # A known layout with exact text needs only some lines. A scan's time goes on reading it, in any case.
                abridge = familiarity == 1 and layout.document.pages[page].origin == "text"
                wanted = self._in_play(sheet.pieces, own >= lowest) if abridge else np.ones(len(own), bool)
                encoded = fitted.encoder.page_state(layout, page, wanted) if states is None else states[page]
                (self._matches[page],) = fitted.model([sheet], [encoded], [fitted.prompts])
                dense = start_scores(fitted.model, self._matches[page], fitted.learned.matcher).cpu().numpy().T
                # Fitted to few samples, it is far too sure that an unusual field is none.
                dense = np.maximum(dense, _VETO + (dense - _VETO) * (1 - _MUTED * familiarity * single))
                self.starts[:, sheet.pieces] = (
                    _GAIN * (self._share * own + (1 - self._share) * dense) + self._favour
                ).T
                self.starts[:, sheet.pieces.start + np.flatnonzero(~wanted)] = -np.inf

    def _in_play(self, pieces: range, contends: np.ndarray) -> np.ndarray:
        """The lines on which a value could start, and what lies just above them or where a text could run on."""
        layout, wordy = self.layout, [key.kind == "text" for key in self.fitted.keys]
        boxes, heights, lines = layout.boxes[pieces], layout.heights[pieces], layout.line_of[pieces]
        segments = layout.segment_of[pieces]
        extents = layout.segment_boxes[segments]
        starts = np.flatnonzero(contends.any(axis=1))
        own, reach = extents[starts, None], heights[starts, None]
        below = np.where(contends[starts][:, wordy].any(axis=1), _RUN_ON, 0)[:, None]
        near = (extents[:, 0] < own[..., 2]) & (extents[:, 2] > own[..., 0])
        near &= (boxes[:, 3] > own[..., 1] - _ABOVE * reach) & (boxes[:, 1] < own[..., 3] + below * reach)
        return np.isin(lines, lines[starts]) | np.isin(segments, segments[near.any(axis=0)])

    @torch.no_grad()
    def follow(self, starts: Sequence[tuple[int, int]]) -> list[Path]:
        """The value that each (key, piece) opens."""
        paths = [Path(key, (piece,)) for key, piece in starts]
        rivals = np.logaddexp(0, self.starts - self._favour[:, None]).max(axis=0)
        for page, match in self._matches.items():
            live = [path for path in paths if path.span[0] in self.layout.pages[page]]
            memory = match.vectors.memory[[path.key for path in live]]
            while live:
                options = np.array([successors(self.layout, path.span) for path in live])
                dense, memory = self._dense_steps(match, self.layout.pages[page].start, live, options, memory)
                going = [at for at, path in enumerate(live) if self._step(path, options[at], dense[at], rivals)]
                live, memory = [live[at] for at in going], memory[going]
        return paths

    def _dense_steps(
        self, match: Match, first: int, live: Sequence[Path], options: np.ndarray, memory: Tensor
    ) -> tuple[np.ndarray, Tensor]:
        model = self.fitted.model
        local = torch.from_numpy(np.where(options == NOTHING, NOTHING, options - first)).to(memory.device)
        if self.fitted.learned.matcher == "bio":
            keys = torch.tensor([[path.key] for path in live], device=memory.device)
            return tag_scores(match)[keys, local, INSIDE].cpu().numpy(), memory
        vectors, memory = model.generator.advance(match.source[[path.span[-1] - first for path in live]][None], memory)
        return step_scores(model, match.source, vectors[0], local).cpu().numpy(), memory

    def _step(self, path: Path, options: np.ndarray, dense: np.ndarray, rivals: np.ndarray) -> bool:
        """Extends the path by one piece, unless it is complete."""
        layout, share = self.layout, max(float(self._share[path.key]), _CONTEXT_SHARE[0])
        logits = np.array([-np.inf, -np.inf, 0.0])
        for at, option in enumerate(options.tolist()):
            if option != NOTHING:
                context = step_score(self.fitted.learned.steps[path.key], layout, path.span, option)
                logits[at] = _GAIN * (share * context + (1 - share) * dense[at])
                if layout.token_of[option] != layout.token_of[path.span[-1]]:
                    logits[at] -= 0.7 * rivals[option]  # another value seems to start there
        choice = int(logits.argmax())
        path.certainty = min(path.certainty, float(np.exp(logits[choice] - np.logaddexp.reduce(logits))))
        if choice == STOP or len(path.span) == _LONGEST:
            return False
        path.span += (int(options[choice]),)
        return True
