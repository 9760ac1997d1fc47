"""A cinematic camera for a human motion, from a sentence."""

from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aesop.errors import AesopError

if TYPE_CHECKING:
    from aesop.directing.request import Keep, Pin
    from aesop.directing.stream import Stream
    from aesop.example import example_motion
    from aesop.geometry.body.motion import Motion
    from aesop.geometry.set import Set
    from aesop.io.readers import inspect_actors, read_actors, read_motion
    from aesop.io.readers.posed_skeleton import PosedSkeleton, inspect_skeletons
    from aesop.io.sets import read_set
    from aesop.model import Model
    from aesop.progress import show_progress
    from aesop.saving.takes import write_contact_sheet
    from aesop.shot import Shot, read_shot
    from aesop.spec.beat import Beat
    from aesop.spec.plan import read_plan, write_plan
    from aesop.spec.shot_spec import Framing, Moment, Move, Phase, ShotSpec

__all__ = [
    "AesopError",
    "Beat",
    "Framing",
    "Keep",
    "Model",
    "Moment",
    "Motion",
    "Move",
    "Phase",
    "Pin",
    "PosedSkeleton",
    "Set",
    "Shot",
    "ShotSpec",
    "Stream",
    "example_motion",
    "inspect_actors",
    "inspect_skeletons",
    "load",
    "read_actors",
    "read_motion",
    "read_plan",
    "read_set",
    "read_shot",
    "show_progress",
    "write_contact_sheet",
    "write_plan",
]

# Imported on first use, so that `aesop --help` waits for no library.
_HOMES = {
    "Beat": "spec.beat",
    "Keep": "directing.request",
    "Framing": "spec.shot_spec",
    "Moment": "spec.shot_spec",
    "Move": "spec.shot_spec",
    "Phase": "spec.shot_spec",
    "Set": "geometry.set",
    "ShotSpec": "spec.shot_spec",
    "Model": "model",
    "Motion": "geometry.body.motion",
    "Pin": "directing.request",
    "PosedSkeleton": "io.readers.posed_skeleton",
    "Shot": "shot",
    "Stream": "directing.stream",
    "example_motion": "example",
    "inspect_actors": "io.readers",
    "inspect_skeletons": "io.readers.posed_skeleton",
    "read_actors": "io.readers",
    "read_motion": "io.readers",
    "read_plan": "spec.plan",
    "read_set": "io.sets",
    "read_shot": "shot",
    "show_progress": "progress",
    "write_contact_sheet": "saving.takes",
    "write_plan": "spec.plan",
}


def load(folder: str | PathLike[str] | None = None, device: str = "cpu") -> "Model":
    """The shipped model, or the one in a run's folder."""
    from aesop.generation.architecture import SHIPPED
    from aesop.loading import open_networks
    from aesop.model import Model

    return Model(open_networks(SHIPPED if folder is None else Path(folder), device))


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'aesop' has no attribute {name!r}")
    return getattr(import_module(f"aesop.{_HOMES[name]}"), name)
