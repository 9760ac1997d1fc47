"""FBX, binary or ASCII. The parser is young native code, so it runs in a process of its own: see `fbx_worker`."""

import json
import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from aesop.errors import AesopError
from aesop.io.readers.formats.fbx_settings import read_settings
from aesop.io.readers.formats.node_tree import Animation, Node, Track, record
from aesop.io.readers.recording import Recording

_WORKER = Path(__file__).with_name("fbx_worker.py")
_TIME_LIMIT = 120  # seconds


def read(path: Path, clip: str | None) -> list[Recording]:
    if find_spec("pufbx") is None:
        raise AesopError('reading FBX needs the fbx extra: run `pip install ".[fbx]"` in a clone of aesop')
    settings = read_settings(path.read_bytes())
    with np.load(BytesIO(_run_worker(path))) as arrays:
        scene, keys = json.loads(arrays["scene"].item()), arrays["keys"]
    nodes = [
        Node(name, parent, {key: np.array(value) for key, value in rest.items()}, inherits_scale=inherits_scale)
        for name, parent, rest, inherits_scale in scene["nodes"]
    ]
    clips = [_clip(entry, keys) for entry in scene["clips"]]
    return [replace(record("FBX", nodes, clips, clip, settings.fps), up=settings.up, unit=settings.unit)]


def _run_worker(path: Path) -> bytes:
    # -P keeps the worker's own folder off the import path, where `fbx.py` and its neighbours could shadow packages.
    command = [sys.executable, "-P", str(_WORKER), str(path.resolve())]
    try:
        result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_TIME_LIMIT)
    except subprocess.TimeoutExpired as error:
        raise AesopError(f"the FBX parser did not finish in {_TIME_LIMIT} s") from error
    if result.returncode:
        cause = result.stderr.decode(errors="replace").strip().rpartition("\n")[2] or "the parser crashed"
        raise AesopError(f"it is cut, damaged or not an FBX file ({cause:.120})")
    return result.stdout


def _clip(entry: dict[str, Any], keys: np.ndarray) -> Animation:
    tracks = {}
    for node, key, offset, count, width in entry["tracks"]:
        table = keys[offset : offset + count * (1 + width)].reshape(count, 1 + width)
        tracks[node, key] = Track(table[:, 0], table[:, 1:])
    return Animation(entry["name"], tracks, tuple(entry["span"]) if entry["span"] else None)
