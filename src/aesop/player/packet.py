"""A shot as the player takes it: the length of a JSON header, the header, and the arrays that it points to."""

import hashlib
import json
import struct
from collections.abc import Container
from functools import lru_cache
from itertools import accumulate
from numbers import Real
from typing import Any

import numpy as np

from aesop.geometry.arrays import Array, turn_about_y, unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.footage import Footage
from aesop.geometry.lens import film_back_mm
from aesop.geometry.rotations import matrix_to_xyzw
from aesop.geometry.set import Set
from aesop.io.exports.mannequin import actor_colours
from aesop.player.parts import cast_fields, set_fields
from aesop.render.props import TILE

_SUN_FROM = unit(np.array([0.6, 1.5, 0.7]))  # right of, above and behind a camera that looks along −Z
_ALIGNMENT = 4  # bytes; a typed array must start at a multiple of its item's size


def packet(shot: Footage, known: Container[str] = (), **more: Any) -> bytes:
    """The cast and the set are named by digests, and left out if those are `known`. `more` adds to the fields."""
    digests = {
        "cast": digest(np.array(shot.fps), *(actor.positions for actor in shot.actors)),
        "set": shot.set and _set_digest(shot.set),
    }
    parts = {"cast": cast_fields(shot)} if digests["cast"] not in known else {}
    if shot.set and digests["set"] not in known:
        parts["set"] = set_fields(shot.set)
    return _pack(_shot_fields(shot) | {"digests": digests, "parts": parts} | more)


def digest(*arrays: Array) -> str:
    found = hashlib.sha256()
    for array in arrays:
        found.update(np.ascontiguousarray(array).data)
    return found.hexdigest()


@lru_cache(1)
def _set_digest(surfaces: Set) -> str:
    return digest(surfaces.vertices, surfaces.triangles)


def _shot_fields(shot: Footage) -> dict[str, Any]:
    camera, actor = shot.camera, shot.actor
    focus = -camera.to_view(actor.positions[:, [sk.PELVIS]])[:, 0, 2] if shot.focus is None else shot.focus
    return {
        "action": str(shot.request.get("action") or ""),
        "labels": [{"name": name, "colour": actor_colours(i)["shirt"]} for i, name in enumerate(shot.actor_names)],
        "notes": shot.notes,
        "frames": len(actor),
        "fps": float(shot.fps),
        "aspect": float(shot.aspect),
        "floor": float(actor.floor),
        "tile": TILE,
        "film_height": float(film_back_mm(1, shot.aspect)[1]),  # as a share of the sensor
        "sun": turn_about_y(_SUN_FROM, float(np.median(camera.angles[0]))).tolist(),
        "camera": np.column_stack([camera.position, matrix_to_xyzw(camera.matrix), camera.fov_y, focus]).astype("<f4"),
        "cuts": [int(frame) for frame in shot.cuts],
        "beats": _beats(shot),
        "pins": [int(pin["frame"]) for pin in _recorded(shot, "pins", "frame", len(actor) - 1)],
    }


def _pack(fields: dict[str, Any]) -> bytes:
    arrays = bytearray()

    def place(array: Array) -> dict[str, Any]:
        offset = len(arrays)
        arrays.extend(_aligned(array.tobytes()))
        return {"dtype": array.dtype.name, "offset": offset, "size": array.size}

    header = _aligned(json.dumps(fields, default=place, allow_nan=False).encode())
    return struct.pack("<I", len(header)) + header + arrays


def _beats(shot: Footage) -> list[dict[str, Any]]:
    """Each beat's name, words and first frame. A shot without beats counts as one."""
    if shot.titles:
        return [{"name": title.name, "words": title.words, "start": int(title.frame)} for title in shot.titles]
    beats = _recorded(shot, "beats", "seconds", 2 * shot.actor.seconds) or [shot.request | {"seconds": 0}]
    starts = accumulate((beat["seconds"] * shot.fps for beat in beats[:-1]), initial=0)
    return [
        {"name": "", "words": str(beat.get("prompt", "")), "start": round(start)}
        for beat, start in zip(beats, starts, strict=True)
    ]


def _recorded(shot: Footage, name: str, key: str, most: float) -> list[dict[str, Any]]:
    """The entries of a list in the request whose `key` is from 0 to `most`. A file's request may hold anything."""
    rows = shot.request.get(name)
    return [
        row
        for row in (rows if isinstance(rows, list) else [])
        if isinstance(row, dict) and isinstance(row.get(key), Real) and 0 <= row[key] <= most
    ]


def _aligned(data: bytes) -> bytes:
    return data + b" " * (-len(data) % _ALIGNMENT)
