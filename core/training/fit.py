"""Fit, the stage behind the Train button: everything but the encoder learns, in seconds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import get_args

import numpy as np
import torch
from torch import Tensor

from core.compositor.encoder import Passage, load_encoder
from core.compositor.fitted import Fitted, key_prompts, unpack
from core.compositor.model import Compositor
from core.compositor.prompts import encode_names
from core.compositor.weights import UNTRAINED, starting_model
from core.document import Document
from core.errors import StudioError
from core.extraction.discovery import discover_checks
from core.extraction.habits import learn_habits
from core.extraction.parsing import learn_styles
from core.extraction.spans import find_values
from core.layout.layout import Layout
from core.progress import Progress, silent
from core.schema import Key, Matcher, Sample, Settings
from core.template import FEATURES, Template, Versions
from core.training.context_half import fit_context
from core.training.evaluation import borrowed_states, held_out, mistakes
from core.training.examples import Example, Mark, marked_values, resolve, shown
from core.training.lessons import Lesson
from core.training.tuning import key_weights, page_lessons, tune, weighted_loss

_REHEARSED = 2

States = Sequence[Mapping[int, Tensor]]


def prepare(document: Document, settings: Settings, progress: Progress = silent) -> None:
    """Does ahead of time the slow work that Train would otherwise wait for."""
    encoder = load_encoder(settings.encoder, progress)
    encoder.page_states(Layout(encoder.illustrated(document)))
    # Loading the weights, and torch's first optimiser, take seconds even when every state is cached.
    torch.optim.AdamW([torch.zeros(1)])
    encoder.encode([Passage(["value"], np.zeros((1, 4), np.int64))])


def fit(keys: Sequence[Key], samples: Sequence[Sample], settings: Settings, progress: Progress = silent) -> Template:
    return refit(None, keys, samples, settings, progress)


def refit(
    previous: Template | None,
    keys: Sequence[Key],
    samples: Sequence[Sample],
    settings: Settings,
    progress: Progress = silent,
) -> Template:
    """Goes on from `previous`, which is much quicker, unless it was made for other keys or in another way."""
    _check(keys)
    encoder = load_encoder(settings.encoder, progress)
    if previous and not (
        (previous.keys, previous.settings, previous.stage) == (tuple(keys), settings, "fit")
        and (previous.versions.features, previous.versions.encoder) == (FEATURES, encoder.fingerprint)
    ):
        previous = None
    samples = [replace(sample, document=encoder.illustrated(sample.document)) for sample in samples]
    examples: list[Example] = []
    states = []
    for sample in samples:
        progress("Looking at the samples", len(examples) / len(samples))
        examples.append(resolve(sample, keys))
        states.append(encoder.page_states(examples[-1].layout))
    if any(sample.labels for sample in samples) and not any(example.marks for example in examples):
        raise StudioError("None of the boxes has any text in it. Draw each box round the printed value.")

    if any(example.partial_rows for example in examples):
        examples = complete_rows(keys, examples, states, settings)
    if previous:
        fresh = [sample not in previous.samples for sample in samples]
        fitted = _fit_further(unpack(previous, encoder), examples, states, fresh, settings, progress)
        starting_weights = previous.versions.starting_weights
    else:
        fitted, starting_weights = _fit(keys, examples, states, settings, progress)
    styles = learn_styles(keys, shown(keys, examples))
    versions = Versions(FEATURES, encoder.fingerprint, starting_weights)
    return Template(
        tuple(keys),
        tuple(samples),
        settings,
        styles,
        "fit",
        versions,
        fitted.learned,
        fitted.tensors(),
        discover_checks(keys, [(marked_values(example, keys, styles), example.unknown) for example in examples]),
    )


def complete_rows(
    keys: Sequence[Key], examples: Sequence[Example], states: States, settings: Settings
) -> list[Example]:
    """The examples with their unmarked rows filled in by a first fit, which also shows where each table ends."""
    first, _ = _fit(keys, examples, states, replace(settings, matcher="sequential"), silent)
    habits, completed = learn_habits(keys, examples), []
    for example, own in zip(examples, states, strict=True):
        marks = list(example.marks)
        if example.partial_rows:
            found = find_values(first, habits, example.layout, own)
            for table in habits.tables:
                columns = {
                    key.name: example.known(key) for key in keys if key.repeats == "column" and key.table == table
                }
                cells = [cell for cell in found if cell.key.name in columns]
                started = {cell.row for cell in cells if columns[cell.key.name][cell.span[0]]}
                # Nothing has shown yet what follows the table, so only whole rows are believed.
                usual = habits.tables[table].usual
                filled = Counter(cell.row for cell in cells if cell.key.name in usual)
                numbers = dict.fromkeys(c.row for c in cells if c.row not in started and filled[c.row] == len(usual))
                following = max((mark.row or 0 for mark in marks if mark.key in columns), default=-1) + 1
                rows = {row: number for number, row in enumerate(numbers, following)}
                marks += [Mark(cell.key.name, cell.span, rows[cell.row]) for cell in cells if cell.row in rows]
        completed.append(replace(example, marks=tuple(marks), partial_rows=False))
    return completed


def _check(keys: Sequence[Key]) -> None:
    if not keys:
        raise StudioError("There is nothing to learn yet. Draw a box round a value and name its field.")
    name, count = Counter(key.name for key in keys).most_common(1)[0]
    if count > 1:
        raise StudioError(f"Two fields are called “{name}”. Give each its own name.")


def _fit(
    keys: Sequence[Key], examples: Sequence[Example], states: States, settings: Settings, progress: Progress
) -> tuple[Fitted, str]:
    encoder, random = load_encoder(settings.encoder), Random(settings.seed)
    model, starting_weights = starting_model(encoder, settings)
    names, weights = encode_names(encoder, [key.name for key in keys]), key_weights(keys, examples)
    prompts = key_prompts(keys, names, captioned=False)
    lessons = [lesson for pair in zip(examples, states, strict=True) for lesson in page_lessons(keys, *pair, prompts)]
    captioned = _takes_in_captions(model, lessons, weights)
    lessons = [_asking(lesson, captioned) for lesson in lessons]
    tune(
        model,
        lessons,
        weights,
        starting_weights != UNTRAINED,
        random,
        lambda text, done: progress(text, (done or 0) / 2),
    )

    matchers: Sequence[Matcher] = [settings.matcher] if settings.matcher else get_args(Matcher)[::-1]
    rivals = fit_context(keys, examples, matchers, captioned, settings, random, progress)
    fitted = [Fitted(keys, encoder, model, names, *rival) for rival in rivals]
    return _best(fitted, examples, states, settings.seed), starting_weights


def _fit_further(
    fitted: Fitted,
    examples: Sequence[Example],
    states: States,
    fresh: Sequence[bool],
    settings: Settings,
    progress: Progress,
) -> Fitted:
    keys, learned, random = fitted.keys, fitted.learned, Random(settings.seed)
    torch.manual_seed(settings.seed)
    # A few of the earlier samples go with the new ones, so that they are not forgotten.
    earlier = [at for at, new in enumerate(fresh) if not new]
    turn = [at for at, new in enumerate(fresh) if new] + random.sample(earlier, min(len(earlier), _REHEARSED))
    lessons = [lesson for at in turn for lesson in page_lessons(keys, examples[at], states[at], fitted.prompts)]
    weights = key_weights(keys, examples)
    tune(fitted.model, lessons, weights, True, random, progress, steps=4 + 4 * sum(fresh))
    (context,) = fit_context(
        keys, examples, [learned.matcher], learned.captioned, settings, random, progress, quick=True
    )
    return Fitted(keys, fitted.encoder, fitted.model, fitted.names, *context)


def _asking(lesson: Lesson, captioned: bool) -> Lesson:
    return lesson._replace(prompts=[prompt._replace(captioned=captioned) for prompt in lesson.prompts])


@torch.no_grad()
def _takes_in_captions(model: Compositor, lessons: Sequence[Lesson], weights: Tensor) -> bool:
    """Whether this user boxes a caption along with its value: the way of asking that explains the labels better."""
    marked = [lesson for lesson in lessons if len(lesson.answers.owners)][:4]
    if not marked:
        return False
    bare, captioned = (
        weighted_loss(model, [_asking(lesson, way) for lesson in marked], weights) for way in (False, True)
    )
    return bool(captioned < 0.9 * bare)


def _best(rivals: Sequence[Fitted], examples: Sequence[Example], states: States, seed: int) -> Fitted:
    """The matcher that makes fewest mistakes on held-out copies of the samples; the first if they tie."""
    if len(rivals) == 1 or not examples:
        return rivals[0]
    habits = learn_habits(rivals[0].keys, examples)
    copies = [
        (variant.example, borrowed_states(variant, states[at]))
        for at, variant in held_out(examples, 2, seed)
        if states[at]
    ]
    return min(rivals, key=lambda fitted: sum(mistakes(fitted, habits, *copy) for copy in copies))
