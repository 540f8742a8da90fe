"""Documents typed as plain text, and small encoders, for tests that need no files."""

import re
import string

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import (
    LayoutLMConfig,
    LayoutLMModel,
    LayoutLMv3Config,
    LayoutLMv3Model,
    PreTrainedTokenizerFast,
)

from core.document import Box, Document, Page, Word
from core.reading.files import read_document
from core.schema import Label, Sample

CHARACTER, LINE, HEIGHT = 5, 13, 10


def typed(*pages):
    """Each character takes one cell of a grid, so two spaces part two cells."""
    return Document(
        tuple(
            Page(600, 800, tuple(word for row, line in enumerate(text.splitlines()) for word in _words(row, line)))
            for text in pages
        )
    )


def _words(row, line):
    return (Word(match.group(), _box(row, *match.span())) for match in re.finditer(r"\S+", line))


def _box(row, start, stop):
    return Box(20 + start * CHARACTER, 20 + row * LINE, 20 + stop * CHARACTER, 20 + row * LINE + HEIGHT)


def box_of(page, text):
    row, line = next((row, line) for row, line in enumerate(page.splitlines()) if text in line)
    return _box(row, line.index(text), line.index(text) + len(text))


def typed_sample(page, values, **options):
    """`values` maps each key's name to its text on the page."""
    labels = tuple(Label(key, 0, (box_of(page, text),)) for key, text in values.items())
    return Sample("sample", typed(page), labels, **options)


def invoice_sample(invoice, **options):
    return Sample(invoice.path.name, read_document(invoice.path), options.pop("labels", invoice.labels), **options)


def found(result):
    return {(value.key, value.row): value.value for value in result.values if value.text}


def expected(invoice):
    return {place: value.value for place, value in invoice.values.items()}


def tiny_encoder(folder, family="layoutlm"):
    """A real model of the family, with random weights and a tokenizer that spells words out."""
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]
    characters = string.ascii_letters + string.digits + string.punctuation
    vocabulary = {token: at for at, token in enumerate([*special, *characters, *(f"##{c}" for c in characters)])}
    backend = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    backend.pre_tokenizer, backend.decoder = pre_tokenizers.Whitespace(), decoders.WordPiece()
    names = dict(zip(("pad_token", "unk_token", "cls_token", "sep_token"), special, strict=True))
    PreTrainedTokenizerFast(tokenizer_object=backend, **names).save_pretrained(folder)
    shape = {"vocab_size": len(vocabulary), "hidden_size": 24, "num_hidden_layers": 2, "num_attention_heads": 2}
    shape |= {"intermediate_size": 32, "pad_token_id": 0}
    torch.manual_seed(0)
    if family == "layoutlm":
        model = LayoutLMModel(LayoutLMConfig(**shape))
    else:
        sizes = {"coordinate_size": 4, "shape_size": 4, "input_size": 32, "max_position_embeddings": 514}
        model = LayoutLMv3Model(LayoutLMv3Config(**shape, **sizes))
    model.save_pretrained(folder)
    return str(folder)
