"""The baseline of the ablation table: a linear BIO tagger on the frozen encoder's states.

It takes the same `train` and `extract` arguments as gc-studio, and writes JSON Lines.
"""

import argparse
import sys
from pathlib import Path

import msgspec
import torch

from core.batch import find_sources
from core.compositor.encoder import load_encoder
from core.export import export
from core.extraction.parsing import Style, learn_styles, parse
from core.given import read_given_documents
from core.json_lines import is_json_lines
from core.labels_file import read_labels
from core.layout.layout import Layout
from core.progress import silent
from core.reading.files import read_document
from core.schema import DEFAULT_ENCODER, DEFAULT_OCR, Key, Result, Settings, Value
from core.training.examples import resolve, shown


class Description(msgspec.Struct):
    keys: list[Key]
    styles: dict[str, Style]
    settings: Settings = msgspec.field(default_factory=Settings)


def states(layout):
    return torch.cat(list(load_encoder(DEFAULT_ENCODER).page_states(layout).values())).float()


def train(labels, output):
    keys, samples = read_labels(labels, DEFAULT_OCR, silent)
    examples, tags = [resolve(sample, keys) for sample in samples], []
    for example in examples:
        tags.append(torch.zeros(len(example.layout), dtype=torch.long))
        for at, key in enumerate(keys):
            for span in example.spans(key):
                tags[-1][list(span)], tags[-1][span[0]] = 2 * at + 2, 2 * at + 1
    inputs, targets = torch.cat([states(example.layout) for example in examples]), torch.cat(tags)
    torch.manual_seed(0)
    head = torch.nn.Linear(inputs.shape[1], 2 * len(keys) + 1)
    optimiser = torch.optim.AdamW(head.parameters(), 3e-3)
    balance = torch.bincount(targets, minlength=head.out_features).clamp(min=1) ** -0.5
    for _ in range(200):
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(head(inputs), targets, balance).backward()
        optimiser.step()
    description = msgspec.json.encode(Description(keys, learn_styles(keys, shown(keys, examples)))).decode()
    torch.save({"description": description, "head": head.state_dict()}, output)


class Tagger:
    def __init__(self, path):
        saved = torch.load(path, weights_only=True)
        self.template, self.head = msgspec.json.decode(saved["description"], type=Description), saved["head"]

    def extract(self, document, source):
        layout = Layout(document)
        sureness, tags = torch.nn.functional.linear(states(layout), **self.head).softmax(1).max(1)
        values = []
        for at, key in enumerate(self.template.keys):
            spans = []
            for piece, tag in enumerate(tags.tolist()):
                if tag == 2 * at + 2 and spans and spans[-1][-1] == piece - 1:
                    spans[-1].append(piece)
                elif tag in (2 * at + 1, 2 * at + 2):
                    spans.append([piece])
            if key.repeats == "one":
                spans = sorted(spans, key=lambda span: -sureness[span].sum())[:1]
            for span in spans:
                text, page = layout.text(span), layout.pieces[span[0]].page
                value = parse(text, key.kind, self.template.styles[key.name]).value
                values.append(Value(key.name, None, text, value, page=page, boxes=layout.displayed_boxes(span)))
        return Result(source, "ok", None, tuple(values))


def documents(paths):
    for source in find_sources(paths)[0]:
        path = Path(source)
        yield from read_given_documents(path) if is_json_lines(path) else [(source, read_document(path))]


def main(arguments):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["train", "extract"])
    parser.add_argument("file", type=Path, help="LABELS, or the trained tagger")
    parser.add_argument("paths", nargs="*")
    parser.add_argument("-o", "--output", type=Path, required=True)
    options = parser.parse_args(arguments)
    if options.command == "train":
        train(options.file, options.output)
    else:
        tagger = Tagger(options.file)
        export(
            (tagger.extract(document, name) for name, document in documents(options.paths)),
            tagger.template.keys,
            options.output,
        )


if __name__ == "__main__":
    main(sys.argv[1:])
