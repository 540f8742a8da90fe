"""Starting weights: what pre-training writes and Fit begins from."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

import safetensors.torch
import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor

import resources
from core.compositor.encoder import Encoder, device
from core.compositor.model import Compositor
from core.errors import ModelUnavailable
from core.schema import Settings
from core.storage import replacing

SHIPPED = resources.FOLDER / "weights" / "compositor.safetensors"
UNTRAINED = "none"


def halved(tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {name: tensor.detach().half().cpu().contiguous() for name, tensor in tensors.items()}


def save_weights(model: Compositor, encoder: Encoder, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_bytes(safetensors.torch.save(halved(model.state_dict()), {"encoder": encoder.fingerprint}))


def starting_model(encoder: Encoder, settings: Settings) -> tuple[Compositor, str]:
    """The model before any sample, and its version. Weights only make sense on the encoder they were trained with."""
    torch.manual_seed(settings.seed)
    model = Compositor(encoder.width, settings.without).to(device()).eval()
    if "pretraining" in settings.without:
        return model, UNTRAINED
    path = Path(settings.weights or SHIPPED)
    try:
        with safe_open(path, "pt") as file:
            fits = (file.metadata() or {}).get("encoder") == encoder.fingerprint
        if not fits and settings.weights:
            raise ModelUnavailable(f"{path} was not pre-trained with the encoder {settings.encoder}.")
        if not fits:
            return model, UNTRAINED
        content = path.read_bytes()
        model.load_state_dict(safetensors.torch.load(content))
    except (OSError, SafetensorError, RuntimeError) as error:
        raise ModelUnavailable(f"{path} is missing, or is not a file made by “gc-studio pretrain”.") from error
    return model, hashlib.sha256(content).hexdigest()[:16]
