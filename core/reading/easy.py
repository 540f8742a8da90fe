"""EasyOCR, on the GPU where there is one."""

import warnings
from http.client import HTTPException
from zipfile import BadZipFile

import cv2
import easyocr
import numpy as np
import torch
from easyocr.config import MODULE_PATH

from core.errors import ModelUnavailable
from core.reading.languages import easyocr_languages

_LEAD = 2  # columns


class EasyEngine:
    strip_height = 64
    glyph_height = 12.0

    def __init__(self) -> None:
        languages = easyocr_languages()
        try:
            with warnings.catch_warnings(action="ignore"):
                # Quantised weights crash on some CPUs.
                self._reader = easyocr.Reader(languages, verbose=False, quantize=False)
        except (OSError, HTTPException, BadZipFile, AssertionError) as error:  # it asserts the download's checksum
            raise ModelUnavailable(
                "EasyOCR's models could not be downloaded. Connect to the internet once, copy them from another PC "
                f"into the folder 'model' in {MODULE_PATH}, or choose RapidOCR, which needs no download."
            ) from error
        except ValueError as error:
            raise ModelUnavailable(f"EasyOCR has no model for {', '.join(languages)}: {error}") from error
        self.alphabet = ["", *self._reader.character]

    def find_lines(self, picture: np.ndarray) -> list[np.ndarray]:
        [level], [slanted] = self._reader.detect(picture, min_size=3, canvas_size=max(picture.shape), reformat=False)
        corners = [[(x0, y0), (x1, y0), (x1, y1), (x0, y1)] for x0, x1, y0, y1 in level] + slanted
        return [cv2.boxPoints(cv2.minAreaRect(np.array(line, np.float32))) for line in corners]

    def recognise(self, strip: np.ndarray) -> np.ndarray:
        grey = torch.from_numpy(cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY)).to(self._reader.device)
        with torch.inference_mode():
            chances = self._reader.recognizer(grey[None, None] / 127.5 - 1, None)[0].softmax(-1).cpu().numpy()
        # It names a character at its left edge, and columns are to mark the middle.
        return np.roll(chances, _LEAD, axis=0) if not chances[-_LEAD:].argmax(1).any() else chances

    def glance(self, strip: np.ndarray) -> None:
        return None
