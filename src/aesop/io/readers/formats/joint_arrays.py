"""Arrays of joint positions, and HumanML3D's features."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array, turn_about_y
from aesop.io.readers.clips import find_clip
from aesop.io.readers.formats.fields import as_numbers
from aesop.io.readers.formats.layouts import LAYOUTS
from aesop.io.readers.recording import Recording, check_size

_FEATURE_JOINTS = {263: 22, 251: 21}  # HumanML3D's and KIT-ML's
_CUSTOMARY_RATES = {22: 20.0, 21: 12.5}  # likewise, by the number of joints
_OTHER_RATE = 30.0
_FEWEST_JOINTS = 12
_MOST_CLIPS = 100_000
_CONTACT_RANGE = (-0.6, 1.6)  # generated contact flags miss 0 and 1 by a little; standardised ones reach −2


def record(
    values: Any,
    clip: str | None,
    format: str | None = None,
    fps: float | None = None,
    customary_fps: float | None = None,
    names: Sequence[str] = (),
    lengths: Array | None = None,
) -> Recording:
    """One clip of a batch, or the only one. `names` and `lengths` describe the batch's clips."""
    batch = _as_batch(as_numbers(values, "it"))
    clips = list(names) if len(names) == len(batch) else [""] * len(batch)
    chosen = 0 if clip is None else find_clip(clips, clip)
    points = batch[chosen]
    if lengths is not None and lengths.shape == (len(batch),) and 0 < lengths[chosen] < len(points):
        points = points[: int(lengths[chosen])]
    if points.ndim == 2:
        format, points = format or "HumanML3D features", _decode_features(points.astype(float))
    frames, joints, _ = points.shape
    check_size(frames, joints)
    layout = LAYOUTS.get(joints)
    return Recording(
        format or "joint positions",
        names=[name for name, _ in layout] if layout else [""] * joints,
        parents=[parent for _, parent in layout] if layout else None,
        frames=frames,
        pose=lambda rows, columns: points[rows[:, None], list(columns)].astype(float),
        fps=(customary_fps or _CUSTOMARY_RATES.get(joints, _OTHER_RATE)) if fps is None else fps,
        fps_is_stated=fps is not None,
        up="y" if format else None,
        clips=clips,
        clip=chosen,
    )


def _as_batch(array: Array) -> Array:
    """(B, T, J, 3) positions or (B, T, F) features."""
    shape = array.shape
    if not array.size:
        raise AesopError(f"it holds no frames: its shape is {shape}")
    if array.ndim in (3, 4) and shape[-1] == 3 and shape[-2] >= _FEWEST_JOINTS:
        batch = array.reshape(-1, *shape[-3:])
    elif array.ndim in (3, 4) and shape[-2] == 3 and shape[-3] >= _FEWEST_JOINTS:  # MDM puts time last
        batch = np.moveaxis(array.reshape(-1, *shape[-3:]), -1, 1)
    elif array.ndim == 4 and shape[1] in _FEATURE_JOINTS and shape[2] == 1:
        batch = array[:, :, 0].swapaxes(1, 2)
    elif array.ndim in (2, 3) and shape[-1] in _FEATURE_JOINTS:
        batch = array.reshape(-1, *shape[-2:])
    elif array.ndim == 2 and shape[1] == 3 and shape[0] in LAYOUTS:
        batch = array[None, None]
    else:
        raise AesopError(f"its shape is {shape}, not (frames, joints, 3) positions or (frames, 263) HumanML3D features")
    if len(batch) > _MOST_CLIPS:
        raise AesopError(f"it holds {len(batch):,} clips, and the limit is {_MOST_CLIPS:,}")
    return batch


def _decode_features(features: Array) -> Array:
    """(T, F) to (T, J, 3). A row starts with the root's half turn, step and height; then come the other joints."""
    contacts = features[:, -4:]
    if contacts.min() < _CONTACT_RANGE[0] or contacts.max() > _CONTACT_RANGE[1]:
        raise AesopError("its features are standardised: multiply by the data set's Std.npy and add its Mean.npy")
    frames, joints = len(features), _FEATURE_JOINTS[features.shape[1]]
    # Each row holds the change from its frame to the next.
    previous = np.concatenate([np.zeros((1, 3)), features[:-1, :3]])
    heading = -2 * np.cumsum(previous[:, 0])
    ground = np.cumsum(turn_about_y(np.insert(previous[:, 1:], 1, 0, axis=1), heading), axis=0)
    local = np.zeros((frames, joints, 3))
    local[:, 0, 1] = features[:, 3]
    local[:, 1:] = features[:, 4 : 1 + 3 * joints].reshape(frames, -1, 3)
    return turn_about_y(local, heading[:, None]) + ground[:, None]
