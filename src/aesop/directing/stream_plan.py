"""A stream's plan for one prompt. It is made about an actor who stands, and then carried along their real path."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from aesop.geometry import measures as m
from aesop.geometry.arrays import Array, ease
from aesop.geometry.camera import Camera
from aesop.solving.assembly import shaken
from aesop.solving.course import AIM, BEARING, Course
from aesop.solving.filming import plan_groups, planned_course
from aesop.solving.goals import Goals
from aesop.solving.joins import flowing_from
from aesop.solving.take import Take

_SHAKE_RISE = 0.35  # seconds


@dataclass(frozen=True, eq=False)
class StreamPlan:
    """Past its last frame the course holds, or goes on round if it ends in an orbit."""

    take: Take
    course: Course
    goals: Goals
    view: Array | None  # (T,) radians from the actor's heading, if the view turns with them
    shake: Array  # (T, 7)
    skipped: int = 0  # frames of the move that were played under an earlier intensity

    @classmethod
    def of(cls, take: Take) -> Self:
        last = take.phases[-1]
        if m.ARC in last.moves and not last.states(m.ARC):
            take = replace(take, phases=(*take.phases[:-1], replace(last, ramps=(last.ramps[0], 0.0))))
        steady = replace(take, phases=tuple(replace(p, choices=replace(p.choices, shake=None)) for p in take.phases))
        plans = plan_groups(steady)
        course, goals = planned_course(steady, plans)
        # A static camera cannot know where the actor will go, so it turns rather than lose them.
        goals.composed[goals.rigid[:, AIM].all(axis=1)] = False
        goals.rigid[:, AIM], goals.tied[:] = False, 0
        view = np.concatenate([plan.view for plan in plans]) if plans[-1].group.turning else None
        shake = shaken(replace(take, lead_in=None), course).channels - course.channels
        return cls(take, course, goals, view, shake)

    @property
    def follows(self) -> bool:
        return any(phase.phase.carry not in ("locked", "swivel") for phase in self.take.phases)

    @property
    def orbits(self) -> bool:
        return m.ARC in self.take.phases[-1].moves and not self.take.phases[-1].states(m.ARC)

    def at_intensity(self, intensity: float, played: int, lead_in: Camera) -> Self:
        """The rest of the move at another intensity, from where the camera is."""
        whole = self.of(replace(self.take, phases=tuple(replace(p, intensity=intensity) for p in self.take.phases)))
        rest = slice(min(self.skipped + played, len(whole.course) - 2), None)
        course = flowing_from(
            whole.course[rest] if not whole.orbits else whole.window(rest.start, len(whole.course))[0],
            lead_in,
            False,
            None,
            self.take.scene.fps,
        )
        rows = np.minimum(rest.start + np.arange(len(course)), len(whole.course) - 1)
        view = None if whole.view is None else whole.view[rows]
        return type(self)(whole.take, course, whole.goals[rows], view, whole.shake, rest.start)

    def window(self, start: int, frames: int) -> tuple[Course, Goals, Array | None]:
        """The course, goals and view of some frames, counted from the plan's first."""
        wanted = start + np.arange(frames)
        rows = np.minimum(wanted, len(self.course) - 1)
        course, onwards = self.course[rows], np.zeros(frames)
        if self.orbits:
            onwards = (wanted - rows) * np.subtract(*self.course.channels[[-1, -2], BEARING])
            course.channels[:, BEARING] += onwards
        return course, self.goals[rows], None if self.view is None else self.view[rows] + onwards

    def shake_at(self, frames: Array, earlier: Array) -> Array:
        """(frames, 7), played back and forth, and growing out of the (7,) shake that came before."""
        period = max(2 * len(self.shake) - 2, 1)
        own = self.shake[len(self.shake) - 1 - np.abs(frames % period - (len(self.shake) - 1))]
        return np.asarray(earlier + (own - earlier) * ease(frames / (_SHAKE_RISE * self.take.scene.fps))[:, None])
