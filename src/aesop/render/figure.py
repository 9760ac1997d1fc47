"""An actor's mannequin, built once for each level of detail that pictures call for."""

from functools import cache

import numpy as np

from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.motion import Motion
from aesop.geometry.camera import Camera
from aesop.io.exports.armature import Armature
from aesop.io.exports.mannequin import COLOURS, mannequin
from aesop.render.solid import Solid

_DETAIL_STEPS = (300, 1700)  # pixels that the actor's stature would fill, past which the mannequin is made finer


class Figure:
    def __init__(self, actor: Motion) -> None:
        self.rig = rig = Armature.fit(actor)
        self._solid = cache(lambda detail: Solid(mannequin(rig, detail), COLOURS.values()))

    def seen_by(self, camera: Camera, height: int) -> Solid:
        """The mannequin, with no more triangles than the closest of this camera's pictures can show."""
        distances = np.linalg.norm(self.rig.positions - camera.position[:, None], axis=-1).min(axis=1)
        covered = max((2 * np.tan(camera.fov_y / 2) * distances).min(), 1e-6)
        return self._solid(1 + int(np.searchsorted(_DETAIL_STEPS, height * self.rig.scale * sk.REST_STATURE / covered)))
