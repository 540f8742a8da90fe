"""The Generative Compositor's trainable parts, put together."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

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
        return [self._match(source, asked) for source, asked in zip(sources, prompts, strict=True)]

    def _match(self, source: Tensor, prompts: Sequence[Prompt]) -> Match:
        tokens, real = self.embedder(prompts, source[[anchor for prompt in prompts for anchor in prompt.anchors]])
        if "resampler" not in self.without:
            tokens, real = self.resampler(tokens, real, source, "prompt-awareness" not in self.without)
        return Match(source, self.generator(tokens, real))
