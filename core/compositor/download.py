"""Finds an encoder on this PC, downloading it the first time."""

import io
from pathlib import Path
from typing import Any

import resources
from core.errors import ModelUnavailable
from core.progress import Progress
from core.schema import DEFAULT_ENCODER

# Weights are taken only as safetensors, which cannot hold code.
WEIGHTS = "model.safetensors"
_FILES = ["*.json", "*.txt", "*.model", WEIGHTS]
BUNDLED = resources.FOLDER / "encoders"  # an installer puts its encoder here, under its name on the hub


def encoder_folder(name: str, progress: Progress) -> Path:
    """`name` is a folder or a model on the Hugging Face hub."""
    if not Path(name).is_dir():
        return BUNDLED / name if _complete(BUNDLED / name) else _from_hub(name, progress)
    if not _complete(Path(name)):
        raise ModelUnavailable(f"The folder {name} is not an encoder: it needs config.json, {WEIGHTS} and a tokenizer.")
    return Path(name)


def _complete(folder: Path) -> bool:
    return (folder / "config.json").exists() and (folder / WEIGHTS).exists() and any(folder.glob("tokenizer*"))


def _from_hub(name: str, progress: Progress) -> Path:
    from huggingface_hub import snapshot_download, try_to_load_from_cache
    from tqdm import tqdm

    message = "Downloading the reading model (first use only)"

    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*args, **options | {"file": io.StringIO(), "disable": False})

        def display(self, *args: Any, **options: Any) -> None:
            # The total grows as files are started, and means nothing until the weights are among them.
            if self.unit == "B" and (self.total or 0) > 1e7 and not self.disable:
                progress(message, min(self.n / self.total, 1.0))

    try:
        cached = try_to_load_from_cache(name, WEIGHTS)
        if isinstance(cached, str) and _complete(Path(cached).parent):
            return Path(cached).parent
        progress(message, None)
        folder = Path(str(snapshot_download(name, allow_patterns=_FILES, tqdm_class=Bar)))
    except Exception as error:  # the hub passes on the errors of whichever HTTP library it uses
        raise _unavailable(name) from error
    if not _complete(folder):
        raise _unavailable(name)
    return folder


def _unavailable(name: str) -> ModelUnavailable:
    if name == DEFAULT_ENCODER:
        return ModelUnavailable(
            "The reading model could not be downloaded. It is needed only once: connect to the internet and try again. "
            "For a PC that stays offline, use the installer, which includes it."
        )
    return ModelUnavailable(
        f"The reading model “{name}” is not on this PC and could not be downloaded. Check its name, connect to the "
        "internet and try again: it is needed only once. For a PC that stays offline, copy the model's folder from "
        "huggingface.co and choose that folder as the encoder."
    )
