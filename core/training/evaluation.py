"""Measures a model against labels."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING

import torch
from torch import Tensor

from core.compositor.fitted import Fitted
from core.extraction.habits import Habits
from core.extraction.spans import find_values
from core.schema import Sample
from core.training.augmentation import Variant, vary
from core.training.examples import Example, marked_values, resolve

if TYPE_CHECKING:
    from core.extraction.extractor import Extractor


@dataclass(frozen=True, slots=True)
class KeyScore:
    key: str
    right: int
    labelled: int
    found: int

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.labelled + self.found) if self.labelled + self.found else 1.0


def evaluate(extractor: "Extractor", samples: Iterable[Sample]) -> list[KeyScore]:
    """A value is right if it means what its label does. Keys and rows that a sample leaves unknown are not counted."""
    template = extractor.template
    counts = {key.name: Counter[str]() for key in template.keys}
    for sample in samples:
        example = resolve(sample, template.keys)
        values = extractor.extract(sample.document, sample.name).values
        marked = marked_values(example, template.keys, template.styles)
        last_row = max((mark.row for mark in example.marks if mark.row is not None), default=-1)
        for key in template.keys:
            if key.name in example.unknown:
                continue
            labelled = Counter((own.row, _plain(own.value or own.text or "")) for own in marked if own.key == key.name)
            found = Counter(
                (value.row, _plain(value.value or value.text))
                for value in values
                if value.key == key.name and value.text and f"{key.name}#{value.row}" not in example.unknown
                if not (example.partial_rows and value.row is not None and value.row > last_row)
            )
            counts[key.name].update(right=(labelled & found).total(), labelled=labelled.total(), found=found.total())
    return [KeyScore(name, count["right"], count["labelled"], count["found"]) for name, count in counts.items()]


def held_out(examples: Sequence[Example], count: int, seed: int) -> list[tuple[int, Variant]]:
    """Augmented copies that no stage trains on, each with the number of its example."""
    random = Random(f"held out {seed}")
    return [(at % len(examples), vary(examples[at % len(examples)], random)) for at in range(count)]


def borrowed_states(variant: Variant, states: Mapping[int, Tensor]) -> dict[int, Tensor]:
    """The original's states for a copy that there is no time to encode."""
    whole = torch.cat([states[page] for page in sorted(states)])[variant.origins]
    return {page: whole[pieces] for page, pieces in enumerate(variant.example.layout.pages) if pieces}


def mistakes(fitted: Fitted, habits: Habits, example: Example, states: Mapping[int, Tensor]) -> int:
    """How many values are missed, plus how many are pointed at wrongly."""
    known = {key: example.known(key) for key in fitted.keys}
    found = find_values(fitted, habits, example.layout, states)
    pointed = {(value.key.name, value.span) for value in found if known[value.key][value.span[0]]}
    return len(pointed ^ {(mark.key, mark.span) for mark in example.marks})


def _plain(meaning: str) -> str:
    """Spacing and case are not worth marking a value wrong for."""
    return "".join(meaning.casefold().split())
