"""The ways in which a model can see a camera: the paper's 14 features, or a rig's."""

from collections.abc import Callable
from dataclasses import dataclass

from aesop.generation import camera_features as features
from aesop.generation import human_features as human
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
    in_world: bool = False  # its axes are the world's, so the human features must say which way the actor faces
    is_rig: bool = False

    def human_features(self, features: Array, positions: Array) -> Array:
        """`positions_to_features(positions)` as this codec's models see them."""
        return human.with_heading(features, positions) if self.in_world else features

    def human_positions(self, features: Array) -> Array:
        return (human.headed_features_to_positions if self.in_world else human.features_to_positions)(features)


def _paper(turned: bool) -> Codec:
    def encode(camera: Camera, _traits: Traits, track: ActorTrack, aspect: float, _take: float) -> Array:
        return features.camera_to_features(camera, track.positions, aspect, turned)

    def decode(rows: Array, track: ActorTrack, _aspect: float, _take: float) -> Rig:
        return camera_to_rig(features.features_to_camera(rows, track.positions, turned), track, Traits())

    return Codec(features.WIDTH, encode, decode, in_world=not turned)


def _rig(compresses: bool) -> Codec:
    def encode(camera: Camera, traits: Traits, track: ActorTrack, aspect: float, take: float) -> Array:
        rows = rig_features.rig_to_features(camera_to_rig(camera, track, traits), aspect, take)
        return rig_features.compressed(rows) if compresses else rows

    def decode(rows: Array, _track: ActorTrack, aspect: float, take: float) -> Rig:
        return rig_features.features_to_rig(rig_features.compressed(rows, True) if compresses else rows, aspect, take)

    return Codec(rig_features.WIDTH, encode, decode, is_rig=True)


CODECS = {
    "paper": _paper(turned=False),
    "paper-turned": _paper(turned=True),
    "rig": _rig(compresses=False),
    "compressed-rig": _rig(compresses=True),
}
