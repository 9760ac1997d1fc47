"""The search that films the corpus: many set-ups for a take are scored as planned, and the best few as solved.

It does not want the one cheapest shot, which would make every take alike. It draws a look in proportion to how common
that is in real shots times exp(−cost / `_TEMPERATURE`), and films it from its best side.
"""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from aesop.directing.open_timing import is_untimed, timed_like
from aesop.errors import AesopError
from aesop.geometry.arrays import Array, azimuth, midrange
from aesop.research.corpus.looks import Look, choices_of, draw_look
from aesop.research.corpus.shot_cost import ShotCost
from aesop.solving.bearings import front_of
from aesop.solving.filming import Filmed, film, plan_groups
from aesop.solving.groups import PhaseGroup, usual_size
from aesop.solving.take import Take

_LOOKS_FOR_A_TRY, _BEARINGS = 3, 24
_TEMPERATURE, _BEARING_TEMPERATURE = 0.15, 0.015


@dataclass(frozen=True, eq=False)
class Found:
    filmed: Filmed
    terms: dict[str, float]
    look: Look

    @property
    def cost(self) -> float:
        return sum(self.terms.values())


def search(take: Take, cost: ShotCost, rng: random.Random, tries: int, house: Sequence[Look] = ()) -> Found | None:
    """The best of `tries` solved set-ups, or None if none can be filmed. With a `house`, the look is one of those."""
    untimed, vigour = is_untimed(take), rng.uniform(0.88, 1.12)
    take = timed_like(take, cost.action_done) if untimed else take
    looks = [rng.choice(house)] if house else [draw_look(take.phases[0], rng) for _ in range(_LOOKS_FOR_A_TRY * tries)]
    chance = np.random.default_rng(rng.getrandbits(64))
    luck = _TEMPERATURE * chance.gumbel(size=len(looks))
    if house:
        front = front_of(PhaseGroup(take, take.phases), take.phases[0].subject)
        bearings, foreseen = [front + (looks[0].view or 0)], np.zeros(1)
    else:
        bearings, foreseen = _best_sides(take, cost, looks, chance)
    found = []
    for number in np.argsort(foreseen - luck)[:tries]:
        if tried := try_look(take, cost, looks[number], bearings[number], vigour, untimed):
            found.append((tried.cost - luck[number], number, tried))
    return min(found)[-1] if found else None


def try_look(take: Take, cost: ShotCost, look: Look, bearing: float, vigour: float, untimed: bool) -> Found | None:
    try:
        filmed = film(_looking(take, look, bearing, vigour))
    except AesopError:
        return None
    return Found(filmed, cost.terms(take, filmed, untimed), look)


def _looking(take: Take, look: Look, bearing: float, vigour: float) -> Take:
    """Shake is no part of a set-up, so it is left for later."""
    group = PhaseGroup(take, take.phases)
    phases = (
        replace(each, phase=replace(each.phase, shake=None), choices=choices_of(look, group, each, bearing, vigour))
        for each in take.phases
    )
    return replace(take, phases=tuple(phases))


def _best_sides(
    take: Take, cost: ShotCost, looks: list[Look], chance: np.random.Generator
) -> tuple[list[float], Array]:
    """For each look, a bearing and what its reading costs. One plan shows how the moves change view and size."""
    first, size, at = take.phases[0], take.phases[0].phase.framing.size, cost.legibility.samples
    plans = plan_groups(_looking(take, looks[0], 0.0, 1.0))
    places = np.concatenate([plan.course.position - plan.course.pivot for plan in plans])[at]
    turns, sizes = np.unwrap(azimuth(places)), np.concatenate([plan.course.size for plan in plans])[at]
    metres = np.outer([usual_size(size, look.size) for look in looks], sizes / midrange(sizes))
    ring = (np.arange(_BEARINGS) + chance.random()) * 2 * math.pi / _BEARINGS
    costs = cost.legibility.mean_cost(first.subject, (ring[:, None] + turns - midrange(turns))[:, None], metres)
    best = (costs - _BEARING_TEMPERATURE * chance.gumbel(size=costs.shape)).argmin(axis=0)
    return ring[best].tolist(), costs[best, np.arange(len(looks))]
