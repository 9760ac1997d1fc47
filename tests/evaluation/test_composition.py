import numpy as np
import pytest

import aesop
from aesop.geometry.camera import Camera
from aesop.research.evaluation.composition import ava_boxes, boxes_of, distances


def test_a_box_starts_at_the_crown_and_moves_with_the_camera():
    actor = aesop.example_motion(2, walking=0)
    still = np.zeros(len(actor))
    camera = Camera.from_angles(still[:, None] + [-1, 0.72, 4], still, still, still, still + 2 * np.arctan(0.5))
    left, top, right = boxes_of([aesop.Shot(camera, actor, 2.0)])[0]
    assert top == pytest.approx(0.25, abs=0.02) and (left + right) / 2 == pytest.approx(0.625, abs=0.01)


def test_a_distance_is_the_shift_between_like_sizes(shared_data):
    real = ava_boxes(shared_data / "camera")
    assert distances(real + np.array([0, 0.1, 0]), real) == pytest.approx({"headroom": 0.1, "placement": 0})
