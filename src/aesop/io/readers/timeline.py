"""Which frames are kept, and the calibration pose that many takes open with."""

import math

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array
from aesop.geometry.body.spans import spans

_LONGEST_HELD, _LONGEST_ABSENCE = 0.25, 1.0  # seconds with no actor: at either end, and anywhere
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


def window(present: Array, fps: float, start: float | None, end: float | None) -> slice:
    """The frames from `start` up to `end`, in seconds from the clip's first frame.

    `present` says which frames show an actor. Without a start or an end, a stretch there that shows none is left out.
    """
    frames, shown = len(present), np.flatnonzero(present)
    seconds = frames / fps
    before, after = shown[0] / fps, (frames - 1 - shown[-1]) / fps
    if start is None:
        start = before if before > _LONGEST_HELD and (end is None or end > before) else 0.0
    if end is None:
        end = seconds - after if after > _LONGEST_HELD and start < seconds - after else math.inf
    if not 0 <= start < seconds:
        raise AesopError(f"--start {start:g} is outside the clip, which lasts {seconds:.3g} s")
    if not end > start:
        raise AesopError(f"--end {end:g} must come after the start, {start:g} s")
    first = min(round(start * fps), frames - 1)
    kept = slice(first, max(round(min(end, seconds) * fps), first + 1))
    for lost, found in spans(~present[kept], math.floor(_LONGEST_ABSENCE * fps) + 1):
        raise AesopError(
            f"its joints are missing from {(first + lost) / fps:.4g} to {(first + found) / fps:.4g} s, which is too "
            "long to fill in: choose a stretch with --start and --end"
        )
    return kept
