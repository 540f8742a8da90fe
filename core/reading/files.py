"""What the rest of the program asks of a file."""

import hashlib
from dataclasses import replace
from pathlib import Path

from PIL import Image

from core.document import Document
from core.reading import cache
from core.reading.source import open_bytes, open_source
from core.reading.words_file import WORDS_SUFFIX, read_words
from core.schema import DEFAULT_OCR, OcrEngine

SUFFIXES = frozenset({".pdf", ".png", ".jpg", ".jpeg", ".jfif", ".tif", ".tiff", ".webp", ".heic", ".heif"})


def read_document(path: Path, ocr: OcrEngine = DEFAULT_OCR) -> Document:
    """Every page's words. Raises UnreadableFile or ModelUnavailable."""
    if path.suffix == WORDS_SUFFIX:  # a sample that came in a template, without its image
        return read_words(path)
    digest = file_digest(path)
    if not (document := cache.load(digest, ocr)):
        from core.reading.pages import read_pages  # brings in OpenCV, which a cached reading does without

        with open_source(path) as source:
            document = Document(tuple(read_pages(source, ocr)))
        cache.store(digest, ocr, document)
    return replace(document, file=str(path))


def file_digest(path: Path) -> str:
    with open_bytes(path) as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def page_sizes(path: Path) -> list[tuple[float, float]]:
    """Each page's displayed width and height: points for a PDF, pixels for an image."""
    if path.suffix == WORDS_SUFFIX:
        return [(page.width, page.height) for page in read_words(path).pages]
    with open_source(path) as source:
        return source.page_sizes()


def render_page(path: Path, page: int, long_side: int) -> Image.Image:
    """The page as displayed, in RGB. Safe to call from any thread."""
    with open_source(path) as source:
        return source.render(page, long_side)
