"""A trained template and its file: versioned JSON and safetensors in a zip, so that opening one runs no code."""

import zipfile
import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import msgspec
import safetensors.numpy
from safetensors import SafetensorError

from core.errors import StudioError
from core.extraction.parsing import Style
from core.schema import Check, Key, Matcher, Rules, Sample, Settings
from core.storage import replacing

FORMAT = 1
# Raise this when pieces, features or the model's shape change: older templates are then refitted from their samples.
FEATURES = 1
_DESCRIPTION, _WEIGHTS = "template.json", "weights.safetensors"

Stage = Literal["fit", "deep", "deep-full"]


@dataclass(frozen=True, slots=True)
class Versions:
    features: int
    encoder: str
    starting_weights: str


@dataclass(frozen=True, slots=True)
class Learned:
    """The part of what training learned that is not a tensor."""

    matcher: Matcher
    captioned: bool
    vocabulary: dict[str, dict[str, int]]
    steps: tuple[dict[str, float], ...]  # for each key


@dataclass(frozen=True, slots=True)
class Template:
    keys: tuple[Key, ...]
    samples: tuple[Sample, ...]
    settings: Settings
    styles: dict[str, Style]
    stage: Stage
    versions: Versions
    learned: Learned
    tensors: dict[str, Any]  # NumPy arrays
    checks: tuple[Check, ...] = ()  # discovered from the samples
    rules: Rules = Rules()  # noqa: RUF009  it is frozen


class _Header(msgspec.Struct):
    format: int


class _Description(_Header):
    template: Template


def save_template(template: Template, path: Path) -> None:
    # Where the samples lay on this PC is nobody else's business.
    samples = tuple(replace(sample, document=replace(sample.document, file=None)) for sample in template.samples)
    description = _Description(FORMAT, replace(template, samples=samples, tensors={}))
    try:
        with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
            archive.writestr(_DESCRIPTION, msgspec.json.encode(description), zipfile.ZIP_DEFLATED)
            archive.writestr(_WEIGHTS, safetensors.numpy.save(template.tensors))
    except OSError as error:
        raise StudioError(f"{path} cannot be written: {error.strerror}.") from error


def load_template(path: Path) -> Template:
    try:
        with zipfile.ZipFile(path) as archive:
            description = archive.read(_DESCRIPTION)
            if msgspec.json.decode(description, type=_Header).format > FORMAT:
                raise StudioError(f"{path} was saved by a newer GC Studio. Update this one to open it.")
            template = msgspec.json.decode(description, type=_Description).template
            return replace(template, tensors=safetensors.numpy.load(archive.read(_WEIGHTS)))
    except OSError as error:
        raise StudioError(f"{path} cannot be opened: {error.strerror}.") from error
    except (zipfile.BadZipFile, zlib.error, KeyError, msgspec.MsgspecError, SafetensorError) as error:
        raise StudioError(f"{path} is not a GC Studio template, or it is damaged.") from error
