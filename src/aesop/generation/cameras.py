"""Cameras from the camera flow."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from aesop.errors import AesopError
from aesop.generation.conditions import CameraRow, camera_conditions, guided, token_frames
from aesop.generation.human_features import LONGEST_CLIP, positions_to_features
from aesop.generation.label_cues import label_cues
from aesop.generation.labels import labels_of
from aesop.generation.networks import Networks
from aesop.generation.noise import CAMERA, seeded_noise
from aesop.generation.rig import Rig
from aesop.generation.sampler import batches, sample
from aesop.generation.spec_cues import CuedPhase, spec_cues
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import Array, pad_rows
from aesop.geometry.body.motion import FPS
from aesop.geometry.lens import USUAL_SENSOR, field_of_view
from aesop.progress import with_progress
from aesop.spec.shot_spec import ShotSpec

_STUDIED = 20 * FPS  # frames turned into features at once


@dataclass(frozen=True, eq=False)
class Query:
    """One camera over the whole of `track`, which is at the networks' rate."""

    track: ActorTrack
    human: Array  # latents from `encode_actor`, from the token that holds the track's first frame
    prompt: str  # for a flow that attends to text
    phases: Sequence[CuedPhase]  # for a cued flow
    intensity: float = 1.0
    seed: int = 0
    noise_stream: int = 0  # one seed gives unrelated noise in each
    aspect: float = 16 / 9
    guidance: float | None = None  # None for the model's own
    partner: Array | None = None  # the ground path of the nearest other actor

    @property
    def fov_y(self) -> float | None:
        """Radians, of a lens that is fixed."""
        lens = self.phases[0].phase.framing.lens
        zooms = any(move.kind.startswith("zoom") for each in self.phases for move in each.phase.moves)
        return field_of_view(lens, USUAL_SENSOR, self.aspect) if isinstance(lens, float) and not zooms else None

    @property
    def frames(self) -> int:
        """Of the proposal. A rig rides on the actor, so a longer move is planned on evenly spread moments of it."""
        return min(len(self.track), LONGEST_CLIP)


def encode_actor(networks: Networks, track: ActorTrack) -> Array:
    """(N, latent) human latents of a track at the networks' rate."""
    starts = with_progress("studying the actor", range(0, len(track), _STUDIED), optional=True)
    # A frame's features hold the step to the next, so each piece needs one frame more.
    pieces = [positions_to_features(track.positions[start : start + _STUDIED + 1])[:_STUDIED] for start in starts]
    features = networks.codec.human_features(np.concatenate(pieces, dtype=np.float32), track.positions)
    return networks.graph("human_autoencoder", "encode")(features=features[None])[0]


def propose(networks: Networks, queries: Sequence[Query]) -> list[Rig]:
    """A rig of `query.frames` frames for each query."""
    rigs = (
        networks.codec.decode(features, query.track, query.aspect, query.frames)
        for query, features in zip(queries, propose_features(networks, queries), strict=True)
    )
    return [replace(rig, shake=networks.config.shake_gain * rig.shake) for rig in rigs]


def propose_features(networks: Networks, queries: Sequence[Query]) -> list[Array]:
    """Each query's camera in the features of the model's codec, sampled in batches of similar length."""
    found: dict[int, Array] = {}
    for guidance in {query.guidance for query in queries}:
        alike = [index for index, query in enumerate(queries) if query.guidance == guidance]
        for batch in batches(alike, lambda index: queries[index].frames):
            found.update(zip(batch, _sample(networks, [queries[index] for index in batch], guidance), strict=True))
    return [found[index] for index in range(len(queries))]


def _sample(networks: Networks, queries: list[Query], guidance: float | None) -> list[Array]:
    config, rows = networks.config, [_row(networks, query) for query in queries]
    sampler = config.camera_sampler if guidance is None else replace(config.camera_sampler, guidance=guidance)
    noise = [
        seeded_noise(query.seed, CAMERA + query.noise_stream, len(row.human), config.camera_autoencoder.latent)
        for query, row in zip(queries, rows, strict=True)
    ]
    conditions = camera_conditions(config.camera_flow, *guided(rows, sampler.guidance))
    latents = sample(networks, "camera_flow", pad_rows(noise)[0], conditions, sampler)
    return [_decode(networks, *each) for each in zip(queries, rows, latents, strict=True)]


def _row(networks: Networks, query: Query) -> CameraRow:
    config, frames = networks.config, query.frames
    if len(query.track) > frames and not networks.codec.is_rig:
        raise AesopError(f"this model takes up to {LONGEST_CLIP // FPS} s at once; give a plan of shorter beats")
    progress = token_frames(frames, config.stride) / max(frames - 1, 1)
    at = progress * (len(query.track) - 1)
    cued = text = np.empty((0, 0))
    if config.camera_flow.reads_spec:
        cued = spec_cues(query.phases, query.track, query.partner, query.aspect, at, progress, frames / FPS)
    elif config.camera_flow.cued:
        labels = labels_of(ShotSpec(tuple(each.phase for each in query.phases)))
        cued = label_cues(labels, query.track, query.aspect, at, progress, frames / FPS, query.fov_y)
    if config.camera_flow.attends_text:
        (text,) = networks.text_features([query.prompt])
    return CameraRow(query.human[at.astype(int) // config.stride], cued, np.array([float(query.intensity)]), text)


def _decode(networks: Networks, query: Query, row: CameraRow, latents: Array) -> Array:
    decode = networks.graph("camera_autoencoder", "decode")
    features = decode(latents=latents[None, : len(row.human)], context=row.human[None])[0, : query.frames]
    if not np.isfinite(features).all():
        raise AesopError(f"the model in {networks.folder} gave no usable camera for this motion")
    return features.astype(float)
