"""The Source Encoder (section 4.1.1): a LayoutLM-family model that gives each piece a state."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from core.compositor import state_cache
from core.compositor.download import WEIGHTS, encoder_folder
from core.compositor.names import name_words
from core.compositor.pictures import pixels, with_pictures
from core.compositor.tokenizer import Tokenizer
from core.compositor.windows import grid_boxes, windows
from core.document import Document, Page
from core.errors import ModelUnavailable
from core.layout.layout import Layout
from core.progress import Progress, silent

if TYPE_CHECKING:
    from core.compositor.cpu_layoutlm import CpuLayoutLM

_FAMILY = ("layoutlm", "layoutlmv3")
_TOKENS_A_PIECE = 8  # more than this is a rule of dashes or a long code, which says no more for its length
_BUCKET = 8  # windows are padded to a multiple of this, because ever-changing lengths fragment memory
_TOKENS_A_BATCH = 2048
_loaded: dict[str, "Encoder"] = {}


class Passage(NamedTuple):
    """Words for the encoder to read: a page's pieces, or a key's name."""

    texts: Sequence[str]
    boxes: NDArray[np.int64]
    page: Page | None = None
    wanted: NDArray[np.bool_] | None = None  # if given, the other words' states may be left rough


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu")


def has_gpu() -> bool:
    return device().type != "cpu"


def load_encoder(name: str, progress: Progress = silent) -> "Encoder":
    if name not in _loaded:
        _loaded[name] = Encoder(encoder_folder(name, progress))
    return _loaded[name]


class Encoder:
    """The weights are loaded only when a state is not in the cache."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.config = json.loads((folder / "config.json").read_bytes())
        if self.config.get("model_type") not in _FAMILY:
            raise ModelUnavailable(f"The encoder in {folder} is not a LayoutLM or LayoutLMv3 model.")
        self.width: int = self.config["hidden_size"]
        # The last third of the layers specialises in the pre-training task: states are better without it.
        self.layers: int = max(1, self.config["num_hidden_layers"] * 2 // 3)
        self.sees_images = self.config["model_type"] == "layoutlmv3" and self.config.get("visual_embed", True)
        plain = (self.config["model_type"], self.config.get("hidden_act")) == ("layoutlm", "gelu")
        self.needs_transformers = has_gpu() or not plain
        self.fingerprint = _fingerprint(folder / WEIGHTS)

    @cached_property
    def model(self) -> Any:
        from transformers import AutoModel, logging

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        model = AutoModel.from_pretrained(self.folder, num_hidden_layers=self.layers, use_safetensors=True)
        return model.float().to(device()).eval().requires_grad_(False)

    @cached_property
    def quantised(self) -> "CpuLayoutLM":
        return self._on_cpu(exact=False)

    def _on_cpu(self, exact: bool) -> "CpuLayoutLM":
        from core.compositor.cpu_layoutlm import CpuLayoutLM

        return CpuLayoutLM(self.folder / WEIGHTS, self.config, self.layers, torch.get_num_threads(), exact)

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.folder)

    def illustrated(self, document: Document) -> Document:
        return with_pictures(document, self.config["input_size"]) if self.sees_images else document

    def passage(self, layout: Layout, page: int) -> Passage:
        texts = [layout.pieces[index].text for index in layout.pages[page]]
        boxes = grid_boxes(layout, page, whole_segments=self.config["model_type"] == "layoutlmv3")
        return Passage(texts, boxes, layout.document.pages[page])

    def states(self, passages: Sequence[Passage]) -> list[Tensor]:
        """(words, width) for each passage, in half precision and on the CPU, as they are cached."""
        return self._cached(
            [_content(passage) for passage in passages], lambda missing: self.encode([passages[at] for at in missing])
        )

    def page_state(self, layout: Layout, page: int, wanted: NDArray[np.bool_] | None = None) -> Tensor:
        return self.states([self.passage(layout, page)._replace(wanted=wanted)])[0]

    def page_states(self, layout: Layout) -> dict[int, Tensor]:
        """The states of each page that has any print, by its number."""
        return {page: self.page_state(layout, page) for page, pieces in enumerate(layout.pages) if pieces}

    def name_states(self, names: Sequence[str]) -> list[Tensor]:
        """Like `states`, for the words in a key's name, however they are joined."""
        contents = [json.dumps({"name": name}).encode() for name in names]
        return self._cached(contents, lambda missing: self._encode_names([names[at] for at in missing]))

    def _encode_names(self, names: Sequence[str]) -> list[Tensor]:
        """Words with no box have a few huge values in their states, which 8 bits cannot hold."""
        texts = [name_words(name, self._is_word) for name in names]
        passages = [Passage(words, np.zeros((len(words), 4), np.int64)) for words in texts]
        return self.encode(passages, None if self.needs_transformers else self._on_cpu(exact=True))

    def _is_word(self, text: str) -> bool:
        return len(self.tokenizer.words([text])[0]) == 1

    def _cached(self, contents: Sequence[bytes], encode: Callable[[list[int]], list[Tensor]]) -> list[Tensor]:
        keys = [hashlib.sha256(self.fingerprint.encode() + content).hexdigest() for content in contents]
        found = {key: states for key in keys if (states := state_cache.recall(key)) is not None}
        missing = {key: at for at, key in enumerate(keys) if key not in found}
        with torch.no_grad():
            for key, states in zip(missing, encode(list(missing.values())) if missing else (), strict=True):
                found[key] = states.half().cpu()
                state_cache.remember(key, found[key])
        return [found[key] for key in keys]

    def encode(self, passages: Sequence[Passage], exact: "CpuLayoutLM | None" = None) -> list[Tensor]:
        """Like `states`, but uncached and open to gradients."""
        tokenised = [self._tokenise(passage) for passage in passages]
        buckets = defaultdict(list)
        for at, (ids, _) in enumerate(tokenised):
            for window in windows(len(ids), min(self.config["max_position_embeddings"], 512) - 2):
                length = window.tokens.stop - window.tokens.start + 2
                buckets[min(-(-length // _BUCKET) * _BUCKET, 512) if self.needs_transformers else length].append(
                    (at, window)
                )
        parts: list[dict[int, Tensor]] = [{} for _ in passages]
        for length, bucket in buckets.items():
            size = max(1, _TOKENS_A_BATCH // length)
            for batch in (bucket[start : start + size] for start in range(0, len(bucket), size)):
                inputs = [(passages[at], *(column[window.tokens] for column in tokenised[at])) for at, window in batch]
                for (at, window), hidden in zip(batch, self._run(inputs, length, exact), strict=True):
                    shift = 1 - window.tokens.start
                    parts[at][window.kept.start] = hidden[window.kept.start + shift : window.kept.stop + shift]
        means = []
        for part, (_, owners) in zip(parts, tokenised, strict=True):
            hidden = torch.cat([part[start] for start in sorted(part)]).float()
            index = torch.from_numpy(owners).to(hidden.device)
            sums = hidden.new_zeros(owners[-1] + 1, self.width).index_add(0, index, hidden)
            means.append(sums / torch.bincount(index)[:, None])
        return means

    def _tokenise(self, passage: Passage) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Token ids, and the word that each belongs to. Every word has at least one."""
        ids = [word[:_TOKENS_A_PIECE] or [self.tokenizer.unknown] for word in self.tokenizer.words(passage.texts)]
        return np.concatenate(ids), np.repeat(np.arange(len(ids)), [len(word) for word in ids])

    def _run(self, batch: Sequence[tuple[Any, ...]], length: int, exact: "CpuLayoutLM | None") -> Iterable[Tensor]:
        ids = np.full((len(batch), length), self.tokenizer.padding)
        boxes, mask = np.zeros((len(batch), length, 4), np.int64), np.zeros((len(batch), length), np.int64)
        for row, (passage, tokens, owners) in enumerate(batch):
            end = len(tokens) + 1
            ids[row, : end + 1] = [self.tokenizer.opening, *tokens, self.tokenizer.closing]
            boxes[row, 1:end] = passage.boxes[owners]
            boxes[row, end] = 1000 if self.config["model_type"] == "layoutlm" else 0
            mask[row, : end + 1] = 1
        if exact:
            return torch.from_numpy(exact(ids, boxes, np.arange(length)))
        if not self.needs_transformers:
            return [_abridged(self.quantised, *row) for row in zip(ids, boxes, batch, strict=True)]
        inputs = {"input_ids": ids, "bbox": boxes, "attention_mask": mask}
        if self.sees_images:
            inputs["pixel_values"] = np.stack(
                [pixels(passage.page, self.config["input_size"]) for passage, *_ in batch]
            )
        return self.model(
            **{name: torch.from_numpy(array).to(device()) for name, array in inputs.items()}
        ).last_hidden_state


def _abridged(model: "CpuLayoutLM", ids: NDArray[np.int64], boxes: NDArray[np.int64], window: Any) -> Tensor:
    """Only the wanted tokens are encoded, each in its own place. The rest are given their mean."""
    passage, _, owners = window
    wanted = np.ones(len(owners), bool) if passage.wanted is None else passage.wanted[owners]
    places = np.flatnonzero(np.concatenate([[True], wanted, [True]]))
    encoded = model(ids[None], boxes[None], places)[0]
    states = np.tile(encoded.mean(axis=0), (len(ids), 1))
    states[places] = encoded
    return torch.from_numpy(states)


def _content(passage: Passage) -> bytes:
    part = b"" if passage.wanted is None or passage.wanted.all() else passage.wanted.tobytes()
    return (
        json.dumps(passage.texts).encode()
        + passage.boxes.tobytes()
        + part
        + (passage.page.picture if passage.page else b"")
    )


def _fingerprint(weights: Path) -> str:
    """A hash of blocks from all over the file: any training changes them, and reading it whole takes seconds."""
    digest = hashlib.sha256()
    with weights.open("rb") as file:
        for offset in np.linspace(0, weights.stat().st_size, 256, endpoint=False):
            file.seek(int(offset))
            digest.update(file.read(1024))
    return digest.hexdigest()[:16]
