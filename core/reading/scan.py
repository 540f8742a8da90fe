"""A picture of a page read by OCR."""

from dataclasses import replace

import numpy as np

from core.document import Box, Page, Word
from core.reading.detection import find_lines
from core.reading.engines import Engine
from core.reading.strip_words import split_words
from core.reading.strips import Line, cut_strip, mean_score, read_strip

_LEGIBLE = 0.5
_STRETCH = 1.0


def read_scan(engine: Engine, picture: np.ndarray, angle: float | None = None) -> Page:
    """The page in the picture's pixels. `angle` says how the print is turned, if that is known."""
    lines, angle = find_lines(engine, picture, angle)
    page = Page(float(picture.shape[1]), float(picture.shape[0]), angle=angle, origin="ocr")
    words: list[Word] = []
    for line in lines:
        strip = cut_strip(picture, line, engine.strip_height, _STRETCH)
        characters = read_strip(engine, strip)
        if _runs_across(line, page) and mean_score(characters) < 0.9:  # a margin note may run up or down
            turned = read_strip(engine, strip[::-1, ::-1].copy())
            if mean_score(turned) > mean_score(characters):
                line, strip, characters = line._replace(angle=line.angle + 180), strip[::-1, ::-1].copy(), turned
        if mean_score(characters) >= _LEGIBLE:
            words += [_place(word, strip, line, page) for word in split_words(strip, characters)]
    return replace(page, words=tuple(words))


def _runs_across(line: Line, page: Page) -> bool:
    return abs((line.angle - page.angle + 180) % 360 - 180) > 45


def _place(word: Word, strip: np.ndarray, line: Line, page: Page) -> Word:
    """Moves a word from its strip to the upright page."""

    def upright(x: float, y: float) -> tuple[float, float]:
        point = line.point(x / strip.shape[1], y / strip.shape[0])
        return page.to_upright(Box(*point, *point)).centre

    box, (x, y) = word.box, word.box.centre
    xs, ys = zip(upright(box.x0, y), upright(box.x1, y), upright(x, box.y0), upright(x, box.y1), strict=True)
    starts = () if _runs_across(line, page) else tuple(upright(start, y)[0] for start in word.starts)
    return replace(word, box=Box(min(xs), min(ys), max(xs), max(ys)), starts=starts)
