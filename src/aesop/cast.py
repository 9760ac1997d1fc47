"""The actors in the files that a user names: motion files, or one saved shot."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from aesop.errors import AesopError
from aesop.geometry.body.motion import Motion
from aesop.io.readers import ReadingChoice, inspect_actors
from aesop.io.readers.naming import named
from aesop.shot import Shot, read_shot

_ORIGIN = ("action", "seconds", "actor_seed")


@dataclass(frozen=True, eq=False)
class Cast:
    actors: list[Motion]
    saved: Shot | None = None  # the shot that they came from
    notes: Sequence[str] = ()  # on what reading changed or doubts
    choices: Sequence[ReadingChoice] = ()  # how the first actor's file was read


def is_saved_shot(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def origin_of(saved: Shot | None) -> dict[str, Any]:
    """A saved shot's record of how its actor was generated, which a new shot of that actor keeps."""
    return {key: value for key, value in saved.request.items() if key in _ORIGIN} if saved else {}


def split_names(text: str | None) -> list[str]:
    """From "Ann, Ben"."""
    return [name.strip() for name in text.split(",")] if text and text.strip() else []


def read_cast(paths: Sequence[Path], names: Sequence[str], options: Mapping[str, Any]) -> Cast:
    """`options` are those of `read_motion` that were given."""
    saved = next(filter(is_saved_shot, paths), None)
    if saved is None:
        readings = inspect_actors(*paths, names=names, **options)
        notes = list(dict.fromkeys(note for reading in readings for note in reading.notes))
        return Cast([reading.motion for reading in readings], None, notes, readings[0].choices)
    if len(paths) > 1:
        raise AesopError(f"{saved} is a saved shot, which has its own actors and takes no others")
    if options:
        flag = next(iter(options)).replace("_", "-")
        raise AesopError(f"--{flag} applies to motion files, and {saved} is a saved shot")
    shot = read_shot(saved)
    return Cast(named(shot.actors, names), shot)
