"""Sitting, crouching, falling, rising and bowing."""

from collections.abc import Iterator

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.contact import ANKLES, GROUND_AXES, KNEES
from aesop.geometry.body.events.finds import Find, after, before, bridged, first, highest, last
from aesop.geometry.body.kinematics import WRISTS, Kinematics
from aesop.geometry.body.spans import lasting, spans

# Heights of the pelvis.
_STANDING, _HIGH_SEAT, _CROUCHED, _SQUATTING, _ON_THE_FLOOR = 0.78, 0.82, 0.7, 0.42, 0.27
_STOOPING = 0.62  # a motion may end before the actor has straightened
_SETTLED = 0.03
_SEATED_THIGH, _CROUCHED_THIGH = np.radians([45, 35])
_SEAT_BEHIND_FEET = 0.13
_PRONE = np.radians(60)
_FALLEN_PELVIS, _FALLEN_CHEST, _FALL_SPEED, _HARD_FALL = 0.33, 0.5, 1.5, 4.0
_ERECT, _BOW, _DEEP_BOW = np.radians([17, 28, 80])
_HAND_ON_FLOOR = 0.38  # a hand so low is picking something up


def sits(body: Kinematics) -> Iterator[Find]:
    height = _hip_height(body)
    for start, stop in bridged(_seated(body), body.fps):
        found = _lowering(height, start, stop, body.fps)
        if start > 0 and found.strength > 0.12 and not _has_fallen(body, start):
            yield found


def crouches(body: Kinematics) -> Iterator[Find]:
    """Getting low over the feet, other than to jump, sit, lie down or fall."""
    height, fps = _hip_height(body), body.fps
    other = _seated(body) | _down(body) | (body.flight - body.near(body.flight, 0.6).min(axis=-1) > 0.15)
    for start, stop in bridged((height < _CROUCHED) & (body.thigh_angle > _CROUCHED_THIGH), 0.2 * fps):
        found = _lowering(height, start, stop, fps)
        passing = other[max(start - round(0.2 * fps), 0) : found.peak + round(0.7 * fps)].any()
        if stop - start > 0.25 * fps and found.strength > 0.25 and not passing:
            yield found


def falls(body: Kinematics) -> Iterator[Find]:
    """Going down fast from the feet, and staying down for a moment."""
    fps, chest = body.fps, body.heights[:, sk.SPINE2]
    for start, stop in bridged(_down(body), 0.3 * fps):
        if (stop - start > 0.7 * fps or stop == len(chest)) and _has_fallen(body, start):
            approach, landing = before(start, 1.5 * fps), after(start, 0.8 * fps)
            impact = first(chest[landing] < chest[landing].min() + 2 * _SETTLED, landing)
            leaves = last(chest[approach] > chest[approach].max() - 3 * _SETTLED, approach)
            yield Find(leaves, impact, impact + 0.4 * fps, _falling_speed(body, start) / _HARD_FALL)


def rises(body: Kinematics) -> Iterator[Find]:
    """Standing up from a seat, a crouch or the floor."""
    height, fps = _hip_height(body), body.fps
    low = lasting((height < _CROUCHED) & (body.flight < body.near(body.flight, 0.5).min(axis=-1) + 0.1), 0.3 * fps)
    low |= _seated(body)
    standing = (height > _STANDING) & (body.thigh_angle < _CROUCHED_THIGH)
    standing[-1] |= height[-1] > max(_STOOPING, height[-round(4 * fps) :].min() + 0.3) and not low[-round(fps) :].all()
    for start, stop in spans(~standing):
        if stop == len(height) or not low[start:stop].any():
            continue
        spring = after(stop, 0.3 * fps)
        if np.ptp(body.flight[spring]) > 0.08:  # a take-off
            continue
        top, way = height[after(stop, 0.5 * fps)].max(), slice(max(start, stop - round(4 * fps)), stop + round(fps / 2))
        bottom = height[way.start : stop].min()
        leaves = last(height[way.start : stop] < bottom + 2 * _SETTLED, way)
        climb = slice(leaves, way.stop)
        middle = last(height[leaves : stop + 1] < (bottom + top) / 2, climb)
        if top - bottom > 0.08:
            yield Find(leaves, middle, first(height[climb] > top - _SETTLED, climb), (top - bottom) / _STANDING)


def bows(body: Kinematics) -> Iterator[Find]:
    """Bending forward on the spot and on straight legs, with nothing picked up."""
    lean, fps = body.lean, body.fps
    for start, stop in spans(lean > _ERECT, 0.4 * fps):
        bent = slice(start, stop)
        peak = first(lean[bent] > lean[bent].max() - np.radians(3), bent)
        trunk = body.pose[peak, sk.NECK]
        if (
            start > 0
            and stop - start < 5 * fps
            and _BOW < lean[peak] < 1.4 * _DEEP_BOW
            and trunk[2] > 2 * abs(trunk[0])
            and _hip_height(body)[bent].min() > _CROUCHED
            and body.heights[bent][:, WRISTS].min() > _HAND_ON_FLOOR
            and body.arms[peak, :, 2].max() < 0.25
            and body.speed[bent].mean() < 0.3
            and np.ptp(body.heights[bent][:, ANKLES]) < 0.25
            and np.ptp(body.heading[bent]) < 0.6
        ):
            yield Find(start - 0.2 * fps, peak, stop + 0.2 * fps, lean[peak] / _DEEP_BOW)


def _hip_height(body: Kinematics) -> Array:
    """(T,) of the pelvis over the body's lowest point, so that a stage or a stair changes nothing."""
    return body.pelvis_height - body.flight


def _seated(body: Kinematics) -> Array:
    """A croucher balances over the feet, and a sitter's weight is behind them."""
    height = _hip_height(body)
    behind = body.pose[:, ANKLES, 2].mean(axis=1) - body.pose[:, sk.SPINE1, 2]
    on_seat = (height < _HIGH_SEAT) & (behind > _SEAT_BEHIND_FEET * np.where(height < _SQUATTING, 2, 1))
    posed = (on_seat | ((height < _ON_THE_FLOOR) & ~_squatting(body))) & (body.thigh_angle > _SEATED_THIGH)
    on_a_rung = (body.flight > 0.08) & (body.thigh_angle > 0.7 * _SEATED_THIGH) & (body.pelvis_height > _STANDING)
    posed |= lasting(on_a_rung & (body.speed < 0.15), 1.5 * body.fps)
    posed &= body.lean < _PRONE
    still = (body.speed < 0.25) & (np.abs(body.average(body.rate(body.pelvis_height), 0.08)) < 0.12)
    seated = np.zeros_like(posed)
    for start, stop in spans(posed):
        seated[start:stop] = len(spans(still[start:stop], (0.2 if stop == len(posed) else 0.5) * body.fps)) > 0
    return seated


def _down(body: Kinematics) -> Array:
    over_lowest = body.heights[:, sk.SPINE2] - body.flight
    return (_hip_height(body) < _FALLEN_PELVIS) & (over_lowest < _FALLEN_CHEST) & ~_squatting(body)


def _squatting(body: Kinematics) -> Array:
    """Whether the feet are under the trunk, and a knee is up."""
    offset = body.pose[:, ANKLES].mean(axis=1) - body.pose[:, sk.SPINE2]
    is_over_feet = np.linalg.norm(offset[:, GROUND_AXES], axis=-1) < 0.22
    return is_over_feet & (body.pose[:, KNEES, 1].max(axis=1) > -0.1)


def _falling_speed(body: Kinematics, frame: int) -> float:
    chest = body.heights[max(frame - round(0.7 * body.fps), 0) : frame + round(0.6 * body.fps), sk.SPINE2]
    return float((chest[:-3] - chest[3:]).max(initial=0)) * body.fps / 3


def _has_fallen(body: Kinematics, frame: int) -> bool:
    lands = _hip_height(body)[after(frame, 0.5 * body.fps)].min() < _FALLEN_PELVIS
    was_up = body.pelvis_height[before(frame, 2 * body.fps)].max() > _CROUCHED - 0.1
    return lands and was_up and _falling_speed(body, frame) > _FALL_SPEED


def _lowering(height: Array, start: int, stop: int, fps: float) -> Find:
    """The way down into a posture that is held from `start` to `stop`. Its strength is the depth, in half metres."""
    arrival, approach = slice(start, min(stop, start + round(2 * fps))), before(start, 1.5 * fps)
    peak = first(height[arrival] < height[arrival].min() + _SETTLED, arrival)
    top = height[highest(height, approach)]
    leaves = last(height[approach] > top - _SETTLED, approach)
    return Find(leaves, peak, min(peak + 0.3 * fps, stop), (top - height[peak]) / 0.5)
