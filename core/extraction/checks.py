"""Sums that hold in every sample, and so should in every document. A check flags a figure and never changes it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations
from typing import Literal

from core.schema import Key

Cell = tuple[str, int | None]  # a key's name and a row
Figures = Mapping[Cell, Decimal]

_CENT = Decimal("0.01")


@dataclass(frozen=True, slots=True)
class Check:
    rule: Literal["sum", "column", "product"]
    terms: tuple[str, ...]
    result: str

    def cases(self, figures: Figures) -> Iterator[tuple[Cell, list[Decimal], Decimal]]:
        """Each place where the check applies: the result's cell, the terms, and what they come to."""
        for name, row in figures:
            if name != self.result:
                continue
            if self.rule == "column":
                terms = [figure for (term, _), figure in figures.items() if term in self.terms]
            elif all((term, row) in figures for term in self.terms):
                terms = [figures[term, row] for term in self.terms]
            else:
                continue
            if terms:
                yield (name, row), terms, terms[0] * terms[1] if self.rule == "product" else sum(terms, Decimal(0))

    def failures(self, figures: Figures) -> Iterator[tuple[Cell, str]]:
        for cell, terms, outcome in self.cases(figures):
            # Rounding: a price may hide half a cent for each unit, and a sum is allowed a cent.
            slack = max(_CENT, min(map(abs, terms)) * _CENT / 2) if self.rule == "product" else _CENT
            # Credit notes put their minus signs in different places, so products are compared by size.
            wrong_by = abs(outcome) - abs(figures[cell]) if self.rule == "product" else outcome - figures[cell]
            if abs(wrong_by) > slack:
                yield cell, self._sentence(outcome)

    def _sentence(self, outcome: Decimal) -> str:
        if self.rule == "product":
            return f"{' times '.join(self.terms)} comes to {outcome:,.2f}"
        if self.rule == "column":
            return f"The rows' {self.terms[0]} adds up to {outcome:,.2f}"
        return f"{' and '.join(self.terms)} add up to {outcome:,.2f}"


def discover_checks(keys: Sequence[Key], samples: Sequence[Figures]) -> list[Check]:
    return [check for check in _conceivable(keys) if _shown(check, samples)]


def check_flags(checks: Sequence[Check], figures: Figures) -> dict[Cell, list[str]]:
    flags = defaultdict(list)
    # Where every quantity in the samples was 1, prices added up to the total too. One column that does is enough.
    met = {c.result for c in checks if c.rule == "column" and any(c.cases(figures)) and not any(c.failures(figures))}
    for check in (check for check in checks if check.rule != "column" or check.result not in met):
        for cell, sentence in check.failures(figures):
            flags[cell].append(sentence)
    return flags


def _conceivable(keys: Sequence[Key]) -> Iterator[Check]:
    fields = [key.name for key in keys if key.kind == "amount" and key.repeats == "one"]
    columns = [key for key in keys if key.kind in ("amount", "number") and key.repeats == "column"]
    for result in fields:
        others = [name for name in fields if name != result]
        yield from (Check("sum", terms, result) for count in (2, 3) for terms in combinations(others, count))
        yield from (Check("column", (key.name,), result) for key in columns if key.kind == "amount")
    for column in (key for key in columns if key.kind == "amount"):
        others = [key.name for key in columns if key != column and key.table == column.table]
        yield from (Check(rule, terms, column.name) for terms in combinations(others, 2) for rule in ("product", "sum"))


def _shown(check: Check, samples: Sequence[Figures]) -> bool:
    """True of every sample, and at least once not merely because a term is 0 or 1."""
    telling = False
    for figures in samples:
        if any(check.failures(figures)):
            return False
        for _, terms, _ in check.cases(figures):
            telling |= all(terms) and (check.rule != "product" or 1 not in terms)
    return telling
