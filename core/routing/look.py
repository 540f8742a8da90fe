"""What a document looks like, in a few kilobytes: enough to route or group it without its file."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from core.document import Document
from core.layout.layout import Layout
from core.layout.wording import wording
from core.schema import Sample

_VERSION = 1


@dataclass(frozen=True, slots=True)
class Look:
    words: frozenset[str]
    version: int = _VERSION


def look_of(document: Document, pages: Sequence[int] | None = None) -> Look:
    return Look(wording(Layout(document if pages is None else document.only(pages))).captions)


def looks_of_samples(samples: Sequence[Sample]) -> tuple[Look, ...]:
    return tuple(look_of(sample.document) for sample in samples)


def encode_look(look: Look) -> bytes:
    return msgspec.msgpack.encode(look)


def decode_look(content: bytes) -> Look | None:
    """None if another version made it: take the look again from the document."""
    try:
        look = msgspec.msgpack.decode(content, type=Look)
    except msgspec.DecodeError:
        return None
    return look if look.version == _VERSION else None
