"""What each set-up costs for each second of the scene: by the solver's rules, and by how well the action reads."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from aesop.directing.actors import Actors
from aesop.directing.coverage.candidates import ShotKind, courses, leading_pair
from aesop.geometry.arrays import GROUND, Array, azimuth, interpolate, smooth, unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.contact import ANKLES
from aesop.geometry.body.events import Event, EventKind
from aesop.geometry.body.kinematics import WRISTS
from aesop.solving.costs import SET_CLEARANCE, Poses, framing_costs
from aesop.solving.course import BEARING, Course
from aesop.solving.goals import SOLVED, Goals
from aesop.solving.routes import hidden_share
from aesop.solving.setups import widest_in_a_set
from aesop.spec.shot_spec import Framing

STEP = 0.2  # seconds between samples
SEEN_WHOLE: tuple[EventKind, ...] = ("kick", "jump", "fall")
_LIMBS: dict[EventKind, list[int]] = {"kick": ANKLES, "punch": WRISTS}
_AROUND_AN_EVENT = 0.2  # seconds
# Costs for a second.
_USUAL = {"medium": 0.15, "medium_full": 0.15, "full": 0.1, "wide": 0.6, "extreme_wide": 1.6}
_FRAMING, _HIDDEN, _NEARER = 0.27, 8.0, 0.35
_FACE_AWAY, _OFF_SQUARE, _ON_THE_LINE = 1.6, 1.5, 2.5
_NOT_WHOLE, _BLOW_UNSEEN, _END_ON = 40.0, 4.0, 2.5
_FEET_UNSEEN, _HANDS_UNSEEN, _STILL_AND_FAR, _LISTENING, _OTHER_CUT_OFF = 0.5, 0.25, 0.3, 0.45, 0.45
_CIRCLING = 1.0  # over a shoulder, for each radian a second that the two go round one another
_SHOULDER_APART = ([0.3, 0.6, 2.2, 4], [3, 0, 0, 3])  # by the metres between the two
_SOLVED_EASILY = 4.0  # of the solver's cost; a lazy camera that is wrong by less needs little correction
_LIVELY = 1.0  # m/s of a hand or a foot about the pelvis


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


def events_of(actors: Actors, kinds: tuple[EventKind, ...]) -> Iterator[tuple[int, Event]]:
    for actor in range(len(actors)):
        yield from ((actor, event) for kind in kinds for event in actors.events(kind, [actor]))


def score(actors: Actors, kinds: list[ShotKind], aspect: float, turn: float) -> Scores:
    times = np.linspace(0, actors.seconds, 2 + int(actors.seconds / STEP))
    scorer = _Scorer(actors, times, aspect)
    made = list(courses(actors.scene, kinds, scorer.frames, aspect, turn))
    return Scores(
        kinds,
        np.repeat(np.arange(len(kinds)), [len(course.channels) for course in made]),
        times,
        np.vstack([scorer.cost(kind, course) for kind, course in zip(kinds, made, strict=True)]).T,
        np.vstack([course.channels[..., BEARING] for course in made]).T,
        np.vstack([scorer.sides(course) for course in made]).T,
    )


class _Scorer:
    """Every cost is (B, S), or broadcasts to that."""

    def __init__(self, actors: Actors, times: Array, aspect: float) -> None:
        self.actors, self.times, self.aspect, self.frames = actors, times, aspect, times * actors.fps
        self.scene, self.pair = actors.scene.sampled(self.frames), leading_pair(actors.scene)
        limbs = actors.scene.joints[:, :, [WRISTS, ANKLES]] - actors.scene.joints[:, :, None, None, sk.PELVIS]
        speeds = np.linalg.norm(np.diff(limbs, axis=0, append=limbs[-1:]), axis=-1).mean(axis=-1) * actors.fps
        speeds = smooth(speeds / actors.scene.scales[:, None], 0.5 * actors.fps, keep_ends=False)
        self.hands, self.feet = np.minimum(interpolate(speeds, self.frames) / _LIVELY, 1.5).transpose(2, 0, 1)

    def cost(self, kind: ShotKind, course: Course) -> Array:
        goals = self._goals(kind)
        first = Course(course.pivot, course.channels[0])
        poses = Poses(course, self.aspect)
        framing = sum(cost(poses) for cost in framing_costs(self.scene, first, goals, self.aspect))
        total = _USUAL.get(kind.size, 0) + _FRAMING * np.log1p(framing / _SOLVED_EASILY)
        for part in (self._obstacles(kind, course, goals), self._faces(kind, course), self._action(kind, course)):
            total = total + part
        return np.asarray(total + self._interest(kind))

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
        return _HIDDEN * hidden_share(self.scene, goals, lens, 0.04) - _NEARER * np.log(share) * 2

    def _faces(self, kind: ShotKind, course: Course) -> Array:
        """A face should show, the more the closer the shot; a pair from the side, and one of them from off the line."""
        actors, bearings = list(kind.subject.actors), course.channels[..., BEARING]
        off = bearings[..., None] - azimuth(self.scene.gaze[:, actors])
        away = np.maximum(0.72 - np.cos(off), 0).mean(axis=-1) + 0.5 * np.maximum(np.cos(off) - 0.94, 0).mean(axis=-1)
        cost = _FACE_AWAY * away / max(kind.metres, 1) ** 0.7
        if self.pair is None or kind.subject.over is not None:
            return np.asarray(cost)
        across = np.abs(np.sin(bearings - azimuth(np.subtract(*self.scene.eyes[:, self.pair].swapaxes(0, 1)))))
        if len(actors) > 1:
            return np.asarray(cost + _OFF_SQUARE * np.maximum(0.85 - across, 0) * 2)
        return np.asarray(cost + _ON_THE_LINE * np.maximum(0.45 - across, 0) * 2)

    def _action(self, kind: ShotKind, course: Course) -> Array:
        """Kicks, jumps and falls must be seen whole, and a blow reads best from beside it."""
        cost = np.zeros(course.channels.shape[:2])
        for actor, event in events_of(self.actors, (*SEEN_WHOLE, "punch")):
            during = slice(*np.searchsorted(self.times, [event.start - _AROUND_AN_EVENT, event.end + _AROUND_AN_EVENT]))
            is_shown = actor in kind.subject.actors
            if event.kind in SEEN_WHOLE:
                cost[:, during] += _NOT_WHOLE * (not (is_shown and kind.is_whole))
            else:
                cost[:, during] += _BLOW_UNSEEN * (not (is_shown or actor == kind.subject.over) or kind.metres < 1)
            if is_shown and event.kind in _LIMBS:
                joints = self.actors.scene.joints[round(event.peak * self.actors.fps), actor]
                reach = joints[_LIMBS[event.kind]] - joints[sk.PELVIS]
                limb = reach[:, 1] if event.kind == "kick" else np.linalg.norm(reach * GROUND, axis=1)
                along = np.cos(course.channels[:, during, BEARING] - azimuth(unit(reach[limb.argmax()])))
                cost[:, during] += _END_ON * (along - 0.25) ** 2
        return cost

    def _interest(self, kind: ShotKind) -> Array:
        """(S,) Busy limbs belong in the frame, stillness invites a closer look, and who moves most is the subject."""
        actors, over = list(kind.subject.actors), kind.subject.over
        hands, feet = self.hands[:, actors].max(axis=1), self.feet[:, actors].max(axis=1)
        cost = _FEET_UNSEEN * feet * (not kind.is_whole) + _HANDS_UNSEEN * hands * (kind.metres < 1)
        cost += _STILL_AND_FAR * kind.is_whole * np.maximum(1 - 2 * np.maximum(hands, feet), 0)
        if len(actors) < len(self.actors):
            busy = self.hands + self.feet + 0.05
            cost += _LISTENING * (1 - busy[:, actors[0]] / busy.max(axis=1))
            gaps = np.linalg.norm(np.delete(self.scene.eyes - self.scene.eyes[:, actors], actors, 1) * GROUND, axis=-1)
            if over is None:  # a single of somebody in another's arms is no single
                cost += _OTHER_CUT_OFF * kind.metres * np.clip(2 - gaps.min(axis=1) / (0.45 * kind.metres), 0, 2)
            else:  # nor is there a shoulder to look over from so near, or from across the room
                line = (self.scene.eyes[:, over] - self.scene.eyes[:, actors[0]]) * GROUND
                cost += np.interp(np.linalg.norm(line, axis=1) / self.scene.scales[over], *_SHOULDER_APART)
                cost += _CIRCLING * np.abs(np.gradient(np.unwrap(azimuth(line)), self.times))
        return np.asarray(cost)
