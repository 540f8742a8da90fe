"""The Prompt-Aware Resampler (section 4.1.2, eq. 1)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from core.compositor.attention import Asked, Attend

_QUERIES = 3


class Resampler(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.queries = nn.Parameter(torch.randn(_QUERIES, width))
        self.attend = Attend(width)

    def forward(
        self, prompt: Tensor, real: Tensor, pages: Sequence[Asked], prompt_aware: bool = True
    ) -> tuple[Tensor, Tensor]:
        """<X_q', X_p'> = PAR(<X_q, X_p>; X_m), and which of its tokens are real."""
        # Starting from the prompt's gist lets a single layer look for what was asked.
        gist = (prompt * real[..., None]).sum(1, keepdim=True) / real.sum(1)[:, None, None]
        queries = self.queries + gist * prompt_aware
        real = nn.functional.pad(real, (_QUERIES, 0), value=True)
        if not prompt_aware:
            return torch.cat([self.attend(queries, queries, real[:, :_QUERIES], pages), prompt], dim=1), real
        combined = torch.cat([queries, prompt], dim=1)
        return self.attend(combined, combined, real, pages), real
