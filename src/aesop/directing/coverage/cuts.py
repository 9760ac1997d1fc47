"""When a cut may come, and what a cut from one set-up to another costs."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from aesop.directing.actors import Actors
from aesop.directing.coverage.candidates import ShotKind
from aesop.directing.coverage.scores import Scores
from aesop.directing.legibility import SEEN_WHOLE, STEP, events_of
from aesop.errors import AesopError
from aesop.geometry.arrays import GROUND, Array, unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.events import EventKind
from aesop.solving.bearings import CLEAN_CUT, is_like_size
from aesop.spec.limits import MOST_BEATS
from aesop.spec.typed import Typed

USUAL_PACE = 3.0  # seconds, the median shot of feature films
SHORTEST_SHOT = 0.7  # seconds
FORBIDDEN = 1e3
_CUT_ON: tuple[EventKind, ...] = ("turn", "sit", "rise", "start", "stop", "crouch", "bow", "wave")
_ON_ACTION, _BEFORE_ACTION, _THROUGH_ACTION, _ON_THE_BAR, _LINE_UNCLEAR = -0.9, -0.5, 8.0, -0.5, 12.0
_SAME_KIND, _SAME_SIZE, _LIKE_SIZE, _LEAP_IN_SIZE, _REVERSE, _SAME_VIEW, _OPPOSITE_VIEW = 2, 1.2, 0.5, 0.8, -0.7, 2, 1.5
_NEAR_THE_LINE = 0.12  # a sine


@dataclass(frozen=True)
class Pacing(Typed):
    """`pace` is a typical shot's seconds. With `bpm`, cuts fall on beats that begin `first_beat` seconds in."""

    pace: Annotated[float, SHORTEST_SHOT, 120] = USUAL_PACE
    bpm: Annotated[float, 10, 400] | None = None
    first_beat: Annotated[float, 0, 900] = 0.0

    def __post_init__(self) -> None:
        try:
            super().__post_init__()
        except AesopError as error:  # users know the options, and not this class
            raise AesopError(str(error).removeprefix("Pacing.")) from None
        if self.first_beat and self.bpm is None:
            raise AesopError("a first beat needs a tempo: give bpm as well")


def shortest_shot(actors: Actors) -> int:
    """In frames. A list holds only so many shots."""
    return math.ceil(max(SHORTEST_SHOT * actors.fps, len(actors.scene) / MOST_BEATS) + 1e-9)


def cut_frames(actors: Actors, pacing: Pacing) -> tuple[Array, Array]:
    """The frames at which a shot may begin or end, from zero to the motion's length, and the cost of a cut at each."""
    fps, count, least = actors.fps, len(actors.scene), shortest_shot(actors)
    if pacing.first_beat >= actors.seconds:
        raise AesopError(f"the first beat is at {pacing.first_beat:g} s, and the motion ends at {actors.seconds:.2f} s")
    every = np.arange(pacing.first_beat, actors.seconds, 60 / pacing.bpm if pacing.bpm else min(STEP, pacing.pace / 8))
    frames, beats = np.unique(np.round(every * fps).astype(int), return_index=True)
    costs = _ON_THE_BAR * ((beats % 4 == 0) / 2 + (beats % 2 == 0) / 2) * bool(pacing.bpm)
    times, acting = frames / fps, np.zeros(len(frames))

    def between(start: float, end: float) -> slice:
        return slice(*np.searchsorted(times, [start, end]))

    for _, event in events_of(actors, _CUT_ON):  # a movement carries the eye across a cut
        acting[between(max(event.start, event.peak - 0.6), event.peak + 0.05)] = _ON_ACTION
    for _, event in events_of(actors, (*SEEN_WHOLE, "punch")):
        lead_in = between(event.start - 0.8, event.start - 0.3)
        acting[lead_in] = np.minimum(acting[lead_in], _BEFORE_ACTION)
        costs[between(event.start - 0.15, event.end + 0.2)] += _THROUGH_ACTION / (1 if event.kind in SEEN_WHOLE else 3)
    if pair := actors.scene.leading_pair:  # while two pass one another, their line has no side to keep
        at = np.clip(frames[:, None] + [-1, 0], 0, count - 1)
        points = np.stack([actors.scene.joints[:, :, sk.PELVIS], actors.scene.eyes], axis=2)
        lines = np.subtract(*points[:, pair].swapaxes(0, 1))[at] * GROUND
        costs += _LINE_UNCLEAR * (np.linalg.norm(unit(lines).mean(axis=(1, 2)), axis=-1) < 0.95)
    inside = (frames >= least) & (frames <= count - least)
    return np.concatenate([[0], frames[inside], [count]]), np.pad((costs + acting)[inside], 1)


class CutCosts:
    """A jump cut and a crossed line are forbidden. A change of size and of view is wanted, and so is a reverse."""

    def __init__(self, scores: Scores) -> None:
        self.scores, kinds = scores, scores.kinds
        self._usual = np.array([[_between(one, other) for other in kinds] for one in kinds])[:, scores.kind_of]
        alike = np.array([[is_like_size(one.metres, other.metres) for other in kinds] for one in kinds])
        self._same_view = np.where(alike, FORBIDDEN, _SAME_VIEW)[:, scores.kind_of]
        self._is_solo = all(kind.subject == kinds[0].subject for kind in kinds)

    def among(self, seconds: float) -> Array:
        """(K, K) from each set-up to each."""
        sample = self.scores.sample(seconds)
        return self.out_of(self.scores.kind_of, self.scores.bearings[sample], self.scores.sides[sample], seconds)

    def out_of(self, kinds: Array, bearings: Array, sides: Array, seconds: float) -> Array:
        """(N, K) from N shots, each given by its kind, its bearing and its side of the line, to each set-up."""
        sample = self.scores.sample(seconds)
        after, sides_after = self.scores.bearings[sample], self.scores.sides[sample]
        agreement = np.outer(np.cos(bearings), np.cos(after)) + np.outer(np.sin(bearings), np.sin(after))
        costs = self._usual[kinds] + self._same_view[kinds] * (agreement > math.cos(CLEAN_CUT))
        if self._is_solo:  # a lone actor should keep their direction on the screen
            return np.asarray(costs + _OPPOSITE_VIEW * (agreement < -0.3))
        crosses = np.outer(np.sign(sides), sides_after) < _NEAR_THE_LINE
        return np.asarray(costs + FORBIDDEN * (crosses | (np.abs(sides) < _NEAR_THE_LINE / 2)[:, None]))


def _between(one: ShotKind, other: ShotKind) -> float:
    if one == other:
        return _SAME_KIND
    singles = len(one.subject.actors) == len(other.subject.actors) == 1
    if singles and one.subject.actors != other.subject.actors:
        matched = one.size == other.size and (one.subject.over is None) == (other.subject.over is None)
        return _REVERSE * (1 if matched else 0.4)
    ratio = max(one.metres, other.metres) / min(one.metres, other.metres)
    return _SAME_SIZE * (ratio == 1) + _LIKE_SIZE * (ratio < 1.6) + _LEAP_IN_SIZE * (ratio > 8)
