"""What every stage of training has in common: a page with prompts and answers, and a step down its loss."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from core.compositor.matchers import BEGIN, NEVER, OUTSIDE, Answers, bio_loss, sequential_losses, start_scores
from core.compositor.model import Compositor, Match
from core.compositor.prompts import Prompt
from core.compositor.source import Sheet

_BIO_SHARE = 0.4  # it counts three tags a piece


class Lesson(NamedTuple):
    sheet: Sheet
    states: Tensor
    prompts: Sequence[Prompt]
    answers: Answers


def lesson_loss(model: Compositor, lessons: Sequence[Lesson]) -> Tensor:
    """Both matchers' losses for each prompt in turn. They share a generator, so one pass trains both."""
    pages, states, prompts, rights = zip(*lessons, strict=True)
    matches = model(pages, states, prompts)
    tagging = torch.cat([bio_loss(match, right) for match, right in zip(matches, rights, strict=True)])
    rivalry = torch.cat([_rivalry(model, match, right) for match, right in zip(matches, rights, strict=True)])
    return sequential_losses(model, matches, rights) + _BIO_SHARE * tagging + rivalry


def _rivalry(model: Compositor, match: Match, right: Answers) -> Tensor:
    """Pieces go to the key that scores them highest, so at each start its own key must beat the others."""
    scores = start_scores(model, match, "sequential").float()
    tags = right.tags.to(scores.device)
    others = scores.masked_fill(tags != OUTSIDE, NEVER).logsumexp(0)
    return (nn.functional.softplus(others - scores) * (tags == BEGIN)).sum(-1)


def optimiser_for(groups: Iterable[tuple[Iterable[nn.Parameter], float]], decay: float = 0.0) -> torch.optim.AdamW:
    """`groups` pairs parameters with their peak learning rate."""
    rated = [{"params": list(parameters), "peak": rate} for parameters, rate in groups]
    return torch.optim.AdamW(rated, weight_decay=decay, betas=(0.9, 0.98), fused=True)


def descend(
    optimiser: torch.optim.Optimizer, step: int, steps: int, scaler: torch.amp.GradScaler | None = None
) -> None:
    """Applies the gradients gathered so far, at a rate that warms up and then falls linearly."""
    for group in optimiser.param_groups:
        group["lr"] = group["peak"] * min((step + 1) / (0.03 * steps + 2), 1 - step / steps)
    scaler = scaler or torch.amp.GradScaler(enabled=False)
    scaler.unscale_(optimiser)
    nn.utils.clip_grad_norm_([p for group in optimiser.param_groups for p in group["params"]], 1.0)
    scaler.step(optimiser)
    scaler.update()
    optimiser.zero_grad()
