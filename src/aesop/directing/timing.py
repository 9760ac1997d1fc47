"""Where the phases of a spec lie in the motion. A time that is not known is NaN."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from aesop.directing.actors import Actors
from aesop.directing.implied import is_a_hold
from aesop.directing.moments import SLACK, Note, moment_in_seconds
from aesop.directing.pacing import PhaseTime, StatedTimes, event_reach, paced, stated_length
from aesop.geometry.arrays import Array
from aesop.spec.shot_spec import Framing, Phase


def time_phases(phases: Sequence[Phase], actors: Actors, start: float, end: float, note: Note) -> list[PhaseTime]:
    """For a shot from `start` to `end`, in seconds of the motion."""
    stated = _stated_times(phases, actors, start, end, note)
    lengths = np.array([each.length for each in stated])
    inner = [_border(*pair) for pair in pairwise(zip(phases, stated, strict=True))]
    borders = np.array([start, *inner, end])
    # A border is on time if something that was stated puts it there.
    timed = [False, *(~np.isnan(inner) | ~np.isnan(lengths[:-1]) | ~np.isnan(lengths[1:])), False]
    borders = fill_borders(borders, lengths + np.nan_to_num([each.first for each in stated] - borders[:-1]))
    if (asked := np.nansum(lengths)) > end - start + SLACK:
        note(f"the times in the prompt add up to {asked:g} s, and the shot lasts {end - start:.1f} s")
        borders[:-1] = start + (borders[:-1] - start) * (end - start) / asked
    borders = np.maximum.accumulate(np.clip(borders, start, end))
    times = [
        paced(phase, each, tuple(borders[n : n + 2]), (timed[n], timed[n + 1]), (start, end))
        for n, (phase, each) in enumerate(zip(phases, stated, strict=True))
    ]
    for (earlier, before), (later, after) in pairwise(zip(phases, times, strict=True)):
        _meet(earlier, before, later, after)
    return times


def fill_borders(borders: Array, lengths: Array) -> Array:
    """(N + 1,) borders, of which the first and last are known: from the (N,) lengths that are, and otherwise evenly."""
    borders = borders.copy()
    for first, last in pairwise(np.flatnonzero(~np.isnan(borders))):
        own = lengths[first:last].copy()
        if (free := np.isnan(own)).any():
            own[free] = max(borders[last] - borders[first] - np.nansum(own), 0) / free.sum()
        borders[first + 1 : last] = borders[first] + np.cumsum(own)[:-1]
    return borders


def _stated_times(phases: Sequence[Phase], actors: Actors, start: float, end: float, note: Note) -> list[StatedTimes]:
    """Events are taken in turn, so that "as she kicks, then as she kicks" means two kicks."""
    stated: list[StatedTimes] = []
    after = -math.inf
    for earlier, phase in pairwise([Phase(), *phases]):
        times = []
        for moment in (phase.start, phase.during, phase.end):
            if moment is None:
                time = None
            elif moment == earlier.end and moment is not phase.end:  # "hold until she sits, then push in as she sits"
                time = stated[-1].last
            else:
                time = moment_in_seconds(moment, actors, start, end, after, note)
            times.append(math.nan if time is None else time)
            after = max(after, times[-1])
        first, peak, last = times
        length = stated_length(phase)
        stated.append(StatedTimes(last - length if math.isnan(first) else first, peak, last, length))
    return stated


def _border(one: tuple[Phase, StatedTimes], other: tuple[Phase, StatedTimes]) -> float:
    """Between two phases. A new framing begins on its event, and a move lies about its own."""
    (earlier, before), (later, after) = one, other
    holds = is_a_hold(later)
    begins = after.peak - event_reach(later, after) * (not holds)
    ends = before.peak + event_reach(earlier, before)
    if ends > begins and not holds:  # two events leave no room for both moves, which then share it
        begins = (before.peak + after.peak) / 2
    return next((time for time in (after.first, before.last, begins, ends) if not math.isnan(time)), math.nan)


def _meet(earlier: Phase, before: PhaseTime, later: Phase, after: PhaseTime) -> None:
    """Move the border between two phases, where a move that is on time needs a little of a hold's."""
    border = after.start
    if later.join != "cut" and later.framing == Framing():
        apart = before.last <= after.first
        if later.moves and (apart or not earlier.moves):
            border = min(border, after.first)
        if earlier.moves and (apart or not later.moves):
            border = max(border, before.last)
    before.end = after.start = border = max(border, before.start)
    before.last, after.first = min(before.last, border), max(after.first, border)
