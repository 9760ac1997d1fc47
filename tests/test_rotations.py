import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from aesop.geometry.rotations import about, is_rotation, matrix_to_euler, matrix_to_xyzw, swing, xyzw_to_matrix

ORDERS = ["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"]
angles = st.sampled_from([0.0, 90.0, -90.0, 180.0]) | st.floats(-180, 180)
turns = st.lists(st.tuples(angles, angles, angles), min_size=1, max_size=5)
vectors = st.tuples(*[st.integers(-2, 2)] * 3).filter(any).map(lambda v: np.array(v) / np.linalg.norm(v))


@given(turns)
def test_quaternions_agree_with_scipy(degrees):
    matrices = Rotation.from_euler("xyz", degrees, degrees=True).as_matrix()
    xyzw = matrix_to_xyzw(matrices)
    np.testing.assert_allclose(Rotation.from_quat(xyzw).as_matrix(), matrices, atol=1e-12)
    np.testing.assert_allclose(xyzw_to_matrix(xyzw), matrices, atol=1e-12)


@given(turns, st.sampled_from(ORDERS))
def test_euler_angles_rebuild_the_rotation_even_in_gimbal_lock(degrees, order):
    matrices = Rotation.from_euler(order.lower(), degrees, degrees=True).as_matrix()
    found = matrix_to_euler(matrices, order)[:, ["XYZ".index(axis) for axis in order]]
    np.testing.assert_allclose(Rotation.from_euler(order.lower(), found, degrees=True).as_matrix(), matrices, atol=3e-6)


@pytest.mark.parametrize("axis", range(3))
def test_curves_run_on_through_two_full_turns(axis):
    degrees = np.arange(0, 721, 5.0)
    matrices = about(axis, np.radians(degrees))
    assert np.abs(np.diff(matrix_to_xyzw(matrices), axis=0)).max() < 0.05
    for order in ORDERS:
        np.testing.assert_allclose(matrix_to_euler(matrices, order), np.outer(degrees, np.eye(3)[axis]), atol=1e-6)


@given(vectors, vectors)
def test_a_swing_carries_one_direction_to_another(start, end):
    for target in (end, -start):
        assert is_rotation(swing(start, target))
        np.testing.assert_allclose(swing(start, target) @ start, target, atol=1e-9)
