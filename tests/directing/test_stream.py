import gc
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import aesop
from aesop.geometry import measures as m
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.camera import Camera

STANDING, WALKING = aesop.example_motion(12, walking=0), aesop.example_motion(12, walking=0.7)


def run(stream, positions, edges=(), changes=None):
    """Push the pieces between `edges`, with a change of direction before the piece that starts at each key."""
    cameras = []
    for start, piece in zip([0, *edges], np.split(positions, edges), strict=True):
        stream.direct(**(changes or {}).get(start, {}))
        cameras.append(stream.push(piece))
        assert sum(map(len, cameras)) == max(0, start + len(piece) - stream.delay)
    return Camera.joined([*cameras, stream.close()])


@settings(max_examples=6)
@given(st.sets(st.integers(1, 119), max_size=8), st.integers(20, 100))
def test_a_pose_depends_on_neither_the_pieces_nor_what_comes_half_a_second_later(model, edges, fork):
    whole = run(model.stream("orbit left, close-up"), WALKING.positions[:120])
    forked = WALKING.positions[:120].copy()
    forked[fork:] += [0.2, 0, 0]
    other = run(model.stream("orbit left, close-up"), forked, sorted(edges))
    assert len(other) == 120
    np.testing.assert_array_equal(other.position[: fork - 15], whole.position[: fork - 15])
    np.testing.assert_array_equal(other.matrix[: fork - 15], whole.matrix[: fork - 15])
    assert not np.allclose(other.position[-1], whole.position[-1])


def test_the_prompt_changes_on_the_way(model):
    changes = {135: {"prompt": "truck left 1 m"}, 255: {"prompt": "static shot"}}
    camera = run(model.stream("full shot, push in 1 m", seconds=4), STANDING.positions, list(changes), changes)
    first, second = (
        m.net_moves(camera[s], ActorTrack(STANDING.positions[s], 30), False)[0] for s in np.s_[:120, 120:240]
    )
    assert first[m.DOLLY] < -0.5 and second[m.TRUCK] < -0.5 and m.is_still(camera[270:])
    assert m.accelerations(camera, 30).max() < 2


@pytest.mark.parametrize("prompt", ["full shot, truck left 1 m", "full shot, orbit left 60°"])
@pytest.mark.parametrize("at", [75, 225], ids=["during", "after"])
def test_the_intensity_changes_on_the_way(model, prompt, at):
    weak, strong = (
        run(model.stream(prompt, intensity=0.5), STANDING.positions, [at], {at: {"intensity": a}}) for a in (0.5, 1.5)
    )
    np.testing.assert_array_equal(weak.position[: at - 15], strong.position[: at - 15])
    assert m.path_length(strong.position[at:]) > max(2 * m.path_length(weak.position[at:]), 0.5)


@settings(max_examples=12)
@given(
    st.lists(
        st.sampled_from(
            ["static, from the front", "close-up", "pan left", "handheld, lead them", "overhead", "push in"]
        ),
        min_size=3,
        max_size=3,
    ),
    st.sampled_from([8, 30, 60]),
    st.sampled_from([16 / 9, 9 / 16]),
    st.sampled_from([None, 50]),
)
def test_the_actor_is_never_lost_or_walked_into(model, prompts, fps, aspect, lens):
    positions = aesop.example_motion(12, fps).positions + np.array([3, 1, 0])
    changes = {4 * fps: {"prompt": prompts[1]}, 6 * fps: {"prompt": prompts[2]}}
    camera = run(
        model.stream(prompts[0], fps=fps, aspect=aspect, lens=lens, seconds=2), positions, list(changes), changes
    )
    assert m.out_share(camera, positions, aspect) == 0 and camera.position[:, 1].min() > 1
    assert np.linalg.norm(positions - camera.position[:, None], axis=-1).min() > 0.3
    assert lens is None or np.ptp(camera.fov_y) == 0


def test_memory_stays_flat(model):
    stream, sizes = model.stream("orbit left"), []
    stream.push(STANDING.positions[:30])
    tracemalloc.start()
    for _ in range(4):
        stream.push(STANDING.positions[:150])
        gc.collect()
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[-1] - sizes[1] < 20_000  # the 300 frames in between would take 158 kB


def test_a_stream_shorter_than_its_delay_is_returned_on_closing(model):
    stream = model.stream("push in")
    assert len(stream.push(STANDING.positions[0])) == 0 and len(stream.close()) == 1 and len(stream.close()) == 0
    with pytest.raises(aesop.AesopError, match="closed"):
        stream.push(STANDING.positions[0])


@pytest.mark.parametrize(
    ("frames", "cause"),
    [
        (np.zeros((4, 21, 3)), "shape"),
        (np.full((22, 3), np.nan), "not a number"),
        (100 * STANDING.positions, "metres"),
        (STANDING, "arrays"),
    ],
)
def test_bad_frames_are_refused_and_the_stream_goes_on(model, frames, cause):
    stream = model.stream("push in")
    with pytest.raises(aesop.AesopError, match=cause):
        stream.push(frames)
    assert len(stream.push(STANDING.positions[:20])) == 5
