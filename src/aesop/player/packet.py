"""A shot as the player takes it: the length of a JSON header, the header, and the arrays that it points to."""

import hashlib
import json
import struct
from itertools import accumulate
from numbers import Real
from typing import Any

import numpy as np

from aesop.geometry.arrays import Array, turn_about_y, unit
from aesop.geometry.footage import Footage
from aesop.geometry.lens import film_back_mm
from aesop.geometry.rotations import matrix_to_xyzw
from aesop.io.exports.armature import Armature
from aesop.io.exports.mannequin import COLOURS, mannequin
from aesop.io.exports.mesh import INFLUENCES, Colour, Mesh
from aesop.io.exports.options import Options
from aesop.render.props import TILE, camera_prop

MOST_KEYS = 20_000  # poses of the actor, which the player blends; the camera is sent at every frame
_KEYS_PER_SECOND = 60
_DETAILS = {"coarse": 1, "fine": 2}
_SUN_FROM = unit(np.array([0.6, 1.5, 0.7]))  # right of, above and behind a camera that looks along −Z
_PROP_COLOURS = ((214, 221, 232), (84, 184, 255))
_ALIGNMENT = 4  # bytes; a typed array must start at a multiple of its item's size


def shot_fields(shot: Footage) -> dict[str, Any]:
    """Everything but the actor, who is only named by a digest, so that a page need not be sent them twice."""
    camera, actor = shot.camera, shot.actor
    return {
        "actor": hashlib.sha256(np.ascontiguousarray(actor.positions).data).hexdigest(),
        "title": " · ".join(str(shot.request[key]) for key in ("action", "prompt") if shot.request.get(key)),
        "notes": shot.notes,
        "frames": len(actor),
        "fps": float(shot.fps),
        "aspect": float(shot.aspect),
        "floor": float(actor.floor),
        "tile": TILE,
        "film_height": float(film_back_mm(Options.sensor, shot.aspect)[1]),
        "sun": turn_about_y(_SUN_FROM, float(np.median(camera.angles[0]))).tolist(),
        "camera": np.column_stack([camera.position, matrix_to_xyzw(camera.matrix), camera.fov_y]).astype("<f4"),
        "cuts": [int(frame) for frame in shot.cuts],
        "beats": _beats(shot),
        "pins": [int(pin["frame"]) for pin in _recorded(shot, "pins", "frame", len(actor) - 1)],
    }


def figure_fields(shot: Footage) -> dict[str, Any]:
    """The mannequin and its poses, at keys spread evenly from the first frame to the last."""
    keys = min(len(shot.actor), MOST_KEYS, int(shot.actor.seconds * _KEYS_PER_SECOND) + 2)
    rig = Armature.fit(shot.spread(keys).actor)
    return {
        "keys": keys,
        "scale": float(rig.scale),
        "bind": rig.bind.tolist(),
        "positions": rig.positions.astype("<f4"),
        "rotations": _fixed_point(matrix_to_xyzw(rig.rotations), "<i2"),
        "meshes": {name: _mesh(mannequin(rig, detail), tuple(COLOURS.values())) for name, detail in _DETAILS.items()},
        "prop": _mesh(camera_prop(1.0), _PROP_COLOURS),
    }


def pack(fields: dict[str, Any]) -> bytes:
    arrays = bytearray()

    def place(array: Array) -> dict[str, Any]:
        offset = len(arrays)
        arrays.extend(_aligned(array.tobytes()))
        return {"dtype": array.dtype.name, "offset": offset, "size": array.size}

    header = _aligned(json.dumps(fields, default=place, allow_nan=False).encode())
    return struct.pack("<I", len(header)) + header + arrays


def _beats(shot: Footage) -> list[dict[str, Any]]:
    """Each beat's prompt and first frame. A shot without beats counts as one."""
    beats = _recorded(shot, "beats", "seconds", 2 * shot.actor.seconds) or [shot.request | {"seconds": 0}]
    starts = accumulate((beat["seconds"] * shot.fps for beat in beats[:-1]), initial=0)
    return [
        {"prompt": str(beat.get("prompt", "")), "start": round(start)}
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


def _mesh(mesh: Mesh, colours: tuple[Colour, ...]) -> dict[str, Any]:
    joints, weights = mesh.influences()
    unused = (0, 0), (0, INFLUENCES - joints.shape[1])  # a prop has fewer joints than a vertex has places
    corners = 3 * np.bincount(mesh.materials, minlength=len(colours))
    return {
        "vertex": mesh.vertices.astype("<f4"),
        "normal": _fixed_point(mesh.normals, "i1"),
        "joints": np.pad(joints, unused).astype("u1"),
        "weights": _fixed_point(np.pad(weights, unused), "u1"),
        "triangles": mesh.triangles[np.argsort(mesh.materials, kind="stable")].astype("<u2"),
        "materials": [{"colour": colour, "corners": int(n)} for colour, n in zip(colours, corners, strict=True)],
    }


def _fixed_point(values: Array, dtype: str) -> Array:
    """Values from −1 to 1 as whole numbers. The player needs only their proportions."""
    return np.rint(values * np.iinfo(np.dtype(dtype)).max).astype(dtype)


def _aligned(data: bytes) -> bytes:
    return data + b" " * (-len(data) % _ALIGNMENT)
