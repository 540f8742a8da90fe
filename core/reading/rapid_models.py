"""RapidOCR's bundled PP-OCR models, and a quicker recogniser made from its own at start-up."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import openvino as ov
import openvino.opset13 as ops
from PIL import Image, ImageDraw, ImageFont

from core.errors import ModelUnavailable
from core.reading.networks import Network, constant, nodes, quantise, read_model

QUICK_HEIGHT = 32
_RECOGNISER = "PP-OCRv6_rec_small.onnx"
_STEM = 4  # the first convolutions, which lose too much in bytes
_DETECTOR_KERNELS = 200  # enough for one shape, since the next page has another
_COMMON_SIGNS = "™□☐☑☒✓✔✗✘√"


def detector() -> Network:
    return Network(_model("PP-OCRv6_det_small.onnx"), kernels=_DETECTOR_KERNELS)


class Classes(NamedTuple):
    """All that the recogniser can name, the common classes first, and its last layer."""

    texts: list[str]
    common: int
    weights: np.ndarray  # [feature, class]
    biases: np.ndarray


@cache
def classes() -> Classes:
    model = _model(_RECOGNISER)
    texts = ["", *model.get_rt_info(["framework", "character"]).astype(str).splitlines(), " "]
    # Chinese, Japanese and pictographs are nineteen classes in twenty, and would take a quarter of the time.
    rare = [text >= "\u2100" and text not in _COMMON_SIGNS for text in texts]
    order = np.argsort(rare, kind="stable")
    weights, biases = constant(nodes(model, "MatMul")[-1]).take(order, 1), constant(nodes(model, "Add")[-1]).take(order)
    return Classes([texts[number] for number in order], rare.count(False), weights, biases)


def recogniser() -> Network:
    """For each column: the probabilities of the common classes, their highest logit, and the last layer's input."""
    return Network(_for_common_classes(_model(_RECOGNISER)))


def quick_recogniser() -> Network:
    """The same for lower strips, in bytes."""
    model = _for_common_classes(_model(_RECOGNISER))
    # The model was trained on several heights, and only this pooling is tied to one.
    [pooling] = nodes(model, "AvgPool")
    pooling.input(0).replace_source_output(ops.reduce_mean(pooling.input_value(0), [2], True).output(0))
    pooling.set_kernel([1, 2])
    pooling.set_strides([1, 2])
    model.reshape([1, 3, QUICK_HEIGHT, -1])
    on_pictures = [node for node in nodes(model, "Convolution") if node.get_input_partial_shape(0)[2] != 1]
    quantise(model, on_pictures[_STEM:], as_batch(_example()))
    return Network(model, exact=True)


def as_batch(picture: np.ndarray) -> np.ndarray:
    return cv2.dnn.blobFromImage(picture, 1 / 127.5, mean=(127.5, 127.5, 127.5), swapRB=True)


def _model(name: str) -> ov.Model:
    path = Path(str(files("rapidocr") / "models" / name))
    if not path.is_file():
        raise ModelUnavailable(f"RapidOCR's model {name} is missing. Install GC Studio again.")
    return read_model(path)


def _for_common_classes(model: ov.Model) -> ov.Model:
    _, common, weights, biases = classes()
    features = nodes(model, "MatMul")[-1].input_value(0)
    logits = ops.add(ops.matmul(features, weights[:, :common].copy(), False, False), biases[:common])
    outputs = ops.softmax(logits, 2).output(0), ops.reduce_max(logits, [2]).output(0), features
    return ov.Model(list(outputs), model.get_parameters())


def _example() -> np.ndarray:
    """Print that is thin and bold, small and large, dark and light."""
    parts = []
    for text, size, stroke, ink, paper in (
        ("Total: 1,234.50 (8%)", 26, 0, 0, 255),
        ("No. W-67/90 *", 28, 1, 0, 255),
        ("Qty @ #4 = $9", 26, 0, 255, 0),
        ("jumps by gift", 18, 0, 120, 220),
    ):
        part = Image.new("L", (size * len(text) // 2, QUICK_HEIGHT), paper)
        font = ImageFont.load_default(size)
        ImageDraw.Draw(part).text((2, QUICK_HEIGHT // 2), text, ink, font, "lm", stroke_width=stroke)
        parts.append(np.asarray(part.convert("RGB")))
    return np.hstack(parts)
