"""From a take to its camera: plan each group of phases, join them, solve, go round obstacles, and check."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array, midrange, smooth
from aesop.geometry.camera import Camera
from aesop.solving.assembly import assemble, loosened, pinned, shaken
from aesop.solving.checks import SolvedTake
from aesop.solving.concessions import concessions
from aesop.solving.course import BEARING, Course
from aesop.solving.goals import Goals, goals_for
from aesop.solving.groups import phase_groups
from aesop.solving.joins import through_pins
from aesop.solving.obstacles import TOLERATED, around_obstacles, check_clear, fitted_to_the_set, out_of_bodies, touching
from aesop.solving.planning import PlannedGroup, plan_group
from aesop.solving.sizing import at_its_size
from aesop.solving.solver import solve
from aesop.solving.take import Take, TimedPhase

_FOCUS_SMOOTHING = 0.08  # seconds
_FOCUS_RANGE = (0.1, 1e4)  # metres
_FOCUS_ON_NOBODY = 5.0  # metres


@dataclass(frozen=True, eq=False)
class Filmed:
    camera: Camera
    focus: Array  # (T,) metres
    notes: Sequence[tuple[TimedPhase, str]] = ()  # what each phase asked for and did not get
    seen: bool = True  # the subject, in all but a few frames, and from outside every body
    solved: SolvedTake | None = None


def film(take: Take, proposal: Sequence[Camera] = ()) -> Filmed:
    """With a `proposal`, a camera for each phase, the solver corrects that instead of a course made from the spec."""
    tried: list[Filmed] = []
    refusal = None
    for concession, keeps_stated, notes in concessions(take):
        if not keeps_stated and any(filmed.seen for filmed in tried):
            break  # what was stated gives way only to the subject, the set and the actors
        try:
            filmed = _film(concession, proposal)
        except AesopError as error:
            refusal = refusal or error
            continue
        tried.append(replace(filmed, notes=[*notes, *filmed.notes]))
        if filmed.seen and not filmed.notes:
            break
    if not tried:
        raise refusal or AssertionError
    return min(tried, key=lambda filmed: (not filmed.seen, len(filmed.notes)))


def _film(take: Take, proposal: Sequence[Camera]) -> Filmed:
    take, plans, course, goals = planned_to_fit(take, proposal)
    course = around_obstacles(take, out_of_bodies(take, solve(take.scene, course, goals, take.aspect), goals), goals)
    if len(plans) == 1:
        course = at_its_size(SolvedTake(take, course, goals), plans[0]).course
    if take.pins:
        course = through_pins(course, take.pins, take.scene.fps, take.aspect, False, np.empty(0))
    result = SolvedTake(take, course, goals)
    check_clear(take, result.camera.position, result.hidden)
    seen = (result.lost | (result.hidden > 0)).mean() <= 1.5 * TOLERATED
    clear = not touching(take, result.camera.position, goals).any()
    return Filmed(result.camera, _focus(take, result.camera), result.unmet(plans), bool(seen and clear), result)


def film_raw(take: Take, proposal: Sequence[Camera]) -> Filmed:
    """The flow's own cameras, each from the start of a phase, only joined and bent to meet pins and kept frames."""
    camera = proposal[0]
    if len(proposal) > 1 or take.pins or take.lead_in or take.lead_out:
        camera = pinned(take, assemble(take, _as_courses(take, proposal))[0]).camera
    return Filmed(camera, _focus(take, camera))


def planned_to_fit(take: Take, proposal: Sequence[Camera] = ()) -> tuple[Take, list[PlannedGroup], Course, Goals]:
    """The take's plans, course and goals; planned a second time, from another place, if the set is in the way."""
    plans = plan_groups(take)
    course, goals = planned_course(take, plans, proposal)
    if (fitted := fitted_to_the_set(take, course, goals)).confinement == take.confinement:
        return take, plans, course, goals
    plans = plan_groups(fitted)
    return fitted, plans, *planned_course(fitted, plans, proposal)


def plan_groups(take: Take) -> list[PlannedGroup]:
    plans: list[PlannedGroup] = []
    for group in phase_groups(take):
        before = plans[-1].course[-1:].camera if plans else take.lead_in[-1:] if take.lead_in else None
        plans.append(plan_group(group, before))
    return plans


def planned_course(take: Take, plans: Sequence[PlannedGroup], proposal: Sequence[Camera] = ()) -> tuple[Course, Goals]:
    """What the solver starts from, and what it must achieve."""
    course, glides = assemble(take, _as_courses(take, proposal) if proposal else [plan.course for plan in plans])
    course = pinned(take, course if proposal else shaken(take, course))
    goals = Goals.joined([goals_for(plan) for plan in plans])
    for plan in plans:
        span = plan.group.span
        turns = np.median(course.channels[span, BEARING] - plan.course.channels[:, BEARING]) / (2 * np.pi)
        goals.view[span, :2] += 2 * np.pi * np.round(turns)
    if proposal:
        goals = replace(goals, composed=goals.composed & False, tied=goals.tied * 0)
    return course, loosened(take, course, goals, glides)


def _as_courses(take: Take, proposal: Sequence[Camera]) -> list[Course]:
    courses, start = [], 0
    for camera in proposal:
        subject = next(phase.subject for phase in take.phases if phase.span.stop > start)
        span = slice(start, start := start + len(camera))
        path = take.scene.paths[span, subject.actors[0]]
        stands = np.ptp(camera.position[:, ::2], axis=0).max() < np.ptp(path[:, ::2], axis=0).max() / 2
        pivot = (np.tile(midrange(path), (len(path), 1)) if stands else path) + np.array([0, 1.0, 0]) * np.median(
            take.scene.joints[span, subject.actors[0], 9, 1]
        )
        courses.append(Course.of(camera, pivot))
    return courses


def _focus(take: Take, camera: Camera) -> Array:
    """The depth of each phase's subject; between two subjects, of whichever is nearer to the middle of the frame."""
    depths = np.full(len(camera), _FOCUS_ON_NOBODY)
    for phase in take.phases:
        subjects = [
            each for each in dict.fromkeys((phase.subject, phase.last_subject)) if each.actors != (each.viewer,)
        ]
        if subjects:
            points = np.stack(
                [take.scene.points(each.actors, each.target, phase.span).mean(axis=1) for each in subjects], 1
            )
            screen, depth = camera[phase.span].project(points, take.aspect)
            nearer = np.abs(screen).max(axis=-1).argmin(axis=1)
            depths[phase.span] = np.abs(depth[np.arange(len(depth)), nearer])
    return np.clip(smooth(depths, _FOCUS_SMOOTHING * take.scene.fps), *_FOCUS_RANGE)
