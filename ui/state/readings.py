"""The words of the documents on screen. A worker reads them, since reading can be slow or crash."""

from dataclasses import replace
from functools import partial

from cachetools import LRUCache
from PySide6.QtCore import QObject, Signal

from core.document import Box, Document, Page
from core.errors import StudioError
from core.jobs import tasks
from core.jobs.threads import Threads
from core.jobs.worker import Job, Worker
from core.layout.layout import Layout
from core.layout.snapping import Snapped, snap
from core.schema import Label, OcrEngine
from core.workspace.files import FileStore

_KEPT = 32
_Key = tuple[str, OcrEngine]


class Reading:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._layout = self._upright = Layout(document)
        if any(page.angle for page in document.pages):
            self._upright = Layout(Document(tuple(Page(*page.upright_size, page.words) for page in document.pages)))
        self._texts: dict[tuple[int, tuple[Box, ...]], str] = {}

    def under(self, page: int, box: Box) -> Snapped | None:
        """What a box drawn on the upright page holds. Turned first, it would reach into the lines next to it."""
        snapped = snap(self._upright, page, [box])
        return snapped and replace(snapped, boxes=tuple(map(self.document.pages[page].to_displayed, snapped.boxes)))

    def text(self, label: Label) -> str:
        key = (label.page, label.boxes)
        if key not in self._texts:
            snapped = snap(self._layout, *key)
            self._texts[key] = snapped.text if snapped else ""
        return self._texts[key]


class Readings(QObject):
    arrived = Signal()

    def __init__(self, files: FileStore, worker: Worker, threads: Threads) -> None:
        super().__init__()
        self._files, self._worker, self._threads = files, worker, threads
        self._known: LRUCache[_Key, Reading | StudioError] = LRUCache(_KEPT)
        self._asked: set[_Key] = set()
        self._heavy: int | None = None  # the process that has loaded an OCR engine

    def get(self, file: str, ocr: OcrEngine, urgent: bool = False) -> Reading | StudioError | None:
        """None means not yet: `arrived` follows."""
        key = (file, ocr)
        if key not in self._known and key not in self._asked:
            self._asked.add(key)
            job = Job(tasks.read, (self._files.path(file), ocr), partial(self._lay_out, key), partial(self._keep, key))
            self._worker.submit(job, urgent)
        return self._known.get(key)

    def retry(self) -> None:
        for key in [key for key in list(self._known) if isinstance(self._known[key], StudioError)]:
            del self._known[key]
        self.arrived.emit()

    def _lay_out(self, key: _Key, answer: tuple[Document, bool]) -> None:
        document, used_ocr = answer
        if used_ocr or self._heavy == self._worker.pid:
            self._heavy = self._worker.pid
            self._worker.release(after=15)  # the batch needs that memory for an engine of its own
        self._threads.run(partial(Reading, document), partial(self._keep, key), partial(self._keep, key))

    def _keep(self, key: _Key, reading: Reading | StudioError) -> None:
        self._asked.discard(key)
        self._known[key] = reading
        self.arrived.emit()
