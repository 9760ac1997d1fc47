"""The unit and the floor of a source's world, judged from posed joints."""

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.body import skeleton as sk

UNITS = {"m": 1.0, "dm": 0.1, "cm": 0.01, "mm": 0.001, "inch": 0.0254, "ft": 0.3048}

# Statures in metres that make a unit believable. The rarer the unit, the more ordinary the stature must be.
ORDINARY_STATURES = (1.4, 2.0)
_STATED_STATURES, _COMMON_UNIT_STATURES = (0.8, 2.8), (1.0, 2.3)
_FLOOR_PERCENTILE = 5  # of each frame's lowest joint: low enough for a clip spent mostly aloft, above a stray glitch


def guess_unit(stature: float, stated: float | None, may_have_none: bool = False) -> float | None:
    """Metres in one source unit, for an actor `stature` units tall; None if no unit is believable.

    Keypoints `may_have_none`, so for them only an ordinary stature is a sign of one.
    """
    common = ORDINARY_STATURES if may_have_none else _COMMON_UNIT_STATURES
    candidates = [(stated or 0, _STATED_STATURES), *((UNITS[name], common) for name in ("m", "cm", "mm"))]
    if not may_have_none:
        # A scale of 100 on a parent node, or of 0.01, leaves a power of ten.
        decimal = 10.0 ** round(np.log10(sk.REST_STATURE / stature))
        candidates += [(UNITS["inch"], ORDINARY_STATURES), (decimal, ORDINARY_STATURES)]
    return next((unit for unit, (shortest, tallest) in candidates if shortest < stature * unit < tallest), None)


def unit_name(metres: float) -> str | float:
    """As `--unit` takes it."""
    return next((name for name, length in UNITS.items() if np.isclose(length, metres, atol=0)), float(metres))


def estimate_floor(positions: Array) -> float:
    """The height of the ground under (T, 22, 3) Y-up positions in metres."""
    lowest = np.percentile(positions[:, :, 1].min(axis=1), _FLOOR_PERCENTILE)
    return float(lowest - sk.REST_POSE[sk.LEFT_FOOT, 1])
