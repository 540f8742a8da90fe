"""Fits a model to the clerk's samples and the learned ones, and tries it on approved documents. Needs torch."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial

from core.document import Document
from core.errors import UnreadableFile
from core.extraction.checks import cases
from core.extraction.discovery import discover_checks
from core.extraction.extractor import Extractor
from core.learning.comparing import Difference, Replay, difference, slips
from core.learning.locating import caption
from core.learning.outcomes import Approval
from core.learning.plan import Plan
from core.learning.rules import subject
from core.learning.samples import sample_from, varied
from core.progress import Progress, silent
from core.review.entries import Entry
from core.schema import Check, Result, Sample
from core.teaching.lesson import Field, LearnedSample
from core.template import Template
from core.training.examples import marked_values, resolve
from core.training.fit import refit
from core.workspace.templates import Model

Read = Callable[[str], Document]  # given a file of the workspace

_MOST_MENDED = 2
_EXCEPTIONS = 0.2  # the share of approved documents that may break a check before it is given up


def fitted(
    model: Model, approved: Sequence[Entry], read: Read, progress: Progress, start: Template | None = None
) -> Template:
    lesson, samples = model.lesson, []
    for sample in (*lesson.samples, *(one.sample for one in model.learned)):
        progress(f"Reading {sample.name}", None)
        samples.append(lesson.for_training(sample, read(sample.file)))
    template = refit(start, lesson.keys, samples, model.settings, progress)
    if not model.learned:
        return template
    upheld = _upheld(template, samples[: len(lesson.samples)], model, approved)
    return replace(template, checks=tuple({subject(check): check for check in (*template.checks, *upheld)}.values()))


def improved(plan: Plan, current: Template, read: Read, progress: Progress = silent) -> tuple[Model, Template] | None:
    """The next model, still under the file name of the one in use. None if the approvals show nothing on the page."""
    read = cache(read)
    replayed = [approval for approval in plan.replayed if _is_readable(approval.entry, read)]
    start = current if plan.kept == plan.model.learned else None  # or a withdrawn lesson would linger in the weights
    extractor = cache(partial(_extractor, plan, plan.model, current))
    before = cache(lambda at: _read_by(extractor(), plan.model, replayed[at].entry, read))

    def attempt(kept: Sequence[LearnedSample], fresh: Sequence[Approval]) -> tuple[Model, Template] | None:
        learned = _learning(plan.model, kept, fresh, read)
        if learned == plan.model.learned:
            return None
        model = replace(plan.model, stage="fit", learned=learned, seen=plan.seen)
        template = fitted(model, [approval.entry for approval in replayed], read, progress, start)
        model = model.knowing(template.styles, template.checks)
        replay = _replay(_extractor(plan, model, template), model, replayed, before, read, progress)
        taught = tuple(one.sample.name for one in learned if one not in plan.model.learned)
        return replace(model, replay=replace(replay, taught=taught)), template

    first = attempt(plan.kept, [approval for approval in plan.fresh if approval in replayed])
    if first is None or not (broken := _worse_in(first[0])):
        return first
    # The documents that it now gets wrong are approved, so they can teach it too.
    mending = [
        one._replace(outcome=replace(one.outcome, flagged=one.outcome.flagged | fields))
        for one in replayed
        if (fields := {lapse.field_id for lapse in broken if lapse.document_id == one.entry.id})
        - _taught(first[0], one)
    ]
    second = attempt(first[0].learned, mending[-_MOST_MENDED:]) if mending else None
    return second if second and len(_worse_in(second[0])) < len(broken) else first


def _worse_in(model: Model) -> tuple[Difference, ...]:
    return model.replay.worse if model.replay else ()


def _taught(model: Model, approval: Approval) -> set[str]:
    samples = [one.sample for one in model.learned if one.approval == approval.id]
    return {field_id for sample in samples for field_id in (*sample.absent, *(label.key for label in sample.labels))}


def _is_readable(entry: Entry, read: Read) -> bool:
    try:
        return bool(entry.file and read(entry.file))
    except UnreadableFile:
        return False


def _learning(
    model: Model, kept: Sequence[LearnedSample], fresh: Sequence[Approval], read: Read
) -> tuple[LearnedSample, ...]:
    lesson = model.lesson
    own = [lesson.for_training(sample, read(sample.file)) for sample in lesson.samples]
    examples = cache(lambda: [resolve(sample, lesson.keys) for sample in own])

    def captions(field: Field) -> set[str]:
        return {word for one in examples() for span in one.spans(field.key) for word in caption(one.layout, span)}

    given, new = {(sample.file, sample.pages) for sample in lesson.samples}, []
    for approval, entry, outcome in fresh:
        if entry.file and (entry.file, entry.pages) not in given:
            sample = sample_from(entry, outcome.teaches, read(entry.file), model, captions)
            if sample.labels or sample.absent:
                new.append(LearnedSample(approval, sample, outcome.wrong))
    superseded = {(one.sample.file, one.sample.pages) for one in new}
    learned = [*(one for one in kept if (one.sample.file, one.sample.pages) not in superseded), *new]
    return varied(own, {one: lesson.for_training(one.sample, read(one.sample.file)) for one in learned}, len(new))


def _upheld(template: Template, own: Sequence[Sample], model: Model, approved: Sequence[Entry]) -> list[Check]:
    """The checks that the clerk's own samples show. Approving one invoice that does not add up must not end them."""
    keys, names = template.keys, model.names
    examples = [resolve(sample, keys) for sample in own]
    checks = discover_checks(keys, [(marked_values(one, keys, template.styles), one.unknown) for one in examples])
    documents = [[replace(one, key=names[one.key]) for one in entry.values() if one.key in names] for entry in approved]

    def exceptions(check: Check) -> int:
        return sum(any(case.failure for case in cases(check, values)) for values in documents)

    allowed = max(1, _EXCEPTIONS * len(documents))
    # A constant learns its other texts from the approvals, and a field that was once rightly empty is optional.
    return [one for one in checks if one.rule == "constant" or (one.rule != "required" and exceptions(one) <= allowed)]


def _extractor(plan: Plan, model: Model, template: Template) -> Extractor:
    return Extractor(replace(template, rules=plan.checking.named_rules(model.checks, model.names)))


def _read_by(extractor: Extractor, model: Model, entry: Entry, read: Read) -> Result:
    return model.by_id(extractor.extract(read(entry.file or ""), entry.source, entry.pages))


def _replay(
    extractor: Extractor,
    model: Model,
    approvals: Sequence[Approval],
    before: Callable[[int], Result],
    read: Read,
    progress: Progress,
) -> Replay:
    better, worse = [], []
    for at, (_, entry, outcome) in enumerate(approvals):
        progress("Trying it on approved documents", at / len(approvals))
        new, right = _read_by(extractor, model, entry, read), entry.values()
        for field in (field for field in model.lesson.fields if field.id in entry.corrections):
            # The older model is asked only where the answer could differ from what is known.
            if not (now := slips(field, right, new.values)) and field.id not in outcome.wrong:
                continue
            old = before(at)
            then = slips(field, right, old.values)
            on_page = all(value.boxes for value in entry.values_of(field.id) if value.text is not None)
            unnoticed = now and on_page and (old.status, new.status) == ("review", "ok")
            if now > then or unnoticed:
                worse.append(difference(entry.id, entry.name, field, right, new.values))
            elif now < then:
                better.append(difference(entry.id, entry.name, field, old.values, new.values))
    return Replay(len(approvals), tuple(better), tuple(worse))
