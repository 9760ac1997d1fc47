"""The project's own format, from which every other can be written again."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array, unit
from aesop.geometry.body.motion import Motion, Source
from aesop.geometry.body.skeleton import JOINT_NAMES
from aesop.geometry.camera import Camera
from aesop.geometry.footage import MAX_FRAMES, Footage
from aesop.geometry.lens import film_back_mm, focal_length_mm
from aesop.geometry.rotations import matrix_to_xyzw, xyzw_to_matrix
from aesop.io.exports.options import SPACES, Options
from aesop.io.exports.provenance import provenance, to_json
from aesop.io.exports.space import file_space, from_space, to_space
from aesop.storage.json_file import read_json

FORMAT = "aesop-shot"
VERSION = 1
MAX_BYTES = 400 * 2**20  # holds the longest shot that can be saved
_QUATERNION_TOLERANCE = 0.01  # allows for numbers that were rounded
_KINDS = {dict: "an object", list: "a list", str: "text", int: "a whole number", bool: "true or false"}
_REQUIRED: Any = object()


def write(shot: Footage, path: Path, options: Options) -> None:
    placed, source = to_space(shot, file_space(shot, options.space)), shot.actor.source
    document = {
        "format": FORMAT,
        "version": VERSION,
        "fps": shot.fps,
        "aspect": shot.aspect,
        **provenance(shot),
        "cuts": shot.cuts,
        "space": options.space,
        "floor": shot.actor.floor,
        "source": asdict(source),
        "camera": {
            "position": placed.camera.position,
            "rotation": matrix_to_xyzw(placed.camera.matrix),
            "fov_y": shot.camera.fov_y,
        },
        "lens": {
            "sensor_mm": film_back_mm(options.sensor, shot.aspect),
            "focal_length_mm": focal_length_mm(shot.camera.fov_y, options.sensor, shot.aspect).round(4),
        },
        "actor": {"joint_names": JOINT_NAMES, "positions": placed.actor.positions},
    }
    path.write_text(to_json(document) + "\n", encoding="ascii")


def read(path: Path) -> Footage:
    try:
        with np.errstate(all="ignore"):  # absurd numbers overflow on their way to the check that names them
            return _parse(read_json(path, MAX_BYTES))
    except AesopError as error:
        raise AesopError(f"{path}: {error}") from None


def _parse(document: Any) -> Footage:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise AesopError(f'not a saved shot: it lacks "format": "{FORMAT}"')
    if (version := _get(document, "version", int)) != VERSION:
        raise AesopError(f"a shot of version {version}, and this aesop reads version {VERSION}")
    if _get(document, "actor.joint_names", list) != list(JOINT_NAMES):
        raise AesopError(f"actor.joint_names must be SMPL's 22 joints in order: {', '.join(JOINT_NAMES)}")
    if (space := _get(document, "space", str, "shot")) not in SPACES:
        raise AesopError(f"space must be {' or '.join(SPACES)}")
    notes = _get(document, "notes", list, [])
    if not all(isinstance(note, str) for note in notes):
        raise AesopError("notes must be a list of texts")
    cuts = _get(document, "cuts", list, [])
    if not all(type(cut) is int and abs(cut) <= MAX_FRAMES for cut in cuts):
        raise AesopError("cuts must be a list of frame numbers")
    xyzw = _numbers(document, "camera.rotation", (None, 4))
    if (np.abs(np.hypot.reduce(xyzw, axis=-1) - 1) > _QUATERNION_TOLERANCE).any():
        raise AesopError("camera.rotation must hold quaternions of length one")
    source = Source(
        _get(document, "source.name", str, ""),
        float(_numbers(document, "source.unit", (), 1.0)),
        _numbers(document, "source.axes", (3, 3), np.eye(3)),
        float(_numbers(document, "source.start", (), 0.0)),
        float(_numbers(document, "source.stated_unit", (), 1.0)),
        _get(document, "source.stated_z_up", bool, False),
    )
    if source.unit <= 0:
        raise AesopError("source.unit must be above zero")
    shot = Footage(
        Camera(
            _numbers(document, "camera.position", (None, 3)),
            xyzw_to_matrix(unit(xyzw)),
            _numbers(document, "camera.fov_y", (None,)),
        ),
        Motion(
            _numbers(document, "actor.positions", (None, 22, 3)),
            float(_numbers(document, "fps", ())),
            float(_numbers(document, "floor", (), 0.0)),
            source,
        ),
        float(_numbers(document, "aspect", ())),
        _get(document, "request", dict, {}),
        _get(document, "seed", int, None),
        _get(document, "model", str, ""),
        tuple(notes),
        tuple(sorted(set(cuts))),
    )
    shot = from_space(shot, file_space(shot, space))
    shot.check()
    if document.get("floor") is None:
        from aesop.io.readers.world import estimate_floor

        shot = replace(shot, actor=replace(shot.actor, floor=estimate_floor(shot.actor.positions)))
    return shot


def _get(document: dict[str, Any], key: str, kind: type, default: Any = _REQUIRED) -> Any:
    """The value at a dotted key. A null counts as absent."""
    parent, _, name = key.rpartition(".")
    value = (_get(document, parent, dict, {}) if parent else document).get(name)
    if value is None:
        if default is _REQUIRED:
            raise AesopError(f"{key} is missing")
        return default
    if kind is int and isinstance(value, float) and value.is_integer():
        return int(value)
    if not isinstance(value, kind) or isinstance(value, bool) != (kind is bool):
        raise AesopError(f"{key} must be {_KINDS.get(kind, 'numeric')}")
    return value


def _numbers(document: dict[str, Any], key: str, shape: tuple[int | None, ...], default: Any = _REQUIRED) -> Array:
    """Finite numbers of a given shape, in which None stands for the number of frames."""
    value = _get(document, key, object, default)
    layout = "".join(f"[{size or 'frames'}]" for size in shape)
    refusal = AesopError(f"{key} must be {f'{layout} finite numbers' if shape else 'a finite number'}")
    try:
        array = np.asarray(value)
    except ValueError:
        raise refusal from None
    fits = array.ndim == len(shape) and all(want in (None, size) for want, size in zip(shape, array.shape, strict=True))
    if not (fits and array.dtype.kind in "if" and np.isfinite(array).all()):
        raise refusal
    return array.astype(float)
