"""Where the source's world is: its unit, its up axis and its floor, all judged from posed joints."""

import numpy as np

from aesop.geometry.arrays import Array, unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.rotations import Z_UP

UNITS = {"m": 1.0, "dm": 0.1, "cm": 0.01, "mm": 0.001, "inch": 0.0254, "ft": 0.3048}
# The rotation that stands each up axis on +Y.
AXES = {
    "y": np.eye(3),
    "z": Z_UP,
    "x": np.array([[0.0, -1, 0], [1, 0, 0], [0, 0, 1]]),
    "-y": np.diag([1.0, -1, -1]),
    "-z": np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]]),
    "-x": np.array([[0.0, 1, 0], [-1, 0, 0], [0, 0, 1]]),
}

# Statures in metres that make a unit believable. The rarer the unit, the more ordinary the stature must be.
_STATED_STATURES = (0.8, 2.8)
_ORDINARY_STATURES = (1.4, 2.0)
_STATURES = {"m": (1.0, 2.3), "cm": (1.0, 2.3), "mm": (1.0, 2.3), "inch": _ORDINARY_STATURES}
_AXIS_PRIORS = {"y": 0.6, "z": 0.0, "x": -0.6, "-y": -0.6, "-z": -0.6, "-x": -0.8}
_STATED_AXIS_WEIGHT = 1.2
_FOOT_SLOPES = (0.5, 0.8)  # sines of the slope from ankle to ball of a flat foot and of a pointed one
_SOLE, _FLOOR_TOLERANCE = 0.02, 0.07  # metres from the ground to the lowest joint, and how far that varies
_SUNK = 0.5  # metres below zero; few exporters put a floor there
_ORDINARY_RISE = 1.0  # metres; a pelvis that goes further along an axis is probably travelling over the ground
_FLOOR_PERCENTILE = 5  # of each frame's lowest joint: low enough for a clip spent mostly aloft, above a stray glitch
_ANKLES, _FEET = [sk.LEFT_ANKLE, sk.RIGHT_ANKLE], [sk.LEFT_FOOT, sk.RIGHT_FOOT]


def guess_unit(stature: float, stated: float | None) -> float:
    """Metres in one source unit, for an actor `stature` units tall."""
    if stated and _STATED_STATURES[0] < stature * stated < _STATED_STATURES[1]:
        return stated
    for name, (shortest, tallest) in _STATURES.items():
        if shortest < stature * UNITS[name] < tallest:
            return UNITS[name]
    # A scale of 100 on a parent node, or of 0.01, leaves a power of ten.
    decimal = 10.0 ** round(np.log10(sk.REST_STATURE / stature))
    return decimal if _ORDINARY_STATURES[0] < stature * decimal < _ORDINARY_STATURES[1] else sk.REST_STATURE / stature


def guess_up(poses: Array, rest: Array | None, stated: str | None) -> str:
    """The up axis of (S, 22, 3) poses in metres. `rest` is the (22, 3) pose with no rotations, if there is one."""
    priors = _AXIS_PRIORS if stated is None else _AXIS_PRIORS | {"y": 0.0, stated: _STATED_AXIS_WEIGHT}
    return max(AXES, key=lambda name: priors[name] + _gravity_evidence(poses, rest, AXES[name][1]))


def _gravity_evidence(poses: Array, rest: Array | None, up: Array) -> float:
    """No one sign will do: a sleeper along Z looks upright in a Z-up world, and a swimmer touches no floor."""
    heights = poses @ up
    lowest = heights.min(axis=1)
    upright = np.clip(_uprightness(poses, up), 0, 1) ** 4
    foot_slope = np.abs(unit(poses[:, _FEET] - poses[:, _ANKLES]) @ up).min(axis=1)
    foot_is_flat = np.interp(foot_slope, _FOOT_SLOPES, (1, 0))
    floor_at_zero = np.exp(-(((np.percentile(lowest, 25) - _SOLE) / _FLOOR_TOLERANCE) ** 2))
    floor_is_level = np.exp(-np.subtract(*np.percentile(lowest, [75, 15])) / _FLOOR_TOLERANCE)
    stands = (upright * (0.7 + 0.5 * foot_is_flat + 0.4 * floor_is_level)).mean()
    climb = np.clip(np.ptp(heights[:, sk.PELVIS]) - _ORDINARY_RISE, 0, 1)
    is_centred = abs(heights[0, sk.PELVIS]) < _FLOOR_TOLERANCE  # some exporters start the pelvis at the origin
    sunk = np.interp(np.median(lowest), (-_SUNK, 0), (0.5 if is_centred else 1, 0))
    rests_upright = 0 if rest is None else max(_uprightness(rest[None], up)[0], 0) ** 4
    return float(stands + 1.3 * floor_at_zero + 0.4 * floor_is_level - climb - 0.8 * sunk + 0.4 * rests_upright)


def _uprightness(poses: Array, up: Array) -> Array:
    """(S,) cosine of the lean of the line from between the ankles to the neck."""
    return unit(poses[:, sk.NECK] - poses[:, _ANKLES].mean(axis=1)) @ up


def estimate_floor(positions: Array) -> float:
    """The height of the ground under (T, 22, 3) Y-up positions in metres."""
    lowest = np.percentile(positions[:, :, 1].min(axis=1), _FLOOR_PERCENTILE)
    return float(lowest - sk.REST_POSE[sk.LEFT_FOOT, 1])
