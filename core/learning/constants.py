"""Fields that have always said the same in the approved documents."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from core.extraction.check_digits import is_iban
from core.extraction.checks import flagged, judge, plain
from core.learning.outcomes import Outcome
from core.schema import Check, Rules, Value
from core.workspace.approvals import Approvals
from core.workspace.templates import Model

_REMEMBERED = 200  # approvals
_LEAST_RUN = 10  # fewer documents in a row may share an order number or a customer by chance
_ACCOUNT_RUN = 2  # a changed bank account is how invoice fraud is done
_MOST_TEXTS = 3  # past this, the field is one that changes


def constants_of(approvals: Approvals, model: Model, rules: Rules) -> tuple[Check, ...]:
    outcomes = list(approvals.outcomes(limit=_REMEMBERED).values())
    single = {field.id for field in model.lesson.fields if field.is_single_text}
    return tuple(check for check in approved_constants(outcomes, (*model.checks, *rules.added)) if check.key in single)


def approved_constants(outcomes: Sequence[Outcome], known: Sequence[Check]) -> tuple[Check, ...]:
    """New constants, and those among `known` with the texts that were approved for them.

    They are worked out afresh from `outcomes`, oldest first, so that an approval which is undone is unlearned too.
    """
    expected = {check.key: check.texts for check in known if check.rule == "constant"}
    checks = []
    for field_id in dict.fromkeys(field_id for outcome in outcomes for field_id in outcome.texts):
        texts = [outcome.texts[field_id] for outcome in outcomes if plain(outcome.texts.get(field_id, ""))]
        distinct = _distinct(texts)
        run = max((len(list(same)) for _, same in groupby(texts, plain)), default=0)
        if field_id in expected:
            latest = _distinct(texts[::-1])[:_MOST_TEXTS]
            checks.append(Check("constant", field_id, texts=_distinct((*expected[field_id], *sorted(latest)))))
        elif 0 < len(distinct) <= _MOST_TEXTS and run >= (_ACCOUNT_RUN if is_iban(texts[0]) else _LEAST_RUN):
            checks.append(Check("constant", field_id, texts=distinct))
    return tuple(checks)


def rechecked(values: Sequence[Value], before: Sequence[Check], after: Sequence[Check]) -> tuple[Value, ...]:
    """With the flags of the constants `after` in place of those of the constants `before`."""
    stale = judge(before, values).flags
    cleared = [
        replace(value, flags=tuple(flag for flag in value.flags if flag not in stale.get((value.key, value.row), ())))
        for value in values
    ]
    return tuple(flagged(after, cleared))


def _distinct(texts: Sequence[str]) -> tuple[str, ...]:
    first: dict[str, str] = {}
    for text in texts:
        first.setdefault(plain(text), text)
    return tuple(first.values())
