"""Where to stand to see both the actors and the camera that films them."""

import numpy as np

from aesop.geometry.arrays import GROUND, Array, azimuth, smooth, unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.camera import Camera
from aesop.geometry.footage import Footage
from aesop.geometry.rotations import about

_FOV_Y = np.radians(38)
_PITCH, _PITCH_OVER_WALLS = np.radians([-27, -42])
_OBLIQUE = np.radians(48)  # from the line of sight
_FILL = 0.8  # share of the picture that the action may span
_MAX_RETREAT = 1.9  # how much farther a fixed view may stand than one that travels with the action
_FOLLOW_SECONDS = 1.0
_FIT_FRAMES = 40


def observer(shot: Footage, aspect: float, may_travel: bool) -> tuple[Camera, Array]:
    """A view that holds the actors and the camera, and its (T,) distance. It stands still unless they travel far.

    The shots of an edit share one view, but for any whose camera is so far off that it would shrink all the others.
    """
    lens, headroom = shot.camera.position[:, None], (0, 0.2 * shot.actor.stature, 0)
    joints = np.stack([actor.positions[:, sk.KEY_JOINTS] for actor in shot.actors], axis=1)
    pelvises, heads = (joints[:, :, sk.KEY_JOINTS.index(joint)] for joint in (sk.PELVIS, sk.HEAD))
    below = np.concatenate([pelvises, lens], axis=1) * GROUND + (0, shot.actor.floor, 0)
    points = np.concatenate([joints.reshape(len(lens), -1, 3), heads + headroom, lens + headroom, lens, below], axis=1)
    group = pelvises.mean(axis=1)

    # Looking obliquely across the line of sight shows both a dolly and a truck, and the same side of the actor.
    yaw, pitch = azimuth(unit((lens[:, 0] - group) * GROUND).sum(axis=0)), _PITCH_OVER_WALLS if shot.set else _PITCH
    sides = [about(1, yaw + turn) @ about(0, pitch) for turn in (_OBLIQUE, -_OBLIQUE)]
    matrix = min(sides, key=lambda side: fitted(points[evenly(len(points), _FIT_FRAMES)], side, _FOV_Y, aspect)[1])

    spans, middle = np.split(np.arange(len(points)), shot.cuts), (group + lens[:, 0]) / 2 * GROUND
    follow = np.concatenate([smooth(middle[span], min(_FOLLOW_SECONDS * shot.fps, len(span))) for span in spans])
    samples = [span[evenly(len(span), _FIT_FRAMES)] for span in spans]
    own = np.array([fitted(points[frames] - follow[frames, None], matrix, _FOV_Y, aspect)[1] for frames in samples])
    is_far = (own > _MAX_RETREAT * np.median(own)) & may_travel
    positions, distances = np.empty_like(follow), np.empty(len(follow))
    for members in (np.flatnonzero(~is_far), *np.flatnonzero(is_far)[:, None]):
        frames, sampled = (np.concatenate([each[member] for member in members]) for each in (spans, samples))
        position, distance = fitted(points[sampled], matrix, _FOV_Y, aspect)
        offset, following_distance = fitted(points[sampled] - follow[sampled, None], matrix, _FOV_Y, aspect)
        if may_travel and distance > _MAX_RETREAT * following_distance:
            position, distance = follow[frames] + offset, following_distance
        positions[frames], distances[frames] = position, distance
    return Camera(positions, np.broadcast_to(matrix, (len(follow), 3, 3)), np.full(len(follow), _FOV_Y)), distances


def fitted(points: Array, matrix: Array, fov_y: float, aspect: float) -> tuple[Array, float]:
    """The nearest position from which a view turned by `matrix` holds (..., 3) points, and its distance from them."""
    local = points.reshape(-1, 3) @ matrix
    slopes = _FILL * np.tan(fov_y / 2) * np.array([aspect, 1])
    high = (local[:, :2] + slopes * local[:, 2:]).max(axis=0)
    low = (local[:, :2] - slopes * local[:, 2:]).min(axis=0)
    back = ((high - low) / (2 * slopes)).max()
    return matrix @ np.append((high + low) / 2, back), float(max(back - local[:, 2].mean(), 0.1))


def evenly(count: int, most: int) -> Array:
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)
