"""Many templates at hand, of which only those in use are in memory. They share one encoder."""

import threading
import uuid
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from cachetools import LRUCache

from core.errors import StudioError
from core.progress import Progress, silent
from core.routing.cards import Card, Stamp, card_of, card_of_file, stamp_of
from core.routing.router import Router
from core.schema import DEFAULT_OCR, OcrEngine, Rules, Strictness
from core.template import TEMPLATE_SUFFIX, Template, load_template

if TYPE_CHECKING:
    from core.extraction.extractor import Extractor

Made = TypeVar("Made")
_MOST_BYTES = 300_000_000  # of extractors
_recalling = threading.RLock()


def _recalled(cache: LRUCache[Hashable, Made], key: Hashable, make: Callable[[], Made]) -> Made:
    with _recalling:
        if key not in cache:
            cache[key] = make()
        return cache[key]


def _bytes_of(extractor: "Extractor") -> int:
    """Roughly: the tensors as saved and as loaded, and the samples' words. The very last is kept whatever it weighs."""
    template = extractor.template
    words = sum(len(page.words) for sample in template.samples for page in sample.document.pages)
    return min(3 * sum(tensor.nbytes for tensor in template.tensors.values()) + 1000 * words + 2_000_000, _MOST_BYTES)


# For the whole process, since a shelf is made anew when a template changes and is sent with each task to an executor.
_extractors: LRUCache[Hashable, "Extractor"] = LRUCache(_MOST_BYTES, _bytes_of)
_routers: LRUCache[Hashable, Router] = LRUCache(2)
_cards: LRUCache[Hashable, Card] = LRUCache(1024)


def templates_in(folder: Path) -> dict[str, Path]:
    """A folder's templates, each named after its file."""
    try:
        paths = sorted(path for path in folder.iterdir() if path.suffix.lower() == TEMPLATE_SUFFIX)
    except OSError as error:
        raise StudioError(f"{folder} cannot be opened: {error.strerror}.") from error
    if not (templates := {path.stem: path for path in paths if not path.name.startswith(".")}):
        raise StudioError(f"There is no {TEMPLATE_SUFFIX} file in {folder}.")
    return templates


class Shelf:
    """Templates by name, each a file or already loaded. `rules` and `strictness` take the place of their own."""

    def __init__(
        self,
        templates: Mapping[str, Path | Template],
        rules: Mapping[str, Rules] | None = None,
        strictness: Strictness | None = None,
    ) -> None:
        self.templates = {name: held.absolute() if isinstance(held, Path) else held for name, held in templates.items()}
        self._rules, self._strictness = dict(rules or {}), strictness
        self._tokens: dict[str, Stamp | str] = {
            name: stamp_of(held) if isinstance(held, Path) else uuid.uuid4().hex
            for name, held in self.templates.items()
        }

    def template(self, name: str) -> Template:
        held = self.templates[name]
        template = load_template(held) if isinstance(held, Path) else held
        return replace(template, rules=self._in_force(name, template.rules))

    def card(self, name: str) -> Card:
        token = self._tokens[name]
        if isinstance(token, Stamp):
            card = card_of_file(token)
        else:
            card = _recalled(_cards, token, lambda: card_of(self.template(name)))
        return replace(card, rules=self._in_force(name, card.rules))

    def cards(self) -> tuple[dict[str, Card], dict[str, StudioError]]:
        """Those of the templates that can be opened, and what is wrong with the others."""
        cards, faults = {}, {}
        for name in self.templates:
            try:
                cards[name] = self.card(name)
            except StudioError as error:
                faults[name] = error
        return cards, faults

    def engines(self) -> list[OcrEngine]:
        """The one that most templates use comes first."""
        counts = Counter(card.ocr for card in self.cards()[0].values())
        return [engine for engine, _ in counts.most_common()] or [DEFAULT_OCR]

    @property
    def router(self) -> Router:
        """Over the templates that can be opened."""
        return _recalled(
            _routers,
            tuple(self._tokens.items()),
            lambda: Router({name: card.looks for name, card in self.cards()[0].items()}),
        )

    def extractor(self, name: str, progress: Progress = silent) -> "Extractor":
        from core.extraction.extractor import Extractor

        key = (self._tokens[name], self._rules.get(name), self._strictness)
        return _recalled(_extractors, key, lambda: Extractor(self.template(name), progress))

    def prepare(self, name: str | None, progress: Progress = silent) -> None:
        """Loads what this template needs or, with None, what any would, so that a download shows its progress."""
        if name is not None:
            self.extractor(name, progress)
        elif encoders := Counter(card.encoder for card in self.cards()[0].values()):
            from core.compositor.encoder import load_encoder

            load_encoder(encoders.most_common(1)[0][0], progress)

    def _in_force(self, name: str, own: Rules) -> Rules:
        rules = self._rules.get(name, own)
        return replace(rules, strictness=self._strictness or rules.strictness)
