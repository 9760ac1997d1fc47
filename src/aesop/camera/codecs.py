"""The two ways in which a model can see a camera: the paper's 14 features, or a rig's."""

from collections.abc import Callable
from dataclasses import dataclass

from aesop.arrays import Array
from aesop.camera import features, rig_features
from aesop.camera.rig import Rig, Traits, camera_to_rig
from aesop.camera.stage import Stage
from aesop.camera.track import Camera


@dataclass(frozen=True)
class Codec:
    width: int
    encode: Callable[[Camera, Traits, Stage, float, float], Array]  # ..., aspect, frames in the take
    decode: Callable[[Array, Stage, float, float], Rig]


CODECS = {
    "paper": Codec(
        features.WIDTH,
        lambda camera, _traits, stage, aspect, _take: features.camera_to_features(camera, stage.positions, aspect),
        lambda rows, stage, *_: camera_to_rig(features.features_to_camera(rows, stage.positions), stage, Traits()),
    ),
    "rig": Codec(
        rig_features.WIDTH,
        lambda camera, traits, stage, *frame: rig_features.rig_to_features(
            camera_to_rig(camera, stage, traits), *frame
        ),
        lambda rows, _stage, *frame: rig_features.features_to_rig(rows, *frame),
    ),
}
