"""The Generative Matchers (section 4.1.3): scores and losses, all of the form X_m · V."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from core.compositor.model import Compositor, Match
from core.compositor.steps import steps_along
from core.layout.layout import Layout, Span
from core.layout.neighbours import NOTHING
from core.schema import Matcher

BEGIN, INSIDE, OUTSIDE = range(3)
NEVER = -1e4  # a score that loses to everything and still has finite gradients
_LONGEST_TAUGHT = 40


@dataclass(frozen=True)
class Answers:
    """The right answers to the prompts put to one page. Pieces count from the start of the page."""

    tags: Tensor  # (prompts, pieces)
    known: Tensor  # (prompts, pieces): where the tag is known
    owners: Tensor  # (values,): the prompt that each value answers
    paths: Tensor  # (steps, values): its pieces
    options: Tensor  # (steps, values, 2): the successors after each of them, or NOTHING
    choices: Tensor  # (steps, values): the option taken, STOP, or NOTHING past the end


def answers(
    layout: Layout, pieces: range, spans: Sequence[Sequence[Span]], known: NDArray[np.bool_] | None = None
) -> Answers:
    """`spans` lists each prompt's values, on any page."""
    values = [(owner, span) for owner, own in enumerate(spans) for span in own if span[0] in pieces]
    tags = np.full((len(spans), len(pieces)), OUTSIDE)
    longest = min(max((len(span) for _, span in values), default=1), _LONGEST_TAUGHT)
    paths, choices = np.zeros((longest, len(values)), np.int64), np.full((longest, len(values)), NOTHING)
    options = np.full((longest, len(values), 2), NOTHING)
    for column, (owner, span) in enumerate(values):
        local = np.array(span) - pieces.start
        tags[owner, local], tags[owner, local[0]] = INSIDE, BEGIN
        for at, step in zip(range(longest), steps_along(layout, span), strict=False):
            paths[at, column], choices[at, column] = local[at], step.choice
            options[at, column] = [NOTHING if option == NOTHING else option - pieces.start for option in step.options]
    owners = np.array([owner for owner, _ in values], np.int64)
    known = np.ones(tags.shape, bool) if known is None else known
    return Answers(*map(torch.from_numpy, (tags, known, owners, paths, options, choices)))


def tag_scores(match: Match) -> Tensor:
    """M = X_m · V_r, as (prompts, pieces, 3)."""
    return torch.einsum("nd,ptd->pnt", match.source, match.vectors.tags)


def start_scores(model: Compositor, match: Match, matcher: Matcher) -> Tensor:
    """(prompts, pieces): the log-odds that a value starts at the piece, against there being none."""
    if matcher == "bio":
        return tag_scores(match)[..., BEGIN]
    return match.vectors.opening @ (match.source - model.eos).T


def step_scores(model: Compositor, source: Tensor, vectors: Tensor, options: Tensor) -> Tensor:
    """(..., 2): the log-odds of each successor against [SEP], given V_seq (..., width)."""
    return torch.einsum("...od,...d->...o", source[options] - model.sep, vectors).masked_fill(options == NOTHING, NEVER)


def bio_loss(match: Match, right: Answers) -> Tensor:
    """Eq. 2, summed over pieces and tags, for each prompt."""
    scores = tag_scores(match).float()
    targets = nn.functional.one_hot(right.tags.to(scores.device), 3).float()
    losses = nn.functional.binary_cross_entropy_with_logits(scores, targets, reduction="none")
    return (losses.sum(-1) * right.known.to(scores.device)).sum(-1)


def sequential_losses(model: Compositor, matches: Sequence[Match], rights: Sequence[Answers]) -> Tensor:
    """Eq. 3, summed over steps, for each prompt of each page in turn."""
    where = matches[0].source.device
    openings = [
        _opening_loss(start_scores(model, m, "sequential").float(), r) for m, r in zip(matches, rights, strict=True)
    ]
    losses = torch.cat(openings)
    if not any(len(right.owners) for right in rights):
        return losses
    # All pages' values are written at once, since a recurrent step costs the same for one value as for many.
    longest, parts, pieces, prompts = max(len(right.paths) for right in rights), [], 0, 0
    for match, right in zip(matches, rights, strict=True):
        options = torch.where(right.options == NOTHING, NOTHING, right.options + pieces)
        steps = torch.cat([right.paths[..., None] + pieces, options, right.choices[..., None]], dim=-1)
        parts.append(
            (right.owners + prompts, nn.functional.pad(steps, (0, 0, 0, 0, 0, longest - len(steps)), value=NOTHING))
        )
        pieces, prompts = pieces + len(match.source), prompts + len(right.tags)
    owners = torch.cat([part[0] for part in parts]).to(where)
    steps = torch.cat([part[1] for part in parts], dim=1)
    lengths = ((steps[..., 3] != NOTHING) * torch.arange(1, longest + 1)[:, None]).amax(0).clamp(min=1)
    source, memory = torch.cat([m.source for m in matches]), torch.cat([m.vectors.memory for m in matches])
    for batch in filter(torch.any, (lengths <= 2, (lengths > 2) & (lengths <= 8), lengths > 8)):
        taught = steps[: int(lengths[batch].max()), batch].to(where)
        vectors, _ = model.generator.advance(source[taught[..., 0]], memory[owners[batch]])
        logits = nn.functional.pad(step_scores(model, source, vectors, taught[..., 1:3]).float(), (0, 1))
        each = nn.functional.cross_entropy(
            logits.movedim(-1, 1), taught[..., 3], ignore_index=NOTHING, reduction="none"
        )
        losses = losses.index_add(0, owners[batch], each.sum(0))
    return losses


def _opening_loss(scores: Tensor, right: Answers) -> Tensor:
    """The steps that open a value or end the answer. Values may come in any order, so no start is another's rival."""
    starts, known = (right.tags == BEGIN).to(scores.device), right.known.to(scores.device)
    rivals = nn.functional.pad(scores.masked_fill(starts | ~known, NEVER), (0, 1)).logsumexp(-1)  # [EOS] scores 0
    return (nn.functional.softplus(rivals[:, None] - scores) * starts).sum(-1) + rivals
