"""The search that films the corpus, and the cost that it lowers."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest

import aesop
from aesop import Framing, Move, Phase, ShotSpec
from aesop.cli import main
from aesop.directing.actors import Actors
from aesop.directing.legibility import Legibility
from aesop.generation.labels import MOVES, labels_of, spec_of
from aesop.geometry import measures as m
from aesop.geometry.arrays import azimuth, ease
from aesop.geometry.body import head
from aesop.geometry.body import skeleton as sk
from aesop.geometry.sizes import size_of
from aesop.research.corpus.cleaning import mirror
from aesop.research.corpus.dataset import Dataset
from aesop.research.corpus.filming import Filming, film
from aesop.research.corpus.random_labels import random_labels
from aesop.research.corpus.shakes import Shakes
from aesop.research.judge import judge
from aesop.solving.take import Subject

SHAKES, PUSH = Shakes(None, 25), ShotSpec((Phase((Move("dolly_in"),)),))
STANDING, WALKING = (aesop.example_motion(6, 25, walking=share) for share in (0, 1))
TIME = np.arange(len(STANDING)) / 25


def takes(motion, spec, count):
    filming = Filming([motion.positions], SHAKES)
    return [filming.shot(spec, 16 / 9, random.Random(seed)) for seed in range(count)]


def jumping(peak):
    heights = np.maximum(0.45 - 4.9 * (TIME - peak) ** 2, 0)
    return replace(STANDING, positions=STANDING.positions + np.outer(heights, [0, 1, 0])[:, None])


@pytest.mark.parametrize("motion", [STANDING, WALKING], ids=["standing", "walking"])
@pytest.mark.parametrize("move", MOVES)
def test_it_makes_the_move_and_no_other(motion, move):
    spec, filming = ShotSpec((Phase((Move(move),)),)), Filming([motion.positions], SHAKES)
    verdicts = judge(filming.shot(spec, 16 / 9, random.Random(0)).camera, filming.track, 16 / 9, labels_of(spec))
    assert verdicts == {"move": True, "no_unasked": True}


def test_takes_vary_and_show_the_face():
    cameras, eyes = [shot.camera for shot in takes(STANDING, PUSH, 12)], head.eyes(STANDING)
    assert len({size_of(np.median(m.frame_heights_at(each, eyes))) for each in cameras}) >= 3
    assert np.ptp([each.position[:, 1].mean() for each in cameras]) > 0.5
    sides = np.degrees([azimuth(each.position[0] - eyes[0]) for each in cameras])
    assert np.abs(sides).max() < 60 and sides.min() < 0 < sides.max()


@pytest.mark.parametrize("peak", [1.6, 4.4])
def test_the_move_is_made_with_a_jump(peak):
    for shot in takes(jumping(peak), PUSH, 3):
        gone = np.linalg.norm(shot.camera.position - shot.camera.position[0], axis=1)
        assert TIME[np.argmax(gone > gone[-1] / 2)] == pytest.approx(peak, abs=0.7)


def test_a_jump_is_mostly_seen_whole_and_a_still_actor_mostly_closer():
    def whole(motion):
        shots = takes(motion, ShotSpec(), 20)
        return np.mean([np.median(m.frame_heights_at(each.camera, head.eyes(motion))) > 1.8 for each in shots])

    assert whole(STANDING) < 0.35 and whole(jumping(3)) > 0.65


def test_a_stated_time_is_not_moved_to_the_action():
    spec = ShotSpec((Phase((Move("dolly_in"),), start=aesop.Moment(3.0)),))
    (shot,) = takes(jumping(1.5), spec, 1)
    assert m.path_length(shot.camera.position[:68]) < 0.02 and not shot.phases[0].is_open


@pytest.mark.parametrize(("swing", "best"), [([0, 0, 1], 90), ([1, 0, 0], 0)])
def test_swinging_hands_read_best_across_the_frame(swing, best):
    def cost(reach):
        positions = STANDING.positions.copy()
        positions[:, [sk.LEFT_WRIST, sk.RIGHT_WRIST]] += reach * np.outer(ease(np.sin(7 * TIME) ** 2), swing)[:, None]
        legibility = Legibility(Actors([replace(STANDING, positions=positions)], None))
        bearings = np.radians([[0], [90]]) + 0 * legibility.times
        return legibility.cost(Subject((0,)), bearings, 2.5).mean(axis=1)

    assert (0, 90)[(cost(0.3) - cost(0)).argmin()] == best


def test_a_mirrored_shot_is_true_of_the_mirrored_motion():
    spec = ShotSpec((Phase((Move("arc_cw"),), Framing(size="full", placement="left", dutch=10.0)),))
    (shot,), other = takes(WALKING, spec, 1), mirror(WALKING)
    mirrored, seen = shot.mirrored(), shot.camera.project(WALKING.positions, 16 / 9)[0]
    np.testing.assert_allclose(mirrored.camera.project(other.positions, 16 / 9)[0], seen[:, sk.MIRRORED] * [-1, 1])
    assert mirrored.phases[0].phase == Phase((Move("arc_ccw"),), Framing(size="full", placement="right", dutch=-10.0))


def test_labels_survive_their_spec():
    rng = random.Random(0)
    for labels in (random_labels(rng) for _ in range(300)):
        assert labels_of(spec_of(labels)) == labels


def test_a_seed_fixes_the_shots():
    first, second = (list(film([WALKING.positions], 6, SHAKES, random.Random(3))) for _ in range(2))
    assert first and [shot.spec for shot in first] == [shot.spec for shot in second]
    assert all(np.array_equal(a.camera.position, b.camera.position) for a, b in zip(first, second, strict=True))


def test_a_listed_pair_is_filmed_with_the_partner_where_they_stand(tmp_path):
    (source := tmp_path / "source").mkdir()
    np.save(source / "a.npy", (positions := aesop.example_motion(4, 20, 0).positions))
    np.save(source / "b.npy", positions * [-1, 1, -1] + [0, 0, 1.5])
    (source / "pairs.jsonl").write_text(json.dumps({"a": "a.npy", "b": "b.npy"}))
    assert main(["data", "build", str(source), "--shots", "4", "-o", str(tmp_path / "data")]) == 0
    data = Dataset(tmp_path / "data")
    paired = [shot for shot in data.shots if shot.partner]
    apart = [np.linalg.norm(shot.partner[0] - data.track(shot.window).path[0]) for shot in paired]
    assert paired and apart == pytest.approx([1.5] * len(paired), abs=0.15)


def test_recorded_shake_is_read(shared_data):
    shakes = Shakes(shared_data / "camera" / "shakes.json", 25)
    light, heavy = (shakes.draw(random.Random(0), 500, strength, 4, 0.25) for strength in ("light", "heavy"))
    assert light.shape == (500, 5)
    assert np.radians(0.1) < light[:, 2].std() < heavy[:, 2].std() / 2
