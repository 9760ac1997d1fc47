import numpy as np
import pytest

import aesop
from aesop.geometry.arrays import ease, turn_about_y
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.events import EVENT_KINDS, find_events
from aesop.geometry.rotations import about

UPPER_BODY = [sk.SPINE1, sk.SPINE2, sk.SPINE3, *range(sk.NECK, 22)]
X, Y, Z = range(3)


def bend(joints, pivot, axis, degrees, moved=None):
    """Turn all that hangs from the joint `pivot`."""
    if moved is None:
        moved = [pivot]
        for joint, parent in enumerate(sk.PARENTS):
            moved += [joint] * (parent in moved)
    centre = joints[:, [pivot]]
    turn = about(axis, np.radians(np.broadcast_to(degrees, len(joints))))
    joints[:, moved] = centre + (joints[:, moved] - centre) @ turn.swapaxes(1, 2)


def pulse(t, seconds):
    """One at 3 s, and nothing outside that many seconds about it."""
    return ease(1 - np.abs(t - 3) / (seconds / 2))


def fold_legs(joints, thighs, knees):
    for hip, knee in ((sk.LEFT_HIP, sk.LEFT_KNEE), (sk.RIGHT_HIP, sk.RIGHT_KNEE)):
        bend(joints, hip, X, -thighs)
        bend(joints, knee, X, knees)
        bend(joints, knee + 3, X, thighs - knees)
    joints -= joints[:, [sk.LEFT_ANKLE]] - sk.REST_POSE[sk.LEFT_ANKLE]


def perform(action, t):
    """A simple figure that does one thing, at its peak after 3 s."""
    joints = np.tile(sk.REST_POSE, (len(t), 1, 1))
    bend(joints, sk.LEFT_SHOULDER, Z, -85)
    bend(joints, sk.RIGHT_SHOULDER, Z, 85)
    if action in ("start", "stop"):
        way = 1.2 * (np.maximum if action == "start" else np.minimum)(t - 3, 0)
        bend(joints, sk.LEFT_HIP, X, 25 * np.sin(5 * way))
        bend(joints, sk.RIGHT_HIP, X, -25 * np.sin(5 * way))
        joints[..., Z] += way[:, None]
    elif action == "turn":
        joints = turn_about_y(joints, np.pi * ease(t - 2.5)[:, None])
    elif action in ("jump", "land"):
        joints[..., Y] += np.maximum(0.44 - 4.9 * (t - (3 if action == "jump" else 2.7)) ** 2, 0)[:, None]
    elif action == "kick":
        bend(joints, sk.RIGHT_HIP, X, -85 * pulse(t, 0.9))
    elif action == "punch":
        bend(joints, sk.RIGHT_ELBOW, X, -130 * (1 - pulse(t, 0.6)))
        bend(joints, sk.RIGHT_SHOULDER, X, -90 * pulse(t, 0.6))
    elif action == "wave":
        raised = ease(2 * t - 3) * ease(9 - 2 * t)
        bend(joints, sk.RIGHT_ELBOW, Z, -raised * (90 + 25 * np.sin(4 * np.pi * t)))
        bend(joints, sk.RIGHT_SHOULDER, Z, -80 * raised)
    elif action in ("sit", "rise"):
        seated = ease(t - 2.1) if action == "sit" else ease(3.7 - t)
        fold_legs(joints, 90 * seated, 90 * seated)
    elif action == "crouch":
        fold_legs(joints, 85 * pulse(t, 2), 130 * pulse(t, 2))
        bend(joints, sk.PELVIS, X, 40 * pulse(t, 2), UPPER_BODY)
    elif action == "fall":
        bend(joints, sk.LEFT_ANKLE, X, -88 * np.clip(t - 2, 0, 1) ** 2, list(range(22)))
    elif action == "bow":
        bend(joints, sk.PELVIS, X, 50 * pulse(t, 2), UPPER_BODY)
    return joints


@pytest.mark.parametrize("kind", EVENT_KINDS)
@pytest.mark.parametrize(("fps", "scale", "noise"), [(25, 1, 0), (12, 0.6, 0), (30, 1, 0.008), (120, 1.3, 0.008)])
def test_an_action_is_found_once_and_on_time_at_any_rate_size_and_place(kind, fps, scale, noise):
    joints = perform(kind, np.arange(6 * fps) / fps)
    joints += np.random.default_rng(fps).normal(0, noise, joints.shape)
    events = find_events(aesop.Motion(scale * turn_about_y(joints, fps) + [7, -2, 3], fps, floor=-2))
    assert [event.kind for event in events] == (["jump", "land"] if kind in ("jump", "land") else [kind]) + (
        ["rise"] if kind == "crouch" else []
    )
    (event,) = (event for event in events if event.kind == kind)
    assert event.peak == pytest.approx(3, abs=0.1 if kind in ("kick", "punch", "jump", "land") else 0.25)
    assert event.start <= event.peak <= event.end and 0 < event.strength <= 1


def test_standing_holds_no_event_and_a_stage_changes_nothing():
    t = np.arange(150) / 25
    assert find_events(aesop.Motion(perform("stand", t), 25)) == []
    assert [event.kind for event in find_events(aesop.Motion(perform("jump", t), 25, floor=-1))] == ["jump", "land"]


@pytest.mark.parametrize("frames", [1, 2, 8, 9, 14, 30, 60])
def test_any_stretch_of_any_motion_gives_times_within_it(frames):
    rng = np.random.default_rng(frames)
    t = np.arange(150) / 25
    for joints in [rng.normal(size=(150, 22, 3)), *(perform(kind, t) for kind in ("fall", "jump", "sit", "rise"))]:
        for start in (75 - frames, 70, 75):
            for event in find_events(aesop.Motion(joints[start : start + frames], 25)):
                assert 0 <= event.start <= event.peak <= event.end < frames / 25


def test_an_unknown_kind_is_named():
    with pytest.raises(aesop.AesopError, match="'sneeze' is not an event"):
        find_events(aesop.example_motion(), ["sneeze"])
