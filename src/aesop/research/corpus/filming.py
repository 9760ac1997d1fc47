"""Synthesised shots of one motion."""

import math
import random
from collections.abc import Iterator, Sequence

from aesop.generation.human_features import LONGEST_CLIP
from aesop.generation.labels import ShotLabels
from aesop.generation.rig import Rig, rig_to_camera
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import Array
from aesop.geometry.body.motion import FPS
from aesop.geometry.camera import Camera
from aesop.research.corpus.captions import caption
from aesop.research.corpus.dataset import ShotSetup, Window
from aesop.research.corpus.operator import Look, PlaceInTake, operate
from aesop.research.corpus.random_labels import random_labels
from aesop.research.corpus.shakes import Shakes
from aesop.research.corpus.visibility import must_see
from aesop.research.judge import judge

_SHOTS_OF_A_WINDOW = 3
_ASPECTS = {16 / 9: 10, 2.39: 2.5, 1.0: 2, 9 / 16: 3, 4 / 3: 1, 0.8: 0.5, 0.42: 0.3, 3.2: 0.3}
_PART_OF_A_LONGER_TAKE = 0.05
# What may be given up to keep the actor in view; a shot that measures wrong in any other way is thrown away.
_NEGOTIABLE = {"size", "size_change", "no_unasked", "dolly_zoom", "tracking", "swivel", "view", "placement"}


def film(
    positions: Array, shots: float, shakes: Shakes, rng: random.Random, looks: Sequence[Look] = ()
) -> Iterator[tuple[ShotSetup, Camera]]:
    """About `shots` shots of (T, 22, 3) positions, whose windows name motion 0. Each takes one of any `looks`."""
    for _ in range(int(shots / _SHOTS_OF_A_WINDOW + rng.random())):
        seconds = rng.uniform(0.1, 1.5) if rng.random() < 0.04 else math.exp(rng.uniform(0.55, 2.6))
        frames = min(round(seconds * FPS), LONGEST_CLIP, len(positions))
        window = Window(0, rng.randint(0, len(positions) - frames), frames)
        track = ActorTrack(positions[window.span])
        for _ in range(_SHOTS_OF_A_WINDOW):
            labels, aspect = random_labels(rng), rng.choices(list(_ASPECTS), list(_ASPECTS.values()))[0]
            take = PlaceInTake(frames)
            if frames > 4 * FPS and rng.random() < _PART_OF_A_LONGER_TAKE:
                whole = round(frames * math.exp(rng.uniform(0.3, 4)))
                take = PlaceInTake(whole, rng.randint(0, whole - frames))
            rig = operate(labels, track, aspect, take, shakes, rng, rng.choice(looks) if looks else None)
            camera = rig_to_camera(rig, track)
            if _is_true_to(labels, rig, camera, track, aspect, whole_take=take.frames == frames):
                text = caption(labels, random.Random(rng.random()))  # the shots must not depend on the wording
                yield ShotSetup(window, aspect, text, labels, rig.traits, take.frames, take.start), camera


def _is_true_to(
    labels: ShotLabels, rig: Rig, camera: Camera, track: ActorTrack, aspect: float, whole_take: bool
) -> bool:
    if not camera.sees(must_see(rig.traits, track), aspect).any(axis=1).all():
        return False
    if not whole_take or len(track) < FPS:
        return True  # too little of the move is here to measure
    return all(right or name in _NEGOTIABLE for name, right in judge(camera, track, aspect, labels).items())
