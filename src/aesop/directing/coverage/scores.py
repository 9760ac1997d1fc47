"""What each set-up costs for each second of the scene: by the solver's rules, and by how well the action reads."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from aesop.directing.actors import Actors
from aesop.directing.coverage.candidates import ShotKind, courses
from aesop.directing.legibility import Legibility
from aesop.geometry.arrays import Array, azimuth, interpolate
from aesop.geometry.body import skeleton as sk
from aesop.solving.costs import SET_CLEARANCE, Poses, framing_costs
from aesop.solving.course import BEARING, Course
from aesop.solving.goals import SOLVED, Goals
from aesop.solving.routes import hidden_share
from aesop.solving.setups import widest_in_a_set
from aesop.spec.shot_spec import Framing

# Costs for a second.
_USUAL = {"medium": 0.15, "medium_full": 0.15, "full": 0.1, "wide": 0.6, "extreme_wide": 1.6}
_FRAMING, _HIDDEN, _LEGS_HIDDEN, _NEARER = 0.27, 8.0, 2.0, 0.35
_SOLVED_EASILY = 4.0  # of the solver's cost; a lazy camera that is wrong by less needs little correction


@dataclass(frozen=True, eq=False)
class Scores:
    """K set-ups at S samples."""

    kinds: list[ShotKind]
    kind_of: Array  # (K,) places in `kinds`
    times: Array  # (S,) seconds
    costs: Array  # (S, K) for a second
    bearings: Array  # (S, K)
    sides: Array  # (S, K) the sine of the angle from the line through the leading pair; one for a lone actor

    @cached_property
    def _totals(self) -> Array:
        steps = np.diff(self.times)[:, None] * (self.costs[1:] + self.costs[:-1]) / 2
        return np.vstack([np.zeros(len(self.kind_of)), steps.cumsum(axis=0)])

    def until(self, seconds: Array) -> Array:
        """(N, K) the cost of each set-up from the start to each of these times."""
        return interpolate(self._totals, np.interp(seconds, self.times, np.arange(len(self.times))))

    def sample(self, seconds: float) -> int:
        return round(seconds / self.times[-1] * (len(self.times) - 1))


def score(actors: Actors, kinds: list[ShotKind], aspect: float, turn: float) -> Scores:
    scorer = _Scorer(actors, aspect)
    made = list(courses(actors.scene, kinds, scorer.legibility.frames, aspect, turn))
    return Scores(
        kinds,
        np.repeat(np.arange(len(kinds)), [len(course.channels) for course in made]),
        scorer.times,
        np.vstack([scorer.cost(kind, course) for kind, course in zip(kinds, made, strict=True)]).T,
        np.vstack([course.channels[..., BEARING] for course in made]).T,
        np.vstack([scorer.sides(course) for course in made]).T,
    )


class _Scorer:
    """Every cost is (B, S), or broadcasts to that."""

    def __init__(self, actors: Actors, aspect: float) -> None:
        self.actors, self.aspect, self.pair = actors, aspect, actors.scene.leading_pair
        self.legibility = Legibility(actors)
        self.times, self.scene = self.legibility.times, self.legibility.scene

    def cost(self, kind: ShotKind, course: Course) -> Array:
        goals = self._goals(kind)
        first = Course(course.pivot, course.channels[0])
        poses = Poses(course, self.aspect)
        framing = sum(cost(poses) for cost in framing_costs(self.scene, first, goals, self.aspect))
        total = _USUAL.get(kind.size, 0) + _FRAMING * np.log1p(framing / _SOLVED_EASILY)
        legible = self.legibility.cost(kind.subject, course.channels[..., BEARING], kind.metres)
        return np.asarray(total + self._obstacles(kind, course, goals) + legible)

    def sides(self, course: Course) -> Array:
        if self.pair is None:
            return np.ones(course.channels.shape[:2])
        one, other = self.scene.joints[:, self.pair, sk.PELVIS].swapaxes(0, 1)
        return np.sin(azimuth(course.position - (one + other) / 2) - azimuth(other - one))

    def _goals(self, kind: ShotKind) -> Goals:
        count, numbers = len(self.times), np.arange(len(self.actors))
        free = np.zeros((count, SOLVED), dtype=bool)
        return Goals(
            watched=np.tile(np.isin(numbers, kind.subject.actors), (count, 1)),
            target=np.zeros(count, dtype=int),
            foreground=np.tile(numbers == kind.subject.over, (count, 1)),
            viewer=np.zeros((count, len(numbers)), dtype=bool),
            composed=np.ones((count, 2), dtype=bool),
            side=np.tile([-0.4, 0.4], (count, 1)),
            leads=np.zeros(count, dtype=bool),
            whole=np.full(count, float(kind.is_whole)),
            size=np.tile([-np.inf, np.inf], (count, 1)),
            view=np.zeros((count, 3)),
            rigid=free,
            held=free,
            tied=free.astype(int),
        )

    def _obstacles(self, kind: ShotKind, course: Course, goals: Goals) -> Array:
        """In a set the camera comes nearer on a wider lens, as far as the solver would."""
        lens, share = course.position, np.ones(1)
        if self.scene.set is not None:
            eyes = self.scene.eyes[:, kind.subject.actors].mean(axis=1)
            arms = lens - eyes
            room = 2 * SET_CLEARANCE / np.linalg.norm(arms, axis=-1)
            clear = self.scene.set.first_hit(eyes, lens + room[..., None] * arms) * (1 + room) - room
            least = course.half_frame / widest_in_a_set(Framing(size=kind.size), self.aspect)
            least = np.maximum(least * 1.25, 0.35 if kind.subject.over is None else 0.8)
            share = np.minimum(np.maximum(clear, least), 1)
            lens = eyes + share[..., None] * arms
        cost = _HIDDEN * hidden_share(self.scene, goals, lens, 0.04) - _NEARER * np.log(share) * 2
        return cost + _LEGS_HIDDEN * (kind.is_whole and self.scene.legs_hidden(lens, kind.subject.actors))
