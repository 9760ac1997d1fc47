"""A data set's shots after a trip through the autoencoders: the best that the flows could do."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from aesop.generation.human_features import heading
from aesop.generation.rig import rig_to_camera
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import GROUND, Array, turn_about_y
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.motion import FPS, Motion
from aesop.geometry.measures import jerk, turn_between
from aesop.research.evaluation.observed import track_of
from aesop.research.evaluation.references import Reference
from aesop.research.evaluation.tally import Tally
from aesop.research.training.examples import ShotEncoder
from aesop.shot import Shot


def with_decoded_camera(encoder: ShotEncoder, reference: Reference) -> Shot:
    """The reconstructed camera, about the true actor."""
    return replace(reference.shot, camera=encoder.reconstruct(reference.setup, reference.shot.camera)[0])


def wholly_decoded(encoder: ShotEncoder, reference: Reference) -> Shot:
    """The reconstructed actor, and the reconstructed camera about them."""
    setup, codec = reference.setup, encoder.networks.codec
    track, frame = ActorTrack(_decoded_actor(encoder, reference)), (setup.aspect, setup.take_frames)
    # A rig counts from the track's heading, which could jump for an actor on the border of travelling.
    true_track = track_of(reference.shot)
    track.heading = true_track.heading
    rows = codec.encode(with_decoded_camera(encoder, reference).camera, setup.traits, true_track, *frame)
    return Shot(rig_to_camera(codec.decode(rows, track, *frame), track), Motion(track.positions, FPS), setup.aspect)


def score_reconstruction(tally: Tally, encoder: ShotEncoder, references: Sequence[Reference]) -> None:
    for reference in references:
        true, camera = reference.shot, with_decoded_camera(encoder, reference).camera
        missed = camera.position - true.camera.position
        tally.add("camera position error (m)", np.linalg.norm(missed, axis=1).mean())
        tally.add("camera rotation error (°)", np.degrees(turn_between(camera.matrix, true.camera.matrix).mean()))
        tally.add("camera velocity error (m/s)", _mean_speed(missed))
        tally.add("camera jerk error (m/s³)", jerk(replace(camera, position=missed), FPS))
        missed = _decoded_actor(encoder, reference) - true.actor.positions
        tally.add("human MPJPE (m)", np.linalg.norm(missed, axis=-1).mean())
        tally.add("human root error (m)", np.linalg.norm(missed[:, sk.PELVIS], axis=-1).mean())
        tally.add("human velocity error (m/s)", _mean_speed(missed))
        tally.add("human MPJPE, root-aligned (m)", np.linalg.norm(missed - missed[:, [sk.PELVIS]], axis=-1).mean())


def _mean_speed(points: Array) -> float:
    return float(np.linalg.norm(np.diff(points, axis=0), axis=-1).mean() * FPS)


def _decoded_actor(encoder: ShotEncoder, reference: Reference) -> Array:
    """(T, 22, 3) the reconstructed actor, who starts where the true one does."""
    true = reference.shot.actor.positions
    features = encoder.networks.graph("human_autoencoder", "decode")(
        latents=encoder.human(reference.setup.window)[None]
    )
    codec = encoder.networks.codec
    positions = codec.human_positions(features[0, : len(true)].astype(float))
    positions = positions if codec.in_world else turn_about_y(positions, heading(true[:1])[0])
    return positions + true[0, sk.PELVIS] * GROUND
