"""RapidOCR's bundled PP-OCR models, run directly: its pipeline would shrink pages and could download."""

from functools import cached_property
from importlib.resources import files

import cv2
import numpy as np
import onnxruntime

from core.errors import ModelUnavailable
from core.reading.threads import thread_count

_STRIDE = 32  # the detector takes sides that are multiples of this
_INK, _LINE = 0.3, 0.5  # least probability of a pixel, and least mean of a line
_GROWTH = 1.6  # the detector marks a line's core, shrunk by about this many times area / perimeter


class RapidEngine:
    strip_height = 48
    glyph_height = 8.0

    def __init__(self) -> None:
        self._recogniser = _session("PP-OCRv6_rec_small.onnx")
        self.alphabet = ["", *self._recogniser.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]

    @cached_property
    def _detector(self) -> onnxruntime.InferenceSession:
        return _session("PP-OCRv6_det_small.onnx")

    def find_lines(self, picture: np.ndarray) -> list[np.ndarray]:
        height, width = picture.shape[:2]
        padded = cv2.copyMakeBorder(picture, 0, -height % _STRIDE, 0, -width % _STRIDE, cv2.BORDER_REPLICATE)
        chances = _run(self._detector, padded)[0, :height, :width]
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
        return _run(self._recogniser, strip)


def _session(name: str) -> onnxruntime.InferenceSession:
    model = files("rapidocr") / "models" / name
    if not model.is_file():
        raise ModelUnavailable(f"RapidOCR's model {name} is missing. Install GC Studio again.")
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.intra_op_num_threads = thread_count()
    options.enable_mem_pattern = False  # no two inputs have the same size
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # idle threads leave the CPU to others
    return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])


def _run(session: onnxruntime.InferenceSession, picture: np.ndarray) -> np.ndarray:
    batch = cv2.dnn.blobFromImage(picture, 1 / 127.5, mean=(127.5, 127.5, 127.5), swapRB=True)
    return session.run(None, {"x": batch})[0][0]
