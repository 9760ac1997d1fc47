"""Which way is up, judged from posed joints.

No one sign will do: a sleeper along Z looks upright in a Z-up world, a swimmer touches no floor, and an actor in a
lift leaves it. So each axis gets log odds: a prior, plus a weighted sum of signs. The weights come from a logistic
regression on the corpus's training clips, which were also cut short, turned, lifted, laid down and made noisy.
"""

import numpy as np

from aesop.geometry.arrays import Array, unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.contact import ANKLES, BALLS, HIPS, KNEES
from aesop.geometry.body.motion import Motion
from aesop.geometry.rotations import Z_UP, swing

# The rotation that stands each up axis on +Y.
AXES = {
    "y": np.eye(3),
    "z": Z_UP,
    "x": np.array([[0.0, -1, 0], [1, 0, 0], [0, 0, 1]]),
    "-y": np.diag([1.0, -1, -1]),
    "-z": np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]]),
    "-x": np.array([[0.0, 1, 0], [-1, 0, 0], [0, 0, 1]]),
}
TOSS_UP, CLOSE_CALL = 0.4, 2.5  # leads in log odds: 60% and 92%

_PRIORS = {"y": 0.0, "z": -1.5, "x": -5.0, "-y": -3.0, "-z": -4.5, "-x": -5.5}
_CAMERA_PRIOR = -0.5  # of -y, for what was estimated from video
_STATED_PRIOR = 3.0
_WEIGHTS = {
    "inverted": -2.9,
    "standing": 0.9,
    "stands at some time": 2.0,
    "shin upright": 0.6,
    "feet down": 1.4,
    "hips level": 1.7,
    "arms hang": 2.7,
    "balanced": 1.0,
    "lying": 1.6,
    "floor firm": 0.7,
    "floor at zero": 3.7,
    "sunk": -0.8,
    "rests upright": 2.9,
}
_FOOT_SLOPES = (0.5, 0.8)  # sines of the slope from ankle to ball of a flat foot and of a pointed one
_SOLE, _FLOOR_TOLERANCE = 0.02, 0.07  # metres from the ground to the lowest joint, and how far that varies
_CONTACT = 0.12  # metres above the lowest joint within which another may touch the ground too
_STRAIGHT, _LEAST_STANDING = 0.96, 0.15  # of its length that a standing body reaches, and the share of such poses
_TILTS = (12, 40)  # degrees; a smaller one may be the actor's own lean
_SUNK = 0.5  # metres below zero; few exporters put a floor there


def priors(stated: str | None, is_estimate: bool) -> Array:
    """(6,) log odds of the `AXES` before the motion is seen."""
    odds = _PRIORS | ({"-y": _CAMERA_PRIOR} if is_estimate else {}) | ({stated: _STATED_PRIOR} if stated else {})
    return np.array([odds[name] for name in AXES])


def evidence(poses: Array, rest: Array | None) -> Array:
    """(6,) log odds of the `AXES` from (S, 22, 3) poses in any unit. `rest` is the (22, 3) pose with no rotations."""
    return np.sum([_WEIGHTS[name] * values for name, values in signs(poses, rest).items()], axis=0)


def signs(poses: Array, rest: Array | None) -> dict[str, Array]:
    """Each sign's strength for the six axes, from −1 or 0 to 1."""
    ups = np.array([rotation[1] for rotation in AXES.values()]).T
    poses = poses * (sk.REST_STATURE / Motion(poses, 1).stature)
    heights = poses @ ups  # (S, 22, 6)
    lowest = heights.min(axis=1)
    erect = _body_line(poses) @ ups
    upright = erect.clip(0)
    flat_foot = np.interp(np.abs(unit(poses[:, BALLS] - poses[:, ANKLES]) @ ups).min(axis=1), _FOOT_SLOPES, (1, 0))
    touching = heights < lowest[:, None] + _CONTACT
    support = np.einsum("sja,sjk->sak", touching / touching.sum(axis=1, keepdims=True), poses)
    overhang = np.linalg.norm(np.cross(poses.mean(axis=1)[:, None] - support, ups.T), axis=-1)
    low, quartile, middle, high = np.percentile(lowest, [15, 25, 50, 75], axis=0)
    is_centred = np.abs(heights[0, sk.PELVIS]) < _FLOOR_TOLERANCE  # some exporters start the pelvis at the origin
    wrists, shoulders = [sk.LEFT_WRIST, sk.RIGHT_WRIST], [sk.LEFT_SHOULDER, sk.RIGHT_SHOULDER]
    return {
        "inverted": (erect.clip(max=0) ** 2).mean(axis=0),
        "standing": (upright**16 * flat_foot).mean(axis=0),
        "stands at some time": np.percentile(upright**8 * flat_foot, 90, axis=0),
        "shin upright": ((unit(poses[:, KNEES] - poses[:, ANKLES]) @ ups).max(axis=1).clip(0) ** 8).mean(axis=0),
        "feet down": (touching[:, ANKLES] | touching[:, BALLS]).mean(axis=(0, 1)),
        "hips level": 1 - np.abs(unit(poses[:, sk.LEFT_HIP] - poses[:, sk.RIGHT_HIP]) @ ups).mean(axis=0),
        "arms hang": -(unit(poses[:, wrists] - poses[:, shoulders]) @ ups).mean(axis=(0, 1)),
        "balanced": np.exp(-overhang / _CONTACT).mean(axis=0),
        "lying": touching.mean(axis=(0, 1)).clip(max=0.6),
        "floor firm": 1 - ((high - low) / (np.ptp(heights, axis=0).mean(axis=0) + 0.01)).clip(max=0.5) * 2,
        "floor at zero": np.exp(-(((quartile - _SOLE) / _FLOOR_TOLERANCE) ** 2)) * (1 + erect.mean(axis=0).clip(max=0)),
        "sunk": np.clip(-middle / _SUNK, 0, 1) * np.where(is_centred, 0.5, 1),
        "rests upright": np.zeros(6) if rest is None else (_body_line(rest[None])[0] @ ups).clip(0) ** 4,
    }


def camera_tilt(poses: Array) -> Array | None:
    """The rotation that levels Y-up (S, 22, 3) poses seen by a tilted camera, if standing bodies clearly show one."""
    chain = np.stack([poses[:, pair].mean(axis=1) for pair in (ANKLES, KNEES, HIPS, [sk.NECK])], axis=1)
    reach = np.linalg.norm(chain[:, -1] - chain[:, 0], axis=-1)
    is_straight = reach > _STRAIGHT * np.linalg.norm(np.diff(chain, axis=1), axis=-1).sum(axis=1)
    if is_straight.mean() < _LEAST_STANDING:
        return None
    up = unit(np.median(_body_line(poses[is_straight]), axis=0))
    return swing(up, np.array([0.0, 1, 0])) if _TILTS[0] < np.degrees(np.arccos(min(up[1], 1))) < _TILTS[1] else None


def _body_line(poses: Array) -> Array:
    """(S, 3) directions from between the ankles to the neck."""
    return unit(poses[:, sk.NECK] - poses[:, ANKLES].mean(axis=1))
