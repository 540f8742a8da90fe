"""Lets the checks choose between the model's candidates. What is chosen is always printed on the page."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from core.extraction.appraisal import Appraisal
from core.extraction.checks import judge
from core.extraction.found import Found
from core.schema import Check

Row = tuple[str, int]  # a table's name and a row

_WITHIN_REACH = 4.0  # log-odds behind the model's choice; any further, and a misprint could be explained away


def with_better_rivals(checks: Sequence[Check], appraisal: Appraisal, found: Sequence[Found]) -> list[Found]:
    """A field that breaks a check gives way to a close rival that satisfies it."""
    proofs = [check for check in checks if check.rule in ("sum", "column", "iban", "vat")]
    chosen, drafts = list(found), [appraisal.draft(own) for own in found]
    flags = judge(proofs, drafts).flags
    for at, own in enumerate(found):
        cell = (own.key.name, own.row)
        close = [rival for rival in own.rivals if own.score - rival.score < _WITHIN_REACH]
        for rival in close if cell in flags else ():
            trial = [*drafts[:at], appraisal.draft(rival), *drafts[at + 1 :]]
            verdict = judge(proofs, trial)
            if cell in verdict.vouched and verdict.flags.keys() < flags.keys():
                others = (replace(own, rivals=()), *(other for other in own.rivals if other is not rival))
                chosen[at], drafts, flags = replace(rival, rivals=others), trial, verdict.flags
                break
    return chosen


def without_stray_rows(checks: Sequence[Check], appraisal: Appraisal, found: Sequence[Found]) -> list[Found]:
    """Drops incomplete or unconvincing rows, but only from a table that does not add up with them."""
    sums = [check for check in checks if check.rule == "column"]
    if not judge(sums, [appraisal.draft(own) for own in found]).flags:
        return list(found)
    broken, weak = broken_rows(checks, appraisal, found), weak_rows(appraisal, found)
    for strays in (broken & weak, broken, weak, broken | weak):
        if adds_up(checks, appraisal, _without(found, strays)):
            return _without(found, strays)
    # Such rows are nearly always remarks. If one was an item after all, the sum still fails and says so.
    rest = _without(found, broken & weak)
    return rest if judge(sums, [appraisal.draft(own) for own in rest]).flags else list(found)


def adds_up(checks: Sequence[Check], appraisal: Appraisal, found: Sequence[Found]) -> bool | None:
    """Whether the rows come to their total. None if the template or the document has no total to go by."""
    sums = [check for check in checks if check.rule == "column"]
    drafts = [appraisal.draft(own) for own in found]
    if not {check.key for check in sums} & {draft.key for draft in drafts}:
        return None
    verdict = judge(sums, drafts)
    return bool(verdict.vouched and not verdict.flags)


def broken_rows(checks: Sequence[Check], appraisal: Appraisal, found: Sequence[Found]) -> set[Row]:
    """Those that lack a cell which the samples' rows had."""
    tables = {own.key.name: own.key.table for own in found}
    drafts = [appraisal.draft(own) for own in found if own.row is not None]
    return {
        (next(tables[term] for term in check.terms if term in tables), row)
        for check in checks
        if check.rule == "required" and check.terms
        for _, row in judge([check], drafts).flags
        if row is not None
    }


def weak_rows(appraisal: Appraisal, found: Sequence[Found]) -> set[Row]:
    """Those in which the model doubts half the figures or more."""
    weakness = defaultdict(list)
    for own in found:
        if own.row is not None and own.key.kind != "text":
            weakness[own.key.table, own.row].append(appraisal.is_weak(own))
    return {row for row, cells in weakness.items() if 2 * sum(cells) >= len(cells)}


def _without(found: Sequence[Found], strays: set[Row]) -> list[Found]:
    def renumbered(own: Found) -> Found:
        if own.row is None:
            return own
        return replace(own, row=own.row - sum(table == own.key.table and row < own.row for table, row in strays))

    return [renumbered(own) for own in found if (own.key.table, own.row) not in strays]
