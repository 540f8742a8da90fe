"""The Target Generator (section 4.1.1): from the resampled prompt to the matcher vectors V."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from core.compositor.attention import Attend


class Vectors(NamedTuple):
    tags: Tensor  # (prompts, 3, width): V_r for B, I and O
    opening: Tensor  # (prompts, width): V_seq at the first step and after each [SEP]
    memory: Tensor  # (prompts, width): the state from which `advance` writes a value


class Generator(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.query = nn.Parameter(torch.randn(1, width))
        self.attend = Attend(width)
        self.heads = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, 5 * width)
        )
        self.recur = nn.GRU(width, width)
        self.point = nn.Linear(width, width)
        self.scale = 2 * width**-0.5

    def forward(self, resampled: Tensor, real: Tensor) -> Vectors:
        summary = self.attend(self.query + resampled[:, :1], resampled, real)
        made = self.heads(summary[:, 0]).unflatten(-1, (5, -1))
        return Vectors(made[:, :3] * self.scale, made[:, 3] * self.scale, made[:, 4].tanh())

    def advance(self, pointed: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        """V_seq after each piece of `pointed` (steps, values, width), and the state to go on from."""
        states, last = self.recur(pointed, memory[None].contiguous())
        return self.point(states) * self.scale, last[0]
