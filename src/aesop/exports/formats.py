"""Which writer a file name calls for. A writer is imported only when it is used."""

import os
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from aesop.atomic import replacing
from aesop.errors import AesopError
from aesop.exports.options import Options
from aesop.shot import Shot


@dataclass(frozen=True)
class Format:
    """`function` in `module` takes a shot, a path and the options."""

    module: str
    function: str = "write"
    takes_frames: bool = False
    needs: tuple[str, str] | None = None  # a module that may be missing, and the extra that brings it


_USD = Format("aesop.exports.usd", needs=("pxr", "usd"))
FORMATS = {
    ".json": Format("aesop.exports.shot_json"),
    ".glb": Format("aesop.exports.glb"),
    ".fbx": Format("aesop.exports.fbx"),
    ".usd": _USD,
    ".usda": _USD,
    ".usdc": _USD,
    ".bvh": Format("aesop.exports.bvh"),
    ".chan": Format("aesop.exports.chan"),
    ".txt": Format("aesop.exports.cameractrl", takes_frames=True),
    ".png": Format("aesop.render.sheet"),
    ".mp4": Format("aesop.render.preview"),
    **{
        f".{name}.mp4": Format("aesop.render.passes", f"write_{name}", takes_frames=True)
        for name in ("view", "pose", "depth", "mask")
    },
}


def format_for(path: Path) -> Format:
    """The format that `path` names, if it can be written there. Nothing here is slow."""
    # The leading dot lets a bare "depth.mp4" mean what "shot.depth.mp4" does.
    endings = [ending for ending in FORMATS if path.suffix and f".{path.name.lower()}".endswith(ending)]
    if not endings:
        raise AesopError(f"{path}: the name must end in one of {', '.join(FORMATS)}")
    if not path.parent.is_dir():
        raise AesopError(f"{path}: the folder {path.parent} does not exist")
    if path.is_dir():
        raise AesopError(f"{path}: this is a folder")
    if not os.access(path.parent, os.W_OK):
        raise AesopError(f"{path}: the folder {path.parent} cannot be written to")
    found = FORMATS[max(endings, key=len)]
    if found.needs and not find_spec(found.needs[0]):
        extra = found.needs[1]
        raise AesopError(f'{path}: this format needs the {extra} extra; in your clone, run pip install ".[{extra}]"')
    return found


def save(shot: Shot, path: Path, options: Options) -> None:
    found = format_for(path)
    shot.check()
    write = getattr(import_module(found.module), found.function)
    with replacing(path) as scratch:
        write(shot.spread(options.frames) if found.takes_frames else shot, scratch, options)
