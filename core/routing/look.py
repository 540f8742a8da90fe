"""What a document looks like, in a few kilobytes: enough to route or group it without its file."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, islice

import msgspec
import numpy as np

from core.document import Document, Page
from core.layout.layout import Layout
from core.layout.wording import letters
from core.schema import Label, Sample

# Raise it with any change to what a look holds.
VERSION = 2
FIRST_PAGES = 3  # a cover sheet or two may come before the page that tells
_MOST_WORDS = 300
_LETTERHEAD_WORDS = 12
_GRID = 1000
# A telephone, tax or account number, however it is spaced, or the name in a web or mail address.
_NUMBER = re.compile(r"\d(?:[-./() ]{0,2}\d){5,}")
_ADDRESS = re.compile(r"(?:@|www\.|://(?!www\.))([\w-]{3,})\.\w")


@dataclass(frozen=True, slots=True)
class Sheet:
    """One page's words in reading order, without its figures. Places are in thousandths of the print's width."""

    words: tuple[str, ...]
    across: tuple[int, ...]
    down: tuple[int, ...]
    weights: tuple[int, ...]  # up to 100, for a word that is likely to be printed on every such page
    letterhead: tuple[str, ...]
    contacts: tuple[str, ...]  # the numbers and addresses that may be its sender's own


@dataclass(frozen=True, slots=True)
class Look:
    sheets: tuple[Sheet, ...]  # of the first pages that have words
    version: int = VERSION


def look_of(document: Document, pages: Sequence[int] | None = None) -> Look:
    numbers = range(len(document.pages)) if pages is None else pages
    return look_from(sheet_of(page_layout(document.pages[number])) for number in numbers)


def look_from(sheets: Iterable[Sheet]) -> Look:
    return Look(tuple(islice((sheet for sheet in sheets if sheet.words), FIRST_PAGES)))


def looks_of_samples(samples: Sequence[Sample]) -> tuple[Look, ...]:
    """Each sample's first marked page. What is marked on it changes from document to document, so it is left out."""
    looks = []
    for sample in samples:
        printed = [number for number, page in enumerate(sample.document.pages) if page.words]
        if (first := min((label.page for label in sample.labels), default=min(printed, default=None))) is not None:
            page = sample.document.pages[first]
            layout = page_layout(page)
            marked = _marked(layout, page, [label for label in sample.labels if label.page == first])
            looks.append(look_from([sheet_of(layout, marked)]))
    return tuple(looks)


def page_layout(page: Page) -> Layout:
    return Layout(Document((page,)))


def sheet_of(layout: Layout, marked: Collection[int] = ()) -> Sheet:
    """`marked` are pieces that belong to values."""
    found = [
        (index, word)
        for index, piece in enumerate(layout.pieces)
        if len(word := letters(piece.text)) > 1 and layout.token_at(index).type == "word"
    ]
    if not found:
        return Sheet((), (), (), (), (), ())
    in_segment = Counter(layout.segment_of[index] for index, _ in found)
    repeats = Counter(word for _, word in found)
    amounts = Counter(layout.line_of[token.start] for token in layout.tokens if token.type == "amount")

    def weight(index: int, word: str) -> int:
        # Sentences, words that recur down the page and words among several amounts are mostly this document's own.
        share = 1 / math.sqrt(in_segment[layout.segment_of[index]]) / repeats[word] ** 0.75
        return max(1, round(100 * share * (0.4 if amounts[layout.line_of[index]] > 1 else 1)))

    fixed = [(index, word) for index, word in found if index not in marked]
    if len(fixed) > _MOST_WORDS:
        fixed = fixed[: _MOST_WORDS * 3 // 4] + fixed[-_MOST_WORDS // 4 :]
    left, right = np.percentile(layout.boxes[:, 0], 2), np.percentile(layout.boxes[:, 2], 98)
    corners = layout.boxes[[index for index, _ in fixed], :2] - (left, layout.boxes[found[0][0], 1])
    across, down = np.rint(corners * _GRID / max(right - left, 1e-3)).astype(int).T.tolist()
    return Sheet(
        tuple(word for _, word in fixed),
        tuple(across),
        tuple(down),
        tuple(weight(index, word) for index, word in fixed),
        _letterhead(layout, found),
        _contacts(layout, marked, amounts),
    )


def _letterhead(layout: Layout, found: Sequence[tuple[int, str]]) -> tuple[str, ...]:
    """The words of the top lines, which are mostly the sender's name and address."""
    words: list[str] = []
    for _, line in islice(groupby(found, lambda entry: layout.line_of[entry[0]]), 5):
        if len(words) < _LETTERHEAD_WORDS // 2:
            words += [word for _, word in line if len(word) > 2]
    return tuple(dict.fromkeys(words))[:_LETTERHEAD_WORDS]


def _contacts(layout: Layout, marked: Collection[int], priced_lines: Collection[int]) -> tuple[str, ...]:
    contacts = []
    for segment in layout.segments:
        own = [i for i in segment if i not in marked and layout.token_at(i).type not in ("date", "time")]
        text = layout.text(own).casefold()
        contacts += _ADDRESS.findall(text)
        if layout.line_of[segment.start] not in priced_lines:
            contacts += [re.sub(r"\D", "", number) for number in _NUMBER.findall(text)]
    distinct = tuple(dict.fromkeys(contacts))
    return distinct if len(distinct) <= 24 else distinct[:12] + distinct[-12:]


def _marked(layout: Layout, page: Page, labels: Sequence[Label]) -> set[int]:
    x, y = ((layout.boxes[:, :2] + layout.boxes[:, 2:]) / 2).T
    inside = np.zeros(len(layout), bool)
    for box in (page.to_upright(box) for label in labels for box in label.boxes):
        inside |= (box.x0 <= x) & (x <= box.x1) & (box.y0 <= y) & (y <= box.y1)
    return set(np.flatnonzero(inside).tolist())


def encode_look(look: Look) -> bytes:
    return msgspec.msgpack.encode(look)


def decode_look(content: bytes) -> Look | None:
    """None if another version made it: take the look again from the document."""
    try:
        look = msgspec.msgpack.decode(content, type=Look)
    except msgspec.DecodeError:
        return None
    return look if look.version == VERSION else None
