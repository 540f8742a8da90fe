"""Small crops of many documents. Each is cut in a thread, and the page that it came from is not kept."""

from collections import OrderedDict
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QPointF, QRectF, QSize, QSizeF, Signal
from PySide6.QtGui import QImage, QPainter

from core.document import Page
from core.errors import StudioError
from core.jobs.threads import Threads
from core.reading import cache
from core.reading.files import file_digest, page_sizes
from core.schema import OcrEngine
from ui.canvas.crop import SHARP, draw_crop, enlargement
from ui.canvas.geometry import Mark
from ui.canvas.painting import HINTS
from ui.state.page_images import render

SIZE = QSize(200, 60)
_KEPT = 600
_AT_ONCE = 2
_Key = tuple[Path, Mark, float]


class Snippets(QObject):
    arrived = Signal()

    def __init__(self, parent: QObject, threads: Threads) -> None:
        super().__init__(parent)
        self._threads = threads
        self._known: OrderedDict[_Key, QImage] = OrderedDict()
        self._asked: set[_Key] = set()

    def get(self, path: Path, ocr: OcrEngine, mark: Mark, ratio: float) -> QImage | None:
        """None means ask again after `arrived`: nothing is queued, so scrolling leaves no backlog. Null means never."""
        key = (path, mark, ratio)
        if key in self._known:
            self._known.move_to_end(key)
        elif key not in self._asked and len(self._asked) < _AT_ONCE:
            self._asked.add(key)
            self._threads.run(partial(_cut, path, ocr, mark, ratio), partial(self._keep, key), partial(self._keep, key))
        return self._known.get(key)

    def _keep(self, key: _Key, image: QImage | StudioError) -> None:
        self._asked.discard(key)
        self._known[key] = image if isinstance(image, QImage) else QImage()
        if len(self._known) > _KEPT:
            self._known.popitem(last=False)
        self.arrived.emit()


def _cut(path: Path, ocr: OcrEngine, mark: Mark, ratio: float) -> QImage:
    # The reading knows how the page is turned. If it was cleared away, a crooked crop is no reason to read it again.
    document = cache.load(file_digest(path), ocr)
    page = document.pages[mark.page] if document else Page(*page_sizes(path)[mark.page])
    long_side = min(max(page.width, page.height) * enlargement(page, mark, QSizeF(SIZE)), SHARP) * ratio
    image = QImage(SIZE * ratio, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    with QPainter(image) as painter:
        painter.setRenderHints(HINTS)
        draw_crop(painter, QRectF(QPointF(), SIZE), page, mark, render(path, mark.page, round(long_side)))
    return image
