"""The solver: the smallest smooth correction to a course that meets the costs.

The correction is a cubic B-spline in each channel, found by Gauss–Newton steps. A penalty on the absolute value of its
speed makes the camera hold still until it must move, and since all frames are solved together, it moves in good time.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.scene import Scene
from aesop.solving import splines
from aesop.solving.costs import Cost, Poses, clearance, framing_costs
from aesop.solving.course import DISTANCE, HEIGHT, Course
from aesop.solving.goals import SOLVED, Goals

KNOT_SECONDS = 0.2
_STEPS = 10
_FREE_STEPS = 4  # before the ties are drawn tight
_NUDGE = 1e-5  # of a finite difference, in each channel's unit
_LONGEST_STEP = np.array([0.8, 0.5, 0.5, 4, 4, 0.5])
# Penalties for each second, on corrections in these units: radians, distances twice, half frames twice, a log.
_STAY = np.array([0.3, 1.5, 6.0, 0.02, 0.05, 1.2])  # the square of the correction
_HOLD = np.array([1.0, 12.0, 12.0, 0.25, 0.25, 0.3])  # its absolute speed
_ACCELERATION = np.array([3.0, 20.0, 20.0, 0.02, 0.016, 0.1])
_JERK = np.array([1.0, 4.0, 4.0, 4e-4, 2e-4, 0.01])
_RIGID, _HELD, _TIGHT_TIE, _LOOSE_TIE = 1e9, 1e7, 1e6, 150.0
_STILL = 0.012  # a correction that is slower than this, for each second, is made exactly still
_SETTLED = 2e-3
_NO_COST = 2e-3  # for each second


class Problem:
    """A course and its goals at evenly spaced samples, `splines.SAMPLES` to a knot."""

    def __init__(
        self, scene: Scene, course: Course, goals: Goals, aspect: float, knot_frames: int | None = None
    ) -> None:
        """By default the knots are spaced so that the last sample is the last frame."""
        self.frames, self.aspect = len(course), aspect
        if knot_frames:
            self.spans = len(course) // knot_frames
            self.at = np.minimum(
                np.arange(self.spans * splines.SAMPLES) * knot_frames / splines.SAMPLES, len(course) - 1
            )
        else:
            self.spans = max(1, math.ceil((len(course) - 1) / scene.fps / KNOT_SECONDS))
            self.at = np.linspace(0, len(course) - 1, self.spans * splines.SAMPLES)
        self.scene, self.course = scene.sampled(self.at), course.sampled(self.at)
        self.goals = goals[np.round(self.at).astype(int)]
        self.seconds = KNOT_SECONDS / splines.SAMPLES  # of a sample
        # What is held or tied at one frame must not fall between two samples.
        nearest = np.rint(np.arange(len(course)) * (len(self.at) - 1) / max(len(course) - 1, 1)).astype(int)
        for name in ("held", "tied"):
            frames, channels = np.nonzero(marks := getattr(goals, name))
            getattr(self.goals, name)[nearest[frames], channels] = marks[frames, channels]
        reach = np.hypot(*self.course.channels[:, [DISTANCE, HEIGHT]].T)
        one, half_frame = np.ones(len(reach)), self.course.half_frame
        self.units = np.stack([one, reach, reach, half_frame, half_frame, one], axis=1)
        self.costs = framing_costs(self.scene, self.course, self.goals, aspect)

    def poses(self, corrections: Array) -> Poses:
        """Of the course with (B, S, SOLVED) corrections."""
        channels = np.repeat(self.course.channels[None], len(corrections), axis=0)
        channels[..., :SOLVED] += corrections
        return Poses(Course(self.course.pivot, channels), self.aspect)

    def costs_at(self, correction: Array) -> list[Cost]:
        return [*self.costs, clearance(self.scene, self.goals, self.poses(correction[None]).course.position[0])]

    def corrections(self, coefficients: Array) -> Array:
        """(T, 7) at the frames of the course."""
        knots = np.linspace(0, self.spans - 1 / splines.SAMPLES, self.frames)
        corrections = splines.evaluate(coefficients, knots)
        still = np.ptp(corrections, axis=0) < 1e-4 * self.units.min(axis=0)
        corrections = np.where(still, corrections.mean(axis=0), corrections)
        return np.pad(np.where(np.abs(corrections).max(axis=0) < 1e-5, 0, corrections), ((0, 0), (0, 1)))


def solve(
    scene: Scene, course: Course, goals: Goals, aspect: float, more: Callable[[Array], Sequence[Cost]] = lambda _: ()
) -> Course:
    """`more` gives further costs, at the fractional frames that it is called with."""
    problem = Problem(scene, course, goals, aspect)
    problem.costs += more(problem.at)
    return course.plus(problem.corrections(minimise(problem)))


def minimise(problem: Problem, start: Array | None = None, fixed: int = 0, steps: int = _STEPS) -> Array:
    """The correction's (K, SOLVED) coefficients. Those from `start` are the first guess, and `fixed` of them stay."""
    goals, units, count = problem.goals, problem.units, problem.spans + 3
    coefficients = np.zeros((count, SOLVED)) if start is None else start
    knots = np.arange(len(units)) / splines.SAMPLES
    at_knots = np.clip((np.arange(count) - 1) * splines.SAMPLES, 0, len(units) - 1)
    scale = units[at_knots] ** -2
    # A step between two coefficients moves the curve for three knots.
    rigid = np.pad(goals.rigid.reshape(-1, splines.SAMPLES, SOLVED).any(axis=1), ((2, 2), (0, 0)), "edge")
    rigid = rigid[:-2] | rigid[1:-1] | rigid[2:]
    anchors, anchoring = coefficients.copy(), np.where(np.arange(count)[:, None] < fixed, _RIGID, 0) * scale
    penalties = {
        0: anchoring,
        2: _ACCELERATION * scale[1:-1] / KNOT_SECONDS**3,
        3: _JERK * scale[1:-2] / KNOT_SECONDS**5,
    }
    nudges = np.concatenate([np.zeros((1, SOLVED)), _NUDGE * np.eye(SOLVED)])[:, None] * units
    stay = np.where(goals.held, _HELD, _STAY * problem.seconds) / units**2
    stiffness: dict[int, Array] = {}

    step = 0
    while True:
        correction = splines.evaluate(coefficients, knots)
        costs, poses = problem.costs_at(correction), problem.poses(correction + nudges)
        values = np.concatenate([cost.measure(poses) for cost in costs], axis=-1)
        ends = np.cumsum([cost.weight.shape[1] for cost in costs])[:-1]
        excess = np.hstack([cost.excess(v) for cost, v in zip(costs, np.split(values[0], ends, axis=1), strict=True)])
        weight = problem.seconds * np.hstack([cost.weight for cost in costs])
        if step == 0 and start is None and (weight * excess**2).sum() < _NO_COST * problem.seconds * len(units):
            return coefficients
        # A bound that was crossed lately still damps the step, so that the solver does not swing back over it.
        stiffness[0] = np.maximum(weight * (excess != 0), 0.25 * stiffness.get(0, 0))
        slopes = (values[1:] - values[0]).transpose(1, 0, 2) / (_NUDGE * units[..., None])
        curvature = (slopes * stiffness[0][:, None]) @ slopes.swapaxes(1, 2)
        pull = (curvature @ correction[..., None] - slopes @ (weight * excess)[..., None])[..., 0]
        ties, middles = _ties(goals.tied, correction, step >= _FREE_STEPS or start is not None)
        np.einsum("scc->sc", curvature)[...] += stay + ties / units**2
        pull += ties / units**2 * middles

        speeds = np.abs(np.diff(coefficients, axis=0)) / units[at_knots[1:]] / KNOT_SECONDS
        last = step == steps - 1
        holding = (
            _HOLD
            / 2
            / np.maximum(speeds, max(0.6 * 0.45**step, _STILL / 3) if start is None else _STILL)
            / KNOT_SECONDS
        )
        penalties[1] = np.where(rigid, _RIGID, np.where(last & (speeds < _STILL), _RIGID / 1e3, holding)) * scale[1:]
        change = splines.fit(curvature, pull, penalties, anchors) - coefficients
        size = np.abs(change / units[at_knots]).max(axis=0)
        coefficients = coefficients + change / max(1, (size / _LONGEST_STEP).max())
        if last:
            return coefficients
        step = steps - 1 if size.max() < _SETTLED and step > _FREE_STEPS else step + 1


def _ties(tied: Array, correction: Array, tight: bool) -> tuple[Array, Array]:
    """(S, SOLVED) each: the weight with which a correction is drawn to the mean of those it is tied to, and that mean."""
    weights, middles = np.zeros((2, *tied.shape))
    if tight and tied.any():
        samples, channels = np.nonzero(tied)
        numbers = tied[samples, channels]
        group = np.unique(numbers * SOLVED + channels, return_inverse=True)[1]
        middles[samples, channels] = (np.bincount(group, correction[samples, channels]) / np.bincount(group))[group]
        weights[samples, channels] = np.where(numbers > 0, _TIGHT_TIE, _LOOSE_TIE)
    return weights, middles
