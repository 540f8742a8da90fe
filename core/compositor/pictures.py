"""Page images for encoders that take image patches."""

import io
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from core.document import Document, Page
from core.reading.files import render_page


def with_pictures(document: Document, size: int) -> Document:
    if document.file is None:
        return document
    pages = []
    for number, page in enumerate(document.pages):
        upright = render_page(Path(document.file), number, 4 * size).rotate(90 * round(page.angle / 90), expand=True)
        jpeg = io.BytesIO()
        upright.resize((size, size), Image.Resampling.LANCZOS).save(jpeg, "JPEG", quality=90)
        pages.append(replace(page, picture=jpeg.getvalue()))
    return replace(document, pages=tuple(pages))


def pixels(page: Page | None, size: int) -> NDArray[np.float32]:
    """Channels first, from -1 to 1. A page that came without an image is blank paper."""
    if page is None or not page.picture:
        return np.ones((3, size, size), np.float32)
    image = Image.open(io.BytesIO(page.picture), formats=["JPEG"]).convert("RGB").resize((size, size))
    return np.asarray(image, np.float32).transpose(2, 0, 1) / 127.5 - 1
