"""How much wider a frame must be to hold what the shot is about."""

import numpy as np

from aesop.arrays import Array
from aesop.body import skeleton as sk
from aesop.camera.rig import Traits
from aesop.camera.stage import Stage
from aesop.camera.track import Camera

FEET_LEVEL = 0.25  # a shot whose subject is lower than this is a shot of the feet


def on_the_head(traits: Traits) -> bool:
    return not (traits.reveals or traits.hands or traits.level < FEET_LEVEL)


def must_see(traits: Traits, stage: Stage) -> Array:
    """(T, N, 3) points of which at least one has to be in view in every frame."""
    if traits.reveals:
        return stage.positions[:, sk.KEY_JOINTS]
    if traits.hands:
        return stage.positions[:, [sk.LEFT_WRIST, sk.RIGHT_WRIST]]
    return stage.positions[:, [sk.HEAD] if on_the_head(traits) else [sk.LEFT_ANKLE, sk.RIGHT_ANKLE]]


def off_centre(camera: Camera, points: Array, aspect: float) -> Array:
    """(T, N) how far each point is from the middle of the frame, where 1 is its edge."""
    return np.abs(camera.project(points, aspect)[0]).max(axis=-1)
