"""Fit, the stage behind the Train button: everything but the encoder learns, in seconds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import get_args

import numpy as np
import torch
from torch import Tensor

from core.compositor.context import Vocabulary, describe
from core.compositor.encoder import Passage, load_encoder
from core.compositor.fitted import Fitted, key_prompts
from core.compositor.model import Compositor
from core.compositor.prompts import encode_names
from core.compositor.steps import prior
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
from core.template import FEATURES, Learned, Template, Versions
from core.training.augmentation import variants
from core.training.context_fit import fit_starts
from core.training.evaluation import borrowed_states, held_out, mistakes
from core.training.examples import Example, Mark, marked_values, resolve, shown
from core.training.lessons import Lesson
from core.training.step_fit import fit_steps
from core.training.tuning import key_weights, page_lessons, tune, weighted_loss

_PIECES_TO_VARY = 6000
_MOST_COPIES = 6
_MOST_CONTEXT_SAMPLES = 60  # past this, samples differ too much for their surroundings to add anything

States = Sequence[Mapping[int, Tensor]]


def prepare(document: Document, settings: Settings, progress: Progress = silent) -> None:
    """Does ahead of time the slow work that Train would otherwise wait for."""
    encoder = load_encoder(settings.encoder, progress)
    encoder.page_states(Layout(encoder.illustrated(document)))
    # Loading the weights, and torch's first optimiser, take seconds even when every state is cached.
    torch.optim.AdamW([torch.zeros(1)])
    encoder.encode([Passage(["value"], np.zeros((1, 4), np.int64))])


def fit(keys: Sequence[Key], samples: Sequence[Sample], settings: Settings, progress: Progress = silent) -> Template:
    _check(keys)
    encoder = load_encoder(settings.encoder, progress)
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
    taught = [] if "context" in settings.without else list(examples[:_MOST_CONTEXT_SAMPLES])
    if taught:
        copies = min(_MOST_COPIES, _PIECES_TO_VARY // max(sum(len(example.layout) for example in taught), 1) + 1)
        taught += [variant.example for own in variants(taught, copies, random) for variant in own]
    vocabulary: Vocabulary = {}
    contexts = [describe(example.layout, vocabulary, learn=True) for example in taught]
    width = sum(map(len, vocabulary.values()))
    vectors = {
        matcher: (np.zeros((width, len(keys)), np.float32), np.zeros(len(keys), np.float32)) for matcher in matchers
    }
    steps = [prior(key) for key in keys]
    for at, key in enumerate(keys):
        progress("Learning the layout", 0.5 + at / len(keys) / 2)
        if any(example.spans(key) for example in taught):
            steps[at] = fit_steps(key, taught)
            for matcher, (vector, bias) in fit_starts(
                key, taught, contexts, vocabulary, matchers, settings.seed
            ).items():
                vectors[matcher][0][:, at], vectors[matcher][1][at] = vector, bias
    rivals = [
        Fitted(keys, encoder, model, names, Learned(matcher, captioned, vocabulary, tuple(steps)), *vectors[matcher])
        for matcher in matchers
    ]
    return _pruned(_best(rivals, examples, states, settings.seed)), starting_weights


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


def _pruned(fitted: Fitted) -> Fitted:
    """Without the context features that no key has a use for."""
    used = np.abs(fitted.context_weights).max(axis=1, initial=0) > 1e-3
    column = (np.cumsum(used) - 1).tolist()
    vocabulary = {
        group: {feature: column[old] for feature, old in features.items() if used[old]}
        for group, features in fitted.learned.vocabulary.items()
    }
    return replace(
        fitted, learned=replace(fitted.learned, vocabulary=vocabulary), context_weights=fitted.context_weights[used]
    )
