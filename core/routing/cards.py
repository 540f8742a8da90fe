"""What is needed of a template to route to it, kept on disk so that 200 templates need not be opened each time."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from core.export.profile import Profile
from core.routing.look import VERSION, Look, looks_of_samples
from core.schema import Key, OcrEngine, Rules
from core.storage import home, replacing
from core.template import Template, load_template


@dataclass(frozen=True, slots=True)
class Card:
    keys: tuple[Key, ...]
    ocr: OcrEngine
    encoder: str
    rules: Rules
    profiles: tuple[Profile, ...]
    looks: tuple[Look, ...]


class Stamp(NamedTuple):
    """One state of a file."""

    path: str
    size: int
    modified: int


def stamp_of(path: Path) -> Stamp:
    try:
        facts = path.stat()
    except OSError:  # opening it will say why
        return Stamp(str(path), -1, -1)
    return Stamp(str(path), facts.st_size, facts.st_mtime_ns)


def card_of(template: Template) -> Card:
    looks, settings = looks_of_samples(template.samples), template.settings
    return Card(template.keys, settings.ocr, settings.encoder, template.rules, template.profiles, looks)


@lru_cache(maxsize=2048)
def card_of_file(stamp: Stamp) -> Card:
    kept = home() / "cards" / f"{hashlib.sha256(os.fsencode(stamp.path)).hexdigest()}.msgpack"
    state = (VERSION, stamp.size, stamp.modified)
    with suppress(OSError, msgspec.DecodeError):
        then, card = msgspec.msgpack.decode(kept.read_bytes(), type=tuple[tuple[int, int, int], Card])
        if then == state:
            return card
    card = card_of(load_template(Path(stamp.path)))
    with suppress(OSError):  # a full disk costs time later, not this run
        kept.parent.mkdir(parents=True, exist_ok=True)
        with replacing(kept) as draft:
            draft.write_bytes(msgspec.msgpack.encode((state, card)))
    return card
