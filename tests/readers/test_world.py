import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from aesop.errors import AesopError
from aesop.geometry.body import skeleton as sk
from aesop.io.readers import inspect_motion, read_motion

from . import rigs
from .rigs import bvh_text, human


@pytest.mark.parametrize(
    ("unit", "up"), [(1, "z"), (0.1, "x"), (0.01, "z"), (0.001, "-y"), (0.0254, "y"), (0.0001, "y"), (100, "z")]
)
def test_unit_and_up_axis_are_guessed(saved, unit, up):
    rig = human(rigs.tips)
    reading = inspect_motion(saved(bvh_text(rig, unit, up)))
    source = reading.motion.source
    assert (reading.up, source.unit) == (up, pytest.approx(unit))
    np.testing.assert_allclose(reading.motion.positions, rig.truth(), atol=1e-3)
    pelvis_in_file = rig.local(unit, up)[0][3]
    np.testing.assert_allclose(source.unit * pelvis_in_file @ source.axes.T, rig.truth()[:, sk.PELVIS], atol=1e-9)


def test_an_arbitrary_unit_gives_an_ordinary_stature(saved):
    assert read_motion(saved(bvh_text(human(), unit=0.056))).stature == pytest.approx(sk.REST_STATURE, abs=0.01)


@pytest.mark.parametrize("up", ["y", "z"])
@pytest.mark.parametrize("pitch", [90, -90])
def test_an_actor_who_lies_down_stays_down(saved, up, pitch):
    rig = human(rigs.tips, lean=Rotation.from_euler("yx", [0, pitch], degrees=True))
    rig.rest = {name: place - (0, rig.truth()[..., 1].min(), 0) for name, place in rig.rest.items()}
    assert inspect_motion(saved(bvh_text(rig, up=up))).up == up


def test_a_swimmer_who_touches_no_floor_is_not_stood_up():
    pose = sk.REST_POSE.copy()
    pose[[sk.LEFT_FOOT, sk.RIGHT_FOOT], 1:] = -0.05, 0.07
    prone = Rotation.from_euler("x", 90, degrees=True).apply(pose) + np.array([0, 0.6, -0.55])
    bobbing = prone + np.sin(np.arange(30) / 4)[:, None, None] * (0, 0.1, 0.05)
    assert inspect_motion(bobbing).up == "y"


@pytest.mark.parametrize("height", [-0.9, 0, 3])
def test_the_floor_is_found_and_the_origin_kept(height):
    positions = human().truth() + np.array([0, height, 0])
    motion = read_motion(positions)
    np.testing.assert_array_equal(motion.positions, positions)
    assert motion.floor == pytest.approx(height, abs=0.04)


@pytest.mark.parametrize("held", [1, 3])
def test_a_leading_t_pose_is_replaced_not_dropped(held):
    walk = human().truth()
    motion = read_motion(np.concatenate([[sk.REST_POSE] * held, walk]))
    np.testing.assert_array_equal(motion.positions, np.concatenate([[walk[0]] * held, walk]))


def test_a_start_from_rest_is_kept():
    positions = human(fps=12).truth()[[0, 0, 0, *range(20)]]
    np.testing.assert_array_equal(read_motion(positions).positions, positions)


def test_options_override_the_guesses(saved):
    path = saved(bvh_text(human(), unit=0.01))
    motion = read_motion(path, up="Z", unit="inch", source_fps=10, start=0.5, end=1.2)
    x, y, z = np.moveaxis(2.54 * human().truth()[5:12], -1, 0)
    np.testing.assert_allclose(motion.positions, np.stack([x, z, -y], axis=-1), atol=1e-3)
    assert (motion.fps, motion.source.start, motion.source.name) == (10, 0.5, path.name)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"up": "w"}, "--up must be"),
        ({"unit": "cubit"}, "--unit must be"),
        ({"unit": -1}, "--unit must be"),
        ({"source_fps": 0}, "--source-fps must be"),
        ({"source_fps": float("nan")}, "--source-fps must be"),
        ({"start": 5}, "outside the clip"),
        ({"start": float("nan")}, "outside the clip"),
        ({"start": 0.5, "end": 0.2}, "must come after"),
        ({"clip": 1}, "none of its clips"),
    ],
)
def test_impossible_options_are_refused(refused, options, cause):
    refused(human().truth(), cause, **options)


def test_an_actor_in_a_lift_stays_upright():
    standing = human(frames=1).truth() + np.linspace(0, 3, 40)[:, None, None] * (0, 1, 0)
    choice = inspect_motion(standing).choice("up")
    assert (choice.value, choice.is_close) == ("y", False)


def test_as_a_body_tips_from_one_axis_to_another_it_is_first_noted_and_then_refused():
    outcomes = []
    for degrees in range(0, 91, 3):
        tipped = Rotation.from_euler("x", degrees, degrees=True).apply(human(frames=1).truth()[0]) + 5
        try:
            reading = inspect_motion(tipped[None])
            outcomes.append(reading.up + "?" * ("up axis is a close call" in " ".join(reading.notes)))
        except AesopError as error:
            outcomes.append("refused" if "--up=z" in str(error) else str(error))
    assert list(dict.fromkeys(outcomes)) == ["y", "y?", "refused", "z?", "z"]


@pytest.mark.parametrize(
    ("scale", "remark"), [(100, ""), (70, "close call: in cm the actor is 1.2"), (17, "no usual unit")]
)
def test_a_doubtful_unit_is_noted(scale, remark):
    choice = inspect_motion(human().truth() * scale).choice("unit")
    assert choice.is_close == bool(remark) and remark in choice.remark
