"""What a model is tested on: held-out motions, and prompts worded apart from the corpus."""

import math
import random
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from aesop.directing.request import Request
from aesop.errors import AesopError
from aesop.generation.labels import ShotLabels
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.body.motion import FPS, Motion
from aesop.research.corpus.dataset import Dataset

PROMPTS: dict[str, Any] = tomllib.loads(Path(__file__).with_name("prompts.toml").read_text(encoding="utf-8"))
_SECONDS = (2, 12)
_IN_PLACE = 0.5  # metres from the middle of the path
_RUNNING = 2.0  # m/s
_MOTIONS_FOR_EVERY_CASE = 200  # a split with fewer is given a smaller share of the cases

T = TypeVar("T")


class NoCasesError(AesopError):
    """A split has nothing that a section could be measured on."""


@dataclass(frozen=True, eq=False)
class Case:
    """One shot to make. `labels` is what the prompt means; the model never sees it."""

    motion: Motion
    request: Request
    labels: ShotLabels = field(default_factory=ShotLabels)


def parse_labels(key: str) -> ShotLabels:
    """A key of the prompt file, such as "dolly_in+pan_left,zoom_in size=wide"."""
    facets = dict(word.split("=") for word in key.split() if "=" in word)
    moves = [word for word in key.split() if "=" not in word]
    return ShotLabels(tuple(tuple(part.split("+")) for part in moves[0].split(",")) if moves else ((),), **facets)


def prompts(section: str) -> list[tuple[str, ShotLabels]]:
    return [(text, parse_labels(key)) for key, texts in PROMPTS[section].items() for text in texts]


def translations() -> list[tuple[str, ShotLabels]]:
    """The single moves in which the camera travels."""
    return [(text, labels) for text, labels in prompts("moves") if labels.uses("dolly", "truck", "pedestal", "arc")]


class Motions:
    """Random stretches of one split's motions, by how the actor gets about."""

    def __init__(self, data: Dataset, split: str) -> None:
        rng = random.Random(0)
        self.groups: dict[str, list[Motion]] = {"in place": [], "travelling": [], "running": []}
        for index, about in enumerate(data.motions):
            positions = data.positions[index]
            if about["split"] != split or len(positions) < _SECONDS[0] * FPS:
                continue
            frames = min(len(positions), round(rng.uniform(*_SECONDS) * FPS))
            start = rng.randint(0, len(positions) - frames)
            motion = Motion(positions[start : start + frames].astype(float), FPS)
            track = ActorTrack(motion.positions)
            travel = np.linalg.norm(track.travel)
            if track.reach < _IN_PLACE:
                self.groups["in place"].append(motion)
            elif travel > _RUNNING * motion.seconds:
                self.groups["running"].append(motion)
            else:
                self.groups["travelling"].append(motion)
        self.groups = {name: motions for name, motions in self.groups.items() if motions}
        self.going_somewhere = [
            (name, motion)
            for name, motions in self.groups.items()
            for motion in motions
            if ActorTrack(motion.positions).travels
        ]
        if not self.groups:
            raise NoCasesError(f"no {split} motion lasts {_SECONDS[0]} s or more")

    def some(self, cases: Sequence[T], rng: random.Random) -> list[T]:
        """All of `cases`, or a random few where there are too few motions to be worth them all."""
        count = math.ceil(len(cases) * sum(map(len, self.groups.values())) / _MOTIONS_FOR_EVERY_CASE)
        return list(cases) if count >= len(cases) else rng.sample(cases, count)

    def draw(self, rng: random.Random, labels: ShotLabels | None = None) -> tuple[str, Motion]:
        """A group and one of its motions. A tracking shot gets an actor who goes somewhere."""
        if labels and labels.carry == "track" and self.going_somewhere:
            return rng.choice(self.going_somewhere)
        group = rng.choices(list(self.groups), [1 if name == "running" else 2 for name in self.groups])[0]
        return group, rng.choice(self.groups[group])
