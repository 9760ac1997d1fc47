"""Arrays of joint positions, and HumanML3D's features."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array, turn_about_y
from aesop.io.readers.clips import choose_clip, other_clips
from aesop.io.readers.formats.skeleton_layouts import SKELETON_LAYOUTS
from aesop.io.readers.recording import MAX_CLIPS, Recording, check_size, pose_from
from aesop.spec.limits import MOST_ACTORS

_FEATURE_JOINTS = {263: 22, 251: 21}  # HumanML3D's and KIT-ML's
_CUSTOMARY_RATES = {22: 20.0, 21: 12.5}  # likewise, by the number of joints
_OTHER_RATE = 30.0
_FEWEST_JOINTS = 12
_CONTACT_RANGE = (-0.6, 1.6)  # generated contact flags miss 0 and 1 by a little; standardised ones reach −2
_CONFIDENCE_RANGE = (-1, 100)
_FEWEST_PIXELS = 20
_SAME_PLACE = 0.3  # of a body's mean radius, which makes about 15 cm


def record(array: Array, clip: str | None, names: Sequence[str] = (), lengths: Array | None = None) -> list[Recording]:
    """Each person in the array, or one clip of a batch. `names` and `lengths` describe a batch's clips."""
    batch, may_be_people = _as_batch(array)
    if may_be_people and lengths is None and clip is None:
        people = [points for points in batch if np.nan_to_num(points[..., :3]).any()]  # the rest are padding
        if people and (len(people) == 1 or _stand_apart(people)):
            return [_recording(points) for points in people]
    clips = list(names) if len(names) == len(batch) else [""] * len(batch)
    chosen = choose_clip(clips, clip)
    points = batch[chosen]
    if lengths is not None and lengths.shape == (len(batch),) and 0 < lengths[chosen] < len(points):
        points = points[: int(lengths[chosen])]
    return [replace(_recording(points), clips=clips, clip=chosen, notes=other_clips(clips, clip))]


def _recording(points: Array) -> Recording:
    """Of (T, J, 3) positions, (T, J, 4) with their confidence, or (T, F) features."""
    if points.ndim == 2:
        return replace(_recording(_decode_features(points.astype(float))), format="HumanML3D features", up="y")
    frames, joints, width = points.shape
    check_size(frames, joints)
    if _is_image_plane(points[:: frames // 32 + 1]):
        raise AesopError("it holds keypoints in pixels with their confidence, and a camera needs them in 3D")
    confidence = _confidence(points[..., 3]) if width == 4 else None
    layout = SKELETON_LAYOUTS.get(joints)
    points = _with_gaps_marked(points[..., :3], is_skeleton=bool(layout))
    return Recording(
        "joint positions",
        names=[name for name, _ in layout] if layout else [""] * joints,
        parents=[parent for _, parent in layout] if layout else None,
        frames=frames,
        pose=pose_from(points),
        fps=_CUSTOMARY_RATES.get(joints, _OTHER_RATE),
        fps_is_stated=False,
        is_bare=True,
        is_estimate=joints not in _CUSTOMARY_RATES,
        confidence=confidence,
    )


def _is_image_plane(points: Array) -> bool:
    points = np.nan_to_num(points.astype(float))
    third, size = points[..., 2], np.median(np.ptp(points[..., :2], axis=1).max(axis=1))
    return bool(size > _FEWEST_PIXELS and 0 <= third.min() < third.max() <= 1.5)


def _with_gaps_marked(points: Array, is_skeleton: bool) -> Array:
    """A frame of zeros is padding. A skeleton's joint at zero is lost, unless it is the root or is mostly there."""
    is_zero: Array = (points[..., 0] == 0) & (points[..., 1] == 0) & (points[..., 2] == 0)
    if not is_zero[:, 1:].any():
        return points
    may_be_lost = is_skeleton & (np.arange(points.shape[1]) > 0) & (is_zero.mean(axis=0) < 0.5)
    return np.where((is_zero & (may_be_lost | is_zero.all(axis=1, keepdims=True)))[..., None], np.nan, points)


def _confidence(column: Array) -> Array:
    column = np.nan_to_num(column.astype(float))
    if not _CONFIDENCE_RANGE[0] <= column.min() <= column.max() <= _CONFIDENCE_RANGE[1]:
        raise AesopError("its fourth column is not a confidence, from 0 to 1")
    return column / column.max() if column.max() > 0 else np.ones_like(column)


def _as_batch(array: Array) -> tuple[Array, bool]:
    """(B, T, J, 3 or 4) positions or (B, T, F) features, and whether B may count people rather than clips."""
    shape, may_be_people = array.shape, False
    if not array.size:
        raise AesopError(f"it holds no frames: its shape is {shape}")
    is_time_last = array.ndim in (3, 4) and shape[-2] == 3 and shape[-3] >= _FEWEST_JOINTS  # as MDM has it
    if array.ndim in (3, 4) and shape[-1] in (3, 4) and shape[-2] >= _FEWEST_JOINTS:
        batch = array[None] if array.ndim == 3 else array
        frames_first = array.ndim == 4 and _has_frames_first(batch)
        batch = batch.swapaxes(0, 1) if frames_first else batch
        may_be_people = array.ndim == 4 and (frames_first or len(batch) <= MOST_ACTORS)
    elif is_time_last:
        batch = np.moveaxis(array.reshape(-1, *shape[-3:]), -1, 1)
    elif array.ndim == 4 and shape[1] in _FEATURE_JOINTS and shape[2] == 1:
        batch = array[:, :, 0].swapaxes(1, 2)
    elif array.ndim in (2, 3) and shape[-1] in _FEATURE_JOINTS:
        batch = array.reshape(-1, *shape[-2:])
    elif array.ndim == 2 and shape[1] == 3 and shape[0] in SKELETON_LAYOUTS:
        batch = array[None, None]
    else:
        raise AesopError(
            f"its shape is {shape}, not (frames, joints, 3) positions, (frames, 263) HumanML3D features "
            "or (frames, 322) Motion-X poses"
        )
    if len(batch) > MAX_CLIPS:
        raise AesopError(f"it holds {len(batch):,} clips, and the limit is {MAX_CLIPS:,}")
    return batch, may_be_people


def _has_frames_first(array: Array) -> bool:
    """Whether the first of two leading axes is time: the long one, or else that along which the joints move less."""
    first, second = array.shape[:2]
    if min(first, second) == 1 or min(first, second) <= MOST_ACTORS < max(first, second):
        return first > second
    corner = np.nan_to_num(array[:32, :32, :, :3].astype(float))
    return bool(np.abs(np.diff(corner, axis=0)).mean() < np.abs(np.diff(corner, axis=1)).mean())


def _stand_apart(people: Sequence[Array]) -> bool:
    """Generated samples all start at one place, and are clips. People cannot."""
    starts = np.array([points[0, :, :3] for points in people[: MOST_ACTORS + 1]], dtype=float)
    middles = starts.mean(axis=1)
    radius = np.linalg.norm(starts - middles[:, None], axis=-1).mean()
    # No axis is yet known to be up, and samples start in different poses, so the first joints count as well.
    places = np.stack([middles, starts[:, 0]], axis=1)
    return not all(np.linalg.norm(a - b, axis=1).min() < _SAME_PLACE * radius for a, b in combinations(places, 2))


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
