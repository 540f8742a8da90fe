"""What should be true of every document. A check flags a value or vouches for it, and never changes it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

from core.extraction.check_digits import is_iban, is_vat_number
from core.schema import Check, Rule, Rules, Value

Cell = tuple[str, int | None]  # a key's name and a row
Cells = Mapping[Cell, Value]

NOT_FOUND = "Not found"
_CENT = Decimal("0.01")


class Case(NamedTuple):
    """One place where a check applies."""

    cells: tuple[Cell, ...]  # the one that is checked comes first
    failure: str | None
    telling: bool = True  # False where it would hold almost whatever had been read


class Verdict(NamedTuple):
    flags: dict[Cell, list[str]]
    vouched: set[Cell]  # a misreading of these would have broken a check that holds


def in_force(discovered: Sequence[Check], rules: Rules) -> list[Check]:
    return list(dict.fromkeys((*(check for check in discovered if check not in rules.dropped), *rules.added)))


def renamed(check: Check, names: Mapping[str, str]) -> Check | None:
    """The check under its keys' other names, or None if one of them is gone."""
    if not names.keys() >= {check.key, *check.terms}:
        return None
    return replace(check, key=names[check.key], terms=tuple(names[term] for term in check.terms))


def describe(check: Check) -> str:
    return {
        "sum": f"{' + '.join(check.terms)} = {check.key}",
        "column": f"The rows' {''.join(check.terms)} adds up to {check.key}",
        "product": f"{' × '.join(check.terms)} = {check.key}",
        "order": f"{check.key} is not before {''.join(check.terms)}",
        "required": f"{check.key} is never empty",
        "iban": f"{check.key} is a valid IBAN",
        "vat": f"{check.key} is a valid VAT number",
        "constant": f"{check.key} is always {' or '.join(check.texts)}",
    }[check.rule]


def cases(check: Check, values: Sequence[Value]) -> list[Case]:
    return list(_RULES[check.rule](check, _cells(values)))


def judge(checks: Sequence[Check], values: Sequence[Value]) -> Verdict:
    cells = _cells(values)
    found = [(check, case) for check in checks for case in _RULES[check.rule](check, cells)]
    met = [check for check, case in found if check.rule == "column" and not case.failure]
    failed = [(check, case) for check, case in found if case.failure and not _was_chance(check, met, cells)]
    vouched = {cell for _, case in found if case.telling and not case.failure for cell in case.cells}
    flags: dict[Cell, list[str]] = defaultdict(list)
    for check, case in failed:
        # Any of the values may be the wrong one, unless another check holds it in place. Rows are too many to blame.
        suspects = [cell for cell in case.cells if cell not in vouched and check.rule != "column"]
        for cell in suspects or case.cells[:1]:
            if case.failure and case.failure not in flags[cell]:
                flags[cell].append(case.failure)
    return Verdict(dict(flags), vouched - flags.keys())


def flagged(checks: Sequence[Check], values: Sequence[Value]) -> list[Value]:
    """The values with the checks' flags added, and an empty one for each that is required and missing."""
    flags = judge(checks, values).flags
    present = {(value.key, value.row) for value in values}
    empty = [Value(*cell) for cell in flags if cell not in present]
    return [
        replace(value, flags=tuple(dict.fromkeys((*value.flags, *flags.get((value.key, value.row), ())))))
        for value in (*values, *empty)
    ]


def plain(text: str) -> str:
    """Without the spacing, punctuation and case that differ between printings of one value."""
    return re.sub(r"[\W_]", "", text).casefold()


def _was_chance(check: Check, met: Sequence[Check], cells: Cells) -> bool:
    """Whether a column added up to this total in the samples only because each quantity was 1, or the tax was 0."""
    if check.rule != "column":
        return False
    fields = {
        name: figure for (name, row), figure in _figures(cells, [name for name, _ in cells]).items() if row is None
    }
    for other in met:
        extras = [figure for name, figure in fields.items() if name not in (check.key, other.key)]
        if other.key == check.key or (other.terms == check.terms and fields[check.key] - fields[other.key] in extras):
            return True
    return False


def _cells(values: Sequence[Value]) -> Cells:
    return {(value.key, value.row): value for value in values if value.text is not None}


def _figures(cells: Cells, names: Sequence[str]) -> dict[Cell, Decimal]:
    figures = {}
    for cell, value in cells.items():
        if cell[0] in names and value.value:
            with suppress(InvalidOperation):
                figures[cell] = Decimal(value.value)
    return {cell: figure for cell, figure in figures.items() if figure.is_finite()}


def _equations(check: Check, cells: Cells) -> Iterator[tuple[tuple[Cell, ...], list[Decimal]]]:
    """Each result that has all its terms beside it: the cells, and their figures."""
    figures = _figures(cells, (check.key, *check.terms))
    for row in [row for name, row in figures if name == check.key]:
        involved = tuple((name, row) for name in (check.key, *check.terms))
        if all(cell in figures for cell in involved):
            yield involved, [figures[cell] for cell in involved]


def _off_by(difference: Decimal, name: str) -> str:
    return f"{abs(difference):,.2f} {'more' if difference > 0 else 'less'} than {name}"


def _sum(check: Check, cells: Cells) -> Iterator[Case]:
    for involved, (result, *terms) in _equations(check, cells):
        difference = sum(terms, -result)
        failure = f"{' and '.join(check.terms)} add up to {_off_by(difference, check.key)}"
        yield Case(involved, failure if abs(difference) > _CENT else None, all(terms) and not difference)


def _product(check: Check, cells: Cells) -> Iterator[Case]:
    for involved, (result, one, other) in _equations(check, cells):
        # A price may hide half a cent for each unit, and credit notes put their minus signs in different places.
        slack = max(_CENT, min(abs(one), abs(other)) * _CENT / 2)
        wrong = abs(abs(one * other) - abs(result)) > slack
        failure = f"{' times '.join(check.terms)} comes to {one * other:,.2f}"
        yield Case(involved, failure if wrong else None, bool(result))


def _column(check: Check, cells: Cells) -> Iterator[Case]:
    terms = _figures(cells, check.terms)
    for cell, result in _figures(cells, [check.key]).items() if terms else ():
        difference = sum(terms.values(), -result)
        failure = f"Rows add up to {_off_by(difference, check.key)}"
        yield Case((cell, *terms), failure if abs(difference) > _CENT else None, bool(result) and not difference)


def _order(check: Check, cells: Cells) -> Iterator[Case]:
    for (name, row), later in cells.items():
        earlier = cells.get((check.terms[0], row))
        if name == check.key and earlier and earlier.value and later.value:
            failure = f"{check.key} is before {earlier.key}" if later.value < earlier.value else None
            yield Case(((name, row), (earlier.key, row)), failure, False)


def _required(check: Check, cells: Cells) -> Iterator[Case]:
    """A column's terms are the table's other columns, which tell what rows there are."""
    rows = dict.fromkeys(row for name, row in cells if name in (check.key, *check.terms)) if check.terms else [None]
    present = {name if not check.terms else (name, row) for name, row in cells}
    for row in rows:
        found = ((check.key, row) if check.terms else check.key) in present
        yield Case(((check.key, row),), None if found else NOT_FOUND, False)


def _each(failure: Callable[[Check, str], str | None]) -> Callable[[Check, Cells], Iterator[Case]]:
    def apply(check: Check, cells: Cells) -> Iterator[Case]:
        for cell, value in cells.items():
            if cell[0] == check.key:
                yield Case((cell,), failure(check, value.value or value.text or ""))

    return apply


def _changed(check: Check, text: str) -> str | None:
    return None if plain(text) in map(plain, check.texts) else f"This has always been {' or '.join(check.texts)}"


_RULES: dict[Rule, Callable[[Check, Cells], Iterator[Case]]] = {
    "sum": _sum,
    "column": _column,
    "product": _product,
    "order": _order,
    "required": _required,
    "iban": _each(lambda _, text: None if is_iban(text) else "The check digits of this IBAN are wrong"),
    "vat": _each(lambda _, text: None if is_vat_number(text) else "The check digits of this VAT number are wrong"),
    "constant": _each(_changed),
}
