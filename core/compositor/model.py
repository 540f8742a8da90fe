"""The Generative Compositor's trainable parts, put together."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from core.compositor.attention import Asked
from core.compositor.generator import Generator, Vectors
from core.compositor.prompts import Prompt, PromptEmbedder
from core.compositor.resampler import Resampler
from core.compositor.source import Sheet, SourceMixer

WIDTH = 128


class Match(NamedTuple):
    """One page's X_m, and V for each prompt put to it."""

    source: Tensor  # (pieces, width)
    vectors: Vectors


class Compositor(nn.Module):
    def __init__(self, encoder_width: int, without: frozenset[str] = frozenset()) -> None:
        super().__init__()
        self.without = without
        self.mixer = SourceMixer(encoder_width, WIDTH)
        self.embedder = PromptEmbedder(encoder_width, WIDTH)
        self.resampler = Resampler(WIDTH)
        self.generator = Generator(WIDTH)
        # The X_m of the two special tokens, which the sequential matcher points at like any piece.
        self.sep = nn.Parameter(torch.randn(WIDTH))
        self.eos = nn.Parameter(torch.randn(WIDTH))

    def forward(
        self, pages: Sequence[Sheet], states: Sequence[Tensor], prompts: Sequence[Sequence[Prompt]]
    ) -> list[Match]:
        sources = self.mixer(pages, states, "encoder" not in self.without, "context" not in self.without)
        asked = [Asked(source, len(own)) for source, own in zip(sources, prompts, strict=True)]
        anchors = [source[[a for p in own for a in p.anchors]] for source, own in zip(sources, prompts, strict=True)]
        tokens, real = self.embedder([prompt for own in prompts for prompt in own], torch.cat(anchors))
        if "resampler" not in self.without:
            tokens, real = self.resampler(tokens, real, asked, "prompt-awareness" not in self.without)
        parts = (part.split([page.prompts for page in asked]) for part in self.generator(tokens, real))
        return [Match(source, Vectors(*own)) for source, *own in zip(sources, *parts, strict=True)]
