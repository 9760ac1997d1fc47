"""Finds and repairs glitches: a joint, or the whole body, that leaps away for a few frames and leaps back."""

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.gaps import without_gaps
from aesop.geometry.body.motion import Motion

_LONGEST_SECONDS, _LONGEST_FRAMES = 0.2, 4  # whichever is longer
_NEIGHBOURS = np.arange(-2, 3)
# How far a step must depart from those around it to be a leap: metres, and m/s, at the rest stature. A kick is so
# quick that a limb needs the most, unless the step also stretches its bone, which real motion never does.
_LIMB_LEAP, _PELVIS_LEAP, _STRETCHING_LEAP, _IMPOSSIBLE_LEAP = (0.3, 11.0), (0.15, 5.0), (0.15, 0.0), (1.5, 30.0)
_STRETCH = 0.08  # metres
_CARRIED = 0.05  # metres; a joint that leaps even this little beside a glitch is part of it
_UNANSWERED = 3.0  # times as far must a leap go at either end of the motion, where none leads back
_BLOCK_STEPS = 4096


def without_glitches(positions: Array, fps: float) -> Array:
    """(T, 22, 3) positions in metres with their glitches bridged; the same array if they have none."""
    if len(positions) < len(_NEIGHBOURS):
        return positions
    scale = Motion(positions[:: len(positions) // 32 + 1], fps).stature / sk.REST_STATURE
    change = np.diff(positions, 2, axis=0)
    jolts = np.flatnonzero(np.einsum("tjk,tjk->tj", change, change).max(axis=1) > (scale * _PELVIS_LEAP[0]) ** 2)
    if not len(jolts) or not scale > 0:
        return positions
    scaled, steps = positions / scale, np.union1d(jolts, jolts + 1)
    blocks = np.array_split(steps, len(steps) // _BLOCK_STEPS + 1)
    steps = np.concatenate([block[_leaps(scaled, block, fps)[1].max(axis=1) > 1] for block in blocks])
    wrong = _glitched(scaled, steps, fps)
    return without_gaps(np.where(wrong[..., None], np.nan, positions)) if wrong.any() else positions


def departures(positions: Array, steps: Array) -> tuple[Array, Array]:
    """For the steps from these frames to the next, how each joint's differs from the usual one around it, (N, J, 3),
    and how long the steps around it usually are, (N, J).
    """
    last = len(positions) - 2
    around = (last - np.abs(last - np.abs(steps[:, None] + _NEIGHBOURS))).clip(0)  # reflected at the ends
    moves, middle = positions[around + 1] - positions[around], len(_NEIGHBOURS) // 2
    usual_length = np.sort(np.linalg.norm(moves, axis=-1), axis=1)[:, middle]
    return moves[:, middle] - np.sort(moves, axis=1)[:, middle], usual_length


def _leaps(positions: Array, steps: Array, fps: float) -> tuple[Array, Array, Array]:
    """Each step's departure, its size as a share of the least leap, and whether it stands out at all."""
    departure, usual = departures(positions, steps)
    size = np.linalg.norm(departure, axis=-1)
    ends = positions[np.stack([steps, steps + 1])]
    stretch = np.ptp(np.linalg.norm(ends - ends[:, :, sk.PARENTS], axis=-1), axis=0)
    limb, pelvis, stretching, impossible = (
        max(metres, speed / fps) for metres, speed in (_LIMB_LEAP, _PELVIS_LEAP, _STRETCHING_LEAP, _IMPOSSIBLE_LEAP)
    )
    least = np.where(stretch > _STRETCH, stretching + usual, limb + 2 * usual)
    least[:, sk.PELVIS] = pelvis + np.minimum(usual[:, sk.PELVIS], pelvis)
    share = size / np.minimum(least, impossible)
    return departure, share, (size > _CARRIED + usual / 2) | (share > 1)


def _glitched(positions: Array, steps: Array, fps: float) -> Array:
    """(T, 22) the joints that lie between a leap and its return, given the steps at which some joint leaps."""
    departure, share, stands_out = _leaps(positions, steps, fps)
    size = np.linalg.norm(departure, axis=-1)
    wrong = np.zeros(positions.shape[:2], dtype=bool)
    longest = min(max(_LONGEST_SECONDS * fps, _LONGEST_FRAMES), len(positions) / 3)
    answered = np.zeros_like(stands_out)
    for away, step in enumerate(steps):
        leaving, drift = stands_out[away] & ~answered[away], departure[away]
        for back in range(away + 1, np.searchsorted(steps, step + longest, side="right")):
            drift = drift + departure[back]
            returns = leaving & (np.linalg.norm(drift, axis=-1) < 0.5 * np.minimum(size[away], size[back]))
            if (returns & (share[away] > 1) & (share[back] > 1)).any():
                wrong[step + 1 : steps[back] + 1, returns] = True
                answered[away : back + 1, returns] = True
                leaving = leaving & ~returns
        if (share[away, leaving] > _UNANSWERED).any() or (leaving[sk.PELVIS] and share[away, sk.PELVIS] > 2):
            if step + 1 <= longest:
                wrong[: step + 1, leaving] = True
            elif len(positions) - step - 1 <= longest:
                wrong[step + 1 :, leaving] = True
    return wrong & ~wrong.all(axis=0)
