import json

import numpy as np
import pytest

from aesop.geometry.body import skeleton as sk
from aesop.io.readers import inspect_motion, read_motion

from . import rigs
from .rigs import LIMBS, bvh_text, human

RIG = human(rigs.tips, frames=4)
TEXT = bvh_text(RIG)


@pytest.mark.parametrize(
    "content",
    [
        '{"head": "crown"}',
        '\ufeff{"Head": " CROWN"}\r\n',
        '{"head": "crown"}'.encode("utf-16"),
        '{"head": 16}',
        '{"head": "16"}',
    ],
)
def test_one_joint_can_be_corrected(saved, content):
    reading = inspect_motion(saved(TEXT), joint_map=saved(content, "map.json"))
    assert reading.recording.names[reading.mapping.joints[sk.HEAD]] == "crown"
    np.testing.assert_allclose(reading.motion.positions[:, LIMBS], RIG.truth(LIMBS), atol=1e-4)


def test_one_joint_settles_the_sides(saved):
    positions = read_motion(saved(TEXT), joint_map={"left_wrist": "right_wrist"}).positions
    np.testing.assert_allclose(positions, RIG.truth(sk.MIRRORED), atol=1e-4)


def test_naming_the_limbs_admits_a_skeleton_that_was_refused(saved, refused):
    rig = human(frames=4)
    rig.rest["left_wrist"] += (0.9, 0, 0)
    path = saved(bvh_text(rig))
    refused(path, "--joint-map")
    limbs = {sk.JOINT_NAMES[joint]: sk.JOINT_NAMES[joint] for joint in LIMBS}
    positions = read_motion(path, joint_map=saved(json.dumps(limbs), "map.json")).positions
    np.testing.assert_allclose(positions, rig.truth(), atol=1e-4)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"haed": "crown"}', "did you mean 'head'"),
        ('{"head": "crwn"}', "did you mean 'crown'"),
        ('{"head": 99}', "numbered from 0 to 26"),
        ('{"head": true}', "not a joint's name or number"),
        ('{"head": "crown", "neck": "crown"}', "one joint to head and neck"),
        ('{"head": "crown", "head": "neck"}', "head twice"),
        ('{"left_knee": "left_hip"}', "the same point"),
        ('["head"]', "is a JSON object"),
        ("head = crown", "cannot be read as a JSON joint map"),
    ],
)
def test_a_bad_map_gets_its_cause(saved, refused, content, cause):
    refused(saved(TEXT), cause, joint_map=saved(content, "map.json"))
