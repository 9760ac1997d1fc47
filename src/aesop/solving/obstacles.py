"""Keeping a solved course out of the set, with its line to the subject clear."""

import math
from dataclasses import replace

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array, smooth
from aesop.geometry.body.spans import runs
from aesop.solving.assembly import keeping_size
from aesop.solving.costs import FLOOR_CLEARANCE, SET_CLEARANCE
from aesop.solving.course import BEARING, PLACE, Course
from aesop.solving.goals import Goals
from aesop.solving.routes import collisions, find_route, hidden_share, legs_hidden
from aesop.solving.solver import solve
from aesop.solving.take import Take

TOLERATED = 0.012  # the share of frames in which a subject may be hidden
_TOUCHING = 0.28  # metres from a joint
_STEPPING_ASIDE = 0.3  # seconds
_ROUNDS, _ROUNDS_FOR_SIGHT = 5, 2
_TETHER, _TIGHTER = 150.0, 6  # the first weight that draws the camera to a place known to be clear, and its growth
_SPREAD = 0.25  # seconds
_HOPELESS = 0.6  # the share of a take, past which a set that hides the subject leaves no shot


def touching(take: Take, position: Array, goals: Goals) -> Array:
    """(T,) whether the lens is at the floor or in an actor's room, other than at a pin or in their point of view."""
    scene, arms = take.scene, take.scene.joints - position[:, None, None]
    gaps = np.sqrt(np.einsum("tnjx,tnjx->tnj", arms, arms).min(axis=-1)) / scene.scales
    low = position[:, 1] < scene.floor + FLOOR_CLEARANCE / 2 * min(scene.scales.min(), 1)
    touches = ((gaps < _TOUCHING).any(axis=1) | low) & ~goals.viewer.any(axis=1)
    touches[take.pins.frames if take.pins else []] = False
    return np.asarray(touches)


def out_of_bodies(take: Take, course: Course, goals: Goals) -> Course:
    """`course`, solved again without its stated place wherever that puts it in the floor or an actor."""
    if not (touches := touching(take, course.position, goals)).any():
        return course
    near = smooth(touches[:, None] * 1.0, _STEPPING_ASIDE * take.scene.fps, keep_ends=False)[:, 0] > 0
    fixed = np.zeros(len(near), dtype=bool)
    fixed[[*(take.pins.frames if take.pins else ()), *[0] * bool(take.lead_in), *[-1] * bool(take.lead_out)]] = True
    goals.held[near & ~fixed, : len(PLACE)] = False
    if not any(phase.phase.carry == "locked" for phase in take.phases):
        goals.rigid[near, : len(PLACE)] = False
    return solve(take.scene, course, goals, take.aspect)


def fitted_to_the_set(take: Take, course: Course, goals: Goals) -> Take:
    """`take` confined to the side and the distance from which its planned course is mostly clear, if it is not."""
    if take.scene.set is None or take.pins or goals.viewer.any() or not is_obstructed(take, course, goals):
        return take
    route = find_route(take, course, goals)
    return replace(take, confinement=replace(take.confinement, turn=route.turn, nearer=route.nearer))


def is_obstructed(take: Take, course: Course, goals: Goals) -> bool:
    """Whether the course meets the set, or has its subject hidden in a way that another route could mend."""
    scene = take.scene
    if scene.set is None and (len(scene.scales) == 1 or (goals.viewer | goals.foreground).any(axis=1).all()):
        return False
    position = course.position
    hidden = hidden_share(scene, goals, position).mean() > TOLERATED or legs_hidden(scene, goals, position).mean() > 0.5
    return bool(hidden or collisions(scene, position).any())


def around_obstacles(take: Take, course: Course, goals: Goals) -> Course:
    """`course` as it is if nothing is in its way; otherwise solved again along a clear route."""
    if not is_obstructed(take, course, goals):
        return course
    scene, in_a_set = take.scene, take.scene.set is not None
    beside_an_actor = np.asarray((goals.viewer | (goals.foreground & (not in_a_set))).any(axis=1))
    pinned = goals.held[:, BEARING] & ~beside_an_actor
    goals.held[beside_an_actor, BEARING] = True
    route = find_route(take, course, goals)
    planned, weight = keeping_size(take, course, route.course), np.zeros(len(course))
    goals.view[:, 2] *= goals.foreground.any(axis=1) * 0.1  # the route has weighed the view against what is in the way
    clear = hidden_share(scene, goals, route.anchors) == 0
    for attempt in range(_ROUNDS if in_a_set else 1):
        course = solve(scene, planned, goals, take.aspect, (route.anchors, weight))
        position = course.position
        colliding, lost = collisions(scene, position), clear & (hidden_share(scene, goals, position) > 0)
        if not colliding.any() and (lost.mean() <= TOLERATED or attempt >= _ROUNDS_FOR_SIGHT):
            break
        wrong = smooth((colliding | lost) * 1.0, _SPREAD * scene.fps, keep_ends=False)
        weight = weight + _TETHER * _TIGHTER**attempt * np.minimum(3 * wrong / max(wrong.max(), 1e-9), 1)
        if attempt:  # staying out of the set outranks every stated amount
            goals.rigid[:, PLACE] &= not colliding.any()
            goals.held[(wrong > 1e-3) & ~pinned, : len(PLACE)] = False
    return course


def check_clear(take: Take, position: Array, hidden: Array) -> None:
    """Refuse a take whose camera could not be kept out of the set, or that could hardly ever see its subject."""
    if take.scene.set is None:
        return
    fps, colliding = take.scene.fps, collisions(take.scene, position)
    if colliding.any():
        frame = int(colliding.argmax())
        cause = "a pin takes the camera" if take.pins else "there is no way to keep the camera from coming"
        raise AesopError(
            f"no shot is possible at {(take.start + frame) / fps:.1f} s: {cause} within {SET_CLEARANCE} m of the set"
        )
    hidden = (hidden > 0.99) & (not take.pins)
    if hidden.mean() > _HOPELESS or any(value and span.stop - span.start > 3 * fps for value, span in runs(hidden)):
        span = max((span for value, span in runs(hidden) if value), key=lambda span: span.stop - span.start)
        start, end = (math.floor(10 * (take.start + frame) / fps) / 10 for frame in (span.start, span.stop))
        cause = "the set hides the subject from wherever this camera can be"
        raise AesopError(f"no shot is possible from {start:g} to {end:g} s: {cause}")
