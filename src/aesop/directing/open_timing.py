"""The part of a shot in which a move is made, where the spec does not say."""

from dataclasses import replace

import numpy as np

from aesop.generation.human_features import LONGEST_CLIP
from aesop.geometry.arrays import Array
from aesop.geometry.body.motion import FPS
from aesop.solving.amounts import flies_by, ramped
from aesop.solving.take import Take, TimedPhase

_TENTHS = np.linspace(0, 1, 11)
_LEAST_SHARE, _LEAST_SLOW_SHARE, _LEAST_SECONDS = 0.5, 0.7, 2.0


def is_untimed(take: Take) -> bool:
    """Whether the take is one short phase whose moves have no time, pace or amount, and nothing to meet."""
    timed, *others = take.phases
    phase = timed.phase
    paced = any(move.amount or move.rate or move.speed in ("fast", "whip") for move in phase.moves) or flies_by(timed)
    stated = phase.start or phase.end or phase.during or phase.seconds or phase.easing or phase.drone
    bound = others or take.pins or take.lead_in or take.lead_out or timed.loops or phase.entrance or phase.exit
    fits = _LEAST_SECONDS < len(take.scene) / take.scene.fps <= LONGEST_CLIP / FPS
    return bool(phase.moves) and fits and not (paced or stated or bound)


def timed_like(take: Take, done: Array) -> Take:
    """An untimed take, with its moves made when a series that spans it evenly rises from 0 to 1."""
    (phase,), frames = take.phases, np.linspace(0, len(take.scene) - 1, len(done))
    slow = any(move.speed == "slow" for move in phase.phase.moves)
    least = max(_LEAST_SLOW_SHARE if slow else _LEAST_SHARE, _LEAST_SECONDS * take.scene.fps / len(take.scene))
    tried = [_within(phase, first, last) for first in _TENTHS for last in _TENTHS[::-1] if last - first > least - 1e-6]
    nearest = min(tried, key=lambda each: np.square(ramped(frames, each.window, each.ramps) - done).sum())
    return replace(take, phases=(replace(phase, window=nearest.window, ramps=nearest.ramps),))


def _within(phase: TimedPhase, first: float, last: float) -> TimedPhase:
    start, end = phase.window
    rise, fall = (min(share / (last - first), 0.5) for share in phase.ramps)
    return replace(phase, window=(start + first * (end - start), start + last * (end - start)), ramps=(rise, fall))
