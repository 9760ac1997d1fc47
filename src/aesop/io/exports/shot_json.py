"""The project's own format, from which every other can be written again."""

import zlib
from base64 import b64decode, b64encode
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array, unit
from aesop.geometry.body.motion import Motion, Source
from aesop.geometry.body.skeleton import JOINT_NAMES
from aesop.geometry.camera import Camera
from aesop.geometry.footage import Footage, Title
from aesop.geometry.lens import film_back_mm, focal_length_mm
from aesop.geometry.rotations import matrix_to_xyzw, xyzw_to_matrix
from aesop.geometry.set import MOST_TRIANGLES, Set
from aesop.io.exports.json_fields import Fields
from aesop.io.exports.options import SPACES, Options
from aesop.io.exports.provenance import provenance, to_json
from aesop.io.exports.space import camera_in, file_space, inverse, points_in
from aesop.storage.json_file import read_json
from aesop.storage.versions import StoredFormat

FORMAT = StoredFormat("aesop-shot", migrations=[dict])  # version 2 only adds keys: other actors and a set
MOST_POSES = 500_000  # frames times actors
MAX_BYTES = 1200 * 2**20  # holds that many poses and the largest set
_QUATERNION_TOLERANCE = 0.01  # allows for numbers that were rounded
_VERTEX, _INDEX = np.dtype("<f4"), np.dtype("<u4")


def write(shot: Footage, path: Path, options: Options) -> None:
    if (poses := len(shot.actor) * len(shot.actors)) > MOST_POSES:
        raise AesopError(f"a saved shot holds {MOST_POSES:,} frames over all its actors, not {poses:,}; lower --fps")
    space = file_space(shot, options.space)
    camera = camera_in(space, shot.camera)
    document = {
        "format": FORMAT.name,
        "version": FORMAT.version if shot.others or shot.set else 1,  # the oldest that holds this shot
        "fps": shot.fps,
        "aspect": shot.aspect,
        **provenance(shot),
        "space": options.space,
        **_origin(shot.actor),
        "camera": {"position": camera.position, "rotation": matrix_to_xyzw(camera.matrix), "fov_y": camera.fov_y},
        "lens": {
            "sensor_mm": film_back_mm(options.sensor, shot.aspect),
            "focal_length_mm": focal_length_mm(camera.fov_y, options.sensor, shot.aspect).round(4),
        },
        "focus": shot.focus,
        "actor": {"joint_names": JOINT_NAMES, **_performance(shot.actor, space)},
        "others": [
            _performance(actor, space) | _origin(actor) | {"name": name}
            for actor, name in zip(shot.others, shot.actor_names[1:], strict=True)
        ],
        "set": shot.set and _packed_set(shot.set, space),
    }
    path.write_text(to_json(document) + "\n", encoding="ascii")


def _performance(actor: Motion, space: Source) -> dict[str, Any]:
    gaze = {} if actor.gaze is None else {"gaze": actor.gaze @ space.axes}
    return {"name": actor.name, "positions": points_in(space, actor.positions), **gaze}


def _origin(actor: Motion) -> dict[str, Any]:
    return {"floor": actor.floor, "source": asdict(actor.source)}


def _packed_set(geometry: Set, space: Source) -> dict[str, str]:
    is_used = np.zeros(len(geometry.vertices), bool)
    is_used[geometry.triangles] = True
    vertices, triangles = points_in(space, geometry.vertices[is_used]), (is_used.cumsum() - 1)[geometry.triangles]
    return {"name": geometry.name, "vertices": _pack(vertices, _VERTEX), "triangles": _pack(triangles, _INDEX)}


def _pack(rows: Array, dtype: np.dtype) -> str:
    return b64encode(zlib.compress(rows.astype(dtype).tobytes(), 1)).decode()


def read(path: Path) -> Footage:
    try:
        with np.errstate(all="ignore"):  # absurd numbers overflow on their way to the check that names them
            return _parse(read_json(path, MAX_BYTES))
    except AesopError as error:
        raise AesopError(f"{path}: {error}") from None


def _parse(document: Any) -> Footage:
    top = Fields(FORMAT.content(document))
    if top.child("actor").get("joint_names", list) != list(JOINT_NAMES):
        raise AesopError(f"actor.joint_names must be SMPL's 22 joints in order: {', '.join(JOINT_NAMES)}")
    if (space := top.get("space", str, "shot")) not in SPACES:
        raise AesopError(f"space must be {' or '.join(SPACES)}")
    source = _source(top.child("source"))
    back, fps = inverse(source if space == "source" else Source()), top.number("fps")
    actor = _actor(top.child("actor"), back, fps, top.number("floor", 0.0), source)
    shot = Footage(
        camera_in(back, _camera(top.child("camera"))),
        actor,
        top.number("aspect"),
        top.get("request", dict, {}),
        top.get("seed", int, None),
        top.get("model", str, ""),
        tuple(top.values("notes", str, "texts")),
        tuple(sorted(set(top.values("cuts", int, "frame numbers")))),
        tuple(
            _actor(each, back, fps, each.number("floor", actor.floor), _source(each.child("source")))
            for each in top.children("others")
        ),
        _set(top.child("set"), back) if "set" in top else None,
        top.numbers("focus", (None,)) if "focus" in top else None,
        tuple(
            Title(each.get("frame", int), each.get("name", str, ""), each.get("words", str, ""))
            for each in top.children("titles")
        ),
    )
    shot.check()
    if "floor" in top:
        return shot
    from aesop.io.readers.world import estimate_floor

    floor = estimate_floor(actor.positions)
    actor, *others = (replace(each, floor=floor) for each in shot.actors)
    return replace(shot, actor=actor, others=tuple(others))


def _camera(fields: Fields) -> Camera:
    xyzw = fields.numbers("rotation", (None, 4))
    if (np.abs(np.hypot.reduce(xyzw, axis=-1) - 1) > _QUATERNION_TOLERANCE).any():
        raise AesopError("camera.rotation must hold quaternions of length one")
    return Camera(fields.numbers("position", (None, 3)), xyzw_to_matrix(unit(xyzw)), fields.numbers("fov_y", (None,)))


def _source(fields: Fields) -> Source:
    if (metres := fields.number("unit", 1.0)) <= 0:
        raise AesopError(f"{fields.prefix}unit must be above zero")
    return Source(
        fields.get("name", str, ""),
        metres,
        fields.numbers("axes", (3, 3), np.eye(3)),
        fields.number("start", 0.0),
        fields.number("stated_unit", 1.0),
        fields.get("stated_z_up", bool, False),
    )


def _actor(fields: Fields, back: Source, fps: float, floor: float, source: Source) -> Motion:
    positions = points_in(back, fields.numbers("positions", (None, 22, 3)))
    gaze = fields.numbers("gaze", (None, 3)) @ back.axes if "gaze" in fields else None
    return Motion(positions, fps, floor, source, fields.get("name", str, ""), gaze)


def _set(fields: Fields, back: Source) -> Set:
    vertices, triangles = _unpack(fields, "vertices", _VERTEX), _unpack(fields, "triangles", _INDEX)
    return Set(points_in(back, vertices), triangles, fields.get("name", str, ""))


def _unpack(fields: Fields, key: str, dtype: np.dtype) -> Array:
    text, stream = fields.get(key, str), zlib.decompressobj()
    try:
        data = stream.decompress(b64decode(text), 1 + 9 * MOST_TRIANGLES * dtype.itemsize)
        if stream.eof:
            return np.frombuffer(data, dtype).reshape(-1, 3)
    except (ValueError, zlib.error):
        pass
    raise AesopError(f"set.{key} is damaged, or holds more than a set of {MOST_TRIANGLES:,} triangles")
