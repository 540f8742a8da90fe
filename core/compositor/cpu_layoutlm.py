"""LayoutLM on ONNX Runtime, in 8-bit integers or exactly, which is how the frozen encoder runs on a CPU.

It is built from the checkpoint in a fraction of the time that importing transformers takes.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx.parser
import onnxruntime
from numpy.typing import NDArray
from safetensors import safe_open

Array = NDArray[Any]

_LEVELS = 63  # with 127, sums overflow on CPUs that have only AVX2

# Each token is scaled on its own, since a few have values so large that they would flatten the rest.
_QUANTISED = """
    {y}_size = Abs({x})
    {y}_peak = ReduceMax<axes=[2]>({y}_size)
    {y}_in = Div({x}, {y}_peak)
    {y}_out = com.microsoft.DynamicQuantizeMatMul({y}_in, {y}_weight, {y}_scale)
    {y}_sized = Mul({y}_out, {y}_peak)
    {y} = Add({y}_sized, {y}_bias)
"""
_EXACT = """
    {y}_out = com.microsoft.FusedMatMul<transB=1>({x}, {y}_weight)
    {y} = Add({y}_out, {y}_bias)
"""
_TABLES = ("word", "position", "x_position", "y_position", "h_position", "w_position")


class CpuLayoutLM:
    def __init__(self, weights: Path, config: Mapping[str, Any], layers: int, threads: int, exact: bool) -> None:
        # The file is mapped twice. The layers' mapping goes once they are built, and the tables' only holds used rows.
        tables, graph = _Checkpoint(weights), _Graph(_Checkpoint(weights), config, exact)
        self._tables = [tables.tensor(f"embeddings.{name}_embeddings.weight") for name in _TABLES]
        model = graph.model(layers)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # other processes need the cores
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in graph.constants.values()]
        options.add_external_initializers(list(graph.constants), values)
        if exact:  # it reads too few words to repay rearranging the weights
            options.add_session_config_entry("session.disable_prepacking", "1")
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])

    def __call__(self, ids: Array, boxes: Array, places: Array) -> Array:
        """(windows, tokens, width), for windows with no padding. The model sees only the tokens at `places`."""
        words, positions, xs, ys, heights, widths = self._tables
        x0, y0, x1, y1 = np.moveaxis(boxes[:, places], -1, 0)
        embedded = words[ids[:, places]] + positions[places] + xs[x0] + ys[y0] + xs[x1] + ys[y1]
        embedded += heights[y1 - y0] + widths[x1 - x0]
        return self._session.run(None, {"embedded": embedded})[0]


class _Checkpoint:
    def __init__(self, path: Path) -> None:
        self._file = safe_open(path, "pt")
        self._names = {name.removeprefix("layoutlm."): name for name in self._file.keys()}  # noqa: SIM118  no dict

    def tensor(self, name: str) -> Array:
        return self._file.get_tensor(self._names[name]).float().numpy()


class _Graph:
    """Writes the network in ONNX's text form, and gathers the constants that it names."""

    def __init__(self, checkpoint: _Checkpoint, config: Mapping[str, Any], exact: bool) -> None:
        self._tensor, self._config, self._exact = checkpoint.tensor, config, exact
        self._lines: list[str] = []
        self.constants: dict[str, Array] = {}

    def model(self, layers: int) -> bytes:
        self.constants["kind"] = self._tensor("embeddings.token_type_embeddings.weight")[0]
        self._lines.append("summed = Add(embedded, kind)")
        self._norm("state0", "LayerNormalization", "summed", "embeddings")
        for at in range(layers):
            self._layer(at)
        shape = f"float[windows, tokens, {self._config['hidden_size']}]"
        header = '<ir_version: 9, opset_import: ["": 17, "com.microsoft": 1]>'
        body = "\n".join(self._lines)
        model = onnx.parser.parse_model(f"{header} encoder ({shape} embedded) => ({shape} state{layers}) {{{body}}}")
        for name, array in self.constants.items():  # only declared, which spares copying them in and out of protobuf
            kind = onnx.helper.np_dtype_to_tensor_dtype(array.dtype)
            declared = model.graph.initializer.add(name=name, dims=array.shape, data_type=kind)
            declared.data_location = onnx.TensorProto.EXTERNAL
            declared.external_data.add(key="location", value=name)
        return model.SerializeToString()

    def _layer(self, at: int) -> None:
        layer, skip_norm = f"encoder.layer.{at}", "com.microsoft.SkipLayerNormalization"
        self._linear(f"qkv{at}", f"state{at}", *(f"{layer}.attention.self.{p}" for p in ("query", "key", "value")))
        heads = self._config["num_attention_heads"]
        self._lines += [
            f"q{at}, k{at}, v{at} = Split<axis=2>(qkv{at})",
            f"heard{at} = com.microsoft.MultiHeadAttention<num_heads={heads}>(q{at}, k{at}, v{at})",
        ]
        self._linear(f"told{at}", f"heard{at}", f"{layer}.attention.output.dense")
        self._norm(f"mixed{at}", skip_norm, f"told{at}, state{at}", f"{layer}.attention.output")
        self._linear(f"wide{at}", f"mixed{at}", f"{layer}.intermediate.dense")
        self._lines.append(f"gated{at} = com.microsoft.Gelu(wide{at})")
        self._linear(f"fed{at}", f"gated{at}", f"{layer}.output.dense")
        self._norm(f"state{at + 1}", skip_norm, f"fed{at}, mixed{at}", f"{layer}.output")

    def _linear(self, output: str, source: str, *modules: str) -> None:
        weight, bias = (np.concatenate([self._tensor(f"{m}.{part}") for m in modules]) for part in ("weight", "bias"))
        if self._exact:
            self.constants |= {f"{output}_weight": weight, f"{output}_bias": bias}
            self._lines.append(_EXACT.format(x=source, y=output))
            return
        scale = np.maximum(np.abs(weight).max(axis=1), 1e-12) / _LEVELS
        levels = np.ascontiguousarray(np.rint(weight / scale[:, None]).astype(np.int8).T)
        self.constants |= {f"{output}_weight": levels, f"{output}_scale": scale, f"{output}_bias": bias}
        self._lines.append(_QUANTISED.format(x=source, y=output))

    def _norm(self, output: str, operator: str, sources: str, module: str) -> None:
        self.constants |= {
            f"{output}_{part}": self._tensor(f"{module}.LayerNorm.{part}") for part in ("weight", "bias")
        }
        epsilon = self._config["layer_norm_eps"]
        self._lines.append(f"{output} = {operator}<epsilon={epsilon:e}>({sources}, {output}_weight, {output}_bias)")
