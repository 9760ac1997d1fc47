"""The cheapest sequence of set-ups and cuts, by dynamic programming."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from aesop.directing.coverage.cuts import FORBIDDEN, CutCosts
from aesop.directing.coverage.scores import Scores
from aesop.geometry.arrays import Array, interpolate

_OFF_PACE = 1.5  # for each second of the pace, times the squared log of a shot's length over it
_LONGEST = 4  # times the pace
_OPENING = {"wide": 0.0, "extreme_wide": 0.0, "full": 2.0}
_IN_FAVOUR, _CHANCE = -0.55, 0.12  # for a second
_VARIETY, _WITHIN = 3, 22.0  # so many sizes, and as many ways to see several actors, in so many seconds
_URGINGS = (0.8, 1.5, 2.5)  # what a missing sort gains for a second, each time that it is asked for again


@dataclass(frozen=True, eq=False)
class Edit:
    """`borders` are the frames at which shots begin, and the last one's end. `scores` include the seed's own tastes."""

    borders: list[int]
    setups: list[int]
    scores: Scores


def best_edit(
    scores: Scores, frames: Array, at_cuts: Array, fps: float, pace: float, least: int, rng: np.random.Generator
) -> Edit:
    """`frames` are where a cut may come, at the costs `at_cuts`, and a shot lasts `least` frames or more."""
    sizes = np.unique([kind.size for kind in scores.kinds], return_inverse=True)[1][scores.kind_of]
    edit = _cheapest(_with_tastes(scores, sizes, pace, rng), frames, at_cuts, fps, pace, least)
    # The group, a single and over a shoulder. These are worth less urging, since not every scene allows each.
    ways = np.array([(len(k.subject.actors) == 1) + (k.subject.over is not None) for k in scores.kinds])[scores.kind_of]
    for urging in _URGINGS:
        missing = np.maximum(_missing(edit, sizes, fps, pace), _missing(edit, ways, fps, pace) / 2)
        if not missing.any():
            break
        edit = _cheapest(replace(scores, costs=edit.scores.costs - urging * missing), frames, at_cuts, fps, pace, least)
    return edit


def _with_tastes(scores: Scores, sizes: Array, pace: float, rng: np.random.Generator) -> Scores:
    """Each size in turn is in favour for about a shot, and chance tells like set-ups apart."""
    turns, count = scores.times / pace + rng.random(), sizes.max() + 1
    order = np.concatenate([rng.permutation(count) for _ in range(2 + int(turns[-1] / count))])
    costs = scores.costs + _IN_FAVOUR * (order[turns.astype(int), None] == sizes)
    for groups in (scores.kind_of, np.arange(len(sizes))):
        costs += interpolate(rng.normal(0, _CHANCE, (2 + int(turns[-1]), groups.max() + 1)), turns)[:, groups]
    return replace(scores, costs=costs)


def _missing(edit: Edit, sorts: Array, fps: float, pace: float) -> Array:
    """(S, K) set-ups of other `sorts`, for a shot's length where they cost least, in each stretch that has too few."""
    times, borders, used = edit.scores.times, np.array(edit.borders) / fps, sorts[edit.setups]
    missing, first, wanted = np.zeros(edit.scores.costs.shape), 0, min(_VARIETY, len(set(sorts)))
    while first < len(used) and (not first or borders[first] + _WITHIN <= borders[-1]):
        last = min(int(np.searchsorted(borders, borders[first] + _WITHIN)), len(used))
        if last - first > wanted > len(set(used[first:last])):
            starts = np.arange(borders[first + 1], max(borders[last] - pace, borders[first + 1]) + 1e-6, pace / 4)
            spent = edit.scores.until(starts + pace) - edit.scores.until(starts)
            others = ~np.isin(sorts, used[first:last])
            start = starts[(np.where(others, spent, np.inf).min(axis=1) - spent.min(axis=1)).argmin()]
            missing[(times >= start) & (times <= start + pace)] = others
            first = max(int(np.searchsorted(borders, start)), first + 1)
        else:
            first += 1
    return missing


def _cheapest(scores: Scores, frames: Array, at_cuts: Array, fps: float, pace: float, least: int) -> Edit:
    times, cuts, every = frames / fps, CutCosts(scores), np.arange(len(scores.kind_of))
    spent, everyone = scores.until(times), max(len(kind.subject.actors) for kind in scores.kinds)
    opening = [_OPENING.get(k.size, FORBIDDEN) + FORBIDDEN * (len(k.subject.actors) < everyone) for k in scores.kinds]
    # For a shot of each set-up that begins at each frame: the least cost so far, less what it would have spent by then.
    entering = np.full(spent.shape, np.inf)
    entering[0] = np.array(opening)[scores.kind_of]
    began, follows = np.zeros((2, *spent.shape), dtype=int)
    for end in range(1, len(frames)):
        stop = max(int(np.searchsorted(frames, frames[end] - least, "right")), 1)
        first = min(int(np.searchsorted(times, times[end] - _LONGEST * pace)), stop - 1)
        off_pace = _OFF_PACE * (pace + 1) * np.log((times[end] - times[first:stop]) / pace) ** 2
        options = entering[first:stop] + off_pace[:, None]
        began[end] = first + (best := options.argmin(axis=0))
        ending = options[best, every] + spent[end]
        options = ending[:, None] + cuts.among(times[end])
        follows[end] = options.argmin(axis=0)
        entering[end] = options[follows[end], every] + at_cuts[end] - spent[end]
    ends, setups = [len(frames) - 1], [int(ending.argmin())]
    while start := int(began[ends[-1], setups[-1]]):
        ends.append(start)
        setups.append(int(follows[start, setups[-1]]))
    return Edit([0, *frames[ends[::-1]].tolist()], setups[::-1], scores)


def shot_spans(edit: Edit) -> list[slice]:
    return [slice(start, stop) for start, stop in pairwise(edit.borders)]
