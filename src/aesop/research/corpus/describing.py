"""The labels and the traits of a camera, from its geometry."""

import random
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from aesop.generation.labels import AXES, FACETS, OPEN, ShotLabels
from aesop.generation.rig import CLOSELY, PAN, TILT, Mount, Rig, Traits, camera_to_rig, rig_to_camera
from aesop.geometry import measures as m
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import Array
from aesop.geometry.camera import Camera
from aesop.research.judge import is_shaky, judge

_TIGHT, _PLAY = 1.75, 0.12  # metres of frame, and the share of it by which a subject may stray from a steady aim
_SWIVEL_GAIN = 0.6  # aiming at the moving subject must leave this share of the turning, or less
_PART_SHARE = 0.3  # of an axis's largest amount in any part, from which another part has that move too
_ARC_SLIP = 0.15  # an arc turns the camera by as much as it goes round, to within this share; a truck lets it slip
_REFRAMING = np.radians(7)  # of tilt, that a dolly may spend on its way from the body to the face
_IN_PLACE = 0.25  # metres from the middle of their path
_SHORTEST_PART = 1.0  # seconds
_SAID_SHARE = 0.3  # how often a model-written caption speaks of a facet
# The verdicts of `judge` that bear on each facet.
_VERDICTS = {
    "carry": ("static", "tracking", "swivel"),
    "view": ("view",),
    "size": ("size", "size_change"),
    "end_size": ("size_change",),
    "angle": ("angle",),
    "placement": ("placement",),
    "target": ("target",),
    "shake": ("handheld",),
}


def measured_traits(camera: Camera, track: ActorTrack, hands: bool = False, shakes: bool | None = None) -> Traits:
    """The traits under which the camera's rig is plainest: it looks at its subject, with little pan or tilt."""
    heights = np.maximum.accumulate(track.landmarks[:, :3, 1].mean(axis=0))
    to_actor = track.landmarks[:, 1] - camera.position
    aimed_at = camera.position[:, 1] + np.hypot(to_actor[:, 0], to_actor[:, 2]) * np.tan(camera.angles[1])
    level = float(np.interp(np.median(aimed_at), heights, [0, 0.5, 1]))
    subject = track.subject(level, hands, closely=True)
    view, reach = camera.to_view(subject[:, None])[:, 0], np.hypot(to_actor[:, 0], to_actor[:, 2]).min() / 2
    traits = Traits(
        follows=bool(m.follows(camera, track)),
        level=level,
        hands=hands,
        shift=float(np.clip(-np.median(view[:, 0]), -reach, reach)),
        shakes=is_shaky(camera, track.fps) if shakes is None else shakes,
    )
    size, strays = np.median(m.frame_heights_at(camera, subject)), subject - Mount.of(traits, track).pivot
    if size < _TIGHT and np.linalg.norm(strays, axis=1).max() > _PLAY * size and not m.is_still(camera):
        return replace(traits, swivels=1 if traits.shakes else CLOSELY)  # or the head's bob would pass for shake
    fixed, swivelling = (_turning(camera, track, replace(traits, swivels=each)) for each in (0, 1))
    return replace(traits, swivels=int(fixed > m.LEAST[m.PAN] / 2 and swivelling < _SWIVEL_GAIN * fixed))


def measured_labels(camera: Camera, track: ActorTrack, traits: Traits) -> ShotLabels:
    """The moves, less those that keeping the aim implies, and what the camera does about a travelling actor."""
    rig = camera_to_rig(camera, track, traits)
    steady = rig_to_camera(Rig.steady(rig.channels, traits), track)
    parts = _parts(steady, rig, track, 1)
    if len(track) >= 2 * _SHORTEST_PART * track.fps:
        halves, thirds = (_parts(steady, rig, track, count) for count in (2, 3))
        first, middle, last = map(set, thirds)
        # A move that eases in and out shows most in the middle, and is still one part.
        if first != middle != last and (not middle > first if first == last else middle - first - last):
            parts = thirds
        elif first != last and halves[0] != halves[1]:
            parts = halves
    if traits.follows and track.travels:
        return ShotLabels(parts, "track")
    if any(parts):
        return ShotLabels(parts)
    swivels = traits.swivels and track.reach > _IN_PLACE
    return ShotLabels(carry="swivel" if swivels else "locked" if m.is_still(camera) else OPEN)


def borne_out(said: ShotLabels, measured: ShotLabels, camera: Camera, track: ActorTrack, aspect: float) -> ShotLabels:
    """What a caption says, less what is untrue of the shot. The measured moves stand in for any that it gets wrong."""
    verdicts = judge(camera, track, aspect, said)
    untrue = {facet: OPEN for facet, names in _VERDICTS.items() if not all(verdicts.get(n, True) for n in names)}
    labels = replace(said, parts=said.parts if verdicts.get("move") else measured.parts, **untrue)
    if any(labels.parts):
        return labels if labels.carry in (OPEN, "track") else replace(labels, carry=OPEN)
    return replace(labels, speed=OPEN, end_size=OPEN)


def with_some_facets(
    labels: ShotLabels, camera: Camera, track: ActorTrack, aspect: float, rng: random.Random
) -> ShotLabels:
    """Add a few true facets. Most stay unsaid, so that a look which all the shots share is learned as the default."""
    for facet in ("view", "size", "angle", "placement"):
        if rng.random() < _SAID_SHARE:
            values: list[Any] = rng.sample(FACETS[facet][1:], len(FACETS[facet]) - 1)
            tried = (replace(labels, **{facet: value}) for value in values)
            labels = next((each for each in tried if judge(camera, track, aspect, each).get(facet)), labels)
    return labels


def _turning(camera: Camera, track: ActorTrack, traits: Traits) -> float:
    return m.path_length(camera_to_rig(camera, track, traits).channels[:, [PAN, TILT]])


def _parts(camera: Camera, rig: Rig, track: ActorTrack, count: int) -> tuple[tuple[str, ...], ...]:
    amounts = m.net_moves(camera, track, rig.traits.follows, count)
    largest = np.abs(amounts).max(axis=0)
    significant = np.maximum(largest, np.abs(amounts.sum(axis=0))) >= m.LEAST
    made = np.sign(amounts).astype(int) * (significant & (np.abs(amounts) >= _PART_SHARE * largest))
    edges = np.linspace(0, len(camera) - 1, count + 1).round().astype(int)
    return tuple(
        _asked(ways, part, rig.channels[end] - rig.channels[start], bool(rig.traits.swivels), count)
        for ways, part, (start, end) in zip(made, amounts, pairwise(edges), strict=True)
    )


def _asked(made: Array, amounts: Array, change: Array, swivels: bool, count: int) -> tuple[str, ...]:
    """One part's moves, without the turns that only keep the aim. `change` is that of the rig's channels."""
    made, least = made.copy(), m.LEAST / count
    if made[m.ARC] and abs(amounts[m.PAN] - amounts[m.ARC]) < _ARC_SLIP * abs(amounts[m.ARC]):
        made[[m.TRUCK, m.PAN]] = 0
    else:
        made[m.ARC] = 0
    if (made[m.TRUCK] and made[m.PAN] == made[m.TRUCK]) or (swivels and abs(change[PAN]) < least[m.PAN]):
        made[m.PAN] = 0
    if made[m.TILT] * change[TILT] < (_REFRAMING if made[m.DOLLY] else least[m.TILT]):
        made[m.TILT] = 0
    return tuple(pair[int(way > 0)] for pair, way in zip(AXES.values(), made, strict=True) if way)
