"""Choosing what runs a model's networks."""

from pathlib import Path

from aesop.errors import needing_train_extra
from aesop.generation.networks import Networks


def open_networks(folder: Path, device: str = "cpu") -> Networks:
    """Networks run by onnxruntime, or by PyTorch for another device or a model that has no graphs."""
    if (networks := Networks(folder)).is_exported and device == "cpu":
        return networks
    with needing_train_extra(f"the model in {folder}" if device == "cpu" else f"the device {device}"):
        from aesop.research.networks.torch_networks import TorchNetworks
    return TorchNetworks(folder, device)
