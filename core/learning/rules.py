"""The clerk's say in a template's checks. It is kept by field id, so that renaming a field loses nothing."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from core.extraction.checks import renamed
from core.schema import Check, Rules


def subject(check: Check) -> Check:
    """What stays the same when a constant learns another text, or a table gains a column."""
    return Check(check.rule, check.key) if check.rule in ("constant", "required") else check


@dataclass(frozen=True, slots=True)
class Checking:
    """What decides a template's checks, beside those that its model has `discovered` in the samples."""

    rules: Rules = Rules()  # noqa: RUF009  it is frozen
    constants: tuple[Check, ...] = ()  # borne out by the approved documents

    def listed(self, discovered: Sequence[Check]) -> dict[Check, bool]:
        """Every check, and whether it is on. Of two on one subject, the later counts."""
        off = set(map(subject, self.rules.dropped))
        latest = {subject(check): check for check in (*self.rules.added, *discovered, *self.constants)}
        return {check: about not in off for about, check in latest.items()}

    def in_force(self, discovered: Sequence[Check]) -> list[Check]:
        return [check for check, on in self.listed(discovered).items() if on]

    def named_rules(self, discovered: Sequence[Check], names: Mapping[str, str]) -> Rules:
        """What to give the model's file for it to apply the checks in force."""
        wanted = self.in_force(discovered)
        added = tuple(check for check in wanted if check not in discovered)
        dropped = tuple(check for check in discovered if check not in wanted)
        return rules_under(replace(self.rules, added=added, dropped=dropped), names)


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
