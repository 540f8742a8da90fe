"""Words from a PDF's glyphs, by where they stand: the file's own spaces and order say little."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from core.document import Box, Page, Word
from core.reading.glyphs import Glyph, Run

# In ems.
_GAP = 0.16  # parts two words
_GAP_WITH_SPACE = 0.05  # the same where the file has a space; a space that takes up less room is a stray
_GAPS = {False: _GAP, True: _GAP_WITH_SPACE}
_OVERLAP = 0.2  # two runs that overlap by more are different cells, not one word
_DOUBLE = 0.1  # a character repeated within this distance imitates bold
_SAME_BASELINE = 0.15
_WATERMARK = 2.5  # slanted print this many times the usual size

_RIGHT_TO_LEFT = "R", "AL"  # Hebrew and Arabic
_LEFT_TO_RIGHT = re.compile(r"[\dA-Za-z]+(?:[.,/-]\d+)*|.")  # stretches that keep their order in any script


class _Part(NamedTuple):
    run: Run
    glyphs: list[Glyph]


def main_direction(runs: list[Run]) -> int:
    """The angle at which most of the text runs."""
    counts: Counter[int] = Counter()
    for run in runs:
        counts[run.angle] += len(run.glyphs)
    return max(counts, key=counts.__getitem__, default=0)


def build_words(runs: list[Run], page: Page) -> list[Word]:
    """The words on the upright `page`."""
    if not runs:
        return []
    largest = _WATERMARK * median(run.size for run in runs)
    runs = [run for run in runs if run.size < largest or not 10 < (run.angle - page.angle) % 90 < 80]
    return [_word(part, page) for line in _lines(runs) for part in _join(_without_doubles(line))]


def _lines(runs: list[Run]) -> Iterator[list[Run]]:
    line: list[Run] = []
    for run in sorted(runs, key=lambda run: (run.angle, run.baseline)):
        if line and (run.angle != line[0].angle or run.baseline - line[0].baseline > _SAME_BASELINE * run.size):
            yield line
            line = []
        line.append(run)
    yield line


def _without_doubles(line: list[Run]) -> list[_Part]:
    seen: list[tuple[float, float, list[Glyph]]] = []  # with their first and last starts
    parts = []
    for run in line:
        near, starts = _DOUBLE * run.size, [glyph.start for glyph in run.glyphs]
        first, last = min(starts), max(starts)
        glyphs = run.glyphs
        if beneath := [old for low, high, olds in seen if low <= last + near and first - near <= high for old in olds]:
            places = defaultdict(list)
            for old in beneath:
                places[old.text].append(old.start)
            fresh = [glyph for glyph in glyphs if all(abs(glyph.start - x) > near for x in places[glyph.text])]
            # A few matches are chance, where the texts of two cells overlap.
            glyphs = glyphs if 2 * len(fresh) > len(glyphs) else fresh
        if glyphs:
            seen.append((first, last, glyphs))
            parts.append(_Part(run, sorted(glyphs, key=lambda glyph: glyph.start) if _backwards(glyphs) else glyphs))
    return parts


def _backwards(glyphs: list[Glyph]) -> bool:
    return glyphs[-1].start < glyphs[0].start


def _join(parts: list[_Part]) -> list[_Part]:
    """Cuts each run at its gaps. A run's first word may continue the last word of another."""
    words: list[_Part] = []
    ends: list[_Part] = []
    for run, glyphs in sorted(parts, key=lambda part: part.glyphs[0].start):
        first, *others = _split(glyphs, run.size)
        ends = [end for end in ends if first[0].start - end.glyphs[-1].end < _GAP * run.size]
        word = next((end for end in reversed(ends) if _touch(end.glyphs[-1], first[0], run.size)), None)
        if word:
            word.glyphs.extend(first)
            ends = [end for end in ends if end is not word]
        else:
            words.append(word := _Part(run, first))
        words += [_Part(run, other) for other in others]
        ends.append(words[-1] if others else word)
    return words


def _split(glyphs: list[Glyph], size: float) -> list[list[Glyph]]:
    gaps = [after.start - before.end for before, after in pairwise(glyphs) if not after.after_space]
    tracking = median(gaps) if len(gaps) > 2 else 0  # l e t t e r - s p a c i n g
    tracking = tracking if 0 < tracking < 0.5 * size else 0
    cuts = [
        index
        for index, (before, after) in enumerate(pairwise(glyphs), 1)
        if after.start - before.end - tracking > _GAPS[after.after_space] * size or after.start < before.start - size
    ]
    return [glyphs[first:last] for first, last in pairwise([0, *cuts, len(glyphs)])]


def _touch(before: Glyph, after: Glyph, size: float) -> bool:
    return -_OVERLAP * size < after.start - before.end <= _GAPS[after.after_space] * size


def _word(part: _Part, page: Page) -> Word:
    run, glyphs = part
    start, end = glyphs[0].start, max([glyph.end for glyph in glyphs])
    text = unicodedata.normalize("NFC", "".join([glyph.text for glyph in glyphs]))
    starts = [glyph.start for glyph in glyphs]
    if not text.isascii() and any(unicodedata.bidirectional(letter) in _RIGHT_TO_LEFT for letter in text):
        text, starts = "".join(reversed(_LEFT_TO_RIGHT.findall(text))), []
    box = run.box(start, end)
    if not (run.angle or page.angle):
        return Word(text, box, starts=tuple(starts) if len(starts) == len(text) else ())
    box = page.to_upright(box)
    if run.angle != page.angle:
        return Word(text, box)
    if run.angle % 90:  # turning a slanted box there and back has swollen it
        (x, y), across, down = box.centre, (end - start) / 2, run.size / 2
        box = Box(x - across, y - down, x + across, y + down)
    return Word(text, box, starts=tuple(box.x0 + x - start for x in starts) if len(starts) == len(text) else ())
