"""A compositor that has been fitted to a template, and how it is packed into one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from core.compositor.adapters import TunedEncoder
from core.compositor.encoder import Encoder, device
from core.compositor.model import Compositor
from core.compositor.prompts import Name, Prompt
from core.compositor.weights import halved
from core.errors import StudioError
from core.schema import Key
from core.template import Learned, Template


@dataclass(frozen=True)
class Fitted:
    keys: Sequence[Key]
    encoder: Encoder
    model: Compositor
    names: Sequence[Name]
    learned: Learned
    context_weights: NDArray[np.float32]  # (context features, keys): the rest of V
    context_biases: NDArray[np.float32]  # (keys,)

    @property
    def prompts(self) -> list[Prompt]:
        return key_prompts(self.keys, self.names, self.learned.captioned)

    def tensors(self) -> dict[str, Any]:
        parts: dict[str, Mapping[str, Tensor]] = {
            "model": halved(self.model.state_dict()),
            "name": {f"{at}.{part}": own for at, name in enumerate(self.names) for part, own in name._asdict().items()},
            "context": halved(
                {"weights": torch.from_numpy(self.context_weights), "biases": torch.from_numpy(self.context_biases)}
            ),
            "encoder": halved(self.encoder.tunable()) if isinstance(self.encoder, TunedEncoder) else {},
        }
        return {f"{part}.{name}": tensor.numpy() for part, tensors in parts.items() for name, tensor in tensors.items()}


def key_prompts(keys: Sequence[Key], names: Sequence[Name], captioned: bool) -> list[Prompt]:
    return [Prompt(name, key.kind, key.repeats, captioned) for key, name in zip(keys, names, strict=True)]


def unpack(template: Template, encoder: Encoder) -> Fitted:
    def part(name: str) -> dict[str, Tensor]:
        own = {key: array for key, array in template.tensors.items() if key.startswith(f"{name}.")}
        return {key.removeprefix(f"{name}."): torch.tensor(array) for key, array in own.items()}

    model = Compositor(encoder.width, template.settings.without).to(device()).eval()
    try:
        model.load_state_dict(part("model"))
    except RuntimeError as error:
        raise StudioError("This template's model is damaged. Train it again.") from error
    if template.stage != "fit":
        encoder = TunedEncoder(encoder, template.stage == "deep-full", part("encoder"))
    names, context = part("name"), part("context")
    return Fitted(
        template.keys,
        encoder,
        model,
        [Name(names[f"{at}.group"], names[f"{at}.words"]) for at in range(len(template.keys))],
        template.learned,
        context["weights"].float().numpy(),
        context["biases"].float().numpy(),
    )
