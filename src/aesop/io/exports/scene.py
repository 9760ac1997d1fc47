"""What GLB, USD and FBX all hold: baked cameras, skinned mannequins and the set, in a file's own coordinates."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from aesop.geometry.arrays import Array, interpolate
from aesop.geometry.body.head import eyes
from aesop.geometry.body.motion import Motion, Source
from aesop.geometry.camera import Camera
from aesop.geometry.footage import Footage
from aesop.geometry.lens import film_back_mm, focal_length_mm
from aesop.geometry.rotations import Z_UP
from aesop.io.exports.armature import Armature
from aesop.io.exports.handles import with_handles
from aesop.io.exports.mannequin import actor_colours, mannequin
from aesop.io.exports.mesh import Colour, Mesh
from aesop.io.exports.options import Options
from aesop.io.exports.space import camera_in, on_import, points_in

CLIP_RANGE = (0.02, 1000.0)  # metres
SET_COLOUR = (196, 194, 188)
_CUT_FRAMES = 0.05  # that a cut lasts; an importer may merge keys that are much closer
_CENTIMETRE = 0.01  # Maya's unit, and the one in which a USD lens, in tenths of a unit, reads as millimetres


@dataclass(frozen=True, eq=False)
class SceneCamera:
    """A camera with a key on each frame from `first`."""

    name: str
    first: int
    keys: Camera
    focal_length_mm: Array
    focus: Array  # the distance to the subject, along the view
    cuts: Array  # the keys, counted from its first, to which it jumps
    marks: dict[str, int | str]  # the part of an edit that it films, for the file to carry as properties

    @property
    def held_keys(self) -> Array:
        """The keys to write. One repeats before a cut, so that no player sweeps through it."""
        return np.insert(np.arange(len(self.keys)), self.cuts, self.cuts - 1)

    def held_times(self, times: Array) -> Array:
        """The times of those keys, from the times of all the scene's frames."""
        own = times[self.first : self.first + len(self.keys)]
        return np.insert(own, self.cuts, interpolate(own, self.cuts - _CUT_FRAMES))


@dataclass(frozen=True, eq=False)
class SceneActor:
    name: str
    prefix: str  # for the names of its mesh and materials; empty when it is alone
    armature: Armature
    mesh: Mesh
    colours: dict[str, Colour]  # of its materials, in the mesh's order


@dataclass(frozen=True, eq=False)
class BakedScene:
    """Lengths are in the file's units, except where a name says millimetres."""

    seconds: Array  # (T,) the time of each frame
    declared_unit: float  # the metres in one unit, as the file is to state them
    is_z_up: bool  # as the file is to state it
    film_back_mm: tuple[float, float]
    clip_range: tuple[float, float]
    cameras: list[SceneCamera]
    actors: list[SceneActor]
    set: tuple[Array, Array] | None  # vertices and triangles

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
        return cls(
            space.start + np.arange(len(shot.actor)) / shot.fps,
            declared.unit,
            np.allclose(declared.axes, Z_UP),
            film_back_mm(options.sensor, shot.aspect),
            (CLIP_RANGE[0] / space.unit, CLIP_RANGE[1] / space.unit),
            list(_cameras(shot, options, space)),
            [] if options.camera_only else list(_actors(shot, space)),
            (points_in(space, shot.set.vertices), shot.set.triangles) if shot.set and not options.camera_only else None,
        )


def _cameras(shot: Footage, options: Options, space: Source) -> Iterator[SceneCamera]:
    depths = -shot.camera.to_view(eyes(shot.actor)[:, None])[:, 0, 2] if shot.focus is None else shot.focus
    focus = np.clip(depths, *CLIP_RANGE) / space.unit

    def placed(keys: Camera) -> tuple[Camera, Array]:
        return camera_in(space, keys), focal_length_mm(keys.fov_y, options.sensor, shot.aspect)

    if options.handle_frames is None:
        yield SceneCamera("Camera", 0, *placed(shot.camera), focus, np.array(shot.cuts, int), {})
        return
    for part in shot.ranges:
        first, keys = with_handles(shot, part, options.handle_frames)
        own_focus = focus[np.clip(first + np.arange(len(keys)), part.start, part.stop - 1)]
        marks: dict[str, int | str] = {"first_frame": part.start, "last_frame": part.stop - 1, "words": part.words}
        yield SceneCamera(part.name, first, *placed(keys), own_focus, np.array([], int), marks)


def _actors(shot: Footage, space: Source) -> Iterator[SceneActor]:
    for index, (actor, name) in enumerate(zip(shot.actors, shot.actor_names, strict=True)):
        armature, prefix = armature_in(space, actor), f"{name}_" if shot.others else ""
        label = name if shot.others or actor.name else "Actor"
        yield SceneActor(label, prefix, armature, mannequin(armature), actor_colours(index))


def armature_in(space: Source, actor: Motion) -> Armature:
    """The actor's armature in the units and axes of `space`. It is fitted first, as the fit knows which way is up."""
    fit = Armature.fit(actor)
    positions, rotations = points_in(space, fit.positions), space.axes.T @ fit.rotations
    return replace(
        fit, positions=positions, rotations=rotations, bind=fit.bind / space.unit, scale=fit.scale / space.unit
    )


def translation_matrices(offsets: Array) -> Array:
    """(N, 3) offsets to (N, 4, 4) matrices with the translation in the last row, as all three formats store them."""
    matrices = np.tile(np.eye(4), (len(offsets), 1, 1))
    matrices[:, 3, :3] = offsets
    return matrices
