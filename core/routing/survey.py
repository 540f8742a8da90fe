"""What one page says about its place in a file: its page number, its codes, dates and amounts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.document import Document, Page
from core.layout.layout import Layout
from core.layout.wording import letters
from core.routing.look import Sheet, page_layout, sheet_of

_PAGE = (
    r"page|pg|seite|blatt|p[aá]gina|p[aá]g|pagin[aă]|blad|stron[aie]|str|stran[ak]?|str[aá]nka|sida|sid|side|sivu|"
    r"oldal|sayfa|trang|halaman|hal|стр|страница|сторінка|σελίδα"
)
_OF = r"/|of|von|de|sur|di|van|z|ze|av|af|od|din|dari|из|з|από"
_NUMBERED = re.compile(
    rf"\b(?:{_PAGE})\W{{0,3}}(?:n[or]\W{{0,3}})?(\d{{1,3}})(?:\s*(?:{_OF})\s*(\d{{1,3}}))?(?![\d.,/-])"
)
_BARE = re.compile(rf"(\d{{1,2}})\s*(?:{_OF})\s*(\d{{1,2}})|- ?(\d{{1,2}}) ?-")
TOP_LINES = 12
_EDGE_LINES = 4  # at the top and at the bottom, where page numbers are printed
_KINDS = {"code": "code", "integer": "code", "date": "date", "amount": "amount"}


class Captioned(NamedTuple):
    """A figure under or after a caption of its own, such as the invoice number or the total."""

    kind: str
    caption: str
    text: str
    line: int


@dataclass(frozen=True, slots=True)
class Survey:
    sheet: Sheet
    number: int | None  # as printed
    count: int | None  # the 3 of "Page 1 of 3"
    captioned: tuple[Captioned, ...]
    codes: frozenset[str]
    dates: frozenset[str]
    amounts: frozenset[str]
    scanned: bool
    has_head: bool  # addresses, numbers or dates come before the amounts, as on a first page

    def prints(self, text: str) -> bool:
        return text in self.codes or text in self.dates or text in self.amounts


def survey_pages(document: Document) -> list[Survey]:
    return [survey_page(page) for page in document.pages]


def survey_page(page: Page) -> Survey:
    layout = page_layout(page)
    texts = [re.sub(r"\W", "", text).upper() for text in layout.token_texts]

    def of_type(*types: str) -> frozenset[str]:
        return frozenset(text for text, token in zip(texts, layout.tokens, strict=True) if token.type in types)

    return Survey(
        sheet_of(layout),
        *_page_number(layout),
        tuple(_captioned(layout, texts)),
        frozenset(filter(_is_code, of_type("code", "integer"))),
        of_type("date"),
        of_type("amount"),
        page.origin != "text",
        _has_head(layout, texts),
    )


def _has_head(layout: Layout, texts: list[str]) -> bool:
    lines: dict[str, list[int]] = defaultdict(list)  # by type
    for token, text in zip(layout.tokens, texts, strict=True):
        if token.type == "word" or _is_code(text):
            lines[_KINDS.get(token.type, token.type)].append(layout.line_of[token.start])
    # One amount may be the sum due, which some print beside the date.
    end = lines["amount"][1] if len(lines["amount"]) > 1 else len(layout.lines)
    coded = {line for line in lines["code"] if line < end}.intersection(lines["word"])
    dated = min(lines["date"], default=end) < end
    return min(coded, default=end) < min(end, TOP_LINES) and len(coded) + dated > 1


def _is_code(text: str) -> bool:
    return sum(map(str.isdecimal, text)) >= 3


def _page_number(layout: Layout) -> tuple[int | None, int | None]:
    lines = [layout.text(line).casefold() for line in layout.lines]
    edges = {*range(_EDGE_LINES), *range(len(lines) - _EDGE_LINES, len(lines))}
    for at, line in enumerate(lines):
        # Away from the edges a sentence may refer to another page, so only "Page 2 of 3" or "Page: 2" counts.
        if (match := _NUMBERED.search(line)) and (at in edges or match[2] or ":" in match[0]):
            number, count = int(match[1]), int(match[2] or 0)
            if 0 < number <= (count or number):
                return number, count or None
    for segment in layout.segments:
        if layout.line_of[segment.start] in (0, len(lines) - 1) and (match := _BARE.fullmatch(layout.text(segment))):
            number, count = int(match[1] or match[3]), int(match[2] or 0)
            if 0 < number <= (count or number):
                return number, count or None
    return None, None


def _captioned(layout: Layout, texts: list[str]) -> Iterator[Captioned]:
    tokens, boxes = layout.tokens, layout.token_boxes
    lines = layout.line_of[[token.start for token in tokens]]
    segments = layout.segment_of[[token.start for token in tokens]]
    priced = Counter(line for line, token in zip(lines, tokens, strict=True) if token.type == "amount")
    worded = np.array([token.type == "word" for token in tokens], bool)
    wording = [""] * len(layout.segments)
    for at in np.flatnonzero(worded).tolist():
        wording[segments[at]] += letters(texts[at])
    recurring = {text for text, count in Counter(wording).items() if count > 2}
    for at, token in enumerate(tokens):
        kind = _KINDS.get(token.type)
        if not kind or (kind == "code" and not _is_code(texts[at])) or priced[lines[at]] > 1:
            continue  # several amounts make a table's row
        before = at - 1 - (at > 1 and tokens[at - 1].type == "mark")
        captions = [before] if before >= 0 and worded[before] and lines[before] == lines[at] else []
        if kind != "amount":
            above = (lines < lines[at]) & (boxes[:, 0] < boxes[at, 2]) & (boxes[at, 0] < boxes[:, 2])
            above &= boxes[at, 1] - boxes[:, 3] < 2 * layout.heights[token.start]
            captions += [over for over in np.flatnonzero(above)[-1:] if worded[over]]
        names = [wording[segments[caption]] for caption in captions]
        if not recurring.intersection(names):
            yield from (Captioned(kind, name, texts[at], int(lines[at])) for name in names)
