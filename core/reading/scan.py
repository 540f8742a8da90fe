"""A picture of a page read by OCR."""

from dataclasses import replace
from itertools import pairwise
from statistics import fmean, median

import numpy as np

from core.document import Box, Page, Word
from core.reading.detection import find_lines
from core.reading.engines import Engine
from core.reading.strip_words import print_share, split_words, strip_ink, unexplained_print
from core.reading.strips import Character, Line, cut_strip, mean_score, read_strip

_LEGIBLE = 0.5
_SURE = 0.9
_FILL = 0.5  # print that fills less of its strip's height is widened to make up for it
_CROWDED = 0.3  # characters closer than this many strip heights leave CTC no room between two that are alike


def read_scan(engine: Engine, picture: np.ndarray, angle: float | None = None) -> Page:
    """The page in the picture's pixels. `angle` says how the print is turned, if that is known."""
    lines, angle = find_lines(engine, picture, angle)
    page = Page(float(picture.shape[1]), float(picture.shape[0]), angle=angle, origin="ocr")
    usual_height = median(line.height for line in lines) if lines else 0
    words: list[Word] = []
    unread: list[Box] = []
    # Recognisers are quickest on a strip as wide as the last one.
    read = {
        line: _read_line(engine, picture, line) for line in sorted(lines, key=lambda line: line.length / line.height)
    }
    for line, ink, characters in map(read.__getitem__, lines):
        if _slant(line, page) > 45 and mean_score(characters) < _SURE:  # a margin note may run up or down
            turned = _read_line(engine, picture, line._replace(angle=line.angle + 180))
            if mean_score(turned[2]) > mean_score(characters):
                line, ink, characters = turned
        if mean_score(characters) >= _LEGIBLE:
            words += [_place(word, ink, line, page) for word in split_words(ink, characters)]
        # Stamps are slanted, and logos and signatures large.
        if _slant(line, page) < 4 and 0.6 < line.height / usual_height < 1.7 and _is_whole(line, page):
            unread += [_place(Word("", box), ink, line, page).box for box in unexplained_print(ink, characters)]
    return replace(page, words=tuple(words), unread=tuple(unread))


def _read_line(engine: Engine, picture: np.ndarray, line: Line) -> tuple[Line, np.ndarray, list[Character]]:
    """The line, its strip's ink and what that says."""
    height = engine.strip_height
    strip = cut_strip(picture, line, height)
    ink = strip_ink(strip)
    stretch = min(1.3, max(1.0, _FILL / (print_share(ink) or 1)))
    if stretch > 1:
        strip = cut_strip(picture, line, height, stretch)
        ink = strip_ink(strip)
    characters = read_strip(engine, strip)
    figures = [after.x - before.x for before, after in pairwise(characters) if (before.text + after.text).isdigit()]
    if figures and fmean(figures) < _CROWDED * height:
        wider = cut_strip(picture, line, height, 1.4 * stretch)
        again = read_strip(engine, wider)
        if mean_score(again) > mean_score(characters) - 0.02:
            return line, strip_ink(wider), again
    return line, ink, characters


def _is_whole(line: Line, page: Page) -> bool:
    """Whether the picture's edge leaves the line uncut."""
    return all(0 < x < page.width and 0 < y < page.height for x, y in (line.point(0.5, 0), line.point(0.5, 1)))


def _slant(line: Line, page: Page) -> float:
    return abs((line.angle - page.angle + 180) % 360 - 180)


def _place(word: Word, ink: np.ndarray, line: Line, page: Page) -> Word:
    """Moves a word from its strip to the upright page."""
    corners = (line.point(along, down) for along, down in ((0, 0), (1, 0), (0, 1)))
    (x0, y0), (x1, y1), (x2, y2) = (page.to_upright(Box(*point, *point)).centre for point in corners)
    height, width = ink.shape

    def upright(x: float, y: float) -> tuple[float, float]:
        along, down = x / width, y / height
        return x0 + along * (x1 - x0) + down * (x2 - x0), y0 + along * (y1 - y0) + down * (y2 - y0)

    box, (x, y) = word.box, word.box.centre
    xs, ys = zip(upright(box.x0, y), upright(box.x1, y), upright(x, box.y0), upright(x, box.y1), strict=True)
    starts = () if _slant(line, page) > 45 else tuple(upright(start, y)[0] for start in word.starts)
    return replace(word, box=Box(min(xs), min(ys), max(xs), max(ys)), starts=starts)
