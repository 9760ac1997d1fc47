import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import aesop
from aesop.directing.request import Request
from aesop.generation.labels import ShotLabels
from aesop.geometry import measures as m
from aesop.geometry.arrays import turn_about_y
from aesop.geometry.body.motion import Motion
from aesop.geometry.camera import Camera
from aesop.research.evaluation import tasks
from aesop.research.evaluation.baselines import NearestShot, follow_rig
from aesop.research.evaluation.cases import Case, parse_labels
from aesop.research.evaluation.control import score_sweep
from aesop.research.evaluation.evaluators import Evaluators
from aesop.research.evaluation.makers import Makers
from aesop.research.evaluation.observed import judge_prompt, track_of
from aesop.research.evaluation.references import draw_references
from aesop.research.evaluation.tally import Tally, pooled


@pytest.fixture(scope="module")
def references(filmed_walks):
    return draw_references(filmed_walks, "test", 64)


@pytest.fixture(scope="module")
def embedder(filmed_walks):
    evaluators = Evaluators(filmed_walks)
    evaluators.train("camera")
    return evaluators.load("camera")


def scores(shots, references, embedder=None):
    tally = Tally()
    tasks.score_cameras(tally, shots, references, embedder)
    tasks.score_distances(tally, shots, references)
    return {name: figure["value"] for name, figure in pooled([tally]).items()}


def test_references_score_perfectly_against_themselves(references, embedder):
    found = scores([each.shot for each in references], references, embedder)
    assert {found[name] for name in ("FDC", "r-FPD", "ADE (m)", "FDE (m)", "rotation error (°)")} == {0}
    assert {found[name] for name in ("caption F1", "move F1", "direction accuracy", "precision", "recall")} == {1}


def test_the_evaluator_finds_unseen_captions_well_above_chance(references, embedder):
    assert scores([each.shot for each in references], references, embedder)["camera retrieval, top 3"] > 2 * 3 / 32


def test_a_known_offset_and_turn_are_measured(references):
    def moved(shot):
        yaw, pitch, roll = shot.camera.angles
        position = shot.camera.position + np.array([0.3, 0.4, 0])
        return replace(shot, camera=Camera.from_angles(position, yaw + np.radians(10), pitch, roll, shot.camera.fov_y))

    found = scores([moved(each.shot) for each in references], references)
    assert [found[name] for name in ("ADE (m)", "FDE (m)", "rotation error (°)")] == pytest.approx([0.5, 0.5, 10])


def test_turning_the_whole_scene_changes_only_what_is_in_world_axes(references):
    def turned(shot):
        yaw, pitch, roll = shot.camera.angles
        camera = Camera.from_angles(turn_about_y(shot.camera.position, 2), yaw + 2, pitch, roll, shot.camera.fov_y)
        return replace(shot, camera=camera, actor=Motion(turn_about_y(shot.actor.positions, 2), shot.fps))

    found = scores([turned(each.shot) for each in references], references)
    assert found["ADE (m)"] > 1
    assert [found[name] for name in ("r-FPD", "caption F1")] == pytest.approx([0, 1])
    assert found["rotation error (°)"] == pytest.approx(np.degrees(2), abs=1e-3)
    tally = Tally()
    tasks.score_aligned_rotations(tally, [turned(each.shot) for each in references], references)
    assert max(tally.values["rotation error, actors aligned (°)"]) < 1e-3


def test_screen_positions_are_clamped_at_two_half_frames(references):
    def aside(shot):
        yaw, pitch, roll = shot.camera.angles
        return replace(shot, camera=Camera.from_angles(shot.camera.position, yaw + 1.3, pitch, roll, shot.camera.fov_y))

    assert np.abs(tasks._screen_points([aside(each.shot) for each in references])).max() == 2


@pytest.mark.parametrize(("metres", "is_moving"), [(0.1, False), (0.3, True)])
def test_the_sweeps_moving_subset_is_chosen_by_where_the_reference_ends(references, metres, is_moving):
    shot = references[0].shot
    out_and_back = np.interp(np.linspace(0, 1, len(shot.camera)), [0, 0.5, 1], [0, 2, metres])
    reference = replace(
        references[0], shot=replace(shot, camera=replace(shot.camera, position=out_and_back[:, None] * [1, 0, 0]))
    )
    makers = Makers(aesop.load())
    score_sweep(makers, [Case(shot.actor, Request("pull back 2 m"))], [reference])
    found = makers.tallies["solved"].values
    assert ("net displacement never falls, moving references" in found) == is_moving
    assert found["path never falls"] == [True]


def test_standing_still_is_the_wrong_direction(references):
    still = [replace(r.shot, camera=r.shot.camera[np.zeros(len(r.shot.camera), int)]) for r in references]
    assert scores(still, references)["direction accuracy"] == 0


def test_stored_tags_take_the_place_of_measured_ones(references):
    shifted = [replace(each, stored_tags=(each.tags[:-1] + 1) % 27) for each in references]
    assert scores([each.shot for each in references], shifted)["caption F1"] == 0


@pytest.mark.parametrize(
    "key",
    ["size=close", "size=wide view=side", "carry=track view=back", "angle=high placement=left", "target=feet"],
)
def test_the_follow_rig_is_set_up_as_asked(references, key):
    labels, actor = parse_labels(key), max((each.shot.actor for each in references), key=len)
    shot = follow_rig(Case(actor, Request("anything"), labels))
    assert all(judge_prompt(shot.camera, track_of(shot), shot.aspect, labels).values())
    assert m.out_share(shot.camera, actor.positions, shot.aspect) == 0


def test_replaying_a_training_caption_on_its_own_actor_gives_its_shot_back(filmed_walks, embedder):
    nearest, references = NearestShot(filmed_walks, embedder), draw_references(filmed_walks, "train", 40)
    once = [text for text, count in Counter(shot.caption for shot in filmed_walks.shots).items() if count == 1]
    references = [r for r in references if len(r.shot.actor) >= 50 and len(r.setup.caption) > 40]
    references = [r for r in references if r.setup.caption in once]
    assert references
    for case, reference in zip(tasks.task_cases(references, random.Random(0)), references, strict=True):
        replayed = nearest(replace(case, labels=ShotLabels()))
        assert np.abs(replayed.camera.position - reference.shot.camera.position).max() < 0.03
