"""Keeps encoder states on disk, so that Train does not wait for pages that were encoded during labelling."""

from functools import cache
from pathlib import Path

import safetensors.torch
from safetensors import SafetensorError
from torch import Tensor

from core.storage import home, replacing, trim

_MOST_BYTES = 2 << 30


def recall(key: str) -> Tensor | None:
    try:
        return safetensors.torch.load((_folder(home()) / key).read_bytes())["states"]
    except (FileNotFoundError, SafetensorError):
        return None


def remember(key: str, states: Tensor) -> None:
    folder = _folder(home())
    with replacing(folder / key) as draft:
        draft.write_bytes(safetensors.torch.save({"states": states}))
    if key.startswith("00"):  # one write in 256, which spares counting them across processes
        trim(folder, _MOST_BYTES)


@cache
def _folder(home: Path) -> Path:
    (home / "states").mkdir(parents=True, exist_ok=True)
    return home / "states"
