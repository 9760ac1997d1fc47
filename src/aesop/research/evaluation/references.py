"""A data set's own shots, as the references that generated ones are set against."""

import random
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.body.motion import FPS, Motion
from aesop.research.corpus.dataset import Action, Dataset, ShotSetup, Window
from aesop.research.evaluation.cases import NoCasesError
from aesop.research.tags import movement_tags
from aesop.shot import Shot

_FEWEST_FRAMES = 5  # of an actor that a model can generate
_SAME_ACTION = 0.5  # the overlap, over the union, from which an action's captions describe a shot's actor


@dataclass(frozen=True, eq=False)
class Reference:
    setup: ShotSetup
    shot: Shot
    stored_tags: Array | None
    action: str  # a caption of what the actor does; empty if there is none

    @cached_property
    def tags(self) -> Array:
        return movement_tags(self.shot.camera, FPS) if self.stored_tags is None else self.stored_tags


def whole_shots(data: Dataset, split: str) -> list[int]:
    """The shots that their captions describe: of one actor, and not only a part of a longer take."""
    return [
        index
        for index in data.shots_in(split)
        if data.shots[index].take_frames == data.shots[index].window.frames >= _FEWEST_FRAMES
        and data.shots[index].partner is None
    ]


def draw_references(data: Dataset, split: str, count: int | None) -> list[Reference]:
    """`count` of a split's shots, or all, in a seeded random order. A smaller count gives the first of a larger."""
    if not (shots := whole_shots(data, split)):
        raise NoCasesError(f"the {split} split has no whole shot")
    random.Random(0).shuffle(shots)
    setups, references = [data.shots[index] for index in shots[:count]], []
    for index, setup, action in zip(shots, setups, action_captions(data, setups), strict=False):
        shot = Shot(data.camera(index), Motion(data.track(setup.window).positions, FPS), setup.aspect)
        references.append(Reference(setup, shot, data.stored_tags(index), action))
    return references


def action_captions(data: Dataset, setups: list[ShotSetup]) -> list[str]:
    """For each shot, a caption of what its actor does, or an empty one."""
    actions = defaultdict(list)
    for action in data.actions:
        actions[action.window.motion].append(action)
    return [_caption_of(setup.window, actions[setup.window.motion]) for setup in setups]


def _caption_of(window: Window, actions: list[Action]) -> str:
    def overlap(action: Action) -> float:
        starts, ends = np.sort([(each.start, each.start + each.frames) for each in (window, action.window)], axis=0).T
        return float((ends[0] - starts[1]) / (ends[1] - starts[0]))

    best = max(actions, key=overlap, default=None)
    return best.captions[0] if best and overlap(best) >= _SAME_ACTION else ""
