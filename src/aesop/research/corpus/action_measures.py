"""What can be said of a window of motion from its geometry: facts to check texts against, and deeds to put in words."""

from dataclasses import dataclass

import numpy as np

from aesop.geometry.arrays import Array, turn_about_y
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.actions import action_frames, shown
from aesop.geometry.body.contact import ANKLES
from aesop.geometry.body.kinematics import WRISTS, Kinematics
from aesop.geometry.body.motion import Motion
from aesop.geometry.body.spans import spans

_PACES = {"walk": (0.7, 1.45), "run": (2.7, 3.5)}  # m/s under which a gait is slow, and over which it is fast
_CURVE, _ABOUT_FACE, _CIRCLE = np.radians([35, 140, 260])
_SHARP_TURN = np.radians(70)  # a second
_MIXED_SHARE = 0.25  # of a gait that must go each way for it to be called back and forth
_JUMP_DISTANCE = 0.25  # m
_EDGE_SECONDS = 0.4  # a posture that comes this near an end of the window is held there
_FLOOR_SEAT = 0.3  # m

# Looser than the detectors, since these only have to confirm what a label already says.
_STEPS = 0.7  # m of path
_PAUSE = 0.2  # m/s
_GESTURE = 0.15  # m that a wrist ranges over
_LIVELY = 0.25  # m/s, the mean over wrists and ankles
_REACH = 0.3  # m out from or above a shoulder, for both wrists
_FLING, _SWING = 2.8, 4.0  # m/s of a wrist, and of an ankle
_SKIP_HEIGHT = 0.04  # m
_JACKS_SPREAD, _JACKS_HANDS = 0.45, 0.15  # m between the feet, with the hands this far above the shoulders
_STOOP = 0.22  # m by which the head drops
_RISE = 0.22  # m by which the pelvis comes up


@dataclass(frozen=True)
class Deed:
    """One of the detected actions, with the keys in the phrase book that are true of it, the most telling first."""

    action: str
    keys: tuple[str, ...]
    side: str
    frames: Array


def measure(motion: Motion) -> tuple[set[str], list[Deed]]:
    """The facts of a window, and its deeds in the order in which they begin."""
    frames, body = action_frames(motion), Kinematics(motion)
    actions = shown(frames)
    deeds = [deed(action, flags, body) for action, flags in frames.items() if action in actions]
    return actions | _loose_facts(body), sorted(deeds, key=lambda each: each.frames.argmax())


def _loose_facts(body: Kinematics) -> set[str]:
    head, heading, arms = body.heights[:, sk.HEAD], body.heading, body.arms
    spread = body.pose[:, ANKLES[0], 0] - body.pose[:, ANKLES[1], 0]
    facts = {
        "steps": body.speed.sum() / body.fps > _STEPS,
        "pause": body.speed.min() < _PAUSE,
        "gesture": np.ptp(arms, axis=0).max() > _GESTURE,
        "lively": body.joint_speeds[:, WRISTS + ANKLES].mean() > _LIVELY,
        "reach": np.maximum(np.abs(arms[..., 0]), arms[..., 1]).min(axis=1).max() > _REACH,
        "fling": body.joint_speeds[:, WRISTS].max() > _FLING,
        "swing": body.joint_speeds[:, ANKLES].max() > _SWING,
        "skip": len(spans(body.flight > _SKIP_HEIGHT, 2)) > 1,
        "jacks": len(spans((spread > _JACKS_SPREAD) & (arms[..., 1].min(axis=1) > _JACKS_HANDS))) > 1,
        "stoop": (np.maximum.accumulate(head) - head).max() > _STOOP,
        "rise": (body.pelvis_height - np.minimum.accumulate(body.pelvis_height)).max() > _RISE,
        "leftward": (heading - np.minimum.accumulate(heading)).max() > _CURVE / 2,
        "rightward": (np.maximum.accumulate(heading) - heading).max() > _CURVE / 2,
    }
    return {fact for fact, true in facts.items() if true}


def _side(leftness: float) -> str:
    return "left" if leftness > 0 else "right"


def deed(action: str, flags: Array, body: Kinematics) -> Deed:
    """One action, over the frames in `flags`."""
    keys, leftness = [action], 0.0
    if action in _PACES:
        keys, leftness = _gait(action, flags, body)
    elif action == "jump":
        keys, leftness = _jump(flags, body)
    elif action in ("turn", "spin"):
        keys, leftness = _turn(action, flags, body)
    elif action in ("sit", "crouch", "lie"):
        keys = _posture(action, flags, body)
    elif action == "walk sideways":
        leftness = body.velocity[flags, 0].mean()
    elif action in ("kick", "punch", "wave"):
        reach = {"kick": body.legs[..., 1], "punch": body.arms[..., 2], "wave": body.arms[..., 1]}[action]
        leads = np.sign(reach[flags, 0] - reach[flags, 1])
        leftness = leads.mean()
        keys += [f"{action} side"] if np.ptp(leads) == 0 else []
    return Deed(action, tuple(keys), _side(leftness), flags)


def _gait(action: str, flags: Array, body: Kinematics) -> tuple[list[str], float]:
    left, _, ahead = body.velocity[flags].mean(axis=0)
    if _MIXED_SHARE < np.mean(body.velocity[flags, 2] < -_PAUSE) < 1 - _MIXED_SHARE:
        return [f"{action} about"], left
    if ahead < abs(left):
        return [f"{action} {'backwards' if -ahead > abs(left) else 'sideways'}"], left
    first, last = np.flatnonzero(flags)[[0, -1]]
    heading = body.heading[first : last + 1]
    turned = heading[-1] - heading[0]
    sharp = np.abs(body.rate(body.average(body.heading, 0.3))[first : last + 1]).max() > _SHARP_TURN
    speed, (slow, fast) = np.median(body.speed[flags]), _PACES[action]
    pace = [f"{action} slowly"] if speed < slow else [f"{action} fast"] if speed > fast else []
    if abs(turned) > _CIRCLE and not sharp:
        return [f"{action} circle"], turned
    if np.ptp(heading) > _ABOUT_FACE and sharp:
        return [f"{action} about"], turned
    return [f"{action} curve", *pace] if abs(turned) > _CURVE else [action, *pace], turned


def _jump(flags: Array, body: Kinematics) -> tuple[list[str], float]:
    flights = spans(flags)
    start, stop = flights[0]
    travel = body.joints[stop - 1, sk.PELVIS] - body.joints[start, sk.PELVIS]
    left, _, ahead = turn_about_y(travel, -body.heading[start])
    way = "sideways" if abs(left) > abs(ahead) else "forward" if ahead > 0 else "backwards"
    if np.hypot(left, ahead) < _JUMP_DISTANCE:
        way = "again" if len(flights) > 2 else "up"
    return ["jump", f"jump {way}"], left


def _turn(action: str, flags: Array, body: Kinematics) -> tuple[list[str], float]:
    turned = max((body.heading[stop - 1] - body.heading[start] for start, stop in spans(flags)), key=abs)
    return ["spin"] if action == "spin" else [
        "turn around" if abs(turned) > _ABOUT_FACE else "turn side",
        "turn",
    ], turned


def _posture(action: str, flags: Array, body: Kinematics) -> list[str]:
    """Whether the actor goes down into a posture, comes up out of it, does both or stays."""
    edge = max(1, round(_EDGE_SECONDS * body.fps))
    held = body.pelvis_height[flags].mean()
    enters, leaves = (body.pelvis_height[end].mean() - held > _RISE for end in (slice(edge), slice(-edge, None)))
    if action == "sit" and held < _FLOOR_SEAT:
        return ["lie up" if leaves else "sit floor"]
    if action == "crouch" and np.median(body.speed[flags]) > 2 * _PAUSE:
        return ["crouch along"]
    if leaves and not enters:
        return [f"{action} up"]
    if action == "lie":
        return [action]
    if enters and leaves:
        return [action, f"{action} down up"]
    return [action] if action == "crouch" else ["sit down" if enters else "sit still", action]
