"""The gradient half of Fit: the mixer, resampler and generator learn from the samples' cached states."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

import numpy as np
import torch
from torch import Tensor

from core.compositor.matchers import answers
from core.compositor.model import Compositor
from core.compositor.prompts import Prompt
from core.compositor.source import sheets
from core.progress import Progress
from core.schema import Key
from core.training.examples import Example
from core.training.lessons import Lesson, descend, lesson_loss, optimiser_for

_PIECES_A_STEP = 600
_PAGES_A_STEP = 4
_RATE, _UNTRAINED_RATE = 4e-4, 2e-3
# A key that a few samples happen to lack should not be unlearned: its name still says what it is.
_UNSEEN_WEIGHT = 0.05


def page_lessons(
    keys: Sequence[Key], example: Example, states: Mapping[int, Tensor], prompts: Sequence[Prompt]
) -> list[Lesson]:
    """One for each page in `states`."""
    layout = example.layout
    spans, known = [example.spans(key) for key in keys], np.stack([example.known(key) for key in keys])
    return [
        Lesson(sheet, states[page], prompts, answers(layout, sheet.pieces, spans, known[:, sheet.pieces]))
        for page, sheet in sheets(layout).items()
        if page in states
    ]


def key_weights(keys: Sequence[Key], examples: Sequence[Example]) -> Tensor:
    return torch.tensor([1.0 if any(example.spans(key) for example in examples) else _UNSEEN_WEIGHT for key in keys])


def weighted_loss(model: Compositor, lessons: Sequence[Lesson], weights: Tensor) -> Tensor:
    losses = lesson_loss(model, lessons).view(len(lessons), -1)
    return (losses * weights.to(losses.device)).mean()


def batches(lessons: Sequence[Lesson], random: Random) -> Iterator[list[int]]:
    """Endless batches of indices. Pages with no value on them only take an occasional turn."""
    while True:
        turn = [at for at, lesson in enumerate(lessons) if len(lesson.answers.owners) or random.random() < 0.25]
        random.shuffle(turn)
        batch: list[int] = []
        for at in turn:
            batch.append(at)
            if (
                at == turn[-1]
                or len(batch) == _PAGES_A_STEP
                or sum(len(lessons[at].states) for at in batch) > _PIECES_A_STEP
            ):
                yield batch
                batch = []


def tune(
    model: Compositor,
    lessons: Sequence[Lesson],
    weights: Tensor,
    pretrained: bool,
    random: Random,
    progress: Progress,
    steps: int | None = None,
) -> None:
    marked = sum(len(lesson.answers.owners) > 0 for lesson in lessons)
    if not marked:
        return
    steps = steps or 20 + 4 * marked
    optimiser = optimiser_for([(model.parameters(), _RATE if pretrained else _UNTRAINED_RATE)])
    model.train()
    for step, batch in zip(range(steps), batches(lessons, random), strict=False):
        progress("Learning the fields", step / steps)
        weighted_loss(model, [lessons[at] for at in batch], weights).backward()
        descend(optimiser, step, steps)
    model.eval()
