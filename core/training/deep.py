"""Deep fine-tuning: the encoder learns too, through low-rank adapters or in every weight."""

import math
from collections.abc import Sequence
from dataclasses import replace
from random import Random

import torch

from core.compositor.adapters import TunedEncoder
from core.compositor.encoder import device, has_gpu, load_encoder
from core.compositor.fitted import Fitted, unpack
from core.errors import StudioError
from core.extraction.habits import learn_habits
from core.progress import Progress, silent
from core.template import Template
from core.training.augmentation import vary
from core.training.evaluation import held_out, mistakes
from core.training.examples import Example, resolve
from core.training.lessons import descend, optimiser_for
from core.training.tuning import key_weights, page_lessons, weighted_loss

_ADAPTER_RATE, _FULL_RATE, _HEAD_RATE = 1e-3, 3e-5, 2e-4
_PAGES_A_STEP = 4
_CHECKS = 6  # how often in a run the held-out loss is measured
_PATIENCE = 2
_HELD_OUT = 4

PageOf = tuple[Example, int]


def deepen(template: Template, full: bool = False, progress: Progress = silent) -> Template:
    base = load_encoder(template.settings.encoder, progress)
    examples = [resolve(sample, template.keys) for sample in template.samples]
    if not any(example.marks for example in examples):
        raise StudioError("Deep training needs at least one labelled sample.")
    torch.manual_seed(template.settings.seed)
    encoder = TunedEncoder(base, full, {})
    fitted = replace(unpack(template, base), encoder=encoder)
    _Run(fitted, encoder, examples, full, template.settings.seed).train(progress)
    return replace(template, stage="deep-full" if full else "deep", tensors=fitted.tensors())


def deepen_if_better(template: Template, progress: Progress = silent) -> Template | None:
    """The deep model, unless it makes more mistakes than the fitted one on copies that neither has seen."""
    deep = deepen(template, progress=progress)
    progress("Comparing with the quick model", None)
    examples = [resolve(sample, template.keys) for sample in template.samples]
    habits = learn_habits(template.keys, examples)
    copies = [variant.example for _, variant in held_out(examples, _HELD_OUT, template.settings.seed + 1)]

    def wrong(candidate: Template) -> int:
        fitted = unpack(candidate, load_encoder(template.settings.encoder))
        return sum(mistakes(fitted, habits, own, fitted.encoder.page_states(own.layout)) for own in copies)

    return deep if wrong(deep) <= wrong(template) else None


class _Run:
    def __init__(
        self, fitted: Fitted, encoder: TunedEncoder, examples: Sequence[Example], full: bool, seed: int
    ) -> None:
        self.fitted, self.examples, self.random = (
            fitted,
            [example for example in examples if example.marks],
            Random(seed),
        )
        self.weights = key_weights(fitted.keys, examples)
        self.parameters = [*encoder.tunable().values(), *fitted.model.parameters()]
        rate = _FULL_RATE if full else _ADAPTER_RATE
        self.optimiser = optimiser_for(
            [(encoder.tunable().values(), rate), (fitted.model.parameters(), _HEAD_RATE)], 0.01
        )
        self.precision = _precision()
        self.scaler = torch.amp.GradScaler(device().type, enabled=self.precision == torch.float16)
        self.validation = [self._page_of(variant.example) for _, variant in held_out(self.examples, _HELD_OUT, seed)]
        self.pages_a_step = _PAGES_A_STEP if has_gpu() else min(2, len(self.examples))
        self.pages_at_once = self.pages_a_step

    def train(self, progress: Progress) -> None:
        steps = (30 + 6 * len(self.examples)) * (4 if has_gpu() else 1)
        lowest, best, waited = math.inf, self._snapshot(), 0
        for step in range(steps):
            progress("Deep training", step / steps)
            self._set_training(True)
            self._gather([self._draw() for _ in range(self.pages_a_step)])
            descend(self.optimiser, step, steps, self.scaler)
            if (steps - step - 1) % (steps // _CHECKS) == 0:
                self._set_training(False)
                with torch.no_grad():
                    loss = sum(float(self._loss([page])) for page in self.validation)
                waited += 1
                if loss < lowest:
                    lowest, best, waited = loss, self._snapshot(), 0
                if waited == _PATIENCE:
                    break
        for parameter, kept in zip(self.parameters, best, strict=True):
            parameter.data.copy_(kept)

    def _gather(self, pages: Sequence[PageOf]) -> None:
        """The pages' gradients, taken fewer at a time whenever memory runs out."""
        while True:
            try:
                for start in range(0, len(pages), self.pages_at_once):
                    batch = pages[start : start + self.pages_at_once]
                    self.scaler.scale(self._loss(batch) * len(batch) / len(pages)).backward()
                return
            except (MemoryError, RuntimeError) as error:
                # Only CUDA has a class for it; the CPU and MPS allocators raise a plain RuntimeError.
                if not isinstance(error, MemoryError | torch.OutOfMemoryError) and "memory" not in str(error):
                    raise
                if self.pages_at_once == 1:
                    raise StudioError(
                        "There is not enough memory for deep training. The quick model is kept."
                    ) from None
            self.optimiser.zero_grad()
            self.pages_at_once //= 2

    def _loss(self, pages: Sequence[PageOf]) -> torch.Tensor:
        fitted = self.fitted
        with torch.autocast(device().type, self.precision, enabled=self.precision is not None):
            states = fitted.encoder.encode([fitted.encoder.passage(example.layout, page) for example, page in pages])
        lessons = [
            page_lessons(fitted.keys, example, {page: own}, fitted.prompts)[0]
            for (example, page), own in zip(pages, states, strict=True)
        ]
        return weighted_loss(fitted.model, lessons, self.weights)

    def _draw(self) -> PageOf:
        example = self.random.choice(self.examples)
        return self._page_of(vary(example, self.random).example if self.random.random() < 0.5 else example)

    def _page_of(self, example: Example) -> PageOf:
        """Mostly a page with values on it."""
        pieces = example.layout.pieces
        marked = self.random.random() < 0.85
        return example, pieces[
            self.random.choice(example.marks).span[0] if marked else self.random.randrange(len(pieces))
        ].page

    def _set_training(self, training: bool) -> None:
        self.fitted.model.train(training)
        self.fitted.encoder.model.train(training)

    def _snapshot(self) -> list[torch.Tensor]:
        return [parameter.detach().to("cpu", copy=True) for parameter in self.parameters]


def _precision() -> torch.dtype | None:
    """The half-precision type that this hardware is fast in, if any."""
    if device().type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    if device().type == "cpu" and torch.cpu._is_avx512_bf16_supported():
        return torch.bfloat16
    return None
