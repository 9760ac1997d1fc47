"""What GLB, USD and FBX all hold: a baked camera and a skinned mannequin, in a file's own coordinates."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from aesop.geometry.arrays import Array, interpolate
from aesop.geometry.body.motion import Source
from aesop.geometry.camera import Camera
from aesop.geometry.footage import Footage
from aesop.geometry.lens import film_back_mm, focal_length_mm
from aesop.geometry.rotations import Z_UP
from aesop.io.exports.armature import Armature
from aesop.io.exports.mannequin import mannequin
from aesop.io.exports.mesh import Mesh
from aesop.io.exports.options import Options
from aesop.io.exports.space import on_import, to_space

CLIP_RANGE = (0.02, 1000.0)  # metres
_CUT_FRAMES = 0.05  # that a cut lasts; an importer may merge keys that are much closer
_CENTIMETRE = 0.01  # Maya's unit, and the one in which a USD lens, in tenths of a unit, reads as millimetres


@dataclass(frozen=True, eq=False)
class Scene:
    """Lengths are in the file's units, except where a name says millimetres."""

    seconds: Array  # (T,) the time of each frame
    declared_unit: float  # the metres in one unit, as the file is to state them
    is_z_up: bool  # as the file is to state it
    camera: Camera
    focal_length_mm: Array  # (T,)
    film_back_mm: tuple[float, float]
    clip_range: tuple[float, float]
    actor: tuple[Armature, Mesh] | None
    cuts: Array  # frames at which the camera jumps

    @classmethod
    def of(cls, shot: Footage, options: Options, *, can_declare: bool) -> Self:
        """A format that `can_declare` its unit and up axis keeps a source's numbers; glTF must be metres and Y-up."""
        if options.space == "shot":
            space = declared = Source(unit=_CENTIMETRE if can_declare else 1.0)
        else:
            space, declared = shot.actor.source, on_import(shot.actor.source)
        if not can_declare:
            space = replace(space, unit=space.unit / declared.unit, axes=space.axes @ declared.axes.T)
            declared = Source()
        rig = None if options.camera_only else rig_in(shot, space)
        return cls(
            space.start + np.arange(len(shot.actor)) / shot.fps,
            declared.unit,
            np.allclose(declared.axes, Z_UP),
            to_space(shot, space).camera,
            focal_length_mm(shot.camera.fov_y, options.sensor, shot.aspect),
            film_back_mm(options.sensor, shot.aspect),
            (CLIP_RANGE[0] / space.unit, CLIP_RANGE[1] / space.unit),
            (rig, mannequin(rig)) if rig else None,
            np.array(shot.cuts, int),
        )

    @property
    def held_frames(self) -> Array:
        """The frame that each camera key shows. One repeats before a cut, so no player sweeps through it."""
        return np.insert(np.arange(len(self.camera)), self.cuts, self.cuts - 1)

    def held_times(self, times: Array) -> Array:
        """The times of those keys, from those of the frames."""
        return np.insert(times, self.cuts, interpolate(times, self.cuts - _CUT_FRAMES))


def rig_in(shot: Footage, space: Source) -> Armature:
    """The actor's rig in the units and axes of `space`. It is fitted first, because the fit knows which way is up."""
    rig = Armature.fit(shot.actor)
    positions = to_space(shot, space).actor.positions
    return Armature(positions, space.axes.T @ rig.rotations, rig.bind / space.unit, rig.scale / space.unit)


def translation_matrices(offsets: Array) -> Array:
    """(N, 3) offsets to (N, 4, 4) matrices with the translation in the last row, as all three formats store them."""
    matrices = np.tile(np.eye(4), (len(offsets), 1, 1))
    matrices[:, 3, :3] = offsets
    return matrices
