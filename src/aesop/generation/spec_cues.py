"""What the camera flow is told at each token, beside the human latent: the whole spec, and where the actors are.

Of the performance it is told only the root's course, which the latent holds as steps. The rest it must read there.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, get_args

import numpy as np

from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import Array, ease, interpolate
from aesop.geometry.measures import AXES
from aesop.spec.shot_spec import Framing, Phase, Size

FAMILIAR = 4.0  # no cue in a corpus of 12 s clips goes much past this
_FRAMING_WORDS: dict[str, tuple[str, ...]] = {
    "size": get_args(Size),
    "view": ("front", "three_quarter", "side", "back"),
    "facing": ("left", "right"),
    "angle": ("eye", "high", "low", "overhead"),
    "dutch": ("left", "right"),
    "height": ("ground", "knee", "hip", "chest", "shoulder"),
    "lens": ("wide", "long"),
    "placement": ("left", "centre", "right", "lead_room"),
    "target": ("face", "hands", "feet"),
}
_FRAMING_NUMBERS = {
    "view": lambda degrees: degrees / 60 - 1.5,
    "angle": lambda degrees: degrees / 25,
    "dutch": lambda degrees: degrees / 15,
    "height": lambda metres: 2 * np.log((metres + 0.3) / 1.6),
    "distance": lambda metres: 1.5 * np.log((metres + 0.1) / 3.5),
    "lens": lambda millimetres: 1.5 * np.log(millimetres / 45),
}
_PHASE_WORDS = {
    "carry": ("locked", "swivel", "track"),
    "shake": ("light", "heavy"),
    "easing": ("linear", "in", "out"),
    "drone": (True,),
    "entrance": (True,),
    "exit": (True,),
}
_SPEEDS = ("slow", "fast", "whip")
_AMOUNT_UNITS = np.array([1, 1, 0.7, 0.3, 0.25, 0.35, 0.4, 1])  # of each of `AXES`


@dataclass(frozen=True)
class CuedPhase:
    """A phase with all that it inherits, and its lenses on the usual sensor. Times are shares of the take."""

    phase: Phase
    start: float = 0.0
    window: tuple[float, float] = (0.0, 1.0)  # in which its moves are made
    is_open: bool = False  # the flow may make them in any part of that window
    amounts: tuple[float, ...] = (0.0,) * len(AXES)  # unsigned metres, radians and log ratios, where they are stated
    of_a_group: bool = False

    @classmethod
    def from_dict(cls, row: dict[str, Any]) -> Self:
        return replace(cls(**row), phase=Phase.from_dict(row["phase"]))

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"phase": self.phase.to_dict()}

    @property
    def signs(self) -> list[int]:
        kinds = {"truck_right" if move.kind == "fly_by" else move.kind for move in self.phase.moves}
        return [(up in kinds) - (down in kinds) for down, up in AXES.values()]


def spec_cues(
    phases: Sequence[CuedPhase],
    track: ActorTrack,
    partner: Array | None,
    aspect: float,
    at: Array,
    progress: Array,
    take_seconds: float,
) -> Array:
    """(N, WIDTH) cues at the frames `at` of the track, which lie at `progress` through the take.

    `partner` is the ground path of the nearest other actor, as (K, 3) places that span the track evenly.
    """
    beside = np.zeros((len(at), 3))
    if partner is not None:
        apart = interpolate(partner, at * (len(partner) - 1) / max(len(track) - 1, 1)) - interpolate(track.path, at)
        beside = np.column_stack([np.arcsinh(track.to_local(apart)[:, ::2]), np.ones(len(at))])
    whole = [np.log(track.reach + 0.05), *np.arcsinh(track.to_local(track.travel)[::2]), 2 * np.log(aspect / 1.4)]
    tiled = np.tile([*whole, np.log(take_seconds / 5)], (len(at), 1))
    cues = [_phase_cues(phases, progress), interpolate(root_cues(track), at), beside, clock_cues(progress), tiled]
    return np.clip(np.hstack(cues), -FAMILIAR, FAMILIAR)


def root_cues(track: ActorTrack) -> Array:
    """(T, 6) where the actor is, how they go and where they face, in the track's axes."""
    place = track.to_local(track.path - track.centre)[:, ::2]
    velocity = np.gradient(place, axis=0) * track.fps if len(place) > 1 else np.zeros_like(place)
    return np.hstack([np.arcsinh(place), velocity / 2, track.to_local(track.facing)[:, ::2]])


def clock_cues(progress: Array) -> Array:
    """(N, 5) from (N,) shares of a time."""
    x = 2 * progress - 1
    return np.column_stack([x, np.cos(np.pi * x), np.sin(np.pi * x), np.cos(np.pi * x / 2), np.sin(np.pi * x / 2)])


def _phase_cues(phases: Sequence[CuedPhase], progress: Array) -> Array:
    now = np.maximum(np.searchsorted([each.start for each in phases], progress, "right") - 1, 0)
    signs = np.array([each.signs for each in phases])
    amounts = signs * np.array([each.amounts for each in phases]) / _AMOUNT_UNITS
    first, last = np.array([each.window for each in phases]).T
    length = np.maximum(last - first, 0.02)
    within = np.clip((progress[:, None] - first) / length, 0, 1)
    pace = (6 * within * (1 - within) / length)[np.arange(len(now)), now, None]  # in whole moves a take
    return np.hstack(
        [
            *(signs[now] < 0, signs[now] > 0, np.arcsinh(amounts[now])),
            *(signs[now] * np.arcsinh(pace), np.arcsinh(amounts[now] * pace), 2 * (ease(within) - 0.5) @ signs),
            np.array([_said(each, share, len(phases)) for each, share in zip(phases, length, strict=True)])[now],
        ]
    )


def _said(cued: CuedPhase, share: float, phases: int) -> list[float]:
    phase = cued.phase
    speeds, flies = {move.speed for move in phase.moves}, any(move.kind == "fly_by" for move in phase.moves)
    return [
        *(1, np.log(share), phases > 1, cued.is_open, cued.of_a_group, phase.framing.over is not None, flies),
        *(speed in speeds for speed in _SPEEDS),
        *(getattr(phase, name) == word for name, words in _PHASE_WORDS.items() for word in words),
        *_framing(phase.framing),
        *_framing(phase.to),
    ]


def _framing(framing: Framing) -> list[float]:
    cues: list[float] = [getattr(framing, name) == word for name, words in _FRAMING_WORDS.items() for word in words]
    for name, scaled in _FRAMING_NUMBERS.items():
        value = getattr(framing, name)
        cues += [1, scaled(value)] if isinstance(value, float) else [0, 0]
    return cues


PROMPT_WIDTH = 6 * len(AXES) + len(_said(CuedPhase(Phase()), 1, 1))  # the first cues; all zero means no prompt
WIDTH = PROMPT_WIDTH + 19
