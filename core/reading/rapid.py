"""RapidOCR's models, run directly: its pipeline would shrink pages and could download."""

import math
from functools import cached_property

import cv2
import numpy as np

from core.reading import rapid_models
from core.reading.networks import Network
from core.reading.rapid_models import QUICK_HEIGHT, as_batch

_STRIDE = 32  # the detector is given sides that are multiples of this
_MOST_PIXELS = 400_000  # given to the detector at once, which takes 250 bytes for each
_OVERLAP = 32  # rows that a band sees beyond its own
_INK, _LINE = 0.3, 0.5  # least probability of a pixel, and least mean of a line
_GROWTH = 1.6  # the detector marks a line's core, shrunk by about this many times area / perimeter
_COLUMN = 8  # pixels of a strip for each column of the recogniser
_WIDTH_STEP = 1.14  # from one width that a recogniser is given to the next
_QUICK_MARGIN = 5  # rows above and below the print that a glance leaves out
# A rare class may win a column whose best common logit is below the first, and often does below the second.
_FAMILIAR, _STRANGE = 17, 12


class RapidEngine:
    strip_height = 48
    glyph_height = 8.0

    def __init__(self) -> None:
        self.alphabet = rapid_models.classes().texts

    @cached_property
    def _detector(self) -> Network:
        return rapid_models.detector()

    @cached_property
    def _recogniser(self) -> Network:
        return rapid_models.recogniser()

    @cached_property
    def _quick_recogniser(self) -> Network:
        return rapid_models.quick_recogniser()

    def find_lines(self, picture: np.ndarray) -> list[np.ndarray]:
        chances = self._print_chances(picture)
        cores = (chances > _INK).astype(np.uint8)
        lines = []
        for outline in cv2.findContours(cores, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            left, top, across, down = cv2.boundingRect(outline)
            window = np.s_[top : top + down, left : left + across]
            (x, y), (length, depth), angle = cv2.minAreaRect(outline)
            if min(length, depth) < 1 or cv2.mean(chances[window], cores[window])[0] < _LINE:
                continue
            length, depth = length + 2, depth + 2
            margin = _GROWTH * length * depth / (length + depth)
            lines.append(cv2.boxPoints(((x + 0.5, y + 0.5), (length + margin, depth + margin), angle)))
        return lines

    def recognise(self, strip: np.ndarray) -> np.ndarray:
        [chances], [highest], [features] = self._recogniser(_resized(strip, self.strip_height))
        strange = highest < _FAMILIAR
        if strange.any():
            _, common, weights, biases = rapid_models.classes()
            logits = np.einsum("cf,fk->ck", features[strange], weights) + biases  # BLAS would start threads
            odds = np.exp(logits - logits.max(1, keepdims=True))
            chances = np.pad(chances, ((0, 0), (0, len(biases) - common)))
            chances[strange] = odds / odds.sum(1, keepdims=True)
        return chances

    def glance(self, strip: np.ndarray) -> np.ndarray | None:
        batch = _resized(strip[_QUICK_MARGIN:-_QUICK_MARGIN], QUICK_HEIGHT)
        [chances], highest, _ = self._quick_recogniser(batch)
        return chances if highest.min() > _STRANGE else None

    def _print_chances(self, picture: np.ndarray) -> np.ndarray:
        """For each pixel, the probability that it lies in a line's core. A large picture goes in bands."""
        height, width = picture.shape[:2]
        own = math.ceil(height / math.ceil(height / max(_MOST_PIXELS / width, 8 * _OVERLAP)))
        bands = []
        for top in range(0, height, own):
            above = min(top, _OVERLAP)
            band = picture[top - above : top + own + _OVERLAP]
            padded = cv2.copyMakeBorder(band, 0, -len(band) % _STRIDE, 0, -width % _STRIDE, cv2.BORDER_REPLICATE)
            bands.append(self._detector(as_batch(padded))[0][0, 0, above : above + own, :width])
        return np.vstack(bands)[:height]


def _resized(strip: np.ndarray, height: int) -> np.ndarray:
    """As a batch of one of a few widths. It is never narrowed, or "555" would lose a figure."""
    columns = math.ceil(_WIDTH_STEP ** math.ceil(math.log(strip.shape[1] / _COLUMN, _WIDTH_STEP)))
    return as_batch(cv2.resize(strip, (max(3, columns) * _COLUMN, height), interpolation=cv2.INTER_LINEAR))
