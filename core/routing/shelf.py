"""Many templates at hand, of which only the few in use are in memory."""

from collections import OrderedDict
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from core.progress import Progress, silent
from core.routing.look import looks_of_samples
from core.routing.router import Router
from core.template import Template, load_template

if TYPE_CHECKING:
    from core.extraction.extractor import Extractor

_KEPT_READY = 8


class Shelf:
    """Templates by name, each a file or already loaded."""

    def __init__(self, templates: Mapping[str, Path | Template]) -> None:
        self.templates = dict(templates)
        self._ready: OrderedDict[str, Extractor] = OrderedDict()

    def template(self, name: str) -> Template:
        held = self.templates[name]
        return load_template(held) if isinstance(held, Path) else held

    @cached_property
    def router(self) -> Router:
        return Router({name: looks_of_samples(self.template(name).samples) for name in self.templates})

    def extractor(self, name: str, progress: Progress = silent) -> "Extractor":
        from core.extraction.extractor import Extractor

        if name not in self._ready:
            self._ready[name] = Extractor(self.template(name), progress)
            if len(self._ready) > _KEPT_READY:
                self._ready.popitem(last=False)
        self._ready.move_to_end(name)
        return self._ready[name]
