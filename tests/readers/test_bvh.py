import re

import numpy as np
import pytest

from aesop.io.readers import read_motion

from . import rigs
from .rigs import bvh_text, human

RIG = human(rigs.tips, frames=6)
TEXT = bvh_text(RIG, unit=0.01)
ROWS = TEXT.partition("Frame Time: 0.0333333\n")[2]


@pytest.mark.parametrize("order", ["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"])
def test_every_rotation_order(saved, order):
    np.testing.assert_allclose(read_motion(saved(bvh_text(RIG, order=order))).positions, RIG.truth(), atol=1e-4)


@pytest.mark.parametrize("positions", ["moving", "all", "relative"])
@pytest.mark.parametrize("features", [(), (rigs.floor_root,)], ids=["root travels", "root still"])
def test_position_channels_on_any_joint(saved, features, positions):
    rig = human(*features, frames=6)
    np.testing.assert_allclose(read_motion(saved(bvh_text(rig, positions=positions))).positions, rig.truth(), atol=1e-4)


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + TEXT,
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.replace(" ", "\t"),
        TEXT.replace("\n", " \n\n  "),
        TEXT.lower(),
        TEXT.upper(),
        TEXT.rstrip(),
        TEXT.replace("\n{\n", " { "),
        TEXT.replace("crown", "sommet de la tête").encode("cp1252"),
        "# exported today\n" + TEXT.replace("{", "{ # a comment with a } in it"),
        TEXT.replace("Frames: 6", "Frames: 7"),
        TEXT.replace("Frames: 6", "Frames: 5"),
    ],
    ids=range(13),
)
def test_the_same_file_saved_another_way(saved, content):
    np.testing.assert_array_equal(read_motion(saved(content)).positions, read_motion(saved(TEXT)).positions)


@pytest.mark.parametrize(
    ("frame_time", "fps"),
    [("0.0416667", 24), (".0083333", 120), ("0.0083", 120), ("0.033", 30), ("0.008", 125), ("0.0333667", 30000 / 1001),
     ("0.026", 1 / 0.026), ("0.08", 12.5), ("1.6667e-2", 60)],
)  # fmt: skip
def test_a_rounded_frame_time_gives_the_rate_that_was_meant(saved, frame_time, fps):
    assert read_motion(saved(TEXT.replace("0.0333333", frame_time))).fps == fps


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("Dear diary", "not a BVH file"),
        (TEXT[:300], "no MOTION section"),
        (TEXT[:-200], "frame 6 of 6 has"),
        (TEXT.replace(ROWS, ""), "declares 6 frames and holds 0"),
        (TEXT.replace("Frames: 6", "Frames: 60"), "declares 60 frames and holds 6"),
        (TEXT.replace("Frames: 6", "Frames: 1000000000"), "limit is 1,000,000"),
        (TEXT.replace("Frames: 6", "Frames: 0"), "no frames"),
        (TEXT.replace("0.0333333", "0"), "--source-fps"),
        (TEXT.replace(ROWS, re.sub(r"\n\S+", "\nnan", ROWS)), "frame 2 of 6 holds 'nan'"),
        (TEXT.replace(ROWS, re.sub(r"\n\S+", "\n1e300", ROWS)), "frame 2 has a joint position"),
        (TEXT.replace("}\nMOTION", "MOTION"), "never closes the joint 'pelvis'"),
        (TEXT.replace("MOTION", "}\nMOTION"), "stray '}'"),
        (TEXT.replace("CHANNELS 3", "CHANNELS 4"), "CHANNELS needs"),
        (re.sub("OFFSET .*", "OFFSET 0 0 0", TEXT), "not a human's"),
        ("HIERARCHY\n" + "JOINT a {\n" * 5000 + "MOTION\n", "limit is 4,096"),
        (rigs.Gltf(RIG).bake().glb(), "rename it to end in .glb"),
        ("version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_bad_file_gets_its_cause(saved, refused, content, cause):
    refused(saved(content), cause)


def test_a_missing_frame_time_can_be_supplied(saved):
    assert read_motion(saved(TEXT.replace("0.0333333", "0")), source_fps=25).fps == 25


def test_paths_that_are_no_motion_file(tmp_path, saved, refused):
    refused(tmp_path / "absent.bvh", "no such file")
    refused(tmp_path, "not a file")
    refused(saved("a,b", "motion.csv"), "must end in one of .bvh")
