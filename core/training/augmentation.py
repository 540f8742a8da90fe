"""Makes one sample behave like many, by changing what changes between real documents of one layout."""

import string
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.document import TICKED, UNTICKED, Box
from core.layout.layout import Layout
from core.layout.pieces import Piece
from core.training.examples import Example, Mark


class Variant(NamedTuple):
    example: Example
    origins: list[int]  # for each piece, the one it was made from, whose encoder state can stand in for its own


def vary(
    example: Example, random: Random, blank: Sequence[str] = (), constant: frozenset[str] = frozenset()
) -> Variant:
    """A copy with other values, fewer rows, OCR slips and shifted blocks.

    The keys in `blank` are left empty. Those in `constant` keep their text.
    """
    layout = example.layout
    gone, rises = _blanked(example, blank, random)
    gone |= _dropped_rows(example, random)
    texts = [piece.text for piece in layout.pieces]
    for mark in example.marks:
        if mark.key not in constant and random.random() < 0.7:
            for index in mark.span:
                if layout.token_at(index).type not in ("date", "time"):
                    texts[index] = _other_text(texts[index], layout.token_at(index).type == "word", random)
    for index, text in enumerate(texts):
        if text.isalpha() and len(text) > 3 and random.random() < 0.04:
            at = random.randrange(len(text))
            texts[index] = text[:at] + random.choice(string.ascii_lowercase) + text[at + 1 :]
    gone |= _shortened(example, constant, random)

    kept = [index for index in range(len(layout)) if index not in gone]
    drops = (np.array(_line_drops(layout, random))[layout.line_of] - rises).tolist()
    pieces = [_moved(layout.pieces[index], texts[index], drops[index]) for index in kept]
    varied = Layout(layout.document, pieces)
    origins = [kept[position] for position in varied.order]
    new_index = {origin: index for index, origin in enumerate(origins)}
    spans = [tuple(new_index[index] for index in mark.span if index in new_index) for mark in example.marks]
    marks = tuple(Mark(mark.key, span, mark.row) for mark, span in zip(example.marks, spans, strict=True) if span)
    return Variant(replace(example, layout=varied, marks=marks), origins)


def variants(examples: Sequence[Example], count: int, random: Random) -> list[list[Variant]]:
    """`count` copies of each example. Between them, they leave each field blank in turn."""
    texts = defaultdict(list)
    for example in examples:
        for mark in example.marks:
            texts[mark.key].append(example.layout.text(mark.span))
    constant = frozenset(key for key, seen in texts.items() if len(seen) > 1 and len(set(seen)) <= len(seen) / 2)
    copies = []
    for example in examples:
        fields = sorted({mark.key for mark in example.marks if mark.row is None})
        random.shuffle(fields)
        copies.append([vary(example, random, fields[turn :: max(count, 4)], constant) for turn in range(count)])
    return copies


def _blanked(example: Example, keys: Sequence[str], random: Random) -> tuple[set[int], NDArray[np.floating]]:
    """The pieces that go, and how far each other piece rises to close a gap."""
    layout, boxes = example.layout, example.layout.boxes
    gone, rises = set[int](), np.zeros(len(layout))
    marked = {index for mark in example.marks for index in mark.span}
    for first, *rest in (mark.span for mark in example.marks if mark.key in keys):
        gone.update((first, *rest))
        line, last = layout.lines[layout.line_of[first]], max((first, *rest))
        entry = range(layout.segments[layout.segment_of[max(first - 1, line.start)]].start, last + 1)
        if last in line and marked.intersection(entry) <= gone and random.random() < 0.5:
            # Its caption goes too, and the entries under it move up into its place.
            gone.update(entry)
            later = np.arange(line.stop, layout.pages[layout.pieces[first].page].stop)
            spans = layout.segment_boxes[layout.segment_of[later]]
            under = later[(spans[:, 2] > boxes[entry.start, 0]) & (spans[:, 0] < boxes[last, 2])]
            tops = np.append(boxes[first, 1], boxes[under, 1])
            block = under[np.maximum.accumulate(np.diff(tops)) < 2.5 * layout.heights[first]]
            rises[block] += boxes[block[:1], 1].sum() - boxes[first, 1]
    return gone, rises


def _dropped_rows(example: Example, random: Random) -> set[int]:
    lines: dict[int, set[int]] = defaultdict(set)
    for mark in example.marks:
        if mark.row is not None:
            lines[mark.row].update(example.layout.line_of[list(mark.span)])
    rows = sorted(lines)[:-1] if example.partial_rows else sorted(lines)
    dropped = random.sample(rows, random.randrange(len(rows))) if rows else []
    fields = {index for mark in example.marks if mark.row not in dropped for index in mark.span}
    return {index for row in dropped for line in lines[row] for index in example.layout.lines[line]} - fields


def _shortened(example: Example, constant: frozenset[str], random: Random) -> set[int]:
    """The last word of some longer texts."""
    layout, gone = example.layout, set[int]()
    for mark in example.marks:
        last = layout.token_at(mark.span[-1])
        several = layout.line_of[mark.span[0]] <= layout.line_of[last.start - 1] == layout.line_of[last.start]
        if (
            mark.key not in constant
            and last.type == "word"
            and several
            and last.start > mark.span[0]
            and random.random() < 0.3
        ):
            gone.update(range(last.start, last.stop))
    return gone


def _other_text(text: str, is_word: bool, random: Random) -> str:
    if text in (TICKED, UNTICKED):
        return random.choice((TICKED, UNTICKED))
    if not text.isalpha():
        return "".join(random.choice(string.digits) if c.isdecimal() else c for c in text)
    if not is_word:
        return text  # a code's prefix or a currency
    word = "".join(random.choices(string.ascii_lowercase, k=random.randint(4, 9)))
    return word.upper() if text.isupper() else word.title() if text.istitle() else word


def _line_drops(layout: Layout, random: Random) -> list[float]:
    """How far each line moves down when blocks above it grow."""
    drops, drop = [], 0.0
    bottom = 0.0
    for line in layout.lines:
        top, height = layout.boxes[line, 1].min(), layout.heights[line.start]
        if top - bottom > height and random.random() < 0.15:
            drop += random.uniform(0, 4) * height
        bottom = layout.boxes[line, 3].max()
        drops.append(float(drop))
    return drops


def _moved(piece: Piece, text: str, drop: float) -> Piece:
    box = piece.box
    return piece._replace(text=text, box=Box(box.x0, box.y0 + drop, box.x1, box.y1 + drop))
