"""The measures against cameras built straight from their definitions."""

import numpy as np
import pytest

from aesop.example import example_motion
from aesop.generation.labels import AXES, ShotLabels
from aesop.geometry import measures as m
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import ease
from aesop.geometry.body import skeleton as sk
from aesop.geometry.camera import Camera
from aesop.research.judge import judge

FRAMES = 100
STANDING, WALKING = ActorTrack(np.tile(sk.REST_POSE, (FRAMES, 1, 1))), ActorTrack(example_motion(4, 25).positions)
DONE = ease(np.linspace(0, 1, FRAMES))


def camera(x=0, y=0, z=0, yaw=0, pitch=0, roll=0, fov=0, carried=0):
    """From 5 m up +Z, looking at the origin: its right is +X."""
    position = np.array([0, 1, 5]) + DONE[:, None] * np.array([x, y, z]) + carried
    return Camera.from_angles(position, yaw * DONE, pitch * DONE, roll * DONE, 0.5 + fov * DONE)


@pytest.mark.parametrize("track", [STANDING, WALKING])
@pytest.mark.parametrize(
    ("change", "move"),
    [
        ({"z": -0.5}, "dolly_in"),
        ({"x": -0.5}, "truck_left"),
        ({"y": 0.5}, "pedestal_up"),
        ({"yaw": 0.1}, "pan_left"),
        ({"pitch": 0.1}, "tilt_up"),
        ({"roll": -0.1}, "roll_cw"),
        ({"fov": -0.1}, "zoom_in"),
    ],
)
def test_each_move_is_found_alone_on_top_of_the_follow(track, change, move):
    shot = camera(**change, carried=track.path)
    assert m.follows(shot, track) == (track is WALKING)
    assert m.moves_made(m.net_moves(shot, track, track is WALKING)).tolist() == ShotLabels(((move,),)).directions()


def test_going_left_about_the_actor_is_a_clockwise_arc_with_its_truck_and_pan_excused():
    turn = -0.5 * DONE
    position = np.stack([5 * np.sin(turn), np.ones(FRAMES), 5 * np.cos(turn)], axis=1)
    shot = Camera.from_angles(position, turn, 0 * turn, 0 * turn, np.full(FRAMES, 0.5))
    made = dict(zip(AXES, m.moves_made(m.net_moves(shot, STANDING, False))[0], strict=True))
    assert [AXES[axis][int(way > 0)] for axis, way in made.items() if way] == ["truck_left", "pan_right", "arc_cw"]
    assert judge(shot, STANDING, 16 / 9, ShotLabels((("arc_cw",),))) == {"move": True, "no_unasked": True}


def test_the_judge_fails_what_is_wrong():
    brief = ShotLabels((("dolly_out",),), size="close", angle="high", placement="left", view="back", shake="light")
    assert not any(judge(camera(z=-0.5, roll=0.2), STANDING, 16 / 9, brief).values())


def test_a_standing_camera_does_not_follow_a_walker():
    assert not m.follows(camera(), WALKING)
    assert m.is_still(camera()) and not m.is_still(camera(yaw=0.01))


def test_jerk_and_aim_jitter_match_closed_forms():
    time = np.arange(FRAMES) / 25
    shot = Camera.from_angles(
        np.outer(time**3, [1, 0, 0]), np.radians(0.05) * time**2, 0 * time, 0 * time, 1 + 0 * time
    )
    assert m.jerk(shot, 25) == pytest.approx(6)
    assert m.aim_jitter(shot, 25) == pytest.approx(0.1, rel=0.01)
