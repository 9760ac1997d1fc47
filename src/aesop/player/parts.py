"""The large parts of a packet, which stay the same from one camera to the next: the cast and the set."""

from typing import Any

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.body.events import find_events
from aesop.geometry.body.head import EYES, OWN_EYES
from aesop.geometry.body.motion import Motion
from aesop.geometry.footage import Footage
from aesop.geometry.rotations import matrix_to_xyzw
from aesop.geometry.set import Set
from aesop.io.exports.armature import Armature
from aesop.io.exports.mannequin import actor_colours, mannequin
from aesop.io.exports.mesh import INFLUENCES, Colour, Mesh
from aesop.render.props import camera_prop

MOST_KEYS = 20_000  # poses of an actor, which the player blends; the camera is sent at every frame
_KEYS_PER_SECOND = 60
_DETAILS = {"coarse": 1, "fine": 2}
_PROP_COLOURS = ((214, 221, 232), (84, 184, 255))


def cast_fields(shot: Footage) -> dict[str, Any]:
    """Each actor's mannequin and poses, at keys spread evenly from the first frame to the last; and the events."""
    keys = min(len(shot.actor), MOST_KEYS, int(shot.actor.seconds * _KEYS_PER_SECOND) + 2)
    events = [
        {"kind": event.kind, "actor": index, "frame": min(round(event.peak * shot.fps), len(actor) - 1)}
        for index, actor in enumerate(shot.actors)
        for event in find_events(actor)
    ]
    return {
        "keys": keys,
        "figures": [_figure(actor, index) for index, actor in enumerate(shot.spread(keys).actors)],
        "events": sorted(events, key=lambda event: event["frame"]),
        "eyes": EYES,
        "own_eyes": OWN_EYES,
        "prop": _mesh(camera_prop(1.0), _PROP_COLOURS),
    }


def set_fields(surfaces: Set) -> dict[str, Any]:
    return {"vertex": surfaces.vertices.astype("<f4"), "triangles": surfaces.triangles.astype("<u4")}


def _figure(actor: Motion, index: int) -> dict[str, Any]:
    armature, colours = Armature.fit(actor), tuple(actor_colours(index).values())
    return {
        "scale": float(armature.scale),
        "bind": armature.bind.tolist(),
        "positions": armature.positions.astype("<f4"),
        "rotations": _fixed_point(matrix_to_xyzw(armature.rotations), "<i2"),
        "meshes": {name: _mesh(mannequin(armature, detail), colours) for name, detail in _DETAILS.items()},
    }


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
