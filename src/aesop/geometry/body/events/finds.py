"""What a detector returns, and searches along a per-frame series."""

from typing import NamedTuple

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.body.spans import spans


class Find(NamedTuple):
    """An event's times in frames, which may lie past the motion's ends."""

    start: float
    peak: int
    end: float
    strength: float


def bridged(flags: Array, gap: float) -> list[tuple[int, int]]:
    """The (start, stop) of each run of true values, joined to the next across fewer than `gap` frames."""
    joined: list[tuple[int, int]] = []
    for start, stop in spans(flags):
        joined.append((joined.pop()[0] if joined and start - joined[-1][1] < gap else start, stop))
    return joined


def before(frame: int, frames: float) -> slice:
    """That many frames up to and with `frame`."""
    return slice(max(frame - round(frames), 0), frame + 1)


def after(frame: int, frames: float) -> slice:
    return slice(frame, frame + round(frames) + 1)


def highest(series: Array, within: slice) -> int:
    return within.start + int(series[within].argmax())


def first(flags: Array, within: slice) -> int:
    """The first frame `within` for which its `flags` hold, or else its last."""
    return within.start + (int(flags.argmax()) if flags.any() else len(flags) - 1)


def last(flags: Array, within: slice) -> int:
    """The last frame `within` for which its `flags` hold, or else its first."""
    return within.start + (int(np.flatnonzero(flags)[-1]) if flags.any() else 0)
