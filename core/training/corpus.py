"""The pages that pre-training learns from, and the lessons made of them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import numpy as np
from torch import Tensor

from core.batch import find_documents
from core.compositor.encoder import Encoder
from core.compositor.matchers import Answers, answers
from core.compositor.prompts import Prompt, encode_names
from core.compositor.source import Sheet, sheets
from core.document import Box, Document
from core.errors import UnreadableFile
from core.given import read_given_documents
from core.layout.layout import Layout, Span
from core.layout.pieces import cut
from core.progress import Progress
from core.reading.files import read_document
from core.training.lessons import Lesson
from core.training.pretext import INSTRUCTIONS, TASKS
from core.training.synthetic import Field, generate

NAMED_KEYS = "named keys"
_WORDS = range(5, 513)  # as in the paper, emptier and fuller pages are passed over
_PAGES_AT_ONCE = 32


@dataclass
class Entry:
    """One page. The encoder is frozen, so its states are computed once."""

    document: Document
    states: Tensor  # in the order of `cut`
    fields: tuple[Field, ...] = ()
    views: dict[tuple[bool, bool], tuple[Sheet, list[int], Answers]] = field(default_factory=dict)


class Corpus:
    def __init__(self, encoder: Encoder, folders: Sequence[Path], generated: range, progress: Progress) -> None:
        made = [generate(seed) for seed in generated]
        pages = [
            *((page, ()) for page in _pages_in(folders, encoder, progress)),
            *((m.document, m.fields) for m in made),
        ]
        self.entries: list[Entry] = []
        for start in range(0, len(pages), _PAGES_AT_ONCE):
            progress("Encoding pages", start / len(pages))
            batch = pages[start : start + _PAGES_AT_ONCE]
            layouts = [_layout(document, grouped=False) for document, _ in batch]
            states = encoder.states([encoder.passage(layout, 0) for layout in layouts])
            for (document, fields), layout, own in zip(batch, layouts, states, strict=True):
                self.entries.append(Entry(document, own[np.argsort(layout.order)], fields))

        progress("Encoding names", None)
        names = {name for entry in self.entries for own in entry.fields for name in (own.key.name, *own.names)}
        texts = [*INSTRUCTIONS, *sorted(names)]
        self._names = dict(zip(texts, encode_names(encoder, texts), strict=True))

    def lesson(self, entry: Entry, tasks: Sequence[str], random: Random) -> Lesson:
        """One prompt for each of the geometric `tasks`, or every field's name for NAMED_KEYS alone."""
        if tasks[0] == NAMED_KEYS:
            return self._named_lesson(entry, random)
        layout = _layout(entry.document, grouped=False)
        questions = [TASKS[task](layout, layout.pages[0], random) for task in tasks]
        prompts = [Prompt(self._names[question.instruction], anchors=question.anchors) for question in questions]
        right = answers(layout, layout.pages[0], [question.answer for question in questions])
        return Lesson(sheets(layout)[0], entry.states[layout.order], prompts, right)

    def _named_lesson(self, entry: Entry, random: Random) -> Lesson:
        view = grouped, captioned = random.random() < 0.3, random.random() < 0.3
        if view not in entry.views:
            entry.views[view] = _view(entry, grouped, captioned)
        sheet, order, right = entry.views[view]
        untyped = random.random() < 0.4  # people often leave every field's kind as text
        prompts = []
        for own in entry.fields:
            # The plainest names come first, and are the ones most often used.
            name = self._names[random.choice((own.key.name, *own.names[: random.choice((2, 8, None, None))]))]
            if random.random() < 0.15:  # a group may be called after any of its members
                name = name._replace(group=self._names[random.choice(entry.fields).key.name].words[-2:])
            prompts.append(Prompt(name, "text" if untyped else own.key.kind, own.key.repeats, captioned))
        return Lesson(sheet, entry.states[order], prompts, right)


def _pages_in(folders: Sequence[Path], encoder: Encoder, progress: Progress) -> Iterator[Document]:
    for document in _documents_in(folders, progress):
        for page in encoder.illustrated(document).pages:
            if len(page.words) in _WORDS:
                yield Document((page,))


def _documents_in(folders: Sequence[Path], progress: Progress) -> Iterator[Document]:
    for folder in folders:
        for listing in sorted([*folder.rglob("*.jsonl"), *folder.rglob("*.jsonl.gz")]):
            with suppress(UnreadableFile):  # such as a LABELS file, whose documents are found beside it
                yield from (document for _, document in read_given_documents(listing))
        paths = find_documents([folder])
        for done, path in enumerate(paths):
            progress("Reading documents", done / len(paths))
            with suppress(UnreadableFile):  # one page more or less makes no difference here
                yield read_document(path)


def _layout(document: Document, grouped: bool, regrouped: dict[int, int | None] | None = None) -> Layout:
    pieces, regrouped = cut(document), regrouped or {}
    return Layout(
        document, [p._replace(group=regrouped.get(at, p.group) if grouped else None) for at, p in enumerate(pieces)]
    )


def _view(entry: Entry, grouped: bool, captioned: bool) -> tuple[Sheet, list[int], Answers]:
    """The page with or without another OCR's line numbers, and its values with or without their captions."""
    pieces = cut(entry.document)
    centres = np.array([piece.box.centre for piece in pieces])

    def inside(boxes: Sequence[Box]) -> list[int]:
        held = [np.flatnonzero(((centres >= box[:2]) & (centres <= box[2:])).all(axis=1)) for box in boxes]
        return list(dict.fromkeys(int(index) for indices in held for index in indices))

    values = [
        [
            inside((*caption, *value) if captioned else value)
            for value, caption in zip(own.values, own.captions, strict=True)
        ]
        for own in entry.fields
    ]
    joined = {index: pieces[value[-1]].group for own in values for value in own for index in value if captioned}
    layout = _layout(entry.document, grouped, joined)
    position = np.argsort(layout.order)
    spans: list[list[Span]] = [[tuple(sorted(position[value].tolist())) for value in own if value] for own in values]
    return sheets(layout)[0], layout.order, answers(layout, layout.pages[0], spans)
