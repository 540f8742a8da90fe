"""A template's own version of the shared encoder: low-rank adapters, or every weight."""

import copy
import hashlib
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn

from core.compositor.encoder import Encoder

_RANK = 8
_ADAPTED = ("query", "value", "intermediate.dense")


class LowRank(nn.Module):
    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        outputs, inputs = weight.shape
        self.down = nn.Parameter(torch.randn(_RANK, inputs, device=weight.device) * inputs**-0.5)
        self.up = nn.Parameter(torch.zeros(outputs, _RANK, device=weight.device))

    def forward(self, layer: nn.Module, inputs: tuple[Tensor], output: Tensor) -> Tensor:
        return output + inputs[0] @ self.down.T @ self.up.T


class TunedEncoder(Encoder):
    """A copy of `base` whose `tunable` weights are `changes`, or ready to be trained if there are none."""

    def __init__(self, base: Encoder, full: bool, changes: Mapping[str, Tensor]) -> None:
        super().__init__(base.folder)
        self.needs_transformers = True
        self._base, self._full, self._changes = base, full, changes
        digest = hashlib.sha256(base.fingerprint.encode())
        for name in sorted(changes):
            digest.update(changes[name].flatten()[:512].numpy().tobytes())
        self.fingerprint = digest.hexdigest()[:16]

    @cached_property
    def model(self) -> Any:
        model = copy.deepcopy(self._base.model).requires_grad_(self._full)
        for name, layer in [] if self._full else list(model.named_modules()):
            if isinstance(layer, nn.Linear) and name.endswith(_ADAPTED):
                layer.adapter = LowRank(layer.weight)
                layer.register_forward_hook(layer.adapter)
        model.load_state_dict(self._changes, strict=False)
        return model

    def tunable(self) -> dict[str, nn.Parameter]:
        return {name: parameter for name, parameter in self.model.named_parameters() if parameter.requires_grad}
