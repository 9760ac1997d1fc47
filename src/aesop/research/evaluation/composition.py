"""Headroom and placement, against those of the lone people in AVA's films."""

import gzip
import random
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from scipy.stats import wasserstein_distance

from aesop.directing.request import Request
from aesop.geometry.arrays import Array
from aesop.geometry.body import head
from aesop.research.evaluation.excerpts import Excerpts
from aesop.research.evaluation.makers import SOLVED, Makers
from aesop.shot import Shot

AVA_FILE = "ava-boxes.tsv.gz"
_WIDTHS = (0.12, 0.2, 0.3, 0.45, 0.6)  # shares of the frame's width that part a person's box into like sizes
_FLESH = 0.07  # metres beside a joint
PROMPTS, _CASES = ("close-up", "medium shot", "full shot", "wide shot", "slow push in"), 16
_FEWEST = 20  # boxes of one size


def score_composition(makers: Makers, excerpts: Excerpts, real: Array, rng: random.Random) -> None:
    drawn = [(excerpts.draw("any", rng), Request(text, seed=rng.getrandbits(32))) for text in PROMPTS * _CASES]
    shots = [draft.shot() for draft in makers.model.draft([(each.actors, request) for each, request in drawn if each])]
    for name, distance in distances(boxes_of(shots), real).items():
        makers.tallies[SOLVED].add(f"{name} from AVA's", distance, len(shots))


def ava_boxes(folder: Path) -> Array:
    """(N, 3) the left, top and right of each lone person's box, as shares of the frame."""
    frames = defaultdict(set)
    with gzip.open(folder / AVA_FILE, "rt", encoding="utf-8") as rows:
        for video, second, *box in (row.split()[:5] for row in rows):
            frames[video, second].add(tuple(map(float, box)))
    return np.array([boxes.pop() for boxes in frames.values() if len(boxes) == 1])


def boxes_of(shots: Iterable[Shot]) -> Array:
    """The same of each shot's actor, once a second: about all of the body that is above the frame's lower edge."""
    boxes = []
    for shot in shots:
        points = np.concatenate([head.crown(shot.actor)[:, None], shot.actor.positions], axis=1)
        screen, depth = shot.camera.project(points, shot.aspect)
        flesh = _FLESH / (depth * np.tan(shot.camera.fov_y / 2)[:, None] * shot.aspect)
        for frame in range(0, len(screen), round(shot.fps)):
            if (shown := screen[frame, :, 1] > -1).any():
                (x, y), beside = screen[frame, shown].T, flesh[frame, shown]
                boxes.append([1 + (x - beside).min(), 1 - y.max(), 1 + (x + beside).max()])
    return np.clip(np.array(boxes) / 2, 0, 1)


def distances(ours: Array, real: Array) -> dict[str, float]:
    """Wasserstein distances in shares of the frame, at each size that both have, weighted by how often films use it."""
    sizes = [np.searchsorted(_WIDTHS, each[:, 2] - each[:, 0]) for each in (ours, real)]
    alike = [(ours[sizes[0] == size], real[sizes[1] == size]) for size in range(len(_WIDTHS) + 1)]
    alike = [both for both in alike if min(map(len, both)) >= _FEWEST]
    measures = {"headroom": lambda box: box[:, 1], "placement": lambda box: np.abs(box[:, 0] + box[:, 2] - 1) / 2}
    weights = [len(theirs) for _, theirs in alike]
    return {
        name: float(np.average([wasserstein_distance(*map(of, both)) for both in alike], weights=weights))
        for name, of in measures.items()
        if alike
    }
