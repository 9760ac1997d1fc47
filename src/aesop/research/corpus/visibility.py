"""What a frame must hold, and where a camera may not go."""

import numpy as np

from aesop.generation.rig import Traits
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import Array
from aesop.geometry.body import skeleton as sk
from aesop.geometry.camera import Camera

FEET_LEVEL = 0.25  # a shot whose subject is lower than this is a shot of the feet
SAFE_AREA = 0.94  # half frames from the middle
LOWEST = 0.12  # metres from the floor to the lens
CLEARANCE = 0.35  # metres from any joint to the lens


def on_the_head(traits: Traits) -> bool:
    return not (traits.reveals or traits.hands or traits.level < FEET_LEVEL)


def seen_joints(traits: Traits) -> list[int]:
    """The joints of which at least one has to be in view in every frame."""
    if traits.reveals:
        return list(sk.KEY_JOINTS)
    if traits.hands:
        return [sk.LEFT_WRIST, sk.RIGHT_WRIST]
    return [sk.HEAD] if on_the_head(traits) else [sk.LEFT_ANKLE, sk.RIGHT_ANKLE]


def must_see(traits: Traits, track: ActorTrack) -> Array:
    return track.positions[:, seen_joints(traits)]


def focus(traits: Traits, track: ActorTrack) -> Array:
    """(T, 3) the one point that a last correction keeps in view."""
    return must_see(traits, track).mean(axis=1)


def off_centre(camera: Camera, points: Array, aspect: float) -> Array:
    """(T, N) how far each point is from the middle of the frame, where 1 is its edge."""
    return np.abs(camera.project(points, aspect)[0]).max(axis=-1)
