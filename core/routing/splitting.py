"""Where the documents of one file begin. In doubt the pages stay together, and the clerk is told."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import combinations, pairwise, takewhile
from typing import Literal, NamedTuple, get_args

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from core.routing.index import SheetIndex
from core.routing.likeness import ALIKE, ONE_SENDER, RELATED, same_layout, same_sender
from core.routing.look import FIRST_PAGES, Sheet
from core.routing.survey import TOP_LINES, Captioned, Survey

Verdict = Literal["goes on", "may begin", "begins"]
_VERDICTS = get_args(Verdict)
_HEAD_LINES = 25
_LINES_APART = 4  # how far a caption may move between two documents of one layout
_CAPTION = 30  # letters; more make a sentence
_LAST_PAGES = 6  # in which a document's totals are looked for, since terms may follow them
_SAME_FORM = 0.65  # a likeness at which nearly the whole page recurs
_SLIPS = 2  # misread characters in one figure
_MOST_NAMED = 5


class Part(NamedTuple):
    pages: tuple[int, ...]
    doubt: str | None = None  # why it may be more than one document


class _Changes(NamedTuple):
    """What differs, under the same caption, from a first page."""

    in_head: list[Captioned]  # numbers and dates
    beyond_misreading: list[Captioned]
    totals: bool


def split_pages(pages: Sequence[Survey], taught: Callable[[Sheet], bool]) -> list[Part]:
    """`taught` says whether a page looks like the first of some template's samples."""
    cuts: list[int] = []
    doubts: set[int] = set()
    so_far: list[int] = []  # the printed pages of the document under way
    openings: SheetIndex[None] = SheetIndex()  # a first page of this file is as good as a sample

    def known(sheet: Sheet) -> bool:
        return taught(sheet) or any(same_layout(other, sheet) >= ALIKE for _, other in openings.nearest(sheet, 4))

    for at in (at for at, page in enumerate(pages) if page.sheet.words):
        page, earlier = pages[at], [pages[own] for own in so_far]
        verdict = _judge(earlier, page, known) if earlier else "goes on"
        if verdict != "goes on" and so_far[-1] in doubts and _is_next_of_its_kind(earlier[-1], page):
            cuts.append(so_far[-1])  # so that was a first page too
            verdict = "begins"
        if verdict == "may begin":
            doubts.add(at)
        elif verdict == "begins":
            openings.add(None, earlier[0].sheet)
            cuts.append(at)
            so_far = []
        so_far.append(at)
    return [
        part._replace(doubt=_doubt([page for page in part.pages[1:] if page in doubts]))
        for part in parts_at(cuts, len(pages))
    ]


def parts_at(cuts: Sequence[int], count: int) -> list[Part]:
    """`cuts` are the pages, counted from 0, on which a new document begins."""
    edges = sorted({0, count, *(cut for cut in cuts if 0 < cut < count)})
    return [Part(tuple(range(start, stop))) for start, stop in pairwise(edges)]


def _judge(earlier: Sequence[Survey], page: Survey, known: Callable[[Sheet], bool]) -> Verdict:
    covers = sum(1 for _ in takewhile(_is_a_cover, earlier[: FIRST_PAGES - 1]))
    likeness, like = max((same_layout(own.sheet, page.sheet), at) for at, own in enumerate(earlier[: covers + 1]))
    verdict = _after_its_like(earlier[like:], page, likeness) if likeness >= RELATED else "goes on"
    if likeness >= ALIKE or verdict == "begins":
        return verdict
    return max(verdict, _after_another(earlier, page, known), key=_VERDICTS.index)


def _is_next_of_its_kind(before: Survey, page: Survey) -> bool:
    likeness = same_layout(before.sheet, page.sheet)
    return likeness >= ALIKE and _after_its_like([before], page, likeness) == "begins"


def _after_its_like(earlier: Sequence[Survey], page: Survey, likeness: float) -> Verdict:
    """For a page laid out like the first: a repeated header keeps its figures, and a new document changes them."""
    first, last = earlier[0], earlier[-1]
    changes = _changes(first, page)
    new_code = any(figure.kind == "code" and figure.line < TOP_LINES for figure in changes.beyond_misreading)
    more_to_come = last.number is not None and last.number < (last.count or 0)
    if page.number not in (None, 1) or (page.number is None and more_to_come):
        # A print run may number the pages of all its documents together, and a page may be missing.
        return "may begin" if new_code and likeness >= ALIKE else "goes on"
    if page.number == 1:
        if more_to_come and page.scanned and not changes.beyond_misreading:
            return "may begin"
        return "begins" if likeness >= ALIKE or changes.in_head else "goes on"
    own_date = bool(page.dates and first.dates) and page.dates.isdisjoint(first.dates)
    if changes.totals and (changes.in_head or own_date):
        return "begins"
    follows_totals = _is_a_bill(page) and _is_settled(earlier, page)
    if likeness < ALIKE:
        return "may begin" if follows_totals or new_code else "goes on"
    is_a_copy = bool(page.amounts) and _mostly_equal(page.amounts, first.amounts) and page.dates == first.dates
    if changes.beyond_misreading or is_a_copy or (changes.in_head and follows_totals):
        return "begins"
    # A form that is filled in anew may have no number, date or total in its head.
    same_form = likeness >= _SAME_FORM and not _is_a_bill(first)
    return "may begin" if changes.in_head or changes.totals or follows_totals or same_form else "goes on"


def _changes(first: Survey, page: Survey) -> _Changes:
    pairs = _pairs(first, page)
    changed = [
        (old, new)
        for old, new in pairs
        # One may hold the other where a neighbour runs into it.
        if not (first.prints(new.text) or page.prints(old.text) or old.text in new.text or new.text in old.text)
    ]
    distances = {
        new.text: (Levenshtein.distance(old.text, new.text), new)
        for old, new in changed
        if new.kind != "amount" and new.line < _HEAD_LINES and abs(old.line - new.line) <= _LINES_APART
    }
    in_head = [new for _, new in distances.values()]
    # OCR gets a digit wrong here and there. It seldom does so in most figures, or several times in one.
    kept = {new.text for old, new in pairs if old.text == new.text}
    misread = (first.scanned or page.scanned) and len(in_head) <= max(len(kept), 1)
    beyond = [new for distance, new in distances.values() if not misread or distance > _SLIPS]
    totals = sum(new.kind == "amount" for _, new in pairs) > 1 and any(new.kind == "amount" for _, new in changed)
    return _Changes(in_head, beyond, totals)


def _after_another(earlier: Sequence[Survey], page: Survey, known: Callable[[Sheet], bool]) -> Verdict:
    """For a page of another layout: more rows, terms or a form go on, and another sender's bill does not."""
    first, last = earlier[0], earlier[-1]
    if page.number not in (None, 1) or (all(map(_is_a_cover, earlier)) and not known(first.sheet)):
        return "goes on"
    belongs = same_sender(first.sheet, page.sheet) >= ONE_SENDER or _cites(page, first)
    numbered = page.number == 1 or (last.count is not None and last.number == last.count)
    ended = numbered or _is_settled(earlier, page) or all(map(_is_a_cover, earlier))  # a form has no totals
    # A last page, with its table and totals, can be much like a sample that has only one page.
    if known(page.sheet):
        signs = [page.has_head or numbered, bool(page.dates), ended, not belongs]
        if sum(signs) >= 3:
            return "begins"
        if (ended and page.dates) or (not belongs and sum(signs) == 2):
            return "may begin"
    if not page.amounts and page.number is None and not all(map(_is_a_cover, earlier)):
        return "goes on"  # a form or a letter enclosed with a bill
    if not _is_a_bill(page) or (belongs and page.number is None and page.dates & first.dates):
        return "goes on"
    if numbered and len(page.amounts) > 1 and not belongs:
        return "begins"
    return "may begin" if ended else "goes on"


def _is_a_cover(page: Survey) -> bool:
    return len(page.amounts) < 2


def _is_a_bill(page: Survey) -> bool:
    """Whether it could be the first page of a bill."""
    named = {figure.kind for figure in page.captioned if figure.line < _HEAD_LINES}
    opens = page.has_head or page.number == 1
    return opens and bool(page.dates) and (len(page.amounts) > 1 or named >= {"code", "date"})


def _is_settled(earlier: Sequence[Survey], page: Survey) -> bool:
    """Whether the earlier pages reached their totals, and did not just carry a sum over to this page."""
    for own in earlier[-_LAST_PAGES:]:
        if any(f.kind == "amount" and len(f.caption) < _CAPTION and not page.prints(f.text) for f in own.captioned):
            return True
        cents = {int(digits) for text in own.amounts if (digits := "".join(filter(str.isdecimal, text))[:18])} - {0}
        if len(cents) < 60 and any(net + tax == max(cents) for net, tax in combinations(cents, 2)):
            return True
    return False


def _cites(page: Survey, first: Survey) -> bool:
    """Whether it repeats a number from the first page's head, as an enclosure does."""
    return any(
        f.kind == "code" and len(f.text) > 5 and f.line < _HEAD_LINES and page.prints(f.text) for f in first.captioned
    )


def _pairs(first: Survey, page: Survey) -> list[tuple[Captioned, Captioned]]:
    """The figures of one kind that have the same caption, once, on both pages."""

    def single(survey: Survey) -> list[Captioned]:
        counts = Counter(figure[:2] for figure in survey.captioned)
        return [figure for figure in survey.captioned if counts[figure[:2]] == 1]

    olds = single(first)
    return [
        (old, new)
        for new in single(page)
        for old in olds
        if old.kind == new.kind and fuzz.ratio(old.caption, new.caption, score_cutoff=85)
    ]


def _mostly_equal(one: frozenset[str], other: frozenset[str]) -> bool:
    return len(one & other) >= 0.8 * len(one | other)


def _doubt(pages: Sequence[int]) -> str | None:
    if not pages:
        return None
    named = ", ".join(str(page + 1) for page in pages[:_MOST_NAMED]) + (" and more" if pages[_MOST_NAMED:] else "")
    return f"Another document may begin on page {named}."
