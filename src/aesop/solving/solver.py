"""The solver: the smallest smooth correction to a course that meets the costs.

The correction is a cubic B-spline in each channel, found by Gauss–Newton steps. A penalty on the absolute value of its
speed makes the camera hold still until it must move, and since all frames are solved together, it moves in good time.
"""

import math

import numpy as np

from aesop.geometry.arrays import Array, interpolate
from aesop.geometry.scene import Scene
from aesop.solving import splines
from aesop.solving.costs import Poses, clearance, framing_costs, tether
from aesop.solving.course import DISTANCE, HEIGHT, Course
from aesop.solving.goals import SOLVED, Goals

KNOT_SECONDS = 0.2
_STEPS = 8
_HALVINGS = 3
_DAMPING = 0.25
_FREE_STEPS = 4  # before the ties are drawn tight
_NUDGE = 1e-5  # of a finite difference, in each channel's unit
_LONGEST_STEP = np.array([1.5, 0.4, 0.4, 6, 6, 0.5])  # in those units, and then in radians
_LONGEST_TURN = np.array([np.inf, np.inf, np.inf, 0.5, 0.5, np.inf])
# Penalties for each second, on corrections in these units: radians, distances twice, half frames twice, a log.
_STAY = np.array([0.3, 1.5, 6.0, 0.02, 0.05, 1.2])  # the square of the correction
_HOLD = np.array([1.0, 12.0, 12.0, 0.25, 0.25, 0.3])  # its absolute speed
_ACCELERATION = np.array([3.0, 20.0, 20.0, 0.02, 0.016, 0.1])
_JERK = np.array([1.0, 4.0, 4.0, 4e-4, 2e-4, 0.01])
_RIGID, _HELD, _TIGHT_TIE, _LOOSE_TIE = 1e9, 1e7, 1e6, 150.0
_STILL = 0.012  # a correction that is slower than this, for each second, is made exactly still
_SETTLED = 1e6
_FIRST_SPEED, _ANNEALING = 0.5, 0.36
_NO_COST, _HARMLESS = 2e-3, 1.5  # for each second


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
        self.nudges = np.vstack([np.zeros(SOLVED), _NUDGE * np.eye(SOLVED)])[:, None] * self.units
        self.costs = framing_costs(self.scene, self.course, self.goals, aspect)

    def poses(self, corrections: Array) -> Poses:
        """Of the course with (B, S, SOLVED) corrections."""
        channels = np.repeat(self.course.channels[None], len(corrections), axis=0)
        channels[..., :SOLVED] += corrections
        return Poses(Course(self.course.pivot, channels), self.aspect)

    def tether(self, places: Array, weight: Array) -> None:
        self.costs.append(tether(interpolate(places, self.at), interpolate(weight, self.at)))

    def corrections(self, coefficients: Array) -> Array:
        """(T, 7) at the frames of the course."""
        knots = np.linspace(0, self.spans - 1 / splines.SAMPLES, self.frames)
        corrections = splines.evaluate(coefficients, knots)
        still = np.ptp(corrections, axis=0) < 1e-4 * self.units.min(axis=0)
        corrections = np.where(still, corrections.mean(axis=0), corrections)
        return np.pad(np.where(np.abs(corrections).max(axis=0) < 1e-5, 0, corrections), ((0, 0), (0, 1)))


def solve(
    scene: Scene, course: Course, goals: Goals, aspect: float, tethers: tuple[Array, Array] | None = None
) -> Course:
    """`tethers` are (T, 3) places that the camera is drawn to, and the (T,) weight with which it is."""
    problem = Problem(scene, course, goals, aspect)
    if tethers and tethers[1].any():
        problem.tether(*tethers)
    return course.plus(problem.corrections(minimise(problem)))


def minimise(problem: Problem, start: Array | None = None, fixed: int = 0, steps: int = _STEPS) -> Array:
    """The correction's (K, SOLVED) coefficients. Those from `start` are the first guess, and `fixed` of them stay."""
    goals, units, count = problem.goals, problem.units, problem.spans + 3
    coefficients = np.zeros((count, SOLVED)) if start is None else start
    knot_units = units[np.clip((np.arange(count) - 1) * splines.SAMPLES, 0, len(units) - 1)]
    # A step between two coefficients moves the curve for three knots.
    rigid = np.pad(goals.rigid.reshape(-1, splines.SAMPLES, SOLVED).any(axis=1), ((2, 2), (0, 0)), "edge")
    rigid = rigid[:-2] | rigid[1:-1] | rigid[2:]
    anchors, scale = coefficients, knot_units**-2
    penalties = {
        0: np.where(np.arange(count)[:, None] < fixed, _RIGID, 0) * scale,
        2: _ACCELERATION * scale[1:-1] / KNOT_SECONDS**3,
        3: _JERK * scale[1:-2] / KNOT_SECONDS**5,
    }
    stay = np.where(goals.held, _HELD, _STAY * problem.seconds) / units**2
    longest = np.minimum(_LONGEST_STEP * knot_units, _LONGEST_TURN)
    here, stiffness = _Linearised(problem, coefficients), np.zeros(())
    if start is None and here.cost < _NO_COST * problem.seconds * len(units):
        return coefficients

    for step in range(steps):
        # A bound that was crossed lately still damps the step, so that the solver does not swing back over it.
        stiffness = np.maximum(here.weight * (here.excess != 0), _DAMPING * stiffness)
        curvature = (here.slopes * stiffness[:, None]) @ here.slopes.swapaxes(1, 2)
        pull = (curvature @ here.correction[..., None] - here.slopes @ (here.weight * here.excess)[..., None])[..., 0]
        tightens = step == _FREE_STEPS and goals.tied.any()
        ties, middles = _ties(goals.tied, here.correction, step >= _FREE_STEPS)
        np.einsum("scc->sc", curvature)[...] += stay + ties / units**2
        pull += ties / units**2 * middles

        # The absolute speed is penalised by reweighting its square, gently at first, and the last step settles it.
        speeds = np.abs(np.diff(coefficients, axis=0)) / knot_units[1:] / KNOT_SECONDS
        slowest = max(_FIRST_SPEED * _ANNEALING**step, _STILL / 3) if start is None else _STILL
        holding = _HOLD / (2 * KNOT_SECONDS * np.maximum(speeds, slowest))
        if step == steps - 1:
            holding = np.where(speeds < _STILL, _SETTLED, holding)
        penalties[1] = np.where(rigid, _RIGID, holding) * scale[1:]
        change = splines.fit(curvature, pull, penalties, anchors) - coefficients
        change /= max(1, np.abs(change / longest).max())
        if step == steps - 1:
            break
        for _ in range(_HALVINGS):  # where the costs are far from linear, a whole step can make things worse
            there = _Linearised(problem, coefficients + change)
            if tightens or there.cost < 2 * here.cost + _HARMLESS * problem.seconds * len(units):
                break
            change /= 2
        else:
            there = _Linearised(problem, coefficients + change)
        coefficients, here = coefficients + change, there
    return coefficients + change


class _Linearised:
    """Every cost's excess at each sample, and its slope along each channel, by finite differences."""

    def __init__(self, problem: Problem, coefficients: Array) -> None:
        self.correction = splines.at_samples(coefficients)
        poses = problem.poses(self.correction + problem.nudges)
        costs = [*problem.costs, clearance(problem.scene, problem.goals, poses.position[0])]
        measured = [cost.measure(poses) for cost in costs]
        self.excess = np.hstack([cost.excess(values[0]) for cost, values in zip(costs, measured, strict=True)])
        self.weight = problem.seconds * np.hstack([cost.weight for cost in costs])
        values = np.concatenate(measured, axis=-1)
        self.slopes = (values[1:] - values[0]).transpose(1, 0, 2) / (_NUDGE * problem.units[..., None])
        self.cost = float((self.weight * self.excess**2).sum())


def _ties(tied: Array, correction: Array, tight: bool) -> tuple[Array, Array]:
    """(S, SOLVED) each: the weight that draws a correction to the mean of those it is tied to, and that mean."""
    weights, middles = np.zeros((2, *tied.shape))
    if tight and tied.any():
        samples, channels = np.nonzero(tied)
        numbers = tied[samples, channels]
        group = np.unique(numbers * SOLVED + channels, return_inverse=True)[1]
        middles[samples, channels] = (np.bincount(group, correction[samples, channels]) / np.bincount(group))[group]
        weights[samples, channels] = np.where(numbers > 0, _TIGHT_TIE, _LOOSE_TIE)
    return weights, middles
