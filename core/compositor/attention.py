"""The attention block that the resampler and the generator are built from."""

import torch
from torch import Tensor, nn

_HEADS = 4


class Attend(nn.Module):
    """Each prompt's queries attend to that prompt's own tokens and, if given, to a page that all prompts share."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query_norm, self.memory_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.query, self.key_value = nn.Linear(width, width), nn.Linear(width, 2 * width)
        self.out = nn.Linear(width, width)
        self.feed = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width)
        )

    def forward(self, queries: Tensor, own: Tensor, real: Tensor, page: Tensor | None = None) -> Tensor:
        """queries (prompts, q, width); own (prompts, t, width) with real (prompts, t); page (pieces, width)."""
        query = self.query(self.query_norm(queries)).unflatten(-1, (_HEADS, -1))
        query = query * query.shape[-1] ** -0.5
        key, value = self._keys_and_values(own)
        scores = torch.einsum("pqhd,pthd->hpqt", query, key).masked_fill(~real[:, None], -torch.inf)
        if page is None:
            heard = torch.einsum("hpqt,pthd->pqhd", scores.softmax(-1), value)
        else:
            page_key, page_value = self._keys_and_values(page)
            weights = torch.cat([scores, torch.einsum("pqhd,nhd->hpqn", query, page_key)], dim=-1).softmax(-1)
            to_own, to_page = weights.split([own.shape[1], len(page)], dim=-1)
            heard = torch.einsum("hpqt,pthd->pqhd", to_own, value) + torch.einsum("hpqn,nhd->pqhd", to_page, page_value)
        queries = queries + self.out(heard.flatten(-2))
        return queries + self.feed(queries)

    def _keys_and_values(self, memory: Tensor) -> tuple[Tensor, ...]:
        return self.key_value(self.memory_norm(memory)).unflatten(-1, (2, _HEADS, -1)).unbind(-3)
