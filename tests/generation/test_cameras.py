import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import aesop
from aesop.generation.cameras import Query, encode_actor, propose
from aesop.generation.labels import ShotLabels, spec_of
from aesop.generation.networks import Networks
from aesop.generation.rig import rig_to_camera
from aesop.generation.spec_cues import CuedPhase
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.lens import focal_length_mm
from aesop.research.networks.torch_networks import TorchNetworks

# The position, backward axis and field of view that release 0.2.0 gave at the first, middle and last frame.
GOLDEN = json.loads(Path(__file__).with_name("cameras-0.2.0.json").read_bytes())


def query_of(networks, case):
    track = ActorTrack(aesop.example_motion(case["seconds"], 25, case["walking"]).positions)
    labels, options = ShotLabels(**case["labels"]), dict(case["query"])
    first, *rest = spec_of(labels).phases
    if fov_y := options.pop("fov_y", None):
        lens = float(focal_length_mm(fov_y, 36, options.get("aspect", 16 / 9)))
        first = replace(first, framing=replace(first.framing, lens=lens))
    return Query(track, encode_actor(networks, track), "", list(map(CuedPhase, (first, *rest))), **options)


def assert_golden(case, query, rig):
    assert len(rig.channels) == query.frames
    camera = rig_to_camera(rig, query.track.part(slice(0, query.frames)))[[0, query.frames // 2, -1]]
    np.testing.assert_allclose(np.c_[camera.position, camera.matrix[..., 2], camera.fov_y], case["camera"], atol=1e-4)


@pytest.mark.parametrize("kind", [Networks, TorchNetworks])
def test_a_batch_of_proposals_is_that_of_release_0_2(kind, weights_0_2):
    networks = kind(weights_0_2)
    queries = [query_of(networks, case) for case in GOLDEN]
    for each in zip(GOLDEN, queries, propose(networks, queries), strict=True):
        assert_golden(*each)


def test_threads_may_share_networks_from_their_first_use(weights_0_2):
    def check(case):
        query = query_of(networks, case)
        assert_golden(case, query, *propose(networks, [query]))

    networks = Networks(weights_0_2)
    with ThreadPoolExecutor(len(GOLDEN)) as pool:
        list(pool.map(check, GOLDEN))
