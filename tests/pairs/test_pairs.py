import random
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aesop.example import example_motion
from aesop.generation import rig_features
from aesop.generation.human_features import positions_to_features
from aesop.generation.labels import ShotLabels, spec_of
from aesop.generation.rig import Traits, rig_to_camera
from aesop.geometry import measures as m
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.body import skeleton as sk
from aesop.geometry.camera import Camera
from aesop.research.corpus.dataset import ShotSetup, Window
from aesop.research.corpus.filming import Filming
from aesop.research.corpus.looks import Look
from aesop.research.corpus.shakes import Shakes
from aesop.research.networks.torch_networks import TorchNetworks
from aesop.research.pairs.candidate import Candidate, Funnel
from aesop.research.pairs.direction import direction_pair
from aesop.research.pairs.intensity import active_variants, is_null, null_variant
from aesop.research.pairs.rules import COMPACT_RULES, PairRules
from aesop.research.training.examples import ShotEncoder

FRAMES, PAPER = 100, PairRules()
STANDING, WALKING = ActorTrack(np.tile(sk.REST_POSE, (FRAMES, 1, 1))), ActorTrack(example_motion(4, 25).positions)


def candidate(labels, camera, track, traits=None):
    setup = ShotSetup(Window(0, 0, FRAMES), 16 / 9, "a shot", labels, traits or Traits(), FRAMES)
    return Candidate(setup, camera, track, on_rig=traits is not None)


def straight(move, x=0.0, z=0.0):
    position = np.array([0, 0.9, 5]) + np.linspace(0, 1, FRAMES)[:, None] * [x, 0, z]
    return candidate(
        ShotLabels(((move,),)), Camera.from_angles(position, *np.zeros((3, FRAMES)), np.full(FRAMES, 0.7)), STANDING
    )


def tracking(move):
    labels = ShotLabels(((move,),), carry="track", view="side")
    filming = Filming([WALKING.positions], Shakes(None, 25), [Look(2.5, view=1.5)])
    shot = filming.shot(spec_of(labels), 16 / 9, random.Random(0))
    return Candidate(shot.setup(random.Random(0)), shot.camera, WALKING, on_rig=True)


def unchanged(_setup, camera):
    return camera, 0.0


def halved(_setup, camera):
    """A poor autoencoder, which leaves the two members equal and opposite."""
    return replace(camera, position=(camera.position + camera.position[0]) / 2), 0.0


@pytest.mark.parametrize(
    ("source", "opposite"), [(straight("truck_right", x=0.8), "truck_left"), (straight("dolly_in", z=-1), "dolly_out")]
)
def test_the_papers_reversal_mirrors_the_path_about_its_start(source, opposite):
    first, second = direction_pair(source, PAPER, unchanged, Funnel())
    np.testing.assert_allclose(second.camera.position, 2 * first.camera.position[0] - first.camera.position, atol=1e-9)
    np.testing.assert_array_equal(second.camera.matrix, first.camera.matrix)
    assert second.setup.labels.parts == ((opposite,),)
    assert len(set(first.setup.caption.split()) ^ set(second.setup.caption.split())) == 2


@pytest.mark.parametrize(
    ("source", "reconstruct", "stopped_at"),
    [
        (straight("pan_left"), unchanged, "one truck or dolly"),
        (straight("truck_right", x=0.15), unchanged, "far enough"),
        (straight("truck_right", x=0.22), unchanged, "visible effect"),
        (straight("truck_right", x=4), unchanged, "framed"),
        (straight("truck_right", x=0.8), lambda _, camera: (camera, 0.02), "decoded: features"),
        (straight("truck_right", x=0.8), lambda *_: (straight("dolly_in").camera, 0), "decoded: response"),
        (straight("truck_right", x=1.2), halved, "decoded: response"),
    ],
)
def test_the_funnel_names_the_check_that_rejects(source, reconstruct, stopped_at):
    funnel = Funnel()
    assert direction_pair(source, PAPER, reconstruct, funnel) is None
    assert [name for name, kept in funnel.kept.items() if not kept] == [stopped_at]


@pytest.mark.parametrize(("frames", "kept"), [(44, False), (45, True)])
def test_the_shortest_event_is_counted_in_its_own_frames_not_the_clips(frames, kept):
    source, funnel = straight("truck_right"), Funnel()
    moved = source.camera.position + np.minimum(np.arange(FRAMES) / (frames - 1), 1)[:, None] * [0.8, 0, 0]
    tagged = replace(source.with_positions(moved), tags=np.where(np.arange(FRAMES - 1) < frames - 1, 9, 0))
    assert (direction_pair(tagged, PAPER, unchanged, funnel) is not None) == funnel.kept["long enough"] == kept


@pytest.mark.parametrize("move", ["dolly_in", "truck_left"])
def test_the_shipped_autoencoder_keeps_a_pair_unless_its_decoder_loses_half_the_move(move):
    networks, source, lax = TorchNetworks(), tracking(move), replace(COMPACT_RULES, feature_error=np.inf)
    data = SimpleNamespace(track=lambda _: WALKING, human=lambda *_: positions_to_features(WALKING.positions))
    reconstruct, funnel = ShotEncoder(networks, data).reconstruct, Funnel()
    assert direction_pair(source, COMPACT_RULES, reconstruct, Funnel())
    networks.module("camera_autoencoder").synthesis.view(-1, 8, rig_features.WIDTH)[..., rig_features.RATE] /= 2
    assert not direction_pair(source, lax, reconstruct, funnel)
    assert [name for name, kept in funnel.kept.items() if not kept] == ["decoded: response"]


@given(st.integers(0, 10_000))
def test_the_papers_intensity_variants_keep_their_start_and_travel_as_labelled(seed):
    source = straight("truck_right", x=1)
    weak, strong = active_variants(source, PAPER, unchanged, random.Random(seed), Funnel(), Funnel())
    assert 0 <= weak.setup.intensity < 1 < strong.setup.intensity <= 2
    for variant in (weak, strong):
        np.testing.assert_allclose(variant.camera.position[0], source.camera.position[0])
        assert m.path_length(variant.camera.position) == pytest.approx(variant.setup.intensity, abs=0.08)


@given(st.integers(0, 10_000), st.sampled_from(["dolly_in", "truck_left", "arc_cw", "pedestal_up"]))
def test_a_tracking_shot_keeps_its_follow_and_its_actor_at_any_intensity(seed, move):
    source = tracking(move)
    variants = active_variants(source, COMPACT_RULES, unchanged, random.Random(seed), Funnel(), Funnel())
    assert len(variants) == 2
    for variant in variants:
        travel = [m.path_length(m.move_path(shot.camera, WALKING, True)) for shot in (variant, source)]
        assert travel[0] / travel[1] == pytest.approx(variant.setup.intensity, abs=0.08)
        assert m.out_share(variant.camera, WALKING.positions, 16 / 9) == 0


def test_a_still_shot_keeps_its_camera_under_a_new_label():
    source = straight("dolly_in")
    assert is_null(source, PAPER) and not is_null(straight("dolly_in", z=-1), PAPER)
    weak, strong = (null_variant(source, side, PAPER, random.Random(0)) for side in (False, True))
    assert weak.camera is source.camera and weak.setup.intensity < 1 < strong.setup.intensity


def test_a_reversed_shot_tells_the_flow_the_reversed_move():
    pair = direction_pair(tracking("dolly_in"), COMPACT_RULES, unchanged, Funnel())
    assert [each.setup.cued_phases[0].signs[m.DOLLY] for each in pair] == [-1, 1]


def test_intensity_leaves_alone_what_only_keeps_the_actor_framed():
    source = tracking("dolly_in")
    channels = source.rig.channels + np.outer(np.linspace(0, 0.5, FRAMES), np.eye(7)[0])  # as if the actor turned
    turning = source.with_camera(rig_to_camera(replace(source.rig, channels=channels), WALKING))
    travel = np.ptp(turning.with_move_scaled(0.5).rig.channels, axis=0) / np.maximum(np.ptp(channels, axis=0), 1e-9)
    assert travel[:2] == pytest.approx([1, 0.5], abs=1e-3)
