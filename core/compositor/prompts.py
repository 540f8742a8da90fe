"""X_p: what the model is asked for."""

from collections.abc import Sequence
from typing import NamedTuple, get_args

import torch
from torch import Tensor, nn

from core.compositor.names import MOST_WORDS
from core.schema import Kind, Repeats

_KINDS, _REPEATS = get_args(Kind), get_args(Repeats)


class Prompt(NamedTuple):
    words: Tensor  # (words, encoder width): the encoder's states of a key's name, or of an instruction
    kind: Kind = "text"
    repeats: Repeats = "many"
    captioned: bool = False  # a value is wanted together with the caption beside it
    anchors: tuple[int, ...] = ()  # pieces of the page that an instruction refers to


class PromptEmbedder(nn.Module):
    def __init__(self, encoder_width: int, width: int) -> None:
        super().__init__()
        self.read = nn.Linear(encoder_width, width)
        self.anchor = nn.Linear(width, width)
        self.from_end = nn.Embedding(MOST_WORDS + 2, width)
        self.traits = nn.Embedding(len(_KINDS) + len(_REPEATS) + 2, width)
        self.norm = nn.LayerNorm(width)
        for table in (self.from_end, self.traits):
            nn.init.normal_(table.weight, std=0.2)

    def forward(self, prompts: Sequence[Prompt], anchors: Tensor) -> tuple[Tensor, Tensor]:
        """Tokens (prompts, longest, width) and which are real. `anchors` holds the anchors' X_m, in order."""
        where = anchors.device
        named = torch.tensor([len(prompt.words) for prompt in prompts], device=where)[:, None]
        length = named + torch.tensor([len(prompt.anchors) for prompt in prompts], device=where)[:, None]
        position = torch.arange(int(length.max()), device=where)
        words = nn.functional.dropout(
            torch.cat([prompt.words for prompt in prompts]).to(where).float(), 0.15, self.training
        )
        tokens = self.from_end((length - 1 - position).clamp(min=0))
        tokens = tokens.index_put((position < named,), self.read(words).to(tokens), accumulate=True)
        tokens = tokens.index_put(
            ((position >= named) & (position < length),), self.anchor(anchors).to(tokens), accumulate=True
        )
        traits = [
            (_KINDS.index(p.kind), len(_KINDS) + _REPEATS.index(p.repeats), len(_KINDS) + len(_REPEATS) + p.captioned)
            for p in prompts
        ]
        return self.norm(
            tokens + self.traits(torch.tensor(traits, device=where)).sum(1, keepdim=True)
        ), position < length
