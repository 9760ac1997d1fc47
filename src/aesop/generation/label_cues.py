"""The cues of a camera flow that reads labels, as those of version 1 models do: the labels, the track and the lens."""

import numpy as np

from aesop.generation.labels import AXES, FACETS, MAX_PARTS, ShotLabels
from aesop.generation.rig import log_focal
from aesop.generation.spec_cues import FAMILIAR, clock_cues, root_cues
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import Array, interpolate
from aesop.geometry.body import skeleton as sk

PROMPT_WIDTH = 2 * len(AXES) + MAX_PARTS * (len(AXES) + 2) + 5 + sum(len(values) for values in FACETS.values())
TRACK_WIDTH = 34
LENS_WIDTH = 2
_UNUSED_WIDTH = 10  # always zero; stored flows have weights for these columns
WIDTH = PROMPT_WIDTH + TRACK_WIDTH + LENS_WIDTH + _UNUSED_WIDTH
TRACK = slice(PROMPT_WIDTH, PROMPT_WIDTH + TRACK_WIDTH)
LENS = slice(TRACK.stop, TRACK.stop + LENS_WIDTH)


def label_cues(
    labels: ShotLabels,
    track: ActorTrack,
    aspect: float,
    at: Array,
    progress: Array,
    take_seconds: float,
    fov_y: float | None,
) -> Array:
    """(N, WIDTH) cues at the frames `at` of the track, which lie at `progress` through the take."""
    cues = np.zeros((len(at), WIDTH))
    cues[:, :PROMPT_WIDTH] = _prompt_cues(labels, progress)
    cues[:, TRACK] = _track_cues(track, aspect, at, progress, take_seconds)
    if fov_y:  # all zero leaves the lens free
        cues[:, LENS] = 1, 2 * log_focal(fov_y) - 2.5
    return cues


def _prompt_cues(labels: ShotLabels, progress: Array) -> Array:
    """(N, PROMPT_WIDTH) cues at tokens that lie at `progress`, 0 to 1, through the take. All zero means no text."""
    count = len(labels.parts)
    directions = np.zeros((MAX_PARTS, len(AXES)))
    directions[:count] = labels.directions()
    part = np.minimum((progress * count).astype(int), count - 1)
    facets = [getattr(labels, facet) == value for facet, values in FACETS.items() for value in values]
    whole = np.concatenate([directions.ravel(), np.arange(1, MAX_PARTS + 1) == count, facets])
    now = [directions[part] < 0, directions[part] > 0, np.eye(MAX_PARTS)[part], clock_cues(progress * count - part)]
    return np.hstack([*now, np.tile(whole, (len(progress), 1))])


def _track_cues(track: ActorTrack, aspect: float, at: Array, progress: Array, take_seconds: float) -> Array:
    """(N, TRACK_WIDTH) cues at the frames `at`, in the track's axes: where the actor is, and the room they need."""
    head = track.positions[:, sk.HEAD]
    heights = track.landmarks[:, 1:3, 1] - sk.REST_POSE[[sk.PELVIS, sk.HEAD], 1]
    each = np.hstack([root_cues(track), 2 * heights])

    def spread(points: Array) -> Array:
        """Log metres by which (T, 3) points stray from their mean: across, up and along."""
        return np.log(np.abs(track.to_local(points - points.mean(axis=0))).max(axis=0) + 0.05) / 1.5 + 0.7

    whole = [
        *spread(head),  # what a standing camera must hold
        *spread(head - track.path),  # a following one
        *spread(head - track.landmarks[:, 2]),  # a swivelling one
        spread(track.positions[:, [sk.LEFT_ANKLE, sk.RIGHT_ANKLE]].mean(axis=1) - track.landmarks[:, 0]).max(),
        spread(track.positions[:, sk.LEFT_WRIST] - track.landmarks[:, 3]).max(),
        np.log(track.reach + 0.05),
        *np.arcsinh(track.to_local(track.travel)[::2]),
        *track.to_local(track.mean_facing)[::2],
        *2 * heights.mean(axis=0),
        2 * np.log(aspect / 1.4),
        np.log(take_seconds / 5),
        min(np.log(take_seconds / 12), 0) + 1,
    ]
    cues = np.hstack([interpolate(each, at), clock_cues(progress), np.tile(whole, (len(at), 1))])
    return np.clip(cues, -FAMILIAR, FAMILIAR)
