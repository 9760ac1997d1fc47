"""Exporting PyTorch modules as ONNX graphs that hold no weights.

`python -m aesop.research.networks.export` exports the shipped networks again.
"""

import json
import shutil
import warnings
from collections.abc import Callable
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from aesop.generation.architecture import SHIPPED, architectures
from aesop.research.networks.tagger import Tagger
from aesop.research.networks.torch_networks import TorchNetworks
from aesop.spec.reading.reader import SHIPPED_READER
from aesop.storage.atomic import replacing_folder
from aesop.storage.graphs import ONLY_OUTPUT, WEIGHT_NAMES

_OPSET = 17
_EXAMPLE_SIZES = (2, 11), (3, 23)  # batch and length


def export_networks(networks: TorchNetworks) -> None:
    """Give the model's folder the graphs that it lacks."""
    for name, architecture in networks.architectures.items():
        if not (folder := architecture.graph_folder(networks.folder)).exists():
            with replacing_folder(folder) as scratch:
                if shipped := architecture.find_graphs(SHIPPED):
                    shutil.copytree(shipped, scratch, dirs_exist_ok=True)
                else:
                    export_module(networks.untrained(name).cpu(), scratch)


def export_module(module: Any, folder: Path) -> None:
    """Write `METHOD.onnx` for each method in `module.examples(batch, length)`, a dictionary of their keyword inputs.

    An axis is free in the graph if its size differs between two such examples. A method returns a tensor, or a
    dictionary of tensors whose names differ from its inputs'. It must read sizes from `shape`, not with `len`.
    """
    with torch.no_grad():
        first, second = (module.eval().examples(*sizes) for sizes in _EXAMPLE_SIZES)
        models = {method: _traced(module, method, first[method], second[method]) for method in first}
    for method, model in models.items():
        (folder / f"{method}.onnx").write_bytes(model.SerializeToString())
    names = {method: [weight.name for weight in model.graph.initializer] for method, model in models.items()}
    (folder / WEIGHT_NAMES).write_text(json.dumps(names) + "\n")


def _traced(module: nn.Module, method: str, inputs: dict[str, Tensor], others: dict[str, Tensor]) -> onnx.ModelProto:
    def call(inputs: dict[str, Tensor]) -> dict[str, Tensor]:
        result = getattr(module, method)(**inputs)
        return result if isinstance(result, dict) else {ONLY_OUTPUT: result}

    outputs, file = call(inputs), BytesIO()
    free_axes = {
        name: {axis: f"size{a}" for axis, (a, b) in enumerate(zip(one.shape, other.shape, strict=True)) if a != b}
        for (name, one), other in zip((inputs | outputs).items(), (others | call(others)).values(), strict=True)
    }
    # The tracing exporter takes a fraction of a second a graph, and the one built on torch.export many seconds.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _Positional(module, lambda *tensors: tuple(call(dict(zip(inputs, tensors, strict=True))).values())).eval(),
            tuple(inputs.values()),
            file,  # type: ignore[arg-type]
            dynamo=False,
            export_params=False,
            keep_initializers_as_inputs=True,  # or else weights that happen to be equal are merged
            do_constant_folding=False,
            opset_version=_OPSET,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=free_axes,
        )
    model = onnx.load_from_string(file.getvalue())
    _make_weights_external(model.graph, {f"module.{name}": name for name in module.state_dict()})
    return model


class _Positional(nn.Module):
    def __init__(self, module: nn.Module, call: Callable[..., tuple[Tensor, ...]]) -> None:
        super().__init__()
        self.module, self.call = module, call

    def forward(self, *tensors: Tensor) -> tuple[Tensor, ...]:
        return self.call(*tensors)


def _make_weights_external(graph: onnx.GraphProto, names: dict[str, str]) -> None:
    """Turn the inputs that are weights into constants without data, under the names that their safetensors file has."""
    for node in graph.node:
        node.input[:] = [names.get(name, name) for name in node.input]
    read = {name for node in graph.node for name in node.input}
    for weight in [each for each in graph.input if each.name in names]:
        graph.input.remove(weight)
        if names[weight.name] in read:
            kind = weight.type.tensor_type
            sizes = [axis.dim_value for axis in kind.shape.dim]
            constant = graph.initializer.add(name=names[weight.name], data_type=kind.elem_type, dims=sizes)
            constant.data_location = onnx.TensorProto.EXTERNAL
            constant.external_data.add(key="location", value="safetensors")


if __name__ == "__main__":
    shutil.rmtree(SHIPPED / "graphs", ignore_errors=True)
    export_networks(shipped := TorchNetworks())
    # Runs of release 0.2 have no graphs of their own, and a camera flow that reads labels.
    earlier = replace(shipped.config, camera_flow=replace(shipped.config.camera_flow, reads_spec=False))
    shipped.architectures = architectures(earlier)
    export_networks(shipped)
    export_module(Tagger(), SHIPPED_READER)
