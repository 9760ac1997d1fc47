import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from aesop.geometry.body import skeleton as sk
from aesop.io.readers import inspect_motion, read_motion

from . import rigs
from .rigs import LIMBS, bvh_text, human

RIGS = [
    (),
    (rigs.tips,),
    (rigs.tips, rigs.twists),
    (rigs.fingers, rigs.face, rigs.leaf_twists),
    (rigs.fingers, rigs.face, rigs.twists, rigs.costume),
    (rigs.tips, rigs.helpers, rigs.floor_root),
    (rigs.tips, rigs.biped),
    (rigs.fingers, rigs.tips, rigs.ik_targets),
    (rigs.tips, rigs.loose_feet),
    (rigs.fingers, rigs.tips, rigs.twists, rigs.loose_limbs),
]


def name_of(features):
    return "+".join(feature.__name__ for feature in features) or "plain"


@pytest.mark.parametrize("features", RIGS, ids=name_of)
def test_every_joint_is_found_without_names(saved, features):
    rig = human(*features, rigs.nameless)
    np.testing.assert_allclose(read_motion(saved(bvh_text(rig))).positions, rig.truth(), atol=1e-4)


@pytest.mark.parametrize("features", RIGS[:7], ids=name_of)
def test_one_frame_is_enough(saved, features):
    rig = human(*features, rigs.nameless, frames=1)
    np.testing.assert_allclose(read_motion(saved(bvh_text(rig))).positions, rig.truth(), atol=1e-4)


@settings(max_examples=25, phases=[Phase.generate])  # shrinking seven floats takes minutes
@given(
    features=st.sets(st.sampled_from([rigs.fingers, rigs.face, rigs.twists, rigs.leaf_twists, rigs.helpers])),
    stretches=st.fixed_dictionaries(
        {part: st.floats(0.8, 1.25) for part in ("knee", "ankle", "elbow", "wrist", "shoulder", "spine2", "hip")}
    ),
)
def test_other_proportions_keep_their_limbs_and_head(saved, features, stretches):
    def stretch(rig):
        offsets = {name: rig.rest[name] - rig.rest[parent] for name, parent in rig.parents.items() if parent}
        for name, offset in offsets.items():
            rig.rest[name] = rig.rest[rig.parents[name]] + offset * stretches.get(name.rpartition("_")[2], 1)

    rig = human(stretch, rigs.tips, *sorted(features, key=lambda f: f.__name__), rigs.nameless, frames=6)
    joints = [*LIMBS, sk.PELVIS, sk.HEAD]
    np.testing.assert_allclose(read_motion(saved(bvh_text(rig))).positions[:, joints], rig.truth(joints), atol=1e-4)


@pytest.mark.parametrize(
    "rename",
    [
        lambda name: name.replace("left", "izquierda").replace("right", "derecha").replace("head", "cabeza ñ"),
        lambda name: name.replace("left_", "左").replace("right_", "右").replace("knee", "ひざ"),
        lambda name: name.replace("knee", "hip2").replace("elbow", "hand").replace("crown", "Head"),
        lambda name: "root" if name == "pelvis" else "OFFSET",
    ],
    ids=["Spanish", "Japanese", "misleading", "keywords"],
)
def test_names_do_not_matter(saved, rename):
    rig = human(rigs.tips)
    rig.labels = {name: rename(name) for name in rig.parents}
    np.testing.assert_allclose(read_motion(saved(bvh_text(rig))).positions, rig.truth(), atol=1e-4)


def test_the_body_overrules_mirrored_names(saved):
    rig = human(rigs.tips)
    rig.labels = {name: sk.JOINT_NAMES[other] for name, other in zip(sk.JOINT_NAMES, sk.MIRRORED, strict=True)}
    reading = inspect_motion(saved(bvh_text(rig)))
    np.testing.assert_allclose(reading.motion.positions, rig.truth(), atol=1e-4)
    assert reading.choice("sides").value == "swapped" and "--sides named" in reading.notes[0]


def test_missing_joints_are_filled_in_near_the_real_ones(saved):
    rig = human(
        rigs.tips, rigs.sparse, lambda rig: [rig.remove(f"{side}_toe_tip") for side in rigs.SIDES], rigs.nameless
    )
    positions = read_motion(saved(bvh_text(rig))).positions
    kept = [*LIMBS, sk.PELVIS, sk.SPINE2, sk.HEAD]
    np.testing.assert_allclose(positions[:, kept], rig.truth(kept), atol=1e-4)
    assert np.linalg.norm(positions - human().truth(), axis=-1).max() < 0.09
    assert np.linalg.norm(positions - positions[:, sk.PARENTS], axis=-1)[:, 1:].min() > 0.03


def test_the_top_of_the_head_is_not_taken_for_its_base(saved):
    positions = read_motion(saved(bvh_text(human(rigs.tips, lambda rig: rig.remove("head"), rigs.nameless)))).positions
    assert np.linalg.norm(positions - human().truth(), axis=-1)[:, sk.HEAD].max() < 0.04


def test_limbs_that_all_hang_from_the_armature(saved):
    rig = human(rigs.tips, rigs.twists, rigs.deform_only, rigs.nameless)
    joints = [*LIMBS, sk.PELVIS, sk.SPINE2, sk.NECK, sk.HEAD]
    np.testing.assert_allclose(read_motion(saved(bvh_text(rig))).positions[:, joints], rig.truth(joints), atol=1e-4)


def test_an_unused_control_chain_is_passed_over(saved):
    rig = human(rigs.tips)
    for side in rigs.SIDES:
        rig.chain(f"{side}_fk_leg", "pelvis", rig.rest[f"{side}_hip"] - rig.rest["pelvis"], (0, -0.41, 0), 3)
        rig.add(f"{side}_fk_toe", f"{side}_fk_leg2", (0, -0.05, 0.13))
    np.testing.assert_allclose(read_motion(saved(bvh_text(rig))).positions, rig.truth(), atol=1e-4)


def test_a_cartoon_with_short_legs_and_a_big_head(saved):
    rig = human(rigs.tips, rigs.nameless)
    for place in rig.rest.values():
        place[:2] = 0.7 * place[0], np.interp(place[1], [0, 0.9, 1.44, 1.53, 1.71], [0, 0.42, 0.78, 0.85, 1.25])
    np.testing.assert_allclose(read_motion(saved(bvh_text(rig)), unit="m").positions, rig.truth(), atol=1e-4)


def test_a_character_who_stands_by_is_passed_over(saved):
    rig = human(rigs.tips, rigs.floor_root)
    for name, parent in human(rigs.tips).parents.items():
        rig.parents[f"a {name}."], rig.rest[f"a {name}."] = f"a {parent}." if parent else "root", rig.rest[name]
    rigs.nameless(rig)
    np.testing.assert_allclose(read_motion(saved(bvh_text(rig))).positions, rig.truth(), atol=1e-4)


def test_a_person_on_all_fours_is_no_animal(saved, monkeypatch):
    monkeypatch.setitem(rigs.WALK, "hip", ((-90, 0, 0), (10, 0, 0)))
    monkeypatch.setitem(rigs.WALK, "shoulder", ((0, -85, 0), (0, 0, 10)))
    rig = human(rigs.tips, rigs.nameless, lean=Rotation.from_euler("x", 90, degrees=True))
    np.testing.assert_allclose(read_motion(saved(bvh_text(rig))).positions, rig.truth(), atol=1e-4)


@pytest.mark.parametrize("width", [0.06, 0.16], ids=["dog", "bear"])
def test_an_animal_with_human_names_is_refused(saved, refused, width):
    rig = rigs.Rig({"pelvis": None}, {"pelvis": np.array([0, 0.6, 0])})
    rig.chain("Spine", "pelvis", (0, 0, 0.2), (0, 0, 0.2), 3)
    rig.chain("Head", "Spine2", (0, 0.1, 0.1), (0, 0.05, 0.12), 3)
    for side, x in rigs.SIDES.items():
        rig.chain(f"{side}_sway_Leg", "pelvis", (width * x, -0.04, 0), (0, -0.27, 0), 3)
        rig.chain(f"{side}_sway_Arm", "Spine2", (width * x, -0.04, 0), (0, -0.26, 0), 3)
    refused(saved(bvh_text(rig)), "four-legged")


def test_a_hand_is_refused(saved, refused):
    rig = rigs.Rig({"pelvis": None}, {"pelvis": np.zeros(3)})
    rig.add("cup", "pelvis", (0.01, 0.01, 0))
    for finger in range(5):
        rig.chain(f"sway{finger}", "cup" if finger > 2 else "pelvis", (0.02 * finger - 0.04, 0.08, 0), (0, 0.03, 0), 4)
    refused(saved(bvh_text(rig)), "not a human's")


@pytest.mark.parametrize("shuffled", [False, True])
def test_bare_points_in_any_order_are_joined_up(shuffled):
    rig = human(rigs.tips, frames=40)
    places, _ = rig.world()
    names = rigs.ordered(rig.parents)
    names = np.random.default_rng(0).permutation(names).tolist() if shuffled else names
    positions = read_motion(np.stack([places[name] for name in names], axis=1)).positions
    np.testing.assert_allclose(positions[:, [*LIMBS, sk.HEAD]], rig.truth([*LIMBS, sk.HEAD]), atol=1e-9)


def test_plain_names_admit_any_proportions(saved):
    rig = human(rigs.tips)
    for place in rig.rest.values():
        place[:2] = 1.4 * place[0], np.interp(place[1], [0, 0.06, 0.49, 0.9, 1.71], [0, 0.06, 0.15, 0.4, 1.4])
    np.testing.assert_allclose(
        read_motion(saved(bvh_text(rig)), unit="m").positions[:, LIMBS], rig.truth(LIMBS), atol=1e-4
    )


def test_a_figure_with_no_front_is_refused_until_its_sides_are_given(saved, refused, monkeypatch):
    monkeypatch.setattr(rigs, "WALK", {})
    rig = human(lambda rig: [rig.remove(f"{side}_foot") for side in rigs.SIDES])
    assert inspect_motion(saved(bvh_text(rig))).notes == ()
    rig.labels = dict.fromkeys(rig.parents, "joint")
    path = saved(bvh_text(rig))
    refused(path, "--sides named")
    named, swapped = (read_motion(path, sides=sides).positions for sides in ("named", "swapped"))
    np.testing.assert_allclose(named[:, LIMBS], rig.truth(LIMBS), atol=1e-4)
    np.testing.assert_allclose(swapped[:, sk.LEFT_WRIST], named[:, sk.RIGHT_WRIST])
