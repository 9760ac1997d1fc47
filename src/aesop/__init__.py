"""A cinematic camera for a human motion, from a sentence."""

from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aesop.errors import AesopError

if TYPE_CHECKING:
    from aesop.body.motion import Motion
    from aesop.example import example_motion
    from aesop.model import Model
    from aesop.readers import read_motion
    from aesop.shot import Shot, read_shot

__all__ = ["AesopError", "Model", "Motion", "Shot", "example_motion", "load", "read_motion", "read_shot"]

# Imported on first use, so that `aesop --help` waits for neither NumPy nor PyTorch.
_HOMES = {
    "Model": "model",
    "Motion": "body.motion",
    "Shot": "shot",
    "example_motion": "example",
    "read_motion": "readers",
    "read_shot": "shot",
}


def load(folder: str | PathLike[str] | None = None, device: str = "cpu") -> "Model":
    """The shipped model, or the one in a run's folder."""
    from aesop.model import SHIPPED, Model

    return Model(SHIPPED if folder is None else Path(folder), device)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'aesop' has no attribute {name!r}")
    return getattr(import_module(f"aesop.{_HOMES[name]}"), name)
