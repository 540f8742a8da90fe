"""What the next model should learn from, and what it should be tried on."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from core.learning.outcomes import Approval
from core.learning.rules import Checking
from core.teaching.lesson import LearnedSample, Lesson, MarkedSample, overlap
from core.workspace.approvals import Approvals
from core.workspace.templates import Model

_MOST_FRESH = 4
_LATEST_REPLAYED = _EARLIER_REPLAYED = 6


@dataclass(frozen=True, slots=True)
class Plan:
    model: Model  # the one in use
    checking: Checking
    kept: tuple[LearnedSample, ...]  # the model's, less those whose approval was withdrawn
    fresh: tuple[Approval, ...]
    replayed: tuple[Approval, ...]
    seen: int


def plan_refit(approvals: Approvals, model: Model, checking: Checking) -> Plan | None:
    """None while there is nothing new to learn."""
    unseen = approvals.outcomes(after=model.seen)
    teaching = [one for one, outcome in unseen.items() if outcome.teaches]
    corrections_last = sorted(teaching, key=lambda one: bool(unseen[one].wrong))
    fresh = approvals.fetch(corrections_last[-_MOST_FRESH:])
    kept = standing(approvals, model.learned)
    if not fresh and kept == model.learned:
        return None
    replayed = approvals.fetch({*(one.id for one in fresh), *to_replay(approvals)})
    return Plan(model, checking, kept, tuple(fresh), tuple(replayed), max(unseen, default=model.seen))


def passing_over(model: Model, kept: Collection[LearnedSample], seen: int) -> Model:
    """The model, noted so that neither the approvals up to `seen` nor those withdrawn by now call for a refit."""
    learned = tuple(one if one in kept else replace(one, approval=None) for one in model.learned)
    return replace(model, learned=learned, seen=seen)


def standing(approvals: Approvals, learned: Sequence[LearnedSample]) -> tuple[LearnedSample, ...]:
    valid = {None, *approvals.standing([one.approval for one in learned if one.approval])}
    return tuple(one for one in learned if one.approval in valid)


def to_replay(approvals: Approvals) -> list[int]:
    """The latest approvals, and some spread over those before them, which may be of layouts not seen since."""
    listed = approvals.listed()
    earlier, latest = listed[:-_LATEST_REPLAYED], listed[-_LATEST_REPLAYED:]
    return earlier[:: max(1, -(-len(earlier) // _EARLIER_REPLAYED))] + latest


def carried_over(learned: Sequence[LearnedSample], before: Lesson, after: Lesson) -> tuple[LearnedSample, ...]:
    """The learned samples that go into a new Train. They say nothing of a field that now means something else."""
    redrawn = {
        label.key
        for old in before.samples
        if (new := after.sample(old.id))
        for label in old.labels
        if not any(other.key == label.key and overlap(label, other) for other in new.labels)
    }
    same = {field.id for field in after.fields} - redrawn - {field.id for field in after.changed_since(before)}
    own = {(sample.file, sample.pages) for sample in after.samples}
    rest = (one for one in learned if (one.sample.file, one.sample.pages) not in own)
    return tuple(
        replace(one, sample=sample) for one in rest if (sample := _only(one.sample, same)).labels or sample.absent
    )


def _only(sample: MarkedSample, field_ids: Collection[str]) -> MarkedSample:
    labels = tuple(label for label in sample.labels if label.key in field_ids)
    return replace(sample, labels=labels, absent=sample.absent.intersection(field_ids))
