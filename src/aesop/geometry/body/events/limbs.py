"""Kicking, punching and waving."""

from collections.abc import Iterator

import numpy as np

from aesop.geometry.arrays import smooth
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.contact import ANKLES, GROUND_AXES
from aesop.geometry.body.events.finds import Find, after, before, bridged, first, highest, last
from aesop.geometry.body.kinematics import WRISTS, Kinematics
from aesop.geometry.body.spans import spans

_ELBOWS = [sk.LEFT_ELBOW, sk.RIGHT_ELBOW]
_KICK_ANGLE, _BACK_KICK_ANGLE, _LOW_KICK_ANGLE = np.radians([52, 78, 31])  # of the leg, from hanging straight down
_KICK_LIFT, _LOW_KICK_LIFT = 0.3, 0.17  # over the other foot, and over the ground
_STRAIGHT_LEG = 0.72
_KICK_SPEED, _LOW_KICK_SPEED, _HARD_KICK = 1.8, 2.4, 8.0
_OUTPACING = 2.0  # a low kick must be faster by this many times the speed over the ground, or it is a step
_FOOT_DOWN = 0.08
_ON_FEET = 0.58

_PUNCH_REACH, _PUNCH_TRAVEL, _PUNCH_SPEED, _HARD_PUNCH = 0.36, 0.14, 1.3, 6.0
_PUNCH_HEIGHTS = (-0.3, 0.28)  # about the shoulder
_THRUST = 0.5  # the share of a fist's way that lengthens the arm
_HOOK_SPEED, _BENT_ARM, _GUARD = 3.4, 0.42, 0.36  # a hand so near its shoulder, and not hanging, is on guard
_STOOPED = np.radians(50)
_RUNNING = 2.0

_WAVING_HAND, _WAVING_ARM = -0.18, 0.24  # its least height over the shoulder, and distance from it
_WAVE_SWING, _WAVE_BEAT, _WAVE_SWINGS = 0.04, 0.9, 0.2  # the least way and the most seconds of one, and the way of all


def kicks(body: Kinematics) -> Iterator[Find]:
    """One leg flung out straight, above the other foot. A runner's legs reach neither so high nor so straight."""
    fps, feet = body.fps, body.heights[:, ANKLES]
    upright = body.near(body.pose[:, sk.HEAD, 1], 0.4).min(axis=-1) > -0.15
    upright &= body.pelvis_height > _ON_FEET
    for side in (0, 1):
        leg, lift = body.legs[:, side], feet[:, side] - feet[:, 1 - side]
        length = np.linalg.norm(leg, axis=-1)
        angle = np.arctan2(np.linalg.norm(leg[:, GROUND_AXES], axis=-1), -leg[:, 1])
        speed = np.linalg.norm(body.rate(leg), axis=-1)
        swing = np.maximum(speed, body.joint_speeds[:, ANKLES[side]])
        planted = np.linalg.norm(body.rate(body.joints[:, ANKLES[1 - side]]), axis=-1) < 1.0
        extension = length + 0.25 * angle
        is_ahead = leg[:, 2] > -0.5 * length
        is_high = (angle > np.where(is_ahead, _KICK_ANGLE, _BACK_KICK_ANGLE)) & (lift > _KICK_LIFT)
        is_low = (angle > _LOW_KICK_ANGLE) & (feet[:, side] - body.flight > _LOW_KICK_LIFT) & (leg[:, 2] > 0.5 * length)
        is_low &= lift > 0.05
        for start, stop in bridged((is_high | is_low) & (length > _STRAIGHT_LEG) & upright, 0.12 * fps):
            peak = highest(extension, slice(start, min(stop, start + round(0.6 * fps))))
            force = swing[before(peak, 0.35 * fps)].max()
            if is_high[start:stop].any():
                is_kick = force > _KICK_SPEED and (body.speed[peak] < _RUNNING or lift[peak] > 1.5 * _KICK_LIFT)
            else:
                is_kick = force > _LOW_KICK_SPEED + _OUTPACING * body.speed[peak] and planted[peak]
            if is_kick:
                rising, falling = before(peak, 0.7 * fps), after(peak, 0.8 * fps)
                leaves = last(lift[rising] < _FOOT_DOWN, rising)
                returns = first(lift[falling] < _FOOT_DOWN, falling)
                yield Find(leaves, peak, returns, force / _HARD_KICK / 2 + angle[peak] / np.pi)


def punches(body: Kinematics) -> Iterator[Find]:
    """One fist driven straight out from the body, or swung hard from a guard. A swung arm is long all the way."""
    fps, arms = body.fps, body.arms
    lengths, reaches = np.linalg.norm(arms, axis=-1), np.linalg.norm(arms[..., GROUND_AXES], axis=-1)
    guarding = (lengths < _GUARD) & (arms[..., 1] > -0.22)
    ready = (body.lean < _STOOPED) & (body.speed < _RUNNING) & (body.pelvis_height > 0.45)
    for side, wrist in enumerate(WRISTS):
        arm, length, reach = arms[:, side], lengths[:, side], reaches[:, side]
        speed = body.joint_speeds[:, wrist]
        level = (arm[:, 1] > _PUNCH_HEIGHTS[0]) & (arm[:, 1] < _PUNCH_HEIGHTS[1]) & (arm[:, 2] > 0.1)
        out = level & ready & (reach > 0.6 * _PUNCH_REACH) & (reach > body.near(reach, 0.2).max(axis=-1) - 0.015)
        for peak, _ in bridged(out, 0.2 * fps):
            drawn = highest(-length, before(peak, 0.4 * fps))
            way = np.linalg.norm(np.diff(arm[drawn : peak + 1], axis=0), axis=-1).sum()
            travel, force = length[peak] - length[drawn], speed[before(peak, 0.24 * fps)].max()
            on_guard = guarding[before(peak, 0.2 * fps), 1 - side].any()
            is_straight = (
                reach[peak] > max(_PUNCH_REACH, reaches[peak, 1 - side] + 0.1)
                and travel > max(_PUNCH_TRAVEL, _THRUST * way)
                and force > _PUNCH_SPEED * (1 if on_guard or travel > 0.65 * way else 2)
            )
            is_hook = (
                length[before(peak, 0.3 * fps)].max() < _BENT_ARM + 0.06 * on_guard
                and force > _HOOK_SPEED * (1 if on_guard else 1.25)
                and force > 1.5 * body.joint_speeds[before(peak, 0.24 * fps), WRISTS[1 - side]].mean()
            )
            if is_straight or is_hook:
                yield Find(min(drawn, peak - 0.15 * fps), peak, peak + 0.25 * fps, force / _HARD_PUNCH)


def waves(body: Kinematics) -> list[Find]:
    """A raised hand that goes to and fro across the body, while the legs do no more than walk."""
    fps, waving, swing = body.fps, np.zeros(len(body.joints), bool), np.zeros(len(body.joints))
    calm = (body.lean < _STOOPED) & (body.average(np.abs(body.rate(body.pelvis_height)), 0.3) < 0.2)
    calm &= body.average(np.abs(body.rate(body.heading)), 0.3) < 0.8
    for side, elbow in enumerate(_ELBOWS):
        hand = smooth(body.arms[:, side], 0.04 * fps)
        forearm = body.pose[:, elbow + 2] - body.pose[:, elbow]
        raised = (hand[:, 1] > _WAVING_HAND) & (forearm[:, 1] > 0.08) & calm
        is_clear = (np.linalg.norm(hand, axis=-1) > _WAVING_ARM) & (hand[:, 0] * (1 - 2 * side) > -0.02)
        for start, stop in spans(raised, 0.6 * fps):
            turns = start + 1 + np.flatnonzero(np.diff(np.diff(hand[start:stop, 0]) > 0))
            ways = np.abs(np.diff(hand[turns], axis=0))
            swings = (ways[:, 0] > np.maximum(_WAVE_SWING, 0.8 * ways[:, 2])) & (np.diff(turns) < _WAVE_BEAT * fps)
            for opening, closing in spans(swings, 2):
                during = slice(turns[opening], turns[closing] + 1)
                if ways[opening:closing, 0].sum() > _WAVE_SWINGS and is_clear[during].mean() > 0.5:
                    waving[during], swing[during] = True, ways[opening:closing, 0].mean()
    return [
        Find(start - 0.3 * fps, min((start + stop) // 2, start + round(fps)), stop + 0.3 * fps, swing[start] / 0.4)
        for start, stop in bridged(waving, 0.6 * fps)
    ]
