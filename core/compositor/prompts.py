"""X_p: what the model is asked for."""

from collections.abc import Sequence
from typing import NamedTuple, get_args

import torch
from torch import Tensor, nn

from core.compositor.encoder import Encoder
from core.compositor.names import MOST_WORDS, split_group
from core.schema import Kind, Repeats

_KINDS, _REPEATS = get_args(Kind), get_args(Repeats)


class Name(NamedTuple):
    """The encoder's states, each (words, encoder width), of a key's name or of an instruction."""

    group: Tensor  # what comes before the last dot in a name such as "supplier.address"; often no words at all
    words: Tensor


def encode_names(encoder: Encoder, names: Sequence[str]) -> list[Name]:
    parts = [split_group(name) for name in names]
    texts = list(dict.fromkeys(text for part in parts for text in part if text is not None))
    states = dict(zip(texts, encoder.name_states(texts), strict=True))
    return [Name(states[own][:0] if group is None else states[group][-2:], states[own]) for group, own in parts]


class Prompt(NamedTuple):
    name: Name
    kind: Kind = "text"
    repeats: Repeats = "many"
    captioned: bool = False  # a value is wanted together with the caption beside it
    anchors: tuple[int, ...] = ()  # pieces of the page that an instruction refers to


class PromptEmbedder(nn.Module):
    def __init__(self, encoder_width: int, width: int) -> None:
        super().__init__()
        self.read = nn.Linear(encoder_width, width)
        self.read_group = nn.Linear(encoder_width, width, bias=False)
        self.anchor = nn.Linear(width, width)
        self.from_end = nn.Embedding(MOST_WORDS + 2, width)
        self.traits = nn.Embedding(len(_KINDS) + len(_REPEATS) + 2, width)
        self.norm = nn.LayerNorm(width)
        for table in (self.from_end, self.traits):
            nn.init.normal_(table.weight, std=0.2)

    def forward(self, prompts: Sequence[Prompt], anchors: Tensor) -> tuple[Tensor, Tensor]:
        """Tokens (prompts, longest, width) and which are real. `anchors` holds the anchors' X_m, in order."""
        where = anchors.device
        named = torch.tensor([len(prompt.name.words) for prompt in prompts], device=where)[:, None]
        length = named + torch.tensor([len(prompt.anchors) for prompt in prompts], device=where)[:, None]
        position = torch.arange(int(length.max()), device=where)
        words = nn.functional.dropout(
            torch.cat([prompt.name.words for prompt in prompts]).to(where).float(), 0.15, self.training
        )
        tokens = self.from_end((length - 1 - position).clamp(min=0))
        tokens = tokens.index_put((position < named,), self.read(words).to(tokens), accumulate=True)
        tokens = tokens.index_put(
            ((position >= named) & (position < length),), self.anchor(anchors).to(tokens), accumulate=True
        )
        # A group only colours the name: "totals.tax" asks for the tax, not the total.
        groups = torch.stack([prompt.name.group.float().sum(0) for prompt in prompts]).to(where)
        tokens = tokens + 0.3 * self.read_group(groups)[:, None]
        traits = [
            (_KINDS.index(p.kind), len(_KINDS) + _REPEATS.index(p.repeats), len(_KINDS) + len(_REPEATS) + p.captioned)
            for p in prompts
        ]
        return self.norm(
            tokens + self.traits(torch.tensor(traits, device=where)).sum(1, keepdim=True)
        ), position < length
