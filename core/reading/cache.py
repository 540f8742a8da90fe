"""Readings kept on disk, by the file's content, the OCR engine and the reader's version."""

import os
from contextlib import suppress
from pathlib import Path

import msgspec

from core.document import Document
from core.reading.languages import easyocr_languages
from core.schema import OcrEngine
from core.storage import home, replacing, trim

# Raise it with any change to what a file reads as.
READER_VERSION = 2
MOST_BYTES = 1_000_000_000  # some 30,000 pages


def load(digest: str, ocr: OcrEngine) -> Document | None:
    path = _path(digest, ocr)
    try:
        document = msgspec.msgpack.decode(path.read_bytes(), type=Document)
    except (OSError, msgspec.DecodeError):
        return None
    with suppress(OSError):
        os.utime(path)  # in use, so among the last to go
    return document


def store(digest: str, ocr: OcrEngine, document: Document) -> None:
    path = _path(digest, ocr)
    with suppress(OSError):  # a full disk costs time later, not this reading
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            size = draft.write_bytes(msgspec.msgpack.encode(document))
        # Listing the folder is slow, so it is done once in about every hundredth of the limit that is written. The
        # digest is the dice, which needs no count shared between processes.
        if int(digest[:8], 16) / 16**8 < 100 * size / MOST_BYTES:
            trim(path.parent, MOST_BYTES)


def _path(digest: str, ocr: OcrEngine) -> Path:
    engine = "-".join([ocr, *easyocr_languages()]) if ocr == "easyocr" else ocr
    return home() / "readings" / f"{digest}-{engine}-{READER_VERSION}.msgpack"
