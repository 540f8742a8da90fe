"""Pictures of pages, drawn in a thread at just the size that is asked for."""

from functools import partial
from pathlib import Path
from typing import Literal

from cachetools import LRUCache
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from core.errors import StudioError
from core.jobs.threads import Threads
from core.reading.files import render_page
from core.reading.words_file import WORDS_SUFFIX
from ui.canvas.words_picture import draw_words

_MOST_BYTES = 250_000_000
_LONGEST_SIDE = 4500
_BUSY = 2
Use = Literal["page", "thumbnail", "tile", "crop"]
_Key = tuple[Path, int, Use]


class PageImages(QObject):
    arrived = Signal()
    failed = Signal(str)

    def __init__(self, threads: Threads) -> None:
        super().__init__()
        self._threads = threads
        self._known: LRUCache[_Key, tuple[int, QImage]] = LRUCache(_MOST_BYTES, lambda kept: kept[1].sizeInBytes())
        self._asked: set[_Key] = set()

    def get(self, path: Path, page: int, use: Use, long_side: float) -> QImage | None:
        """The latest picture for this use. If its size is wrong, `arrived` follows with a better one."""
        key, wanted = (path, page, use), min(round(long_side), _LONGEST_SIDE)
        size, image = self._known.get(key, (0, None))
        # Thumbnails still in view ask again after each arrival, so those that were scrolled past are never drawn.
        if (
            size != wanted
            and key not in self._asked
            and not (use in ("thumbnail", "tile") and len(self._asked) >= _BUSY)
        ):
            self._asked.add(key)
            done, failed = partial(self._keep, key, wanted), partial(self._fail, key, wanted)
            self._threads.run(partial(render, path, page, wanted), done, failed)
        return image

    def _keep(self, key: _Key, size: int, image: QImage) -> None:
        self._asked.discard(key)
        self._known[key] = (size, image)
        self.arrived.emit()

    def _fail(self, key: _Key, size: int, error: StudioError) -> None:
        self._keep(key, size, QImage())
        self.failed.emit(str(error))


def render(path: Path, page: int, long_side: int) -> QImage:
    if path.suffix == WORDS_SUFFIX:  # an imported sample, which has no image
        return draw_words(path, page, long_side)
    picture = render_page(path, page, long_side)
    pixels = picture.tobytes()
    image = QImage(pixels, picture.width, picture.height, 3 * picture.width, QImage.Format.Format_RGB888)
    return image.convertToFormat(QImage.Format.Format_RGB32)  # a copy that owns its pixels, and is quick to draw
