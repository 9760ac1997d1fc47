"""Which actions a generated actor does, and when.

It shares no measure and no threshold with `geometry/body/actions.py`, which found the actions in the training data.
Thresholds are in metres, seconds and degrees, for an actor of about 1.72 m on a floor at zero.
"""

from collections.abc import Sequence

import numpy as np

from aesop.geometry.arrays import Array, unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.motion import FPS, Motion
from aesop.geometry.body.spans import around, lasting, spans


def judged_actions(motion: Motion) -> dict[str, Array]:
    """For each action that can be judged, the frames at 25 fps in which it is done."""
    joints = motion.resampled(FPS).positions
    across = joints[:, [sk.LEFT_HIP, sk.LEFT_SHOULDER]] - joints[:, [sk.RIGHT_HIP, sk.RIGHT_SHOULDER]]
    left = unit(across.sum(axis=1) * [1, 0, 1])
    ahead = np.cross(left, [0, 1, 0])
    return _travel(joints, left, ahead) | _postures(joints, ahead) | _limbs(joints, ahead)


def done_in_order(motion: Motion, actions: Sequence[str]) -> bool:
    """Whether each action begins after the one before it has begun."""
    judged, begun = judged_actions(motion), -1
    for action in actions:
        later = [start for start, _ in spans(judged[action]) if start > begun]
        if not later:
            return False
        begun = later[0]
    return True


def _change(series: Array, seconds: float) -> Array:
    """By how much a series changes over that time, centred on each frame."""
    frames, half = np.arange(len(series)), round(seconds * FPS / 2)
    return series[np.minimum(frames + half, len(series) - 1)] - series[np.maximum(frames - half, 0)]


def _size(vectors: Array) -> Array:
    return np.linalg.norm(vectors, axis=-1)


def _dot(a: Array, b: Array) -> Array:
    return (a * b).sum(axis=-1)


def _travel(joints: Array, left: Array, ahead: Array) -> dict[str, Array]:
    pelvis, ankles = joints[:, sk.PELVIS], joints[:, [sk.LEFT_ANKLE, sk.RIGHT_ANKLE]]
    velocity = _change(pelvis * [1, 0, 1], 0.48) / 0.48
    speed, forward, sideways = _size(velocity), _dot(velocity, ahead), np.abs(_dot(velocity, left))
    lead = _dot(ankles[:, 0] - ankles[:, 1], unit(velocity))
    steps = (np.ptp(around(lead, 0.6 * FPS), axis=-1) > 0.25) & (pelvis[:, 1] > 0.72)
    bearing = np.unwrap(np.arctan2(ahead[:, 0], ahead[:, 2]))
    heading = np.degrees((np.diff(bearing, prepend=bearing[0]) * (pelvis[:, 1] > 0.7)).cumsum())  # only while upright
    turning = np.abs(_change(heading, 0.48)) > 20
    fidget = _size(_change(joints, 0.24)).mean(axis=1) / 0.24
    limbs = _size(_change(joints - pelvis[:, None], 0.24))[:, [sk.LEFT_WRIST, sk.RIGHT_WRIST]].max(axis=1) / 0.24
    feet = _size(_change(ankles, 0.24)).max(axis=1) / 0.24
    busy = (around(limbs, FPS / 2).mean(axis=-1) > 0.5) & (around(feet, FPS / 2).mean(axis=-1) > 0.3)
    on_all_fours = (joints[:, sk.HEAD, 1] < 0.9) & (joints[:, [sk.LEFT_WRIST, sk.RIGHT_WRIST], 1].min(axis=1) < 0.2)
    return {
        "walk": lasting(steps & (forward > 0.4) & (speed < 2.0), 0.7 * FPS),
        "walk backwards": lasting(steps & (forward < -0.25) & (-forward > sideways), 0.7 * FPS),
        "walk sideways": lasting(steps & (sideways > 0.25) & (sideways > np.abs(forward)), 0.7 * FPS),
        "run": lasting(steps & (forward > 2.0), 0.5 * FPS),
        "crawl": lasting(on_all_fours & (_size(_change(pelvis[:, ::2], 1.0)) > 0.15) & (pelvis[:, 1] < 0.7), 1.2 * FPS),
        "jump": lasting((joints[..., 1].min(axis=1) > 0.12) & (pelvis[:, 1] > 0.98), 3),
        "turn": turning & (np.abs(_change(heading, 2.0)) > 55),
        "turn around": turning & (np.abs(_change(heading, 3.0)) > 135),
        "spin": turning & (np.abs(_change(heading, 2.5)) > 270),
        "stand": lasting((fidget < 0.15) & (joints[:, sk.HEAD, 1] > 1.35), 0.5 * FPS),
        "dance": lasting(busy & (_size(_change(pelvis, 2.0)) < 1.6) & (pelvis[:, 1] > 0.6), 1.2 * FPS),
    }


def _postures(joints: Array, ahead: Array) -> dict[str, Array]:
    pelvis, head = joints[:, sk.PELVIS], joints[:, sk.HEAD, 1]
    knees, ankles = joints[:, [sk.LEFT_KNEE, sk.RIGHT_KNEE]], joints[:, [sk.LEFT_ANKLE, sk.RIGHT_ANKLE]]
    lean = np.degrees(np.arccos(unit(joints[:, sk.NECK] - pelvis)[:, 1]))
    feet_ahead = _dot(ankles.mean(axis=1) - pelvis, ahead)
    folded = _size(ankles - pelvis[:, None]).max(axis=1) < 0.58
    level_thighs = (pelvis[:, None, 1] - knees[..., 1]).max(axis=1) < 0.22
    lying = (head < 0.5) & (pelvis[:, 1] < 0.3)
    upright = (head > 1.3) & (lean < 30)
    hand = joints[:, [sk.LEFT_WRIST, sk.RIGHT_WRIST], 1].min(axis=1)
    return {
        "sit down": lasting(level_thighs & (feet_ahead > 0.22) & (pelvis[:, 1] > 0.35) & (lean < 50), 0.3 * FPS),
        "stand up": upright & (np.minimum.accumulate(pelvis[:, 1]) < 0.65),
        "crouch": lasting(folded & (feet_ahead < 0.25) & (head > 0.6) & (pelvis[:, 1] < 0.62), 0.3 * FPS),
        "bow": lasting((lean > 35) & (pelvis[:, 1] > 0.75), 0.3 * FPS),
        "pick something up": lasting((hand < 0.5) & (lean > 30) & ~lying, 0.15 * FPS),
        "fall": around(_change(head, 0.8) < -0.85, 0.6 * FPS).any(axis=-1) & lying,
        "lie down": lasting(lying, 0.4 * FPS),
        "get up": upright & np.logical_or.accumulate(lying),
        "cartwheel": ankles[..., 1].min(axis=1) > head + 0.3,
    }


def _limbs(joints: Array, ahead: Array) -> dict[str, Array]:
    legs = joints[:, [sk.LEFT_ANKLE, sk.RIGHT_ANKLE]] - joints[:, [sk.LEFT_HIP, sk.RIGHT_HIP]]
    arms = joints[:, [sk.LEFT_WRIST, sk.RIGHT_WRIST]] - joints[:, [sk.LEFT_SHOULDER, sk.RIGHT_SHOULDER]]
    on_feet = (joints[:, sk.HEAD, 1] > 1.0)[:, None]
    flung = around(_size(_change(legs, 0.16)) / 0.16, 0.3 * FPS).max(axis=-1) > 2.5
    kick = (legs[..., 1] > -0.45) & (_size(legs[..., ::2]) > 0.55) & (legs[..., 1] > legs[:, ::-1, 1] + 0.3) & flung
    reach, forward = _size(arms[..., ::2]), _dot(arms, ahead[:, None])
    earlier = np.maximum(np.arange(len(arms)) - round(0.28 * FPS), 0)
    punch = (reach > 0.4) & (forward > 0.2) & (np.abs(arms[..., 1]) < 0.25) & (reach - reach[earlier] > 0.15)
    throw = (arms[earlier, :, 1] > 0.05) & (forward - forward[earlier] > 0.25) & (_size(arms - arms[earlier]) > 0.4)
    # A waving hand covers much ground and gets nowhere.
    way = around(_size(_change(arms, 0.08)) / 2, 0.5 * FPS).sum(axis=-1)
    raised = around(arms[..., 1], 0.3 * FPS).min(axis=-1) > -0.1
    wave = raised & (way > 0.35) & (way > 2.5 * _size(_change(arms, 1.0)))
    return {
        "kick": (kick & on_feet).any(axis=1),
        "punch": (punch & on_feet).any(axis=1),
        "throw": (throw & on_feet).any(axis=1),
        "wave": lasting((wave & on_feet).any(axis=1), 0.3 * FPS),
        "raise both arms": lasting((arms[..., 1].min(axis=1) > 0.15) & on_feet[:, 0], 0.4 * FPS),
    }
