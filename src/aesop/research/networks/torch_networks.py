"""A model's networks as PyTorch modules: for training, evaluation, GPUs, and models that have no ONNX graphs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from aesop.errors import AesopError
from aesop.generation.architecture import SHIPPED
from aesop.generation.config import ActionReaderConfig, AutoencoderConfig, FlowConfig
from aesop.generation.networks import Networks
from aesop.geometry.arrays import Array
from aesop.research.networks.action_reader import ActionReader
from aesop.research.networks.autoencoder import Autoencoder
from aesop.research.networks.flow import Flow
from aesop.research.text.loading import load_encoder
from aesop.spec.text.encoder import Encoder
from aesop.storage.atomic import replacing
from aesop.storage.graphs import Graph, single_precision

_MODULES: dict[type, Callable[..., nn.Module]] = {
    AutoencoderConfig: Autoencoder,
    FlowConfig: Flow,
    ActionReaderConfig: ActionReader,
}

Module = TypeVar("Module", bound=nn.Module)


@dataclass(frozen=True, eq=False)
class TorchGraph:
    method: Callable[..., Any]
    tensors: Callable[[Mapping[str, Array]], dict[str, Tensor]]

    @torch.inference_mode()
    def __call__(self, **inputs: Array) -> Any:
        result = self.method(**self.tensors(inputs))
        return {k: v.cpu().numpy() for k, v in result.items()} if isinstance(result, dict) else result.cpu().numpy()

    def given(self, **inputs: Array) -> Self:
        return type(self)(partial(self.method, **self.tensors(inputs)), self.tensors)


class TorchNetworks(Networks):
    """With `phase`, the camera flow is as it stood after that phase of a run. With `bf16`, flows step in bfloat16."""

    def __init__(
        self, folder: Path = SHIPPED, device: str | torch.device = "cpu", phase: str | None = None, bf16: bool = False
    ) -> None:
        super().__init__(folder)
        self.device, self.bf16 = torch.device(device), bf16
        self._files = {"camera_flow": f"phases/{phase}"} if phase else {}

    def module(self, name: str) -> Any:
        """The trained network of that name."""
        return self._once(name, lambda: self.load(self._files.get(name, name), self.untrained(name)))

    def untrained(self, name: str) -> Any:
        architecture = self.architectures[name]
        return _MODULES[type(architecture.settings)](architecture.settings, *architecture.sizes).to(self.device)

    def load(self, name: str, module: Module) -> Module:
        """Fill `module` from the file of that name."""
        try:
            module.load_state_dict(load_file(self._trained(name)))
        except (SafetensorError, RuntimeError) as error:
            raise AesopError(f"{self.path(name)} is damaged, or does not match config.json") from error
        return module.eval()

    def save(self, name: str, module: nn.Module) -> None:
        self.path(name).parent.mkdir(exist_ok=True)
        with replacing(self.path(name)) as scratch:
            save_file({key: value.contiguous() for key, value in module.state_dict().items()}, scratch)

    def tensor(self, array: Array) -> Tensor:
        return torch.tensor(single_precision(array), device=self.device)

    def tensors(self, arrays: Mapping[str, Array]) -> dict[str, Tensor]:
        return {name: self.tensor(array) for name, array in arrays.items()}

    def _open_graph(self, network: str, method: str) -> Graph:
        module = self.module(network)
        call = getattr(module, method)
        if self.bf16 and isinstance(module, Flow) and method == "forward":
            call = torch.autocast(self.device.type, torch.bfloat16)(call)
        return TorchGraph(call, self.tensors)

    def _open_text_encoder(self) -> Encoder:
        return load_encoder(self.config.text_encoder, self.device)
