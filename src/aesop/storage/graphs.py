"""ONNX graphs, run by onnxruntime. This is the one place that imports it."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file

from aesop.errors import AesopError

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, on import
import onnxruntime

onnxruntime.disable_telemetry_events()  # all that is left to do if the host program imported it first

ONLY_OUTPUT = "output"  # the name of the result of a method that returns one tensor
WEIGHT_NAMES = "weights.json"  # beside a network's graphs: the weights that each of them reads
_FATAL = 4  # onnxruntime's log level; its errors arrive as exceptions anyway


class Graph(Protocol):
    """A method of a network, with arrays in place of tensors. It takes keywords, and may be called from any thread."""

    def __call__(self, **inputs: NDArray[Any]) -> Any:
        """A float32 array, or a dictionary of them, as the method returns."""

    def given(self, **inputs: NDArray[Any]) -> Self:
        """The same graph with some inputs fixed, so that they are converted only once."""


@dataclass(frozen=True, eq=False)
class OnnxGraph:
    session: onnxruntime.InferenceSession
    inputs: frozenset[str]  # the exporter drops those that a method ignores
    outputs: list[str]
    weights: list[onnxruntime.OrtValue]  # the session reads them in place
    fixed: dict[str, NDArray[Any]] = field(default_factory=dict)

    def __call__(self, **inputs: NDArray[Any]) -> Any:
        results = self.session.run(self.outputs, self.fixed | self._feed(inputs))
        return results[0] if self.outputs == [ONLY_OUTPUT] else dict(zip(self.outputs, results, strict=True))

    def given(self, **inputs: NDArray[Any]) -> Self:
        return replace(self, fixed=self.fixed | self._feed(inputs))

    def _feed(self, inputs: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
        return {name: single_precision(array) for name, array in inputs.items() if name in self.inputs}


def single_precision(array: NDArray[Any]) -> NDArray[Any]:
    """Masks and whole numbers as they are, and other numbers as float32."""
    return array.astype(np.float32, copy=False) if array.dtype.kind == "f" else array


def open_graph(path: Path, weights: Path) -> OnnxGraph:
    """The graph in `path`, which holds no weights, filled from a safetensors file."""
    try:
        names, arrays = json.loads(path.with_name(WEIGHT_NAMES).read_bytes())[path.stem], load_file(weights)
        values, options = [onnxruntime.OrtValue.ortvalue_from_numpy(arrays[name]) for name in names], session_options()
        # Further fusions take longer to find than they save.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.add_external_initializers(names, values)
        session = open_session(path, options)
    except (SafetensorError, ValueError, KeyError, AesopError) as error:
        raise AesopError(f"{weights} is damaged, or does not match config.json and {path.parent}") from error
    inputs, outputs = ([each.name for each in side] for side in (session.get_inputs(), session.get_outputs()))
    return OnnxGraph(session, frozenset(inputs), outputs, values)


def session_options() -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    threads = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()  # a list gives one for each nested level
    options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = _FATAL
    return options


def open_session(model: Path | bytes, options: onnxruntime.SessionOptions) -> onnxruntime.InferenceSession:
    try:
        return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"], enable_fallback=False)
    except Exception as error:  # onnxruntime's errors share no narrower class
        raise AesopError(f"onnxruntime cannot load the graph ({error!s:.200})") from error
