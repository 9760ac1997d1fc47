"""A way round obstacles, chosen for the whole take at once.

The solver only sees what is near, so it cannot choose the side of a pillar. Here each moment has a lattice of places,
turned about the subject, nearer to them or higher, and dynamic programming finds the cheapest way through.
"""

import math
from dataclasses import dataclass

import numpy as np

from aesop.geometry import measures as m
from aesop.geometry.arrays import Array, azimuth, interpolate, smooth, unit, wrap
from aesop.geometry.scene import Scene
from aesop.solving.bearings import CLEAN_CUT, is_like_size
from aesop.solving.costs import BODY_CLEARANCE, SET_CLEARANCE
from aesop.solving.course import BEARING, DISTANCE, HEIGHT, PAN, ZOOM, Course
from aesop.solving.goals import Goals
from aesop.solving.setups import widest_in_a_set
from aesop.solving.take import Take

_STEP_SECONDS, _LOOKS = 0.36, 3  # and the lines of sight tested in each step
_TURNS = np.radians(np.arange(-180, 180, 15))
_NEARER = np.array([1, 0.82, 0.66, 0.52, 0.4, 0.3, 0.22, 0.16])  # shares of the distance
_LIFTS = np.array([-0.7, -0.3, 0, 0.25, 0.55])  # of the distance
_LEVEL = 2  # the place of zero in those
_ROOM = SET_CLEARANCE + 0.13  # metres kept from the set, which leaves room to round the corners
_ACTOR_MARGIN = 0.035  # metres
_WHOLE_ENOUGH = 0.02  # of `Goals.whole`
# Costs for a step: what is wrong at a place, how far it is from the plan, and a change of place.
_HIDDEN, _LEGS_HIDDEN, _COLLIDING, _FORBIDDEN = 25.0, 2.0, 200.0, 1e4
_OPEN_TURN, _STATED_TURN, _CLOSING, _LIFTING, _STATED = 0.25, 3.0, 0.9, 1.2, 4.0
_CHANGES, _RIGID_CHANGE = (2.5, 1.6, 2.5), 300.0
_UNDOING = 30.0  # a change of place against a move that was asked for
_SIZE_LOST, _STATED_SIZE_LOST, _CRAMPED = 1.5, 12.0, 8.0
_ELBOW_ROOM = 1.0  # metres from the subject, within which their own movement swings the aim about
_WIDEST_VIEW = math.radians(40)  # from the middle of the frame, for a camera that cannot turn
_BAD_CUT = 60.0
_RETRIES = 8
_SMOOTHING = 0.45  # seconds
_STEPS_AT_ONCE = 64


@dataclass(frozen=True, eq=False)
class Route:
    course: Course  # smooth
    anchors: Array  # (T, 3) a way that is clear, but has corners
    turn: float  # what it mostly does: radians about the subject, and the share of the distance
    nearer: float


def hidden_share(scene: Scene, goals: Goals, lens: Array, margin: float = 0.0) -> Array:
    """(..., T) the share of the watched actors whom the set or another actor hides from (..., T, 3) `lens`."""
    targets, hidden = scene.targets[np.arange(len(scene)), :, goals.target], np.zeros(lens.shape[:-1])
    bodies = np.flatnonzero(~goals.viewer.any(axis=0))
    for actor in np.flatnonzero(goals.watched.any(axis=0)):
        hidden += (
            scene.hidden(lens, targets[:, actor], bodies[bodies != actor].tolist(), margin) & goals.watched[:, actor]
        )
    return hidden / np.maximum(goals.watched.sum(axis=1), 1)


def legs_hidden(scene: Scene, goals: Goals, lens: Array) -> Array:
    """(..., T) likewise for the legs, behind the set, in frames that are to hold the whole body."""
    whole = goals.watched & (goals.whole > _WHOLE_ENOUGH)[:, None]
    return np.asarray(scene.legs_hidden(lens, np.flatnonzero(whole.any(axis=0)).tolist()) * whole.any(axis=1))


def collisions(scene: Scene, position: Array, clearance: float = SET_CLEARANCE) -> Array:
    """(T,) whether the camera is too near the set, or has passed through it since the frame before."""
    if scene.set is None:
        return np.zeros(len(position), dtype=bool)
    moves = np.flatnonzero((position[1:] != position[:-1]).any(axis=1))
    colliding = scene.set.nearest(position)[0] < clearance
    colliding[moves + 1] |= np.isfinite(scene.set.first_hit(position[moves], position[moves + 1]))
    return colliding


def find_route(take: Take, course: Course, goals: Goals) -> Route:
    """Raising and lowering the camera is tried only where the rest is not enough, since it multiplies the work."""
    in_a_set = take.scene.set is not None
    lattice = _Lattice(
        take, course, goals, _NEARER if in_a_set else _NEARER[:1], _LIFTS[[_LEVEL]] if in_a_set else _LIFTS[_LEVEL:]
    )
    places, faults = lattice.cheapest()
    if in_a_set and faults > 0.02 * _HIDDEN:
        lattice = _Lattice(take, course, goals, _NEARER, _LIFTS)
        places, _ = lattice.cheapest()
    offsets = lattice.at_frames(places)
    # One lens keeps a stated size only if the camera stays about as near as it ever has to come.
    share = 0.08 if take.phases[0].phase.framing.size else 0.3
    eased = smooth(offsets, _SMOOTHING * take.scene.fps, keep_ends=False) if np.ptp(offsets, axis=0).any() else offsets
    held = smooth(goals.held[:, [BEARING]].astype(float), _SMOOTHING * take.scene.fps / 2)
    eased = eased * (1 - np.minimum(held / max(held.max(), 1e-9), 1))
    return Route(
        lattice.moved(course, eased),
        lattice.moved(course, offsets).position,
        float(np.median(offsets[:, 0])),
        math.exp(np.quantile(offsets[:, 1], share, method="lower")),
    )


class _Lattice:
    def __init__(self, take: Take, course: Course, goals: Goals, nearer: Array, lifts: Array) -> None:
        self.take, self.course = take, course
        self.steps = math.ceil(len(course) / take.scene.fps / _STEP_SECONDS)
        self.looks = np.linspace(0, len(course) - 1, self.steps * _LOOKS)
        self.middles = self.looks[_LOOKS // 2 :: _LOOKS]
        self.shape = (len(_TURNS), len(nearer), len(lifts))
        self.offsets = np.stack(np.meshgrid(_TURNS, np.log(nearer), lifts, indexing="ij"), axis=-1).reshape(-1, 3)
        # A stated dolly keeps its length if the camera comes nearer by so many metres, rather than by a share.
        self.shifted_by = course.channels[:, DISTANCE].min() if take.states(m.DOLLY) else None
        self.keeps_height = bool(goals.held[:, HEIGHT].all()) or any(m.PEDESTAL in phase.moves for phase in take.phases)
        chunks = range(0, self.steps, _STEPS_AT_ONCE)
        self.faults = np.hstack(
            [self._faults(goals, self.looks[k * _LOOKS : (k + _STEPS_AT_ONCE) * _LOOKS]) for k in chunks]
        ).T
        step_of = np.minimum(take.frames * self.steps // len(course), self.steps - 1)
        starts = [phase.span.start for phase in take.phases]
        self.phases = [take.phases[k] for k in np.searchsorted(starts, self.middles, "right") - 1]
        rigid, held = np.zeros((2, self.steps, 3), dtype=bool)
        np.logical_or.at(rigid, step_of, goals.rigid[:, :3])
        np.logical_or.at(held, step_of, goals.held[:, :3])
        # The price of each change of place: (steps, axis, way), where the first way is up the lattice's axis.
        signs = np.array(
            [[p.sign(m.ARC) or p.sign(m.TRUCK), -p.sign(m.DOLLY), p.sign(m.PEDESTAL)] for p in self.phases]
        )
        self.prices = np.where(signs[..., None] * [1, -1] < 0, _UNDOING, np.array(_CHANGES)[:, None])
        self.prices[rigid] = _RIGID_CHANGE
        self.departures = self._departures(goals[np.round(self.middles).astype(int)], held)

    def moved(self, course: Course, offsets: Array) -> Course:
        """`course` turned, brought nearer and lifted by (..., T or 1, 3) offsets."""
        turn, share, lift = offsets[..., 0], np.exp(offsets[..., 1]), offsets[..., 2]
        channels = course.channels + np.zeros((*turn.shape, 1))
        distance = channels[..., DISTANCE]
        nearer = distance * share if self.shifted_by is None else distance - (1 - share) * self.shifted_by
        channels[..., HEIGHT] = channels[..., HEIGHT] * (1 if self.keeps_height else nearer / distance) + lift * nearer
        channels[..., DISTANCE] = nearer
        channels[..., BEARING] += turn
        return Course(course.pivot, channels)

    def at_frames(self, places: Array) -> Array:
        """(T, 3) offsets from each step's place in the lattice."""
        offsets = self.offsets[places]
        offsets[:, 0] = np.unwrap(offsets[:, 0])
        return interpolate(offsets, np.interp(self.take.frames, self.middles, np.arange(self.steps)))

    def cheapest(self) -> tuple[Array, float]:
        """Each step's place, and the mean cost of what is still wrong. Only the way that is found is tested exactly."""
        every = np.arange(self.steps)
        for _ in range(_RETRIES):
            places = self._viterbi()
            position = self.moved(self.course, self.at_frames(places)).position
            frames = np.flatnonzero(collisions(self.take.scene, position, SET_CLEARANCE + 0.03))
            if not len(frames):
                break
            steps = np.unique(np.abs(frames[:, None] - self.middles).argmin(axis=1))
            self.faults[steps, places[steps]] += _COLLIDING
        return places, float(self.faults[every, places].mean())

    def _faults(self, goals: Goals, looks: Array) -> Array:
        """(places, steps) for what is hidden or in the way at these fractional frames."""
        scene, goals = self.take.scene.sampled(looks), goals[np.round(looks).astype(int)]
        course = self.moved(self.course.sampled(looks), self.offsets[:, None])
        lens = course.position
        faults = _HIDDEN * hidden_share(scene, goals, lens, _ACTOR_MARGIN).reshape(len(lens), -1, _LOOKS).mean(axis=2)
        middle = np.s_[_LOOKS // 2 :: _LOOKS]
        lens, bodies = lens[:, middle], scene.joints[middle][:, :, [0, 9, 15]].reshape(lens.shape[1] // _LOOKS, -1, 3)
        faults += _LEGS_HIDDEN * legs_hidden(scene[middle], goals[middle], lens)
        gaps = np.square(lens[:, :, None] - bodies).sum(axis=-1).min(axis=-1)
        crowded = (gaps < (1.4 * BODY_CLEARANCE * scene.scales.max()) ** 2) | (
            lens[..., 1] < scene.floor + SET_CLEARANCE
        )
        faults += _CRAMPED * np.maximum(1 - np.sqrt(gaps) / (_ELBOW_ROOM * scene.scales.max()), 0)
        if (fixed := goals.rigid[middle, PAN] & goals.watched[middle].any(axis=1)).any():
            eyes = scene.eyes[middle][np.arange(len(fixed)), goals.watched[middle].argmax(axis=1)]
            faults += (
                _HIDDEN * fixed * (np.abs(wrap(azimuth(lens - eyes) - course.angles[0][:, middle])) > _WIDEST_VIEW)
            )
        if scene.set is not None:
            every = course.position
            crossing = np.isfinite(
                scene.set.first_hit(
                    every, np.concatenate([every[:, 1:], 2 * every[:, -1:] - every[:, -2:-1]], 1) + 1e-6
                )
            )
            faults += _COLLIDING * crossing.reshape(len(lens), -1, _LOOKS).any(axis=2)
            # Short rays outwards, sideways and upwards stand in for the distance to the set, at a tenth of its cost.
            back = unit((lens - course.pivot[middle]) * [1, 0, 1])
            beside, up = np.cross(back, [0.0, 1, 0]), np.array([0.0, 1, 0])
            starts, ends = [lens - _ROOM * back, lens - _ROOM * beside, lens - 0.16 * up], [back, beside, up]
            for start, way in zip(starts, ends, strict=True):
                crowded |= np.isfinite(scene.set.first_hit(start, lens + _ROOM * way))
        return np.asarray(faults + _COLLIDING / 4 * crowded)

    def _departures(self, goals: Goals, held: Array) -> Array:
        """(steps, places) for how far each place is from what was planned and asked."""
        take, (turn, closing, lift) = self.take, self.offsets.T
        framings = [phase.phase.framing for phase in self.phases]
        viewed = np.array(
            [[each.view is not None or each.facing is not None or each.over is not None] for each in framings]
        )
        levelled = np.array([[each.angle is not None] for each in framings]) | held[:, [HEIGHT]]
        costs = np.where(viewed, _STATED_TURN * (turn / 0.7) ** 2, _OPEN_TURN * (np.abs(turn) + turn**2))
        costs += -closing * _CLOSING * np.where(held[:, [DISTANCE]] | goals.held[:, [ZOOM]], _STATED, 1)
        widest = np.array([[widest_in_a_set(each, take.aspect)] for each in framings])
        lost = np.maximum(
            np.log(self.course.sampled(self.middles).half_frame[:, None] / widest).clip(max=0) - closing, 0
        )
        costs += lost * np.array([[_STATED_SIZE_LOST if each.size else _SIZE_LOST] for each in framings])
        costs += np.abs(lift) * _LIFTING * np.where(levelled, _STATED, 1)
        costs += _FORBIDDEN * held[:, [BEARING]] * self.offsets.any(axis=1)
        if before := take.cut_from:
            costs[0] += _BAD_CUT * self._cuts_badly(before.position[0], before.angles[0, 0], before.fov_y[0], goals)
        return np.asarray(costs)

    def _cuts_badly(self, earlier: Array, yaw: float, fov_y: float, goals: Goals) -> Array:
        """(places,) whether a cut to there would cross the line between two actors, or be a jump cut."""
        scene, first = self.take.scene, self.moved(self.course[:1], self.offsets[:, None])
        eyes = scene.eyes[0, goals.watched[0] if goals.watched[0].any() else slice(None)].mean(axis=0)
        alike = is_like_size(2 * np.linalg.norm(earlier - eyes) * np.tan(fov_y / 2), float(self.course.size[0]))
        bad = alike & (np.abs(wrap(first.channels[:, 0, BEARING] - yaw)) < 0.9 * CLEAN_CUT)
        if len(scene.scales) == 2:
            one, other = scene.joints[0, :, 0]
            sides = np.sin(azimuth(np.vstack([earlier, first.position[:, 0]]) - one) - azimuth(other - one))
            bad |= sides[1:] * sides[0] <= 0
        return np.asarray(bad)

    def _viterbi(self) -> Array:
        # What is hidden just before or after counts a little too, since the route is smoothed afterwards.
        padded = np.pad(self.faults, ((1, 1), (0, 0)), "edge")
        costs = (self.faults + 0.15 * (padded[:-2] + padded[2:]) + self.departures).reshape(-1, *self.shape)
        indices = np.arange(len(self.offsets)).reshape(self.shape)
        neighbours = []
        for axis, size in enumerate(self.shape):
            beside = [np.arange(size) + way for way in (0, -1, 1)]
            beside = [each % size if axis == 0 else np.clip(each, 0, size - 1) for each in beside]
            neighbours.append(np.stack([np.take(indices, each, axis).ravel() for each in beside]))
        total, origins, every = costs[0].ravel(), [], np.arange(len(self.offsets))
        for cost, prices in zip(costs[1:], self.prices[1:], strict=True):
            origin = every
            for axis in (axis for axis, size in enumerate(self.shape) if size > 1):
                options = total[neighbours[axis]] + np.append(0, prices[axis])[:, None]
                best = options.argmin(axis=0)
                total, origin = options[best, every], origin[neighbours[axis][best, every]]
            total = total + cost.ravel()
            origins.append(origin)
        places = [total.argmin()]
        for origin in reversed(origins):
            places.append(origin[places[-1]])
        return np.array(places[::-1])
