"""The clerk's say in a template's checks. It is kept by field id, so that renaming a field loses nothing."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from core.extraction.checks import renamed
from core.schema import Check, Rules


def subject(check: Check) -> Check:
    """What stays the same when a constant learns another text, or a table gains a column."""
    return Check(check.rule, check.key) if check.rule in ("constant", "required") else check


def listed(discovered: Sequence[Check], rules: Rules) -> dict[Check, bool]:
    """Every check that the template has, and whether it is on. Of two on one subject, the later counts."""
    off = set(map(subject, rules.dropped))
    latest = {subject(check): check for check in (*rules.added, *discovered)}
    return {check: about not in off for about, check in latest.items()}


def switching(rules: Rules, check: Check, on: bool) -> Rules:
    others = tuple(other for other in rules.dropped if subject(other) != subject(check))
    return replace(rules, dropped=others if on else (*others, subject(check)))


def adding(rules: Rules, check: Check) -> Rules:
    return replace(switching(rules, check, True), added=tuple(dict.fromkeys((*rules.added, check))))


def checks_under(checks: Iterable[Check], names: Mapping[str, str]) -> tuple[Check, ...]:
    """From field ids to names or back, without the checks on fields that are gone."""
    return tuple(other for check in checks if (other := renamed(check, names)))


def rules_under(rules: Rules, names: Mapping[str, str]) -> Rules:
    added, dropped = checks_under(rules.added, names), checks_under(rules.dropped, names)
    return Rules(rules.strictness, added, dropped, names.get(rules.identifier or ""))
