"""Neural networks on the CPU through OpenVINO, at the best precision that it has."""

import os
import threading
from functools import cache
from pathlib import Path

import numpy as np
import openvino as ov
import openvino.opset13 as ops

from core.reading.threads import thread_count

_HEADROOM = 1.2  # over the range that the example showed
_WEIGHT_STEPS = 63  # seven bits: with eight, sums overflow on CPUs that lack VNNI


class Network:
    def __init__(self, model: ov.Model, exact: bool = False, kernels: int = 5000) -> None:
        """`exact` keeps it from bf16. So many `kernels`, each compiled for one shape, are kept in memory."""
        capable = "BF16" in _core().get_property("CPU", "OPTIMIZATION_CAPABILITIES")
        settings = {
            "INFERENCE_PRECISION_HINT": "bf16"
            if capable and not exact and os.environ.get("GC_STUDIO_BF16") != "0"
            else "f32",
            "INFERENCE_NUM_THREADS": thread_count(),
            "CPU_RUNTIME_CACHE_CAPACITY": kernels,
            "ENABLE_CPU_PINNING": False,  # several processes would all be pinned to the same cores
        }
        self._request = _core().compile_model(model, "CPU", settings).create_infer_request()
        self._lock = threading.Lock()

    def __call__(self, batch: np.ndarray) -> tuple[np.ndarray, ...]:
        """Each new shape costs several runs' worth of compiling, so callers keep to a few."""
        with self._lock:
            return self._request.infer(batch, share_inputs=True).to_tuple()


def read_model(path: Path) -> ov.Model:
    return _core().read_model(path)


def nodes(model: ov.Model, kind: str) -> list[ov.Node]:
    return [node for node in model.get_ordered_ops() if node.get_type_name() == kind]


def constant(node: ov.Node) -> np.ndarray:
    """The weights or the bias that a node applies."""
    return node.input_value(1).get_node().data


def quantise(model: ov.Model, convolutions: list[ov.Node], example: np.ndarray) -> None:
    """Makes these convolutions work in bytes, over the range of values that the example gives each."""
    probe = ov.Model([node.input_value(0) for node in convolutions], model.get_parameters())
    for node, values in zip(convolutions, Network(probe, exact=True)(example), strict=True):
        least, most = _HEADROOM * min(0, values.min()), _HEADROOM * values.max()
        step = (most - least) / 255
        least = np.floor(least / step) * step  # zero must stay exact
        low, high = ops.constant(np.float32(least)), ops.constant(np.float32(least + 255 * step))
        weights = constant(node)
        scales = abs(weights).max((1, 2, 3), keepdims=True).clip(1e-9) / _WEIGHT_STEPS
        small = ops.constant(np.round(weights / scales).astype(np.int8))
        node.input(0).replace_source_output(ops.fake_quantize(node.input_value(0), low, high, low, high, 256).output(0))
        node.input(1).replace_source_output(ops.multiply(ops.convert(small, "f32"), scales).output(0))


@cache
def _core() -> ov.Core:
    return ov.Core()
