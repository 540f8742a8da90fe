"""A trained template and its file: versioned JSON and safetensors in a zip, so that opening one runs no code."""

import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from core.archive import Archive, Damaged, open_archive
from core.export.destination import writing
from core.export.profile import Profile
from core.extraction.parsing import Style
from core.reading.limits import MAX_BYTES
from core.schema import Check, Key, Matcher, Rules, Sample, Settings

TEMPLATE_SUFFIX = ".gctemplate"
FORMAT = 1
# Raise this when pieces, features or the model's shape change: older templates are then refitted from their samples.
FEATURES = 1
_DESCRIPTION, _WEIGHTS = "template.json", "weights.safetensors"
_MOST_DESCRIPTION, _MOST_WEIGHTS = 256_000_000, 2_000_000_000  # bytes; a fully fine-tuned encoder has 230 million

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
    profiles: tuple[Profile, ...] = ()  # for exporting, each as it applies to this template
    corrected_samples: int = 0  # how many of the samples, at the end, were learned from corrections


class _Description(msgspec.Struct):
    format: int
    template: Template
    shapes: dict[str, tuple[int, ...]]  # of the tensors
    images: tuple[str | None, ...] = ()  # for each sample, the entry that holds its PDF or image


def save_template(template: Template, path: Path, images: Sequence[Path | None] = ()) -> None:
    """`images` are the samples' own files, in order, if they are to go with it."""
    # Where the samples lay on this PC is nobody else's business.
    samples = tuple(replace(sample, document=replace(sample.document, file=None)) for sample in template.samples)
    entries = {image: f"samples/{number}" for number, image in enumerate(images) if image}
    shapes = {name: tensor.shape for name, tensor in template.tensors.items()}
    own = tuple(entries[image] if image else None for image in images)
    description = _Description(FORMAT, replace(template, samples=samples, tensors={}), shapes, own)
    with writing(path) as draft, zipfile.ZipFile(draft, "w", strict_timestamps=False) as archive:
        archive.writestr(_DESCRIPTION, msgspec.json.encode(description), zipfile.ZIP_DEFLATED)
        archive.writestr(_WEIGHTS, safetensors.numpy.save(template.tensors))
        for image, entry in entries.items():
            archive.write(image, entry)


def load_template(path: Path) -> Template:
    with open_archive(path, "template") as archive:
        description = _describe(archive)
        try:
            tensors = safetensors.numpy.load(archive.read(_WEIGHTS, _MOST_WEIGHTS))
        except (SafetensorError, KeyError, TypeError) as error:  # the last two for number types that NumPy lacks
            raise Damaged("its model cannot be read") from error
        template = replace(description.template, tensors=tensors)
        if fault := next(_faults(template, description.shapes), None):
            raise Damaged(fault)
        return template


def unpack_images(path: Path, folder: Path) -> dict[int, Path]:
    """The samples' own files, by position, for those that came with one."""
    with open_archive(path, "template") as archive:
        images = {at: entry for at, entry in enumerate(_describe(archive).images) if entry}
        targets = {entry: folder / f"sample {at + 1}" for at, entry in images.items()}
        if sum(archive.sizes.get(entry, 0) for entry in targets) > 10 * path.stat().st_size:  # they are not compressed
            raise Damaged("its images are too large")
        for entry, target in targets.items():
            archive.require(entry, MAX_BYTES)
            archive.copy(entry, target)
        return {at: targets[entry] for at, entry in images.items()}


def _describe(archive: Archive) -> _Description:
    return msgspec.json.decode(archive.read_description(_DESCRIPTION, _MOST_DESCRIPTION, FORMAT), type=_Description)


def _faults(template: Template, shapes: dict[str, tuple[int, ...]]) -> Iterator[str]:
    names = {key.name for key in template.keys}
    checks = (*template.checks, *template.rules.added)
    mentioned = {name for check in checks for name in (check.key, *check.terms)}
    mentioned.update(label.key for sample in template.samples for label in sample.labels)
    if not names or len(names) < len(template.keys) or not mentioned <= names <= template.styles.keys():
        yield "its fields do not agree with one another"
    if not 0 <= template.corrected_samples <= len(template.samples):
        yield "some of its samples are missing"
    for sample in template.samples:
        pages = sample.document.pages
        astray = any(not label.boxes or not 0 <= label.page < len(pages) for label in sample.labels)
        if astray or not pages or any(min(page.width, page.height) <= 0 for page in pages):
            yield "one of its samples is marked on a page that is not there"
    if template.versions.features == FEATURES:  # otherwise it is refitted, and its tensors are never used
        if shapes != {name: tensor.shape for name, tensor in template.tensors.items()} or not _model_fits(template):
            yield "parts of its model are missing or have the wrong shape"
        if not all(tensor.dtype.kind != "c" and np.isfinite(tensor).all() for tensor in template.tensors.values()):
            yield "its model holds numbers that are not valid"


def _model_fits(template: Template) -> bool:
    """As far as can be told without building the model."""
    keys, tensors = len(template.keys), template.tensors
    columns = sorted(column for features in template.learned.vocabulary.values() for column in features.values())
    context = [tensors[name].shape for name in ("context.weights", "context.biases") if name in tensors]
    return (
        len(template.learned.steps) == keys
        and columns == list(range(len(columns)))
        and context == [(len(columns), keys), (keys,)]
        and all(f"name.{at}.{part}" in tensors for at in range(keys) for part in ("group", "words"))
    )
