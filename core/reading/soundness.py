"""Whether a PDF's fonts draw the characters that they claim to.

A wrong character map gives text that looks plausible. But then an "a" is as tall as a "b", or a "p" has no tail, in
any language. Only a font that looks odd in this way costs a look by OCR, which has the last word.
"""

from collections import defaultdict

import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

from core.reading import letterforms
from core.reading.engines import load_engine
from core.reading.glyphs import Font, Run
from core.reading.strips import Line, cut_strip, mean_score, read_strip, text_of
from core.schema import OcrEngine

_SAMPLES = 2
_SAMPLE_GLYPHS = 16
_LOW_MARKS = frozenset(".,_")


def unsound_runs(runs: list[Run], picture: np.ndarray, scale: float, ocr: OcrEngine) -> set[Run]:
    """The runs that must be read by OCR. `picture` is the page in grey."""
    by_font = defaultdict(list)
    for run in runs:
        by_font[run.font].append(run)
    unsound: set[Run] = set()
    for font, own in by_font.items():
        if not font.unmapped and not _misshapen(font):
            continue
        agrees = _ocr_agrees(own, picture, scale, ocr)
        if agrees is False:
            unsound.update(own)
        else:
            # Glyph numbers that OCR bears out are character codes after all, as in many bitmap fonts.
            wrong = {text for text in font.unmapped if not (agrees and text.isascii() and text.isprintable())}
            unsound.update(run for run in own if any(glyph.text in wrong for glyph in run.glyphs))
    return unsound


def _misshapen(font: Font) -> bool:
    tall = max(above for above, _ in font.reaches.values()) if font.tall is None else font.tall
    odd = checked = 0
    for text, (above, below) in font.reaches.items():
        if text in letterforms.TALL_LETTERS:
            odd += above < 0.85 * tall or below > 0.15 * tall
        elif text in letterforms.SHORT_LETTERS:
            odd += not 0.5 * tall < above < 0.9 * tall or below > 0.15 * tall
        elif text in letterforms.DESCENDING_LETTERS:
            odd += below < 0.15 * tall
        elif text in _LOW_MARKS:
            odd += above > 0.5 * tall
        else:
            continue
        checked += 1
    # With few Latin letters or figures to go by, the text is either another script or nonsense.
    return odd > 0.08 * checked or (len(font.reaches) > 7 and checked < 0.3 * len(font.reaches))


def _ocr_agrees(runs: list[Run], picture: np.ndarray, scale: float, ocr: OcrEngine) -> bool | None:
    """None where OCR cannot tell."""
    samples = [sample for sample in _stretches(runs) if len(sample.glyphs) >= 3]
    if not samples:
        return None
    engine, coloured = load_engine(ocr), cv2.cvtColor(picture, cv2.COLOR_GRAY2RGB)
    matches = []
    for run in sorted(samples, key=lambda run: -len({glyph.text for glyph in run.glyphs}))[:_SAMPLES]:
        start, end = run.extent
        x, y = run.box(start, end).centre
        line = Line(x * scale, y * scale, (end - start + 0.3 * run.size) * scale, 1.3 * run.size * scale, run.angle)
        characters = read_strip(engine, cut_strip(coloured, line, engine.strip_height))
        claimed, read = "".join(glyph.text for glyph in run.glyphs), text_of(characters).replace(" ", "")
        foreign = sum(letter.isalpha() and letter not in engine.alphabet for letter in claimed) > len(claimed) / 3
        # The engine reads another script as a few look-alikes, never as a whole line with no doubt.
        if mean_score(characters) > (0.98 if foreign else 0.9) and len(read) > (0.9 if foreign else 0.6) * len(claimed):
            matches.append(Levenshtein.normalized_similarity(claimed.casefold(), read.casefold()))
    return sum(matches) / len(matches) > 0.7 if matches else None


def _stretches(runs: list[Run]) -> list[Run]:
    """Short stretches of neighbouring glyphs, which may each be a run of their own."""
    stretches: list[Run] = []
    for run in runs:
        for glyph in run.glyphs:
            last = stretches[-1] if stretches else None
            if (
                last
                and len(last.glyphs) < _SAMPLE_GLYPHS
                and abs(last.baseline - run.baseline) < 0.1 * run.size
                and abs(glyph.start - last.glyphs[-1].end) < run.size
            ):
                last.glyphs.append(glyph)
            else:
                stretches.append(Run(run.address, run.font, run.angle, run.baseline, run.size, [glyph]))
    return stretches
