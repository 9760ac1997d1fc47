"""The movement tags of the E.T. data set: which way a camera travels along its own axes. Rotation is ignored."""

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.body.spans import runs
from aesop.geometry.camera import Camera
from aesop.geometry.rotations import TO_OPENCV

CLASSES = 27
ACTIVE = 0.02  # m/s
_PLACES = np.array([9, 3, 1])  # of the right, down and forward axes in a tag
_DWARFED = 0.4  # an axis that falls short of another by more than this share is dropped
_WINDOW = 2.24  # seconds, of the mode filter
_SHORTEST_RUN = 1.0  # seconds


def movement_tags(camera: Camera, fps: float) -> Array:
    """(T − 1,) tags 9x + 3y + z over the right, down and forward axes, each 0 (still), 1 (along) or 2 (against)."""
    velocity = fps * (np.diff(camera.position, axis=0)[:, None] @ camera.matrix[:-1])[:, 0] @ TO_OPENCV
    speed = np.abs(velocity)
    active = (speed > ACTIVE) & (speed >= (1 - _DWARFED) * speed.max(axis=1, keepdims=True))
    tags = (active * np.where(velocity > 0, 1, 2)) @ _PLACES
    return _without_short_runs(_mode_filtered(tags, round(_WINDOW * fps)), round(_SHORTEST_RUN * fps))


def tag_axes(tags: Array) -> Array:
    """(N, 3) the digit of each axis in (N,) tags."""
    return tags[:, None] // _PLACES % 3


def _mode_filtered(tags: Array, window: int) -> Array:
    if len(tags) < window:
        return tags
    before = np.cumsum(np.pad(np.eye(CLASSES, dtype=int)[tags], ((1, 0), (0, 0))), axis=0)
    frames, half = np.arange(len(tags)), window // 2
    return (before[np.minimum(frames + half + 1, len(tags))] - before[np.maximum(frames - half, 0)]).argmax(axis=1)


def _without_short_runs(tags: Array, shortest: int) -> Array:
    """The shortest run goes to its neighbours, half each, until none is short."""
    tags = tags.copy()
    while len(found := [span for _, span in runs(tags)]) > 1:
        start, end = min(((span.start, span.stop) for span in found), key=lambda ends: ends[1] - ends[0])
        if end - start >= shortest:
            break
        middle = start if start == 0 else end if end == len(tags) else (start + end + 1) // 2
        tags[start:middle], tags[middle:end] = tags[start - 1], tags[end % len(tags)]
    return tags
