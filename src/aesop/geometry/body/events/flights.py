"""Jumping and landing."""

from collections.abc import Iterator

import numpy as np

from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.contact import ANKLES, BALLS
from aesop.geometry.body.events.finds import Find, after, before, highest
from aesop.geometry.body.kinematics import Kinematics
from aesop.geometry.body.spans import spans

_LONGEST_FLIGHT = 1.6  # whoever stays up longer is standing on something
_OFF_THE_GROUND = 0.03
_HOP, _LEAP, _HIGH_JUMP = 0.055, 0.2, 0.5  # heights of the body's lowest point; a runner must reach the second
_LIFT, _RUNNERS_LIFT = 0.12, 0.19  # of the pelvis
_STRIDE_SPEED, _STRIDE_SWING = 1.0, 0.3  # over the ground, and how far the feet pass one another
_PULL = 2.0  # m/s² downwards; well under gravity, since animators and wrong frame rates both slow a jump
_DROP_SPEED, _AT_REST = 1.8, 0.3
_ON_FEET = 0.45  # of the pelvis over the lowest point


def jumps(body: Kinematics) -> Iterator[Find]:
    """From take-off to touch-down. The ground is whatever the body leaves and meets, so a jump may change level."""
    lowest, height, fps = body.flight, body.pelvis_height, body.fps
    reach = _LONGEST_FLIGHT / 2
    ground = body.near(body.near(lowest, reach).min(axis=-1), reach).max(axis=-1)
    climb = body.rate(height)
    dropping = np.maximum(climb, body.rate(lowest)) < -_DROP_SPEED / 2
    resting = np.linalg.norm(body.rate(body.joints[:, BALLS]), axis=-1).min(axis=1) < _AT_REST
    pull = -body.rate(climb)
    for start, stop in spans((lowest - ground > _OFF_THE_GROUND) | dropping, 0.12 * fps):
        air = slice(start, stop)
        apex = highest(height, air)
        clearance = lowest[air].max() - lowest[max(start - 1, 0) : stop + 1].min()
        lift = height[apex] - min(height[before(start, 0.2 * fps)].min(), height[after(stop - 1, 0.2 * fps)].min())
        if _is_stride(body, start, stop):
            is_high = clearance > _LEAP and lift > _RUNNERS_LIFT
        else:
            is_high = (lowest - ground)[air].max() > _HOP or climb[air].min() < -_DROP_SPEED
        on_feet = min((height - lowest)[near].max() for near in (before(start, 3), after(stop - 1, 3))) > _ON_FEET
        # Stepping over something, or down from it, leaves one foot at rest for a while.
        is_held = (resting[air].sum() > 0.4 * (stop - start)) and body.speed[apex] > _AT_REST
        if is_high and lift > _LIFT and pull[air].max() > _PULL and on_feet and not is_held:
            yield Find(start - 1, apex, stop, clearance / _HIGH_JUMP)


def landings(body: Kinematics) -> Iterator[Find]:
    for jump in jumps(body):
        if jump.end < len(body.joints):
            yield Find(jump.peak, int(jump.end), jump.end + 0.3 * body.fps, jump.strength)


def _is_stride(body: Kinematics, start: int, stop: int) -> bool:
    """Whether a flight is one of a run's: under way, or with the legs passing one another, and from foot to foot."""
    ends = [max(start - 2, 0), min(stop + 1, len(body.joints) - 1)]
    left, right = body.joints[ends][:, ANKLES].swapaxes(0, 1)
    changes_foot = np.prod((left - right)[:, 1]) < 0 and np.abs(left - right)[:, 1].max() > 0.1
    spread = np.abs(body.pose[start:stop, sk.LEFT_ANKLE, 2] - body.pose[start:stop, sk.RIGHT_ANKLE, 2]).max()
    return bool(changes_foot or (body.speed[start:stop].mean() > _STRIDE_SPEED and spread > _STRIDE_SWING))
