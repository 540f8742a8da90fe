"""Pre-training with the encoder frozen: the paper's three tasks, then keys asked for by name."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import torch

from core.compositor.encoder import device, load_encoder
from core.compositor.matchers import BEGIN, start_scores
from core.compositor.model import Compositor
from core.compositor.weights import save_weights
from core.errors import StudioError
from core.progress import Progress, silent
from core.storage import replacing
from core.training.corpus import NAMED_KEYS, Corpus, Entry
from core.training.lessons import descend, lesson_loss, optimiser_for
from core.training.pretext import TASKS

_PAGES_A_STEP = 8
_GEOMETRY_FIRST = 0.08  # the share of steps before names come in; one page a step keeps to geometry after that
_RATE = 2e-3
_HELD_OUT_EVERY = 30
_STEPS_A_CHECKPOINT = 200


def pretrain(
    folders: Sequence[Path],
    output: Path,
    steps: int,
    generated: int,
    seed: int,
    encoder: str,
    progress: Progress = silent,
) -> dict[str, float]:
    """Writes starting weights, and returns each task's share of right answers on held-out pages.

    A run that was stopped carries on from its last checkpoint when it is started again in the same way.
    """
    source = load_encoder(encoder, progress)
    corpus = Corpus(source, folders, range(seed << 32, (seed << 32) + generated), progress)
    held_out = corpus.entries[::_HELD_OUT_EVERY]
    taught = [entry for at, entry in enumerate(corpus.entries) if at % _HELD_OUT_EVERY]
    labelled = [entry for entry in taught if entry.fields]
    if not taught:
        raise StudioError("There are too few readable pages to pre-train on.")

    torch.manual_seed(seed)
    model = Compositor(source.width).to(device())
    optimiser = optimiser_for([(model.parameters(), _RATE)], decay=0.05)
    checkpoint, run = output.with_name(f"{output.name}.resume"), [steps, seed, len(taught), source.fingerprint]
    for step in range(_resume(checkpoint, run, model, optimiser), steps):
        progress("Pre-training", step / steps)
        random = Random(f"{seed} {step}")
        torch.manual_seed(random.getrandbits(32))
        named = _PAGES_A_STEP - 1 if labelled and step >= _GEOMETRY_FIRST * steps else 0
        lessons = [corpus.lesson(random.choice(labelled), [NAMED_KEYS], random) for _ in range(named)]
        lessons += [corpus.lesson(random.choice(taught), [*TASKS] * 8, random) for _ in range(_PAGES_A_STEP - named)]
        lesson_loss(model, lessons).mean().backward()
        descend(optimiser, step, steps)
        if (step + 1) % _STEPS_A_CHECKPOINT == 0:
            with replacing(checkpoint) as draft:
                torch.save(
                    {"run": run, "step": step + 1, "model": model.state_dict(), "optimiser": optimiser.state_dict()},
                    draft,
                )

    save_weights(model.eval(), source, output)
    checkpoint.unlink(missing_ok=True)
    accuracy = {task: _accuracy(model, corpus, held_out, [task] * 8) for task in TASKS}
    if named_pages := [entry for entry in held_out if entry.fields]:
        accuracy[NAMED_KEYS] = _accuracy(model, corpus, named_pages, [NAMED_KEYS])
    return accuracy


def _resume(checkpoint: Path, run: list[object], model: Compositor, optimiser: torch.optim.Optimizer) -> int:
    if not checkpoint.exists() or (saved := torch.load(checkpoint, device(), weights_only=True))["run"] != run:
        return 0
    model.load_state_dict(saved["model"])
    optimiser.load_state_dict(saved["optimiser"])
    return saved["step"]


@torch.no_grad()
def _accuracy(model: Compositor, corpus: Corpus, entries: Sequence[Entry], tasks: Sequence[str]) -> float:
    """The share of prompts with an answer for which the pieces that open its values are pointed at, and no others."""
    random, right = Random(0), []
    for entry in entries:
        lesson = corpus.lesson(entry, tasks, random)
        (match,) = model([lesson.sheet], [lesson.states], [lesson.prompts])
        wanted = lesson.answers.tags == BEGIN
        right += ((start_scores(model, match, "sequential").cpu() > 0) == wanted).all(1)[wanted.any(1)].tolist()
    return sum(right) / max(len(right), 1)
