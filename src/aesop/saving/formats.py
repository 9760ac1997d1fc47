"""Which writer a file name calls for. A writer is imported only when it is used."""

import os
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from aesop.errors import AesopError
from aesop.geometry.footage import Footage
from aesop.io.exports.options import Options
from aesop.storage.atomic import replacing


@dataclass(frozen=True)
class Format:
    """`function` in `module` takes a shot, a path and the options."""

    label: str  # in the viewer's menu
    module: str
    function: str = "write"
    takes_frames: bool = False
    is_scene: bool = False
    needs: tuple[str, str] | None = None  # a module that may be missing, and the extra that brings it


_USD = {".usd": "USD", ".usda": "USD as text", ".usdc": "USD as binary"}
_PASSES = {"view": "Lens video", "pose": "OpenPose video", "depth": "Depth video", "mask": "Mask video"}
FORMATS = {
    ".json": Format("The whole shot", "aesop.io.exports.shot_json"),
    ".glb": Format("glTF", "aesop.io.exports.glb", is_scene=True),
    ".fbx": Format("FBX", "aesop.io.exports.fbx", is_scene=True),
    **{
        ending: Format(label, "aesop.io.exports.usd", is_scene=True, needs=("pxr", "usd"))
        for ending, label in _USD.items()
    },
    ".bvh": Format("The actors alone", "aesop.io.exports.bvh"),
    ".chan": Format("Nuke camera", "aesop.io.exports.chan"),
    ".txt": Format("CameraCtrl path", "aesop.io.exports.cameractrl", takes_frames=True),
    ".otio": Format("Timeline", "aesop.io.exports.otio"),
    ".html": Format("Standalone page", "aesop.player.standalone"),
    ".png": Format("Contact sheet", "aesop.render.sheet"),
    ".mp4": Format("Preview video", "aesop.render.preview"),
    **{
        f".{name}.mp4": Format(label, "aesop.render.passes", f"write_{name}", takes_frames=True)
        for name, label in _PASSES.items()
    },
}


def ending_of(path: Path) -> str:
    """The key of `FORMATS` that `path` ends in."""
    # The leading dot lets a bare "depth.mp4" mean what "shot.depth.mp4" does.
    endings = [ending for ending in FORMATS if path.suffix and f".{path.name.lower()}".endswith(ending)]
    if not endings:
        raise AesopError(f"{path}: the name must end in one of {', '.join(FORMATS)}")
    return max(endings, key=len)


def format_for(path: Path) -> Format:
    """The format that `path` names, if it can be written with what is installed. Nothing here is slow."""
    found = FORMATS[ending_of(path)]
    if found.needs and not find_spec(found.needs[0]):
        extra = found.needs[1]
        raise AesopError(f'{path}: this format needs the {extra} extra; in your clone, run pip install ".[{extra}]"')
    return found


def preview_link(timeline: Path, video: Path) -> str:
    """How an .otio names its video: from its own folder, so that the two can be sent on together."""
    folder, target = timeline.parent.resolve(), video.parent.resolve() / video.name
    return Path(os.path.relpath(target, folder) if target.anchor == folder.anchor else target).as_posix()


def save(shot: Footage, path: Path, options: Options) -> None:
    found = format_for(path)
    shot.check()
    write = getattr(import_module(found.module), found.function)
    with replacing(path) as scratch:
        write(options.for_video_model(shot) if found.takes_frames else shot, scratch, options)
