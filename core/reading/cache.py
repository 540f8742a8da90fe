"""Readings kept on disk, by the file's content, the OCR engine and the reader's version."""

from contextlib import suppress
from pathlib import Path

import msgspec

from core.document import Document
from core.reading.languages import easyocr_languages
from core.schema import OcrEngine
from core.storage import home, replacing

# Raise it with any change to what a file reads as.
READER_VERSION = 1


def load(digest: str, ocr: OcrEngine) -> Document | None:
    try:
        return msgspec.msgpack.decode(_path(digest, ocr).read_bytes(), type=Document)
    except (OSError, msgspec.DecodeError):
        return None


def store(digest: str, ocr: OcrEngine, document: Document) -> None:
    path = _path(digest, ocr)
    with suppress(OSError):  # a full disk costs time later, not this reading
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_bytes(msgspec.msgpack.encode(document))


def _path(digest: str, ocr: OcrEngine) -> Path:
    engine = "-".join([ocr, *easyocr_languages()]) if ocr == "easyocr" else ocr
    return home() / "readings" / f"{digest}-{engine}-{READER_VERSION}.msgpack"
