"""A stream's plan for one prompt. It is made about actors who stand, and then carried along their real path."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from aesop.geometry import measures as m
from aesop.geometry.arrays import Array, back_and_forth, ease, wrap
from aesop.geometry.camera import Camera
from aesop.geometry.scene import Scene
from aesop.solving.assembly import shaken
from aesop.solving.course import AIM, BEARING, PLACE, Course
from aesop.solving.filming import planned_to_fit
from aesop.solving.goals import Goals, view_bounds
from aesop.solving.groups import PhaseGroup
from aesop.solving.joins import flowing_from
from aesop.solving.take import Take, TimedPhase
from aesop.spec.shot_spec import ShotSpec

_UNFORESEEN = 0.08  # of the weight of a view, since a turn that comes unannounced would swing the camera hard
_SHAKE_RISE = 0.35  # seconds


@dataclass(frozen=True, eq=False)
class StreamPlan:
    """Past its last frame the course holds, or goes on round if it ends in an orbit."""

    take: Take
    course: Course
    goals: Goals
    view: Array  # (T,) radians from what the bearing turns with, if it does
    shake: Array  # (T, 7)
    skipped: int = 0  # frames of the move that were played under an earlier intensity

    @classmethod
    def of(cls, take: Take) -> Self:
        *earlier, last = take.phases
        if _orbits(last):
            take = replace(take, phases=(*earlier, replace(last, ramps=(last.ramps[0], 0.0))))
        steady = tuple(replace(phase, choices=replace(phase.choices, shake=None)) for phase in take.phases)
        _, plans, course, goals = planned_to_fit(replace(take, phases=steady))
        # A static camera cannot know where the actor will go, so it turns rather than lose them.
        goals.composed[goals.rigid[:, AIM].all(axis=1)] = False
        goals.rigid[:, AIM], goals.tied[:] = False, 0
        goals.rigid[:, PLACE] &= take.scene.set is None or not follows(take.phases)
        shake = shaken(replace(take, lead_in=None), course).channels - course.channels
        return cls(take, course, goals, np.concatenate([plan.view for plan in plans]), shake)

    @property
    def intensity(self) -> float:
        return self.take.phases[0].intensity

    @property
    def follows(self) -> bool:
        return follows(self.take.phases)

    @property
    def orbits(self) -> bool:
        return _orbits(self.take.phases[-1])

    def path(self, paths: Array) -> Array:
        """(T, 3) the subject's, from every actor's."""
        return np.asarray(paths[:, self.take.phases[-1].last_subject.actors].mean(axis=1))

    def at_intensity(self, intensity: float, played: int, lead_in: Camera) -> Self:
        """The rest of the move at another intensity, from where the camera is."""
        whole = self.of(replace(self.take, phases=tuple(replace(p, intensity=intensity) for p in self.take.phases)))
        start = min(self.skipped + played, len(whole.course) - 2)
        course, rows, view = whole._frames(start, len(whole.course))
        course = flowing_from(course, lead_in, False, None, self.take.scene.fps)
        return type(self)(whole.take, course, whole.goals[rows], view, whole.shake, start)

    def window(self, played: int, scene: Scene, carried: Array, turned: float) -> tuple[Take, Course, Goals]:
        """What to solve for `scene`, with the course `carried` so far, and already `turned` by the solver."""
        course, rows, view = self._frames(played, len(scene))
        phase = next(
            phase for phase in self.take.phases if phase.span.stop > min(self.skipped + played, len(self.shake) - 1)
        )
        phase = replace(phase, span=slice(0, len(scene)))
        take, goals = replace(self.take, scene=scene, phases=(phase,), lead_in=None), self.goals[rows]
        bounds = view_bounds(PhaseGroup(take, [phase]), view)
        middle, bearing = bounds[0, :2].mean(), course.channels[0, BEARING] + turned
        goals.view[:, :2] = bounds[:, :2] + bearing + wrap(middle - bearing) - middle
        goals.view[:, 2] = bounds[:, 2] * (goals.view[:, 2] > 0) * _UNFORESEEN
        return take, Course(course.pivot + carried, course.channels), goals

    def shake_at(self, frames: Array, earlier: Array) -> Array:
        """(frames, 7), played back and forth, and growing out of the (7,) shake that came before."""
        own = self.shake[back_and_forth(frames, len(self.shake))]
        return np.asarray(earlier + (own - earlier) * ease(frames / (_SHAKE_RISE * self.take.scene.fps))[:, None])

    def _frames(self, start: int, count: int) -> tuple[Course, Array, Array]:
        """The course and the view from the frame `start`, and the planned frame that each is taken from."""
        wanted = start + np.arange(count)
        rows = np.minimum(wanted, len(self.course) - 1)
        onwards = (wanted - rows) * np.subtract(*self.course.channels[[-1, -2], BEARING]) * self.orbits
        course = self.course[rows]
        course.channels[:, BEARING] += onwards
        return course, rows, self.view[rows] + onwards


def follows(phases: Sequence[TimedPhase]) -> bool:
    """Since the path is unknown, a stream's camera goes along unless it is told to stand."""
    return any(phase.phase.carry not in ("locked", "swivel") for phase in phases)


def without_events(spec: ShotSpec) -> tuple[ShotSpec, list[str]]:
    """What a stream can play of a spec, and notes on the rest."""
    phases, notes = [], []
    for phase in spec.phases:
        for name in ("start", "end", "during"):
            if (moment := getattr(phase, name)) and moment.event:
                notes.append(f"“{moment.words or moment.event}” times nothing, since a stream cannot see it coming")
                phase = replace(phase, **{name: None})  # type: ignore[arg-type]
        if phase.entrance or phase.exit:
            notes.append("a stream cannot plan an entrance or an exit")
        phases.append(replace(phase, entrance=False, exit=False))
    return replace(spec, phases=tuple(phases)), notes


def _orbits(phase: TimedPhase) -> bool:
    return m.ARC in phase.moves and not phase.states(m.ARC)
