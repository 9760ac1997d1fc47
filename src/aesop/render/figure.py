"""An actor's mannequin, built once for each level of detail that pictures call for."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.head import OWN_EYES, eyes
from aesop.geometry.body.motion import Motion
from aesop.io.exports.armature import Armature
from aesop.io.exports.mannequin import REACH, actor_colours, mannequin
from aesop.render.solid import Solid
from aesop.render.viewport import Viewport

_DETAIL_STEPS = (300, 1700, 5000)  # pixels that the actor's stature would fill, past which the mannequin is made finer


class Figure:
    """The actor at `index` in a shot's `actors`."""

    def __init__(self, actor: Motion, index: int = 0) -> None:
        self.armature, self._eyes, self._colours = Armature.fit(actor), eyes(actor), actor_colours(index)
        self.shirt = self._colours["shirt"]
        self._solid = cache(self._built)

    def own_views(self, lenses: Array, frames: int | slice = slice(None)) -> Array:
        """Whether each lens takes the actor's own point of view, from which their head is not drawn."""
        return np.linalg.norm(lenses - self._eyes[frames], axis=-1) <= OWN_EYES

    def solid(self, view: Viewport, frame: int, fineness: float = 1.0) -> Solid | None:
        """The mannequin, with no more triangles than a picture `fineness` times as large can show, if it is in view."""
        joints, scale = self.armature.positions[frame], self.armature.scale
        if not view.may_see(joints, 2 * REACH * scale):
            return None
        covered = max(2 * np.tan(view.fov_y / 2) * np.linalg.norm(joints - view.position, axis=1).min(), 1e-6)
        detail = 1 + int(np.searchsorted(_DETAIL_STEPS, fineness * view.height * scale * sk.REST_STATURE / covered))
        return self._solid(detail, bool(self.own_views(view.position, frame)))

    def paint(
        self, canvas: Array, inverse_depth: Array, view: Viewport, frame: int, sun: Array, fineness: float
    ) -> None:
        if solid := self.solid(view, frame, fineness):
            solid.paint(canvas, inverse_depth, view, self.armature.skinning(frame), sun)

    def _built(self, detail: int, is_headless: bool) -> Solid:
        mesh = mannequin(self.armature, detail)
        if is_headless:
            kept = ~mesh.weights[mesh.triangles, sk.HEAD].any(axis=1)
            mesh = replace(mesh, triangles=mesh.triangles[kept], materials=mesh.materials[kept])
        return Solid(mesh, self._colours.values())


def figures_of(actors: Sequence[Motion]) -> list[Figure]:
    return [Figure(actor, index) for index, actor in enumerate(actors)]


def far_to_near(figures: list[Figure], view: Viewport, frame: int) -> list[int]:
    """The order in which to draw figures, so that the edges of each are smoothed against what lies behind it."""
    chests = np.array([figure.armature.positions[frame, sk.SPINE2] for figure in figures])
    return np.argsort(-view.homogeneous(chests)[:, 2]).tolist()
