"""Whether a shot is what its labels ask for, item by item, by its geometry."""

from collections.abc import Mapping

import numpy as np

from aesop.generation.labels import OPEN, ShotLabels
from aesop.geometry import measures as m
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import Array, azimuth, smooth, wrap
from aesop.geometry.body import skeleton as sk
from aesop.geometry.camera import Camera

VIEWS = {"front": (0, 45), "three_quarter": (20, 70), "side": (55, 125), "back": (135, 180)}  # degrees off the front
PITCHES = {"low": (8, 90), "eye": (-15, 8), "high": (-60, -18), "overhead": (-90, -60)}  # degrees
_DUTCH = 7  # degrees
_PLACEMENTS = {"left": (-0.6, -0.18), "centre": (-0.15, 0.15), "right": (0.18, 0.6)}  # the frame is −1 to 1
_TARGETS = {"face": [sk.HEAD], "hands": [sk.LEFT_WRIST, sk.RIGHT_WRIST], "feet": [sk.LEFT_ANKLE, sk.RIGHT_ANKLE]}
_ON_TARGET = 0.55  # half frames from the middle
_SHAKING = np.radians(0.08)  # RMS of the view direction about its smoothed self
_STEADY_FACING = 0.6  # length of the mean facing, under which an actor has no one front
_DOLLY_ZOOM_DRIFT = 1.2  # the factor by which the actor's size may change
_ENDS = 0.08  # the share of a shot that is its start or its end


def judge(
    camera: Camera,
    track: ActorTrack,
    aspect: float,
    labels: ShotLabels,
    sizes: Mapping[str, tuple[float, float]] = m.SIZES,
    sized_at: Array | None = None,
) -> dict[str, bool]:
    """A verdict on each thing that the labels ask for and that the motion allows to be told.

    `sizes` bounds the frame's height at the (T, 3) points `sized_at`. By default they are the corpus's, at the trunk.
    """
    shaken, camera = camera, _steadied(camera, track.fps) if labels.shake != OPEN else camera
    following = m.follows(camera, track)
    asked = np.array(labels.directions())
    made = m.moves_made(m.net_moves(camera, track, following, len(asked)))
    heights = m.frame_heights(camera, track.positions) if sized_at is None else m.frame_heights_at(camera, sized_at)
    ends = max(1, round(_ENDS * len(camera)))
    verdicts = {}
    if asked.any():
        verdicts["move"] = bool((made == asked)[asked != 0].all())
    if labels.carry != "swivel":
        verdicts["no_unasked"] = not m.moves_unasked(made, asked).any()
    if labels.carry == "locked" and labels.shake == OPEN:
        verdicts["static"] = m.is_still(camera)
    if labels.carry == "track" and track.travels:
        verdicts["tracking"] = following
    if labels.carry == "swivel" and track.travels and not asked.any():
        turned = np.ptp(camera.angles[0]) >= m.LEAST[m.PAN]
        verdicts["swivel"] = bool(turned and m.path_length(camera.position) < m.LEAST[m.DOLLY])
    if (asked[:, m.DOLLY] * asked[:, m.ZOOM] > 0).all() and labels.end_size == OPEN:
        drift = abs(np.log(heights[-ends:].mean() / heights[:ends].mean()))
        verdicts["dolly_zoom"] = verdicts["move"] and bool(drift < np.log(_DOLLY_ZOOM_DRIFT))
    if labels.end_size != OPEN:
        starts_right = labels.size == OPEN or _within(heights[:ends].mean(), sizes[labels.size])
        verdicts["size_change"] = starts_right and _within(heights[-ends:].mean(), sizes[labels.end_size])
    elif labels.size != OPEN:
        verdicts["size"] = _within(np.median(heights), sizes[labels.size])

    by_travel = labels.carry == "track" and track.travels
    if labels.view != OPEN and (by_travel or np.linalg.norm(track.mean_facing) > _STEADY_FACING):
        around = azimuth(camera.position - track.path) - azimuth(track.travel if by_travel else track.mean_facing)
        verdicts["view"] = _within(np.degrees(np.median(np.abs(wrap(around)))), VIEWS[labels.view])
    _, pitch, roll = np.degrees(camera.angles)
    if labels.angle == "dutch":
        verdicts["angle"] = bool(np.abs(roll).mean() >= _DUTCH)
    elif labels.angle != OPEN:
        verdicts["angle"] = _within(np.median(pitch), PITCHES[labels.angle])
    subject = track.positions[:, _TARGETS.get(labels.target, [sk.SPINE2, sk.HEAD])].mean(axis=1, keepdims=True)
    screen = camera.project(subject, aspect)[0][:, 0]
    if labels.placement != OPEN:
        verdicts["placement"] = _within(np.median(screen[:, 0]), _PLACEMENTS[labels.placement])
    if labels.target != OPEN:
        arriving = labels.end_size != OPEN or asked[:, [m.TILT, m.PEDESTAL]].any()
        verdicts["target"] = bool(np.median(np.abs(screen[-ends if arriving else 0 :, 1])) < _ON_TARGET)
    if labels.shake != OPEN:
        verdicts["handheld"] = is_shaky(shaken, track.fps)
    return verdicts


def shakiness(camera: Camera, fps: float) -> float:
    """RMS radians between the view direction and its smoothed self."""
    quick = camera.forward - smooth(camera.forward, 0.15 * fps)
    return float(np.sqrt(np.square(quick - smooth(quick, 0.15 * fps)).sum(axis=1).mean()))


def _steadied(camera: Camera, fps: float) -> Camera:
    yaw, pitch, roll = smooth(camera.angles.T, 0.3 * fps, keep_ends=False).T
    return Camera.from_angles(camera.position, yaw, pitch, roll, camera.fov_y)


def _within(value: float, bounds: tuple[float, float]) -> bool:
    return bool(bounds[0] <= value <= bounds[1])


def is_shaky(camera: Camera, fps: float) -> bool:
    return bool(shakiness(camera, fps) > _SHAKING)
