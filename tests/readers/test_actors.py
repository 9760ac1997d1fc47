"""Several actors, from one file or from several."""

import argparse
import json

import numpy as np
import pytest

from aesop.cli.motion_options import actors_from, add_motion_arguments, files_read
from aesop.errors import AesopError
from aesop.geometry.body import skeleton as sk
from aesop.io.readers import inspect_actors, read_actors, read_motion

from . import rigs
from .rigs import bvh_text, human
from .test_numpy import npy

RIG = human(rigs.tips)
WALK = RIG.truth()
APART = np.array([0, 0, 0.6])


class Crowd:
    """Copies of a rig side by side, each under a node of its own if `holders` names them."""

    def __init__(self, prefixes, holders=None, rig=RIG):
        self.prefixes, self.holders, self.rig, self.frames, self.fps = prefixes, holders, rig, rig.frames, rig.fps

    def local(self, unit=1.0, up="y"):
        joints, own = [], self.rig.local(unit, up)
        for number, prefix in enumerate(self.prefixes):
            top = -1
            if self.holders:
                top, still = len(joints), own[0][4] * own[0][4].inv()
                joints.append((self.holders[number], -1, np.zeros(3), np.zeros((self.frames, 3)), still))
            first = len(joints)
            for name, parent, rest, offsets, turns in own:
                shift = number * APART / unit * (parent < 0)
                joints.append((prefix + name, top if parent < 0 else first + parent, rest, offsets + shift, turns))
        return joints


def assert_side_by_side(actors, names):
    assert [actor.name for actor in actors] == names and len({actor.floor for actor in actors}) == 1
    for number, actor in enumerate(actors):
        np.testing.assert_allclose(actor.positions, WALK + number * APART, atol=1e-3)


@pytest.mark.parametrize(
    ("prefixes", "names"),
    [(["Ann:", "Ben:"], ["Ann", "Ben"]), (["mixamorig:", "mixamorig1:"], ["", ""]), ([""] * 8, [""] * 8)],
)
def test_every_root_of_a_bvh_file(saved, prefixes, names):
    assert_side_by_side(read_actors(saved(bvh_text(Crowd(prefixes), unit=0.01))), names)


def test_armatures_in_fbx(saved):
    pytest.importorskip("pufbx")
    crowd = Crowd(["", ""], ["Ann", "Ben"], human(rigs.tips, frames=4, fps=24))
    ann, ben = read_actors(saved(rigs.fbx_text(crowd), "a.fbx"))
    assert (ann.name, ben.name) == ("Ann", "Ben")
    np.testing.assert_allclose(ben.positions - APART, ann.positions, atol=1e-3)


def test_armatures_in_gltf_play_together_though_each_has_its_own_clip(saved):
    gltf = rigs.Gltf(Crowd(["", ""], ["Ann_Armature", "Ben"])).bake()
    both = gltf.document["animations"].pop()
    for is_second in (False, True):
        own = [each for each in both["channels"] if (each["target"]["node"] >= len(gltf.joints) / 2) == is_second]
        gltf.document["animations"].append(both | {"channels": own})
    path = saved(gltf.glb(), "a.glb")
    assert_side_by_side(read_actors(path), ["Ann", "Ben"])
    (alone,) = inspect_actors(path, clip=1)
    assert alone.motion.name == "Ben" and "1 skeleton(s) with no animation" in alone.notes[0]


def test_a_control_rigs_copy_of_the_skeleton_is_no_actor(saved, monkeypatch):
    monkeypatch.setitem(globals(), "APART", np.array([0, 0, 0.01]))
    assert len(read_actors(saved(bvh_text(Crowd(["DEF-", "ORG-"]))))) == 1


@pytest.mark.parametrize("axis", [0, 1])
def test_people_in_an_array(axis):
    assert_side_by_side(read_actors(np.stack([WALK, WALK + APART, 0 * WALK], axis)), ["", ""])


def test_samples_that_start_at_one_place_are_clips():
    (reading,) = inspect_actors(np.stack([WALK, WALK * (1, 1.02, 1)]))
    assert "2 clips" in reading.notes[0]


def test_read_motion_drops_nobody(saved, refused):
    path = saved(bvh_text(Crowd(["Ann:", "Ben:"])))
    refused(path, r"2 actors \(0 'Ann', 1 'Ben'\).*read_actors.*--actor")
    for wanted in ("ben", "B", 1):
        np.testing.assert_allclose(read_motion(path, actor=wanted).positions, WALK + APART, atol=1e-3)
    refused(path, "none of its actors", actor="Cy")
    crowd = np.stack([WALK + number * APART for number in range(9)], axis=1)
    refused(crowd, "9 actors, and the limit is 8")
    assert len(read_actors(crowd, actor="0,8")) == 2


def test_files_of_one_source_share_an_arbitrary_unit():
    tall, short = read_actors(WALK * 17, (WALK * 0.8 + APART) * 17)
    assert tall.source.unit == short.source.unit and short.stature / tall.stature == pytest.approx(0.8)


def test_a_sleeper_takes_the_up_axis_of_the_walker_beside_them(refused):
    z_up = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])
    sleeper = np.repeat(sk.REST_POSE[None], 20, axis=0) + np.array([3, -1, 1.1])
    sleeper[:, [sk.LEFT_FOOT, sk.RIGHT_FOOT], 1:] = -1.06, 1.16
    refused(sleeper, "could as well be")
    assert [each.up for each in inspect_actors(sleeper, WALK @ z_up + (0, 0, 1))] == ["z", "z"]


def test_files_of_two_sources_keep_their_own_unit_and_axis_and_share_a_floor(saved):
    paths = saved(bvh_text(RIG, unit=0.01, up="z")), saved(npy(WALK + APART - (0, 0.9, 0)), "b.npy")
    assert_side_by_side(read_actors(list(paths), names=["Ann"]), ["Ann", ""])


@pytest.mark.parametrize("names", [["Ann", "ann"], ["B", "Ben"], ["Ann", "Ben", "Cy"]])
def test_names_that_cannot_be_told_apart_are_refused(names):
    with pytest.raises(AesopError, match="name"):
        read_actors(WALK, WALK + APART, names=names)


def test_the_command_lines_actors_notes_and_files(saved, capsys):
    glitched = WALK + APART
    glitched[9] += 5
    paths = [saved(npy(WALK), "a.npy"), saved(npy(glitched), "b.npy"), saved('{"head": 15}', "map.json")]
    parser = argparse.ArgumentParser()
    add_motion_arguments(parser)
    args = parser.parse_args(
        [str(paths[0]), "--with", str(paths[1]), "--names", "Ann, Ben", "--joint-map", str(paths[2])]
    )
    ann, ben = actors_from(args)
    assert (ann.name, ben.name) == ("Ann", "Ben") and np.abs(ben.positions - APART - WALK).max() < 0.02
    assert capsys.readouterr().err.startswith("note: b.npy: joints leap away and back in 1 frame(s), first at 0.45 s")
    assert files_read(args) == paths
    assert json.dumps([vars(choice) for choice in inspect_actors(paths[0])[0].choices])
