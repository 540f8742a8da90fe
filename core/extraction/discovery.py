"""Finds the checks that a template's samples bear out."""

from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from itertools import combinations, permutations

from core.extraction.check_digits import is_iban
from core.extraction.checks import cases, plain
from core.schema import Check, Key, Value

# A labelled document's values, and the keys or "key#row" cells of which its labels say nothing.
Shown = tuple[Sequence[Value], Collection[str]]

_USUAL = 0.9  # the share of rows that must have a column for an empty cell to be odd
_MOST_SAMPLES = 30


def discover_checks(keys: Sequence[Key], samples: Sequence[Shown]) -> tuple[Check, ...]:
    samples = samples[:_MOST_SAMPLES]
    borne_out = [
        check
        for check in possible_checks(keys)
        if (_required(check, samples) if check.rule == "required" else _holds(check, samples))
    ]
    # A changed bank account is how invoice fraud is done, so two samples are enough to expect the same again.
    accounts = [check for check in constants(keys, [values for values, _ in samples], 2) if is_iban(check.texts[0])]
    return (*borne_out, *accounts)


def constants(keys: Sequence[Key], documents: Sequence[Sequence[Value]], least: int) -> list[Check]:
    """A check for each text field that at least `least` of the documents have, and that never differs."""
    checks = []
    for key in (key for key in keys if key.kind == "text" and key.repeats == "one"):
        texts = [value.value for values in documents for value in values if value.key == key.name and value.value]
        if len(texts) >= least and len(set(map(plain, texts))) == 1:
            checks.append(Check("constant", key.name, texts=(texts[0],)))
    return checks


def possible_checks(keys: Sequence[Key]) -> Iterator[Check]:
    """Every check that these keys allow, but for constants."""
    amounts = [key.name for key in keys if key.kind == "amount" and key.repeats == "one"]
    figures = [key for key in keys if key.kind in ("amount", "number") and key.repeats == "column"]
    for result in amounts:
        others = [name for name in amounts if name != result]
        yield from (Check("sum", result, terms) for count in (2, 3) for terms in combinations(others, count))
        yield from (Check("column", result, (key.name,)) for key in figures if key.kind == "amount")
    for column in (key for key in figures if key.kind == "amount"):
        others = [key.name for key in figures if key != column and key.table == column.table]
        yield from (Check(rule, column.name, terms) for terms in combinations(others, 2) for rule in ("product", "sum"))
    dates = [key.name for key in keys if key.kind == "date" and key.repeats == "one"]
    yield from (Check("order", later, (earlier,)) for earlier, later in permutations(dates, 2))
    for key in keys:
        if key.kind == "text" and key.repeats == "one":
            yield from (Check("iban", key.name), Check("vat", key.name))
        if key.repeats != "column":
            yield Check("required", key.name)
        elif others := [o.name for o in keys if o.repeats == "column" and o.table == key.table and o != key]:
            yield Check("required", key.name, tuple(others))


def _holds(check: Check, samples: Sequence[Shown]) -> bool:
    """True of every sample, and at least once not merely because a term is 0 or 1, or two dates are the same."""
    telling = False
    for values, _ in samples:
        meanings = {(value.key, value.row): value.value for value in values}
        for case in cases(check, values):
            if case.failure:
                return False
            own = [meanings[cell] for cell in case.cells]
            if check.rule == "order":
                telling |= own[0] != own[1]
            elif check.rule == "product":
                telling |= case.telling and all(Decimal(term or 1) != 1 for term in own[1:])
            else:
                telling |= case.telling
    return telling


def _required(check: Check, samples: Sequence[Shown]) -> bool:
    known = [
        case
        for values, unknown in samples
        for case in cases(check, values)
        if not case.failure or not (check.key in unknown or f"{check.key}#{case.cells[0][1]}" in unknown)
    ]
    filled = sum(not case.failure for case in known)
    return filled > 0 and (filled == len(known) or (bool(check.terms) and filled > _USUAL * len(known)))
