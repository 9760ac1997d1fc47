"""The `small` preset, and the rivals that `aesop claims` trains beside it."""

import json
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch

import aesop
from aesop.cli import main
from aesop.generation import human_features
from aesop.generation.camera_features import camera_to_features
from aesop.generation.codecs import CODECS
from aesop.geometry.arrays import turn_about_y
from aesop.geometry.body import skeleton as sk
from aesop.geometry.camera import Camera
from aesop.research.claims.comparisons import ACTOR_MOVED, COMPARISONS
from aesop.research.claims.method import shot_of
from aesop.research.claims.rivals import Rival
from aesop.research.corpus.dataset import Dataset
from aesop.research.evaluation.references import draw_references
from aesop.research.pairs.intensity import within_limits
from aesop.research.pairs.rules import PairRules
from aesop.research.training.autoencoders import root_loss
from aesop.research.training.presets import PRESETS
from aesop.research.training.recipe import Recipe
from aesop.research.training.run import Run, shots_for

SMALL, PAPER = PRESETS["small"], PRESETS["paper"]
BUDGET = 0.0005


def test_it_differs_from_the_papers_model_only_in_size():
    for name in ("human_autoencoder", "camera_autoencoder"):
        theirs = getattr(PAPER.model, name)
        assert replace(getattr(SMALL.model, name), latent=theirs.latent, width=theirs.width) == theirs
    for name in ("human_flow", "camera_flow"):
        theirs = getattr(PAPER.model, name)
        sizes = ("layers", "width", "heads", "dropout", "noise_waves", "noise_hidden")
        assert replace(getattr(SMALL.model, name), **{size: getattr(theirs, size) for size in sizes}) == theirs
    same = ("codec", "shake_gain", "steers_choices", "action_reader", "human_sampler", "camera_sampler")
    assert all(getattr(SMALL.model, name) == getattr(PAPER.model, name) for name in same)
    assert SMALL.pairs == PAPER.pairs and not (SMALL.human_flow.muon or SMALL.base.schedule.muon)


@pytest.mark.parametrize("codec", ["paper", "paper-turned"])
def test_the_root_loss_measures_the_path_that_is_decoded(codec):
    codec, positions = CODECS[codec], turn_about_y(aesop.example_motion(2, 25).positions, 2.0)
    true = codec.human_features(human_features.positions_to_features(positions), positions)
    wrong = true.copy()
    wrong[[0, 20], human_features.YAW_STEP] += 0.15
    run = SimpleNamespace(networks=SimpleNamespace(codec=codec), preset=SimpleNamespace(root_weights=(0, 1)))
    missed = (codec.human_positions(wrong) - codec.human_positions(true))[:, sk.PELVIS]
    found = root_loss(run, *(torch.tensor(each[None]) for each in (wrong, true)))[0].numpy()
    assert found[-1] > 0.001 and found == pytest.approx(np.square(missed).sum(axis=1) / 4, rel=1e-3, abs=1e-8)


@pytest.mark.parametrize(
    ("frames", "speed", "distance", "tremor", "kept"),
    [(50, 3, 5, 0, True), (50, 4, 5, 0, False), (50, 0, 13, 0, False), (50, 0, 5, 0.003, False), (2, 1, 5, 0, True)],
)
def test_the_limits_are_those_of_the_papers_pairs(frames, speed, distance, tremor, kept):
    at = np.arange(frames)
    path = np.column_stack([speed * at / 25, tremor * (-1) ** at, np.full(frames, distance)])
    assert within_limits(PairRules(), path, np.zeros((frames, 3))) == kept


def test_shots_beyond_the_limits_leave_only_that_presets_view_of_the_set(folder, tmp_path):
    data, near = Dataset(folder / "data"), replace(SMALL, pairs=PairRules(farthest=4))
    every, kept = data.shots_in("train"), shots_for(near, data).shots_in("train")
    assert 0 < len(kept) < len(every) and data.shots_in("train") == shots_for(PAPER, data).shots_in("train") == every
    for shot in kept:
        pelvis = data.track(data.shots[shot].window).positions[:, sk.PELVIS]
        assert np.linalg.norm(data.camera(shot).position - pelvis, axis=1).max() <= 4
    with pytest.raises(aesop.AesopError, match="too fast or too far"):
        Run(data, replace(SMALL, pairs=PairRules(farthest=0)), tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("aspect", [9 / 16, 1, 2.39])
def test_a_generated_camera_is_judged_in_the_frame_that_it_chose(aspect):
    positions = aesop.example_motion(1, 25).positions
    camera = Camera.from_angles(positions[:, sk.HEAD] + [0, 0, 4], *np.zeros((3, 25)), np.linspace(0.3, 0.9, 25))
    shot = shot_of(camera_to_features(camera, positions, aspect), positions)
    assert shot.aspect == pytest.approx(aspect) and shot.camera.position == pytest.approx(camera.position)


@pytest.fixture(scope="module")
def contest(write_pulpmotion, tmp_path_factory):
    """On a folder in PulpMotion's layout. The manual's commands, which are tested too, use mocap."""
    source, data, output = (tmp_path_factory.mktemp("claims") / name for name in ("pulp", "data", "run"))
    write_pulpmotion(source, frames=48)
    assert main(["data", "build", str(source), "-o", str(data)]) == 0
    assert main(["claims", str(data), "-o", str(output), "--budget", str(BUDGET), "--shots", "2"]) == 0
    recipe = Recipe("small", budget=BUDGET)
    return Run(Dataset(data), recipe.make(), output, recipe=recipe)


def test_every_contestant_is_measured_and_only_the_coupled_actor_hears_the_camera_prompt(contest):
    figures = json.loads((contest.folder / "claims.json").read_bytes())["figures"]
    assert all(name in figures for each in COMPARISONS.values() for name in each.contestants)
    assert figures["method, joint"][ACTOR_MOVED]["value"] == 0 < figures["coupled, joint"][ACTOR_MOVED]["value"]
    assert figures["references"]["ADE (m)"]["value"] == 0 < figures["asymmetric"]["ADE (m)"]["value"]


def test_the_root_only_rival_sees_the_pelvis_and_no_other_joint(contest):
    rival, (reference,) = Rival(contest, coupled=False), draw_references(contest.data, "train", 1)

    def path(joints):
        positions = reference.shot.actor.positions.copy()
        positions[1:, joints] += 1
        shot = replace(reference.shot, actor=replace(reference.shot.actor, positions=positions))
        return rival.film([replace(reference, shot=shot)], [0])[0].camera.position

    assert np.array_equal(path([]), path([sk.HEAD, sk.LEFT_WRIST])) and not np.array_equal(path([]), path([sk.PELVIS]))


@pytest.mark.parametrize("coupled", [False, True])
def test_a_rivals_shot_does_not_depend_on_the_rest_of_its_batch(contest, coupled):
    rival, references = Rival(contest, coupled), draw_references(contest.data, "train", 3)
    actor, camera = references[1].shot.actor, references[1].shot.camera
    shorter = replace(references[1].shot, actor=replace(actor, positions=actor.positions[:30]), camera=camera[:30])
    references[1] = replace(references[1], shot=shorter)
    for seed, (reference, shot) in enumerate(zip(references, rival.film(references, range(3)), strict=True)):
        (alone,) = rival.film([reference], [seed])
        np.testing.assert_allclose(shot.camera.position, alone.camera.position, atol=1e-3)
