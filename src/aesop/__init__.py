"""A cinematic camera for a human motion, from a sentence."""

from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aesop.errors import AesopError

if TYPE_CHECKING:
    from aesop.body.motion import Motion
    from aesop.directing.stream import Stream
    from aesop.example import example_motion
    from aesop.model import Model
    from aesop.plan import read_plan, write_plan
    from aesop.progress import show_progress
    from aesop.readers import read_motion
    from aesop.request import Beat, Keep, Pin
    from aesop.shot import Shot, read_shot
    from aesop.takes import write_contact_sheet

__all__ = [
    "AesopError",
    "Beat",
    "Keep",
    "Model",
    "Motion",
    "Pin",
    "Shot",
    "Stream",
    "example_motion",
    "load",
    "read_motion",
    "read_plan",
    "read_shot",
    "show_progress",
    "write_contact_sheet",
    "write_plan",
]

# Imported on first use, so that `aesop --help` waits for neither NumPy nor PyTorch.
_HOMES = {
    "Beat": "request",
    "Keep": "request",
    "Model": "model",
    "Motion": "body.motion",
    "Pin": "request",
    "Shot": "shot",
    "Stream": "directing.stream",
    "example_motion": "example",
    "read_motion": "readers",
    "read_plan": "plan",
    "read_shot": "shot",
    "show_progress": "progress",
    "write_contact_sheet": "takes",
    "write_plan": "plan",
}


def load(folder: str | PathLike[str] | None = None, device: str = "cpu") -> "Model":
    """The shipped model, or the one in a run's folder."""
    from aesop.model import SHIPPED, Model

    return Model(SHIPPED if folder is None else Path(folder), device)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'aesop' has no attribute {name!r}")
    return getattr(import_module(f"aesop.{_HOMES[name]}"), name)
