"""The solver on a sliding window, for a motion whose future is unknown."""

import numpy as np

from aesop.geometry.scene import Scene
from aesop.solving import splines
from aesop.solving.course import Course
from aesop.solving.goals import Goals
from aesop.solving.solver import KNOT_SECONDS, Problem, minimise

_SPANS = 6  # between knots, in a window
_SHARED = 3  # coefficients, which carry the correction's value, speed and acceleration into the next window
_STEPS = 4  # are enough, from the last window's answer


class SlidingSolver:
    """Each call solves `frames` frames, keeps the first `hop`, and expects the next to begin after those."""

    def __init__(self, fps: float, aspect: float) -> None:
        self.hop = max(1, int(KNOT_SECONDS * fps))
        self.frames, self._aspect = _SPANS * self.hop, aspect
        self._coefficients: np.ndarray | None = None

    def restart(self) -> None:
        """From no correction, for a course that begins where the camera is."""
        if self._coefficients is not None:
            self._coefficients = np.zeros_like(self._coefficients)

    @property
    def correction(self) -> np.ndarray:
        """(7,) at the start of the next window."""
        if self._coefficients is None:
            return np.zeros(7)
        return np.pad(splines.evaluate(self._coefficients, np.zeros(1))[0], (0, 1))

    def __call__(self, scene: Scene, course: Course, goals: Goals) -> Course:
        problem = Problem(scene, course, goals, self._aspect, self.hop)
        if self._coefficients is None:
            solved = minimise(problem)
        else:
            solved = minimise(problem, self._coefficients, _SHARED, _STEPS)
        self._coefficients = np.vstack([solved[1:], solved[-1:]])
        return course[: self.hop].plus(
            np.pad(splines.evaluate(solved, np.arange(self.hop) / self.hop), ((0, 0), (0, 1)))
        )
