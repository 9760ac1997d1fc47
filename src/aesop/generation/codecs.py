"""The two ways in which a model can see a camera: the paper's 14 features, or a rig's."""

from collections.abc import Callable
from dataclasses import dataclass

from aesop.generation import camera_features as features
from aesop.generation import rig_features
from aesop.generation.rig import Rig, Traits, camera_to_rig
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import Array
from aesop.geometry.camera import Camera


@dataclass(frozen=True)
class Codec:
    width: int
    encode: Callable[[Camera, Traits, ActorTrack, float, float], Array]  # ..., aspect, frames in the take
    decode: Callable[[Array, ActorTrack, float, float], Rig]


CODECS = {
    "paper": Codec(
        features.WIDTH,
        lambda camera, _traits, track, aspect, _take: features.camera_to_features(camera, track.positions, aspect),
        lambda rows, track, *_: camera_to_rig(features.features_to_camera(rows, track.positions), track, Traits()),
    ),
    "rig": Codec(
        rig_features.WIDTH,
        lambda camera, traits, track, *frame: rig_features.rig_to_features(
            camera_to_rig(camera, track, traits), *frame
        ),
        lambda rows, _track, *frame: rig_features.features_to_rig(rows, *frame),
    ),
}
