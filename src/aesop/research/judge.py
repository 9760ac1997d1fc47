"""Whether a shot is what a brief asks for, item by item, by its geometry."""

import numpy as np

from aesop.generation.labels import OPEN, ShotLabels
from aesop.geometry import measures as m
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import azimuth, smooth, wrap
from aesop.geometry.body import skeleton as sk
from aesop.geometry.camera import Camera

_VIEWS = {"front": (0, 45), "three_quarter": (20, 70), "side": (55, 125), "back": (135, 180)}  # degrees off the front
_PITCHES = {"low": (8, 90), "eye": (-15, 8), "high": (-60, -18), "overhead": (-90, -60)}  # degrees
_DUTCH = 7  # degrees
_PLACEMENTS = {"left": (-0.6, -0.18), "centre": (-0.15, 0.15), "right": (0.18, 0.6)}  # the frame is −1 to 1
_TARGETS = {"face": [sk.HEAD], "hands": [sk.LEFT_WRIST, sk.RIGHT_WRIST], "feet": [sk.LEFT_ANKLE, sk.RIGHT_ANKLE]}
_ON_TARGET = 0.55  # half frames from the middle
_SHAKING = np.radians(0.08)  # RMS of the view direction about its smoothed self
_STEADY_FACING = 0.6  # length of the mean facing, under which an actor has no one front
_DOLLY_ZOOM_DRIFT = 1.2  # the factor by which the actor's size may change
_ENDS = 0.08  # the share of a shot that is its start or its end


def judge(camera: Camera, track: ActorTrack, aspect: float, brief: ShotLabels) -> dict[str, bool]:
    """A verdict on each thing that the brief asks for and that the motion allows to be told."""
    shaken, camera = camera, _steadied(camera, track.fps) if brief.shake != OPEN else camera
    following = m.follows(camera, track)
    asked = np.array(brief.directions())
    made = m.moves_made(m.net_moves(camera, track, following, len(asked)))
    heights = m.frame_heights(camera, track.positions)
    ends = max(1, round(_ENDS * len(camera)))
    verdicts = {}
    if asked.any():
        verdicts["move"] = bool((made == asked)[asked != 0].all())
    if brief.carry != "swivel":
        verdicts["no_unasked"] = not m.moves_unasked(made, asked).any()
    if brief.carry == "locked" and brief.shake == OPEN:
        verdicts["static"] = m.is_still(camera)
    if brief.carry == "track" and track.travels:
        verdicts["tracking"] = following
    if brief.carry == "swivel" and track.travels and not asked.any():
        turned = np.ptp(camera.angles[0]) >= m.LEAST[m.PAN]
        verdicts["swivel"] = bool(turned and m.path_length(camera.position) < m.LEAST[m.DOLLY])
    if (asked[:, m.DOLLY] * asked[:, m.ZOOM] > 0).all() and brief.end_size == OPEN:
        drift = abs(np.log(heights[-ends:].mean() / heights[:ends].mean()))
        verdicts["dolly_zoom"] = verdicts["move"] and bool(drift < np.log(_DOLLY_ZOOM_DRIFT))
    if brief.end_size != OPEN:
        starts_right = brief.size == OPEN or m.has_size(heights[:ends].mean(), brief.size)
        verdicts["size_change"] = starts_right and m.has_size(heights[-ends:].mean(), brief.end_size)
    elif brief.size != OPEN:
        verdicts["size"] = m.has_size(float(np.median(heights)), brief.size)

    by_travel = brief.carry == "track" and track.travels
    if brief.view != OPEN and (by_travel or np.linalg.norm(track.mean_facing) > _STEADY_FACING):
        around = azimuth(camera.position - track.path) - azimuth(track.travel if by_travel else track.mean_facing)
        verdicts["view"] = _within(np.degrees(np.median(np.abs(wrap(around)))), _VIEWS[brief.view])
    _, pitch, roll = np.degrees(camera.angles)
    if brief.angle == "dutch":
        verdicts["angle"] = bool(np.abs(roll).mean() >= _DUTCH)
    elif brief.angle != OPEN:
        verdicts["angle"] = _within(np.median(pitch), _PITCHES[brief.angle])
    subject = track.positions[:, _TARGETS.get(brief.target, [sk.SPINE2, sk.HEAD])].mean(axis=1, keepdims=True)
    screen = camera.project(subject, aspect)[0][:, 0]
    if brief.placement != OPEN:
        verdicts["placement"] = _within(np.median(screen[:, 0]), _PLACEMENTS[brief.placement])
    if brief.target != OPEN:
        arriving = brief.end_size != OPEN or asked[:, [m.TILT, m.PEDESTAL]].any()
        verdicts["target"] = bool(np.median(np.abs(screen[-ends if arriving else 0 :, 1])) < _ON_TARGET)
    if brief.shake != OPEN:
        verdicts["handheld"] = shakiness(shaken, track.fps) > _SHAKING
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
