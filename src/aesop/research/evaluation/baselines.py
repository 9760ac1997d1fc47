"""What one would do without the model."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from aesop.generation.labels import OPEN, ShotLabels
from aesop.generation.rig import AZIMUTH, Rig, Traits, camera_to_rig, rig_to_camera
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import azimuth, resample, unit
from aesop.geometry.body.motion import FPS
from aesop.research.corpus.dataset import Dataset, ShotSetup
from aesop.research.evaluation.cases import Case
from aesop.research.evaluation.evaluators import Embedder
from aesop.research.evaluation.references import whole_shots
from aesop.shot import Shot

FOLLOW_RIG, NEAREST = "follow rig", "nearest shot"

# For each size: metres of frame height, and the level aimed at, from the pelvis (0.5) to the head (1).
_SIZES = {"extreme_close": (0.28, 1), "close": (0.5, 1), "medium": (1.1, 0.8), "full": (2.5, 0.55), "wide": (5, 0.55)}
_VIEWS = {"front": 0, "side": 90, "back": 180, "three_quarter": 40, OPEN: 30}  # degrees off the front
_ELEVATIONS = {"low": -15, "high": 33, "overhead": 72}  # degrees
_PLACEMENTS = {"left": 1 / 3, "right": -1 / 3}  # half frames by which the aim leaves the actor
_TARGET_LEVELS = {"face": 1.0, "feet": 0.08}
_DUTCH = math.radians(15)
_HALF_FRAME = 0.25  # tan of half the vertical field of view: a 40 mm lens
_LOWEST = 0.2  # metres from the floor to the lens
_SHORTEST_REPLAY = 2 * FPS  # frames


def follow_rig(case: Case) -> Shot:
    """A camera on the actor's smoothed path with a damped look-at.

    Its user sets the size, view, angle, placement and target that the prompt asks for. It has no move of its own.
    """
    labels, track = case.labels, ActorTrack(case.motion.positions)
    usual = {OPEN: "full", "face": "close"}.get(labels.target, "medium")
    size, level = _SIZES[usual if labels.size == OPEN else labels.size]
    shift = _PLACEMENTS.get(labels.placement, 0) * size * case.request.ratio / 2
    traits = Traits(True, True, _TARGET_LEVELS.get(labels.target, level), labels.target == "hands", shift)
    distance, elevation = size / 2 / _HALF_FRAME, math.radians(_ELEVATIONS.get(labels.angle, 3))
    height = max(distance * math.sin(elevation), _LOWEST - track.subject(traits.level, traits.hands)[:, 1].mean())
    around, roll = _front(labels, track) + math.radians(_VIEWS[labels.view]), _DUTCH * (labels.angle == "dutch")
    pose = [around, math.log(distance * math.cos(elevation)), height, 0, 0, roll, -math.log(_HALF_FRAME)]
    return _shot(Rig.steady(np.tile(pose, (len(track), 1)), traits), track, case)


class NearestShot:
    """Replays the training shot whose caption is nearest, by the camera evaluator's embedding.

    The shot is carried to the new actor as a rig, so it keeps its view, size, follow and aim. It is retimed to the
    motion, and its move is scaled by the intensity.
    """

    def __init__(self, data: Dataset, embedder: Embedder) -> None:
        self.data, self.embedder = data, embedder
        shots = whole_shots(data, "train")
        self.shots = [shot for shot in shots if data.shots[shot].take_frames >= _SHORTEST_REPLAY] or shots
        self.captions = unit(embedder.texts([data.shots[shot].caption for shot in self.shots])).astype(np.float32)
        self._nearest = lru_cache(None)(self._find)

    def __call__(self, case: Case) -> Shot:
        (rig, setup), track, request = (
            self._nearest(case.request.beats[0].words),
            ActorTrack(case.motion.positions),
            case.request,
        )
        traits = replace(rig.traits, shift=rig.traits.shift * request.ratio / setup.aspect)
        channels = resample(rig.channels, np.linspace(0, len(rig.channels) - 1, len(track)))
        channels[:, AZIMUTH] += _front(setup.labels, track) - _front(setup.labels, self.data.track(setup.window))
        rig = Rig(channels, rig.shake_at(np.arange(len(track))), traits).scaled(request.intensity)
        return _shot(rig, track, case)

    def _find(self, prompt: str) -> tuple[Rig, ShotSetup]:
        shot = self.shots[(self.captions @ self.embedder.texts([prompt])[0].astype(np.float32)).argmax()]
        setup = self.data.shots[shot]
        return camera_to_rig(self.data.camera(shot), self.data.track(setup.window), setup.traits), setup


def _front(labels: ShotLabels, track: ActorTrack) -> float:
    """The azimuth of a front view: along the path for a tracking shot, and otherwise where the actor faces."""
    return 0.0 if labels.carry == "track" else azimuth(track.mean_facing).item() - track.heading


def _shot(rig: Rig, track: ActorTrack, case: Case) -> Shot:
    return Shot(rig_to_camera(rig, track), case.motion, case.request.ratio)
