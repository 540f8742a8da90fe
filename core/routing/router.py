"""Picks a template for a document: first by its layout, then by who sent it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from core.routing.index import SheetIndex
from core.routing.likeness import ALIKE, ONE_SENDER, RELATED, same_layout, same_sender
from core.routing.look import Look, Sheet

UNKNOWN = "This document does not look like any template's samples."
_COMPARED = 16
_SENDER_WEIGHT = 0.3  # beside the layout's 1
_TIE = 0.03
_SURELY_ONE_SENDER = 0.85
_ANY_SENDER = 3  # a template with samples from this many senders is for a layout, whoever prints it


class Route(NamedTuple):
    template: str | None
    doubt: str | None = None  # a sentence for the clerk; always there when the template is None


class _Fit(NamedTuple):
    score: float
    layout: float
    sender: float
    template: str
    sample: Sheet


class Router:
    def __init__(self, templates: Mapping[str, Sequence[Look]]) -> None:
        """`templates` gives each name the looks of its samples."""
        self._samples = {name: [sheet for look in looks for sheet in look.sheets] for name, looks in templates.items()}
        self._index: SheetIndex[str] = SheetIndex()
        for name, sheets in self._samples.items():
            for sheet in sheets:
                self._index.add(name, sheet)

    def route(self, look: Look) -> Route:
        if not look.sheets:
            return Route(None, "No text was found in this document.")
        doubtful = Route(None, UNKNOWN)
        for sheet in look.sheets:  # the first may be a cover sheet
            if fits := self._fits(sheet):
                best = fits[0]
                if best.layout >= ALIKE:
                    return Route(best.template, self._doubt(sheet, fits))
                if doubtful.template is None:
                    doubtful = Route(best.template, f"This looks only a little like the samples of “{best.template}”.")
        return doubtful

    def knows(self, sheet: Sheet) -> bool:
        """Whether this page looks like the first of some template's samples."""
        return any(same_layout(sample, sheet) >= ALIKE for _, sample in self._index.nearest(sheet, _COMPARED))

    def _fits(self, sheet: Sheet) -> list[_Fit]:
        """Each template that may be meant, with its nearest sample, the best first."""
        fits = []
        for name, sample in self._index.nearest(sheet, _COMPARED):
            if (layout := same_layout(sample, sheet)) >= RELATED:
                sender = same_sender(sample, sheet)
                if layout >= ALIKE or sender >= _SENDER_WEIGHT:
                    fits.append(_Fit(layout + _SENDER_WEIGHT * sender, layout, sender, name, sample))
        best: dict[str, _Fit] = {}
        for fit in sorted(fits, key=lambda fit: (fit.layout < ALIKE, -fit.score, fit.template)):
            best.setdefault(fit.template, fit)
        return list(best.values())

    def _doubt(self, sheet: Sheet, fits: Sequence[_Fit]) -> str | None:
        best, rivals = fits[0], [fit for fit in fits[1:] if fit.layout >= ALIKE]
        strangers = [fit.sample for fit in rivals if same_sender(best.sample, fit.sample) < _SURELY_ONE_SENDER]
        samples = self._samples[best.template]
        if all(same_sender(sample, sheet, strangers) < ONE_SENDER for sample in samples) and not _for_any(samples):
            return f"This has the layout of “{best.template}”, but seems to come from another supplier."
        if rivals and best.score - rivals[0].score < _TIE:
            return f"This fits “{rivals[0].template}” as well as “{best.template}”."
        return None


def _for_any(samples: Sequence[Sheet]) -> bool:
    senders: list[Sheet] = []
    for sample in samples:
        if all(same_sender(known, sample) < ONE_SENDER for known in senders):
            senders.append(sample)
        if len(senders) >= _ANY_SENDER:
            return True
    return False
