"""Which frames are kept, and the calibration pose that many takes open with."""

import math

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array

_LONGEST_CALIBRATION = 10  # frames
_COMPARED_STEPS = 8
_STILL = 1e-4  # metres a frame, averaged over the joints
_SMALLEST_JUMP = 0.04
_JUMP_RATIO = 5  # to the steps that follow
_FASTEST_BODY = 8.0  # m/s, the yardstick when no steps follow


def calibration_frames(positions: Array, fps: float) -> int:
    """How many leading frames of (T, 22, 3) positions in metres hold one pose that then jumps into the take."""
    opening = positions[: _LONGEST_CALIBRATION + _COMPARED_STEPS + 1]
    steps = np.linalg.norm(np.diff(opening, axis=0), axis=-1).mean(axis=1)
    moving = np.flatnonzero(steps[:_LONGEST_CALIBRATION] > _STILL)
    if not len(moving):
        return 0
    jump, following = steps[moving[0]], steps[moving[0] + 1 :][:_COMPARED_STEPS]
    limit = _JUMP_RATIO * max(following[0], np.median(following)) if len(following) else _FASTEST_BODY / fps
    return int(moving[0]) + 1 if jump > max(limit, _SMALLEST_JUMP) else 0


def window(frames: int, fps: float, start: float | None, end: float | None) -> slice:
    """The frames from `start` up to `end`, in seconds from the clip's first frame."""
    seconds = frames / fps
    start, end = start or 0.0, math.inf if end is None else end
    if not 0 <= start < seconds:
        raise AesopError(f"--start {start:g} is outside the clip, which lasts {seconds:.3g} s")
    if not end > start:
        raise AesopError(f"--end {end:g} must come after the start, {start:g} s")
    first = min(round(start * fps), frames - 1)
    return slice(first, max(round(min(end, seconds) * fps), first + 1))
