"""Which common actions a motion shows, judged from geometry alone, and how much its feet slide.

Thresholds are in metres, seconds and radians, for an actor of the rest stature. They were set on the labels of the
training split.
"""

import numpy as np

from aesop.geometry.arrays import Array, smooth, unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.contact import ANKLES, BALLS, clearances, ground_speeds
from aesop.geometry.body.kinematics import WRISTS, Kinematics
from aesop.geometry.body.motion import Motion
from aesop.geometry.body.spans import lasting, spans

ACTIONS = (
    "walk", "walk backwards", "walk sideways", "run", "jump", "turn", "spin", "sit", "crouch", "bend", "pick up",
    "crawl", "lie", "tumble", "kick", "punch", "throw", "wave", "raise arms", "dance", "stand",
)  # fmt: skip

_CONTACT_HEIGHT = 0.05
_SHORTEST_SECONDS = 0.3
# These say something about a whole motion; every clip holds a moment of standing.
_LEAST_SHARE = {"stand": 0.7, "dance": 0.35}

_ON_FEET = 0.58  # pelvis height
_UPRIGHT = np.radians(27)
_STOOPED = np.radians(45)
_PRONE = np.radians(55)
_RESTING_SPEED = 0.2

_WALK_SPEED, _JOG_SPEED, _RUN_SPEED = 0.25, 1.1, 2.3
_WALK_DISTANCE = 0.8
_JOG_BOUNCE = 0.1  # correlation of the pelvis's height with the spread of the feet, which is negative in a walk
_JOG_HEEL = 0.19  # mean height of the higher ankle
_JUMP_HEIGHT, _LEAP_HEIGHT = 0.06, 0.2  # of the lowest point; a runner must reach the second
_JUMP_RISE = 0.12  # of the pelvis
_TURN, _SPIN = np.radians(60), np.radians(280)  # within two seconds

_SEAT_HEIGHT, _FLOOR_SEAT_HEIGHT = 0.78, 0.27
_SEATED_THIGH = np.radians(48)
_SEAT_BEHIND_FEET = 0.13
_CROUCH_HEIGHT, _SQUAT_HEIGHT = 0.68, 0.42
_CROUCHED_THIGH = np.radians(35)
_LOW_HAND, _HAND_ON_FLOOR = 0.5, 0.22
_CRAWL_SPEED = 0.14
_LYING_HEAD = 0.45
_HEAD_UNDER_PELVIS = 0.3

_KICK_HEIGHT, _KICK_REACH, _KICK_LENGTH, _KICK_SPEED = 0.35, 0.45, 0.66, 2.3
_LOW_KICK_HEIGHT, _LOW_KICK_REACH = 0.15, 0.62
_PUNCH_REACH, _PUNCH_TRAVEL, _PUNCH_SPEED, _PUNCH_LEVEL = 0.38, 0.17, 1.8, 0.22
_HOOK_SPEED = 4.0
_THROW_SPEED, _THROW_TRAVEL = 3.0, 0.33
_WAVING_HAND, _WAVE_SPEED = -0.12, 0.22  # height above the shoulder, and mean speed to and fro
_RAISED_HANDS = 0.2  # above the shoulders
_HANGING_HAND = -0.22
_DANCING_ARMS, _DANCING_LEGS = 0.45, 0.3  # mean speeds about the pelvis
_IDLE_ARMS, _IDLE_FEET = 0.45, 0.15


def performed(motion: Motion) -> set[str]:
    """The `ACTIONS` that the motion shows at some point, or for much of its length for "stand" and "dance"."""
    return shown(action_frames(motion))


def shown(frames: dict[str, Array]) -> set[str]:
    """The actions that count as performed, given the result of `action_frames` or a slice of it."""
    return {action for action, flags in frames.items() if flags.mean() > _LEAST_SHARE.get(action, 0)}


def action_frames(motion: Motion) -> dict[str, Array]:
    """For each of the `ACTIONS`, the (T,) frames in which it happens."""
    if motion.seconds < _SHORTEST_SECONDS or len(motion) < 2:
        return {action: np.zeros(len(motion), dtype=bool) for action in ACTIONS}
    body = Kinematics(motion)
    found = _gaits(body)
    found["jump"] = _jumps(body, found["run"])
    found |= _turns(body) | _postures(body, found["jump"])
    found |= {"kick": _kicks(body)} | _gestures(body, found["run"])
    return found | _manners(body, found)


def foot_slide(motion: Motion) -> float:
    """Mean horizontal speed in m/s of the heels and balls within 5 cm of the floor; zero if none comes so low."""
    speeds, low = _foot_speeds(motion)
    return float(speeds[low].mean()) if low.any() else 0.0


def support_slide(motion: Motion) -> float:
    """Mean horizontal speed in m/s of the slowest heel or ball, in frames where any is within 5 cm of the floor.

    Unlike `foot_slide`, it does not depend on how high the other foot swings.
    """
    speeds, low = _foot_speeds(motion)
    return float(speeds.min(axis=1)[low.any(axis=1)].mean()) if low.any() else 0.0


def _foot_speeds(motion: Motion) -> tuple[Array, Array]:
    """(T − 1, 4) horizontal speeds of the heels and balls, and whether each is in contact."""
    feet = ANKLES + BALLS
    low = clearances(motion.positions)[:, feet] - motion.floor < _CONTACT_HEIGHT
    return ground_speeds(motion.positions[:, feet], motion.fps), low[1:] & low[:-1]


def _gaits(body: Kinematics) -> dict[str, Array]:
    """Travel in which the feet overtake one another, unlike a hop or a glide."""
    between_feet = body.pose[:, ANKLES[0]] - body.pose[:, ANKLES[1]]
    course = unit(body.velocity)
    overtaking = body.average(np.abs((body.rate(between_feet) * course).sum(axis=-1)), 0.25)
    stepping = (overtaking > body.speed) & (body.speed > _WALK_SPEED) & (body.pelvis_height > _ON_FEET)

    bounce, spread = (
        series - smooth(series, 0.2 * body.fps)
        for series in (body.pelvis_height, np.linalg.norm(between_feet[:, ::2], axis=-1))
    )
    scale = np.sqrt(body.average(bounce**2, 0.3) * body.average(spread**2, 0.3))
    springy = body.average(bounce * spread, 0.3) > _JOG_BOUNCE * scale
    springy &= body.average(body.heights[:, ANKLES].max(axis=1), 0.3) > _JOG_HEEL
    run = lasting(stepping & (body.speed > np.where(springy, _JOG_SPEED, _RUN_SPEED)), 0.7 * body.fps)

    def covering_ground(flags: Array) -> Array:
        kept = np.zeros_like(flags)
        for start, stop in spans(flags, 0.9 * body.fps):
            kept[start:stop] = np.linalg.norm(body.velocity[start:stop].sum(axis=0)) / body.fps > _WALK_DISTANCE
        return kept

    walking, diagonal = stepping & ~run, np.sqrt(0.5)
    backwards = covering_ground(walking & (course[:, 2] < -diagonal))
    sideways = covering_ground(walking & (np.abs(course[:, 0]) > diagonal))
    walk = covering_ground(walking) | covering_ground(walking & (course[:, 2] > 0)) | backwards | sideways
    return {"walk": walk, "walk backwards": backwards, "walk sideways": sideways, "run": run}


def _jumps(body: Kinematics, running: Array) -> Array:
    """Flights in which the pelvis rises and falls."""
    jump = np.zeros_like(running)
    lows = body.near(body.pelvis_height, 0.4).min(axis=-1)
    for start, stop in spans(body.flight > _JUMP_HEIGHT / 2, 0.15 * body.fps):
        peak = start + body.pelvis_height[start:stop].argmax()
        high = body.flight[start:stop].max() > (_LEAP_HEIGHT if running[peak] else _JUMP_HEIGHT)
        rise = body.pelvis_height[peak] - lows[peak]
        jump[start:stop] = high and rise > _JUMP_RISE and body.pelvis_height[peak] > sk.REST_POSE[sk.PELVIS, 1]
    return jump


def _turns(body: Kinematics) -> dict[str, Array]:
    """Changes of heading, which means little once the trunk is level."""
    rate = body.rate(body.heading) * (body.lean < _PRONE)
    swept = np.ptp(body.near(rate.cumsum() / body.fps, 1.0), axis=-1)
    turning = np.abs(rate) > _TURN / 3
    return {"turn": turning & (swept > _TURN), "spin": turning & (swept > _SPIN)}


def _postures(body: Kinematics, jumping: Array) -> dict[str, Array]:
    height, hands = body.pelvis_height, body.heights[:, WRISTS]
    on_all_fours = (body.lean > _PRONE) & (hands.min(axis=1) < _HAND_ON_FLOOR) & (height < _CROUCH_HEIGHT)
    crawl = lasting(on_all_fours & (body.average(body.speed, 0.4) > _CRAWL_SPEED), 1.5 * body.fps)
    lie = (height < _FLOOR_SEAT_HEIGHT) & (body.heights[:, sk.HEAD] < _LYING_HEAD) & ~crawl
    tumble = (body.pose[:, sk.HEAD, 1] < -_HEAD_UNDER_PELVIS) & (body.legs[..., 1].max(axis=1) > 0)

    # A croucher balances over the feet; a sitter's weight is behind them.
    behind = body.pose[:, ANKLES, 2].mean(axis=1) - body.pose[:, sk.SPINE1, 2]
    on_seat = (height < _SEAT_HEIGHT) & (behind > _SEAT_BEHIND_FEET * np.where(height < _SQUAT_HEIGHT, 2, 1))
    seated = (on_seat | (height < _FLOOR_SEAT_HEIGHT)) & (body.thigh_angle > _SEATED_THIGH) & (body.lean < _PRONE)
    sit = lasting(seated & (body.speed < _RESTING_SPEED) & ~lie, 0.6 * body.fps)

    in_passing = body.near(jumping | tumble | sit | lie | crawl, 0.6).max(axis=-1)
    crouch = (height < _CROUCH_HEIGHT) & (body.thigh_angle > _CROUCHED_THIGH) & ~in_passing
    return {
        "sit": sit,
        "crouch": lasting(crouch, 0.4 * body.fps),
        "bend": lasting((body.lean > _STOOPED) & (height > _CROUCH_HEIGHT) & ~in_passing, 0.4 * body.fps),
        "pick up": lasting((hands.min(axis=1) < _LOW_HAND) & (body.lean > _UPRIGHT) & ~in_passing, 0.2 * body.fps),
        "crawl": crawl,
        "lie": lasting(lie, 0.6 * body.fps),
        "tumble": tumble,
    }


def _kicks(body: Kinematics) -> Array:
    """One leg flung out straight, well above the other foot. A runner's trailing leg does not reach so high."""
    feet = body.heights[:, ANKLES]
    lift = feet - feet[:, ::-1]
    raised = lift > np.where(body.legs[..., 2] > 0, _KICK_HEIGHT, 2 * _KICK_HEIGHT)
    raised |= (lift > _LOW_KICK_HEIGHT) & (body.legs[..., 2] > _LOW_KICK_REACH)
    out = np.linalg.norm(body.legs[..., ::2], axis=-1) > _KICK_REACH
    straight = np.linalg.norm(body.legs, axis=-1) > _KICK_LENGTH
    fast = body.near(body.joint_speeds[:, ANKLES], 0.2).max(axis=-1) > _KICK_SPEED
    head_up = body.near(body.pose[:, sk.HEAD, 1], 0.4).min(axis=-1) > -_HEAD_UNDER_PELVIS / 2
    return (raised & out & straight & fast).max(axis=1) & head_up & (body.pelvis_height > _ON_FEET)


def _gestures(body: Kinematics, running: Array) -> dict[str, Array]:
    arms = body.arms
    ready = (body.lean < _STOOPED) & ~running
    now = np.arange(len(arms))
    earlier = np.maximum(now - round(0.24 * body.fps), 0)
    top_speed = body.near(body.joint_speeds[:, WRISTS], 0.16).max(axis=-1)

    # A punch drives one fist straight out from the body; a swung arm is long all the way.
    length = np.linalg.norm(arms, axis=-1)
    thrust = (length - length[earlier] > _PUNCH_TRAVEL) & (np.linalg.norm(arms[..., ::2], axis=-1) > _PUNCH_REACH)
    level = (np.abs(arms[..., 1]) < _PUNCH_LEVEL) & (arms[..., 2] > _PUNCH_REACH / 2)
    alone = length > length[:, ::-1] + _PUNCH_TRAVEL / 2
    guarded = ((arms[..., 1] > -_PUNCH_LEVEL) & (length < _PUNCH_REACH))[:, ::-1]
    hook = guarded & (length[earlier] < _PUNCH_REACH) & (top_speed > _HOOK_SPEED)
    punch = level & (hook | thrust & alone & (top_speed > _PUNCH_SPEED))

    cocked = (
        (arms[earlier, :, 1] > 0) & (length[earlier] > _PUNCH_REACH / 2) & (arms[earlier, :, 2] < _THROW_TRAVEL / 4)
    )
    throw = cocked & (arms[..., 2] - arms[earlier, :, 2] > _THROW_TRAVEL) & (top_speed > _THROW_SPEED)

    # Speed that leads nowhere is a to and fro; in a wave it is across the body more than towards the front.
    velocity = body.rate(arms)
    to_and_fro = body.average(np.abs(velocity), 0.3) - np.abs(body.average(velocity, 0.3))
    waving = (to_and_fro[..., 0] > np.maximum(_WAVE_SPEED, to_and_fro[..., 2])) & (arms[..., 1] > _WAVING_HAND)
    striking = body.near((punch | throw).max(axis=1), 1.0).max(axis=-1)
    steady = ready & ~striking & (body.average(body.joint_speeds[:, ANKLES].mean(axis=1), 0.4) < _DANCING_LEGS)
    return {
        "punch": punch.max(axis=1) & ready,
        "throw": throw.max(axis=1) & ready,
        "wave": lasting(waving[:, 0] & steady, 0.8 * body.fps) | lasting(waving[:, 1] & steady, 0.8 * body.fps),
        "raise arms": lasting((arms[..., 1].min(axis=1) > _RAISED_HANDS) & ready, 0.6 * body.fps),
    }


def _manners(body: Kinematics, found: dict[str, Array]) -> dict[str, Array]:
    """Standing is the lack of any action, and dancing is lasting work of arms and legs that no other explains."""
    arms, legs = (body.average(body.joint_speeds[:, ends].mean(axis=1), 0.4) for ends in (WRISTS, ANKLES))
    erect = (body.lean < _UPRIGHT) & (body.pelvis_height > _SEAT_HEIGHT)
    feet = body.average(np.linalg.norm(body.rate(body.joints[:, ANKLES]), axis=-1).mean(axis=1), 0.4)
    idle = erect & (body.speed < _RESTING_SPEED) & (arms < _IDLE_ARMS) & (feet < _IDLE_FEET)
    striking = body.near(found["punch"] | found["tumble"], 0.8).max(axis=-1)
    leaping = body.near(found["jump"] | found["kick"] | found["throw"], 0.6).max(axis=-1)
    hanging = body.average(body.arms[..., 1].max(axis=1), 0.4) < _HANGING_HAND
    travelling = (found["walk"] & hanging & ~found["spin"]) | found["run"]
    lively = (arms > _DANCING_ARMS) & (legs > _DANCING_LEGS) & (body.pelvis_height > _ON_FEET)
    dance = lasting(body.average(lively & ~(striking | leaping | travelling), 0.3) > 0.5, 1.5 * body.fps)
    return {"dance": dance, "stand": lasting(idle, body.fps)}
