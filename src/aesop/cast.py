"""The actors in the files that a user names: motion files, or one saved shot."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from aesop.errors import AesopError
from aesop.geometry.body.motion import Motion
from aesop.io.readers import read_actors
from aesop.shot import Shot, read_shot


@dataclass(frozen=True, eq=False)
class Cast:
    actors: list[Motion]
    saved: Shot | None = None  # the shot that they came from
    notes: Sequence[str] = ()  # on what reading changed or doubts
    choices: Sequence[Any] = ()  # how the first actor's file was read


def is_saved_shot(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def split_names(text: str | None) -> list[str]:
    """From "Ann, Ben"."""
    return [name.strip() for name in text.split(",")] if text and text.strip() else []


def read_cast(paths: Sequence[Path], names: Sequence[str], options: Mapping[str, Any]) -> Cast:
    """`options` are those of `read_motion` that were given."""
    saved = next(filter(is_saved_shot, paths), None)
    if saved is None:
        return Cast(read_actors(*paths, names=names, **options))
    if len(paths) > 1:
        raise AesopError(f"{saved} is a saved shot, which has its own actors and takes no others")
    if options:
        flag = next(iter(options)).replace("_", "-")
        raise AesopError(f"--{flag} applies to motion files, and {saved} is a saved shot")
    shot = read_shot(saved)
    actors = list(shot.actors)
    if len(names) > len(actors):
        raise AesopError(f"--names gives {len(names)} names, and {saved} has {len(actors)} actor(s)")
    return Cast(
        [replace(actor, name=name) for actor, name in zip(actors, names, strict=False)] + actors[len(names) :], shot
    )
