"""The attention block that the resampler and the generator are built from."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

_HEADS = 4


class Asked(NamedTuple):
    """A page's X_m, and how many of a batch's prompts are put to it."""

    source: Tensor
    prompts: int


class Attend(nn.Module):
    """Each prompt's queries attend to that prompt's own tokens and, if given, to the page it is put to."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query_norm, self.memory_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.query, self.key_value = nn.Linear(width, width), nn.Linear(width, 2 * width)
        self.out = nn.Linear(width, width)
        self.feed = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width)
        )

    def forward(self, queries: Tensor, own: Tensor, real: Tensor, pages: Sequence[Asked] = ()) -> Tensor:
        """queries (prompts, q, width); own (prompts, t, width), of which real (prompts, t) are not padding."""
        query = self.query(self.query_norm(queries)).unflatten(-1, (_HEADS, -1))
        query = query * query.shape[-1] ** -0.5
        key, value = self._keys_and_values(own)
        scores = torch.einsum("pqhd,pthd->hpqt", query, key).masked_fill(~real[:, None], -torch.inf)
        if pages:
            counts = [page.prompts for page in pages]
            own_weights, from_pages = [], []
            for page, asked, own_scores in zip(pages, query.split(counts), scores.split(counts, 1), strict=True):
                page_key, page_value = self._keys_and_values(page.source)
                weights = torch.cat([own_scores, torch.einsum("pqhd,nhd->hpqn", asked, page_key)], dim=-1).softmax(-1)
                to_own, to_page = weights.split([own.shape[1], len(page.source)], dim=-1)
                own_weights.append(to_own)
                from_pages.append(torch.einsum("hpqn,nhd->pqhd", to_page, page_value))
            heard = torch.einsum("hpqt,pthd->pqhd", torch.cat(own_weights, dim=1), value) + torch.cat(from_pages)
        else:
            heard = torch.einsum("hpqt,pthd->pqhd", scores.softmax(-1), value)
        queries = queries + self.out(heard.flatten(-2))
        return queries + self.feed(queries)

    def _keys_and_values(self, memory: Tensor) -> tuple[Tensor, ...]:
        return self.key_value(self.memory_norm(memory)).unflatten(-1, (2, _HEADS, -1)).unbind(-3)
