"""The solver on a sliding window, for a motion whose future is unknown."""

from dataclasses import replace

import numpy as np

from aesop.geometry.arrays import Array, wrap
from aesop.geometry.body.spans import runs
from aesop.geometry.camera import Camera
from aesop.solving import splines
from aesop.solving.course import BEARING, PLACE, Course
from aesop.solving.goals import Goals
from aesop.solving.obstacles import is_obstructed
from aesop.solving.routes import collisions, find_route, hidden_share
from aesop.solving.solver import KNOT_SECONDS, Problem, minimise
from aesop.solving.take import Take

_SPANS, _FARTHER_SPANS = 6, 12  # between knots, in a window; going round something has to begin sooner
_SHARED = 3  # coefficients, which carry the correction's value, speed and acceleration into the next window
_STEPS = 4  # are enough, from the last window's answer
_PASSING_SECONDS = 0.7  # for which a set may hide the subject; dodging a passing pillar at short notice looks worse
_TETHER = 150.0  # the weight with which the camera is drawn to a route


def hop_frames(fps: float) -> int:
    """The frames of a window that are kept."""
    return max(1, int(KNOT_SECONDS * fps))


class SlidingSolver:
    """Each call solves `frames` frames, keeps the first `hop`, and expects the next to begin after those."""

    def __init__(self, fps: float, aspect: float, looks_farther: bool) -> None:
        self.hop, self._aspect = hop_frames(fps), aspect
        self.frames = self.hop * (_FARTHER_SPANS if looks_farther else _SPANS)
        self._coefficients: Array | None = None

    def restart(self) -> None:
        """From no correction, for a course that begins where the camera is."""
        if self._coefficients is not None:
            self._coefficients = np.zeros_like(self._coefficients)

    @property
    def bearing(self) -> float:
        """The correction to the bearing at the start of the next window."""
        return float(self._corrections(1)[0, BEARING])

    def __call__(self, take: Take, course: Course, goals: Goals, last: Camera | None) -> Course:
        """The kept frames, which follow the `last` ones. If all else fails, the camera stops short of the set."""
        expected, route = course.plus(self._corrections(1)), None
        if _needs_a_route(take, expected, goals):
            held = goals.held.copy()
            held[0, PLACE] = last is not None
            route = find_route(take, expected, replace(goals, held=held))
            goals.view[:, 2] = 0  # the route has weighed the view against what is in the way
        problem = Problem(take.scene, course, goals, self._aspect, self.hop)
        if route:
            problem.tether(route.anchors, np.full(len(course), _TETHER))
        start = self._coefficients
        self._coefficients = minimise(problem) if start is None else minimise(problem, start, _SHARED, _STEPS)
        solved = course[: self.hop].plus(self._corrections(self.hop))
        self._coefficients = np.vstack([self._coefficients[1:], self._coefficients[-1:]])
        if (
            last is None
            or not (colliding := collisions(take.scene, np.vstack([last.position[-1:], solved.position]))[1:]).any()
        ):
            return solved
        position = solved.position
        position[colliding.argmax() :] = position[colliding.argmax() - 1] if colliding.argmax() else last.position[-1]
        stopped = Course.at(solved.pivot, position, solved.angles, solved.half_frame)
        lag = stopped.channels[-1, PLACE] - solved.channels[-1, PLACE]
        lag[BEARING] = wrap(lag[BEARING])
        self._coefficients[:, PLACE] = self._corrections(1)[0, PLACE] + lag
        return stopped

    def _corrections(self, frames: int) -> Array:
        if self._coefficients is None:
            return np.zeros((frames, 7))
        return np.pad(splines.evaluate(self._coefficients, np.arange(frames) / self.hop), ((0, 0), (0, 1)))


def _needs_a_route(take: Take, course: Course, goals: Goals) -> bool:
    if take.scene.set is None:
        return is_obstructed(take, course, goals)
    position = course.position
    hidden = [span.stop - span.start for value, span in runs(hidden_share(take.scene, goals, position) > 0) if value]
    return max(hidden, default=0) > _PASSING_SECONDS * take.scene.fps or bool(collisions(take.scene, position).any())
