"""A motion file or a saved shot that the page works on."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

from aesop.directing.request import Pin, Request
from aesop.errors import AesopError
from aesop.geometry.body.motion import Motion
from aesop.io.readers import read_motion
from aesop.shot import Shot, read_shot
from aesop.spec.beat import Beat
from aesop.spec.limits import check_length, parse_aspect

ASPECTS = ("16:9", "1.85:1", "2.39:1", "4:3", "1:1", "4:5", "9:16")


@dataclass(frozen=True, eq=False)
class Opened:
    name: str  # as a command would name the file
    options: Mapping[str, Any]  # those of `read_motion` that were given
    motion: Motion
    shot: Shot | None = None

    @classmethod
    def read(cls, path: Path, options: Mapping[str, Any]) -> Self:
        if path.suffix.lower() == ".json":
            if options:
                raise AesopError(f"{path}: a saved shot is read as it is, without the options for motion files")
            shot = read_shot(path)
            return cls(str(path), options, shot.actor, shot)
        motion = read_motion(path, **options)
        check_length(motion.seconds, motion.fps)
        return cls(str(path), options, motion)

    @classmethod
    def read_copy(cls, copy: Path, name: str, options: Mapping[str, Any]) -> Self:
        """Read an upload, and call it by the user's name for it."""
        try:
            opened = cls.read(copy, options)
        except AesopError as error:
            raise AesopError(str(error).replace(str(copy), name)) from None
        source = opened.motion.source if opened.shot else replace(opened.motion.source, name=name)
        return replace(opened, name=name, motion=replace(opened.motion, source=source))

    def summary(self) -> dict[str, Any]:
        """What the page shows of the file and, for a saved shot, the settings that its controls start from."""
        return {
            "name": Path(self.name).name,
            "seconds": self.motion.seconds,
            "fps": self.motion.fps,
            "settings": self.shot and _settings(self.shot),
        } | (_acting(self.shot) if self.shot else {})


def _acting(shot: Shot) -> dict[str, str]:
    """What describes the actor of a generated shot."""
    action, seed = shot.request.get("action"), shot.request.get("actor_seed", shot.seed)
    return {"action": action, "actor_seed": str(seed)} if isinstance(action, str) and type(seed) is int else {}


def _settings(shot: Shot) -> dict[str, Any]:
    """Empty if the shot's request is not one that could be made again, as in a file from another program."""
    asked = shot.request
    aspect = next((name for name in ASPECTS if abs(parse_aspect(name) - shot.aspect) < 1e-4), repr(shot.aspect))
    try:
        beats, pins = [Beat(**row) for row in asked.get("beats", ())], [Pin(**row) for row in asked.get("pins", ())]
        numbers = {name: asked[name] for name in ("intensity", "guidance", "lens", "sensor") if name in asked}
        request = Request(beats or asked["prompt"], seed=shot.seed or 0, pins=pins, **numbers)
    except (AesopError, KeyError, TypeError):
        return {"aspect": aspect}
    return numbers | {
        "aspect": aspect,
        "beats": [asdict(beat) for beat in beats] or [{"prompt": request.prompt}],
        "pins": [asdict(pin) for pin in pins],
        "seed": str(request.seed),
        "raw": bool(asked.get("raw")),
    }
