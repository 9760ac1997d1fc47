"""What the solver has to achieve at each frame, and how freely it may change each channel to do so."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from aesop.geometry import measures as m
from aesop.geometry.arrays import Array, ease
from aesop.geometry.scene import TARGETS
from aesop.geometry.sizes import SIZES
from aesop.solving.amounts import flies_by
from aesop.solving.course import AIM, BEARING, DISTANCE, HEIGHT, PAN, PLACE, ZOOM
from aesop.solving.groups import PhaseGroup
from aesop.solving.planning import PlannedGroup
from aesop.solving.take import TimedPhase

SOLVED = 6  # the channels before the roll
_VIEW_SLACK = np.radians(39)  # within which a view that turns with the actor may lag or lead
_PAST_THE_SHOULDER = (0.23, 0.55)  # metres by which the line of sight passes the near actor's eyes
_WITHIN_SIZE = 0.08  # log; the margin inside a stated size's bounds
_OPEN_SIZE = 0.12  # log; how far an open size may change at little cost
# For each height of frame, the half frames by which a subject may stray sideways before the camera goes after them.
_SLACK = ([0.9, 2.5], [0.36, 0.72])
_PLACED_SLACK = 0.14
_CREEPING = 20.0  # seconds; a longer dolly is so slow that a correction would reverse it


@dataclass(frozen=True, eq=False)
class Goals:
    """Every array has a row for each frame. N counts the actors."""

    watched: Array  # (T, N) whose target has to be in view
    target: Array  # (T,) one of `TARGETS`
    foreground: Array  # (T, N) whose head has to be in view, though they are not the subject
    viewer: Array  # (T, N) whose eyes the camera takes the place of
    composed: Array  # (T, 2) whether the subject's place in the frame matters, across and up
    side: Array  # (T, 2) half frames right of the middle between which they belong
    leads: Array  # (T,) whether that place gives way to room in front of the face
    whole: Array  # (T,) how much their whole body matters, 0 to 1
    size: Array  # (T, 2) the least and most by which the log of the course's size may change
    view: Array  # (T, 3) the least and most bearing, and how much that matters, 0 to 1
    rigid: Array  # (T, SOLVED) whether a correction to the channel must stay as it is at the frame before
    held: Array  # (T, SOLVED) whether there must be no correction at all
    tied: Array  # (T, SOLVED) a number, if the correction must be the same in all frames with that number; or zero

    def __getitem__(self, frames: slice | Array) -> Self:
        return type(self)(*(getattr(self, each.name)[frames] for each in fields(self)))

    @classmethod
    def joined(cls, parts: Sequence["Goals"]) -> Self:
        return cls(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls)))


def goals_for(planned: PlannedGroup) -> Goals:
    group = planned.group
    first, framing, count, actors = group.first, group.first.phase.framing, len(group), len(group.scene.scales)
    sizes, last = planned.course.size / group.scale, planned.arrived > 0.5
    watched, foreground, viewer = np.zeros((3, count, actors), dtype=bool)
    watched[:, first.subject.actors] |= ~last[:, None]
    watched[:, first.last_subject.actors] |= last[:, None]
    between = (first.subject != first.last_subject) & (np.abs(planned.arrived - 0.5) < 0.44)
    watched &= (planned.on_subject & ~between)[:, None]
    for marks, actor in ((foreground, first.subject.over), (viewer, first.subject.viewer)):
        if actor is not None:
            marks[:, actor] = True
    target = np.where(last, TARGETS.index(first.last_subject.target), TARGETS.index(first.subject.target))

    free = first.phase.entrance or first.phase.exit or first.loops
    tilts = group.uses(m.TILT) and not first.arrives
    composed = np.tile([not free, not (free or tilts)], (count, 1))
    slack = (
        np.full(count, _PLACED_SLACK)
        if framing.placement or first.subject.actors != first.last_subject.actors
        else np.interp(sizes, *_SLACK)
    )
    leads = not (
        framing.placement or first.subject.over is not None or group.uses(m.PAN, m.TRUCK) or first.choices.side
    )
    stated = np.where(last, first.phase.to.size or framing.size or "", framing.size or "")
    asked_whole = np.isin(stated, ("full", "wide", "extreme_wide")) & ((sizes > 1.95) | (not first.arrives))
    for phase in group.phases:
        asked_whole[group.within(phase)] &= phase is first or phase.phase.framing.size is not None
    whole = np.where(asked_whole, 1.0, 0.03 * ease((sizes - 2.15) / 0.3) * (not tilts)) * (target == 0)

    goals = Goals(
        watched,
        target,
        foreground,
        viewer,
        composed,
        planned.side[:, None] + slack[:, None] * [-1, 1],
        np.full(count, leads),
        whole * (first.subject.viewer is None),
        np.tile(_size_bounds(planned), (count, 1)),
        view_bounds(group, planned.view),
        np.zeros((count, SOLVED), dtype=bool),
        np.zeros((count, SOLVED), dtype=bool),
        np.zeros((count, SOLVED), dtype=int),
    )
    for number, phase in enumerate(group.phases):
        _restrict(goals, planned, number, phase)
    return goals


def _size_bounds(planned: PlannedGroup) -> list[float]:
    group, first = planned.group, planned.group.first
    size = first.phase.to.size or first.phase.framing.size
    if size is None:
        return [-_OPEN_SIZE, _OPEN_SIZE]
    subject, own = first.last_subject, group.within(first)
    reach = np.linalg.norm(planned.course.position - group.points(subject).mean(axis=1), axis=1)
    sizes = (2 * reach * planned.course.half_frame / group.scale)[own]
    planned_size = sizes[-1] if first.phase.to.size else sizes[0] if first.arrives else np.median(sizes)
    least, most = np.log(np.clip(SIZES[size], 0.1, 1e3) / planned_size) + np.array([_WITHIN_SIZE, -_WITHIN_SIZE])
    # A size that the plan has already given up, to keep a stated amount or the subject, is not fought for.
    return [min(max(least, -0.1), 0), max(min(most, 0.3), 0)]


def view_bounds(group: PhaseGroup, view: Array) -> Array:
    """`Goals.view`, for a bearing that is (T,) radians from what it turns with."""
    if group.turning is None or group.first.subject.viewer is not None:
        return np.zeros((len(group), 3))
    (heading, clear), subject = group.turning, group.first.subject
    if subject.over is None:
        return np.stack([heading + view - _VIEW_SLACK, heading + view + _VIEW_SLACK, clear**2], axis=1)
    apart = group.apart(subject)
    turns = np.arcsin(np.minimum(np.outer(group.scale / np.maximum(apart, 1e-3), _PAST_THE_SHOULDER), [0.85, 0.99]))
    bounds = np.sort(heading[:, None] + np.sign(view[0]) * turns, axis=1)
    return np.column_stack([bounds, np.full(len(group), 0.0 if group.uses(m.ARC) else 2.5)])


def _restrict(goals: Goals, planned: PlannedGroup, number: int, phase: TimedPhase) -> None:
    """Keep the solver from undoing what a phase states."""
    group, span, framing = planned.group, planned.group.within(phase), phase.phase.framing
    rigid, held = goals.rigid[span], goals.held[span]
    rigid[:, ZOOM] = True
    if phase.phase.carry == "locked" or phase.loops or phase.phase.entrance or phase.phase.exit:
        rigid[:] = True
    if phase.phase.carry == "swivel" or flies_by(phase):
        rigid[:, PLACE] = True
    if phase.phase.entrance or phase.phase.exit:
        held[:, [BEARING, PAN]] = True
    held[:, ZOOM] |= isinstance(framing.lens, float) or isinstance(phase.phase.to.lens, float)
    held[:, DISTANCE] |= framing.distance is not None or phase.phase.to.distance is not None or flies_by(phase)
    held[:, HEIGHT] |= framing.height is not None or phase.phase.to.height is not None
    if phase.subject.viewer is not None:
        held[:, PLACE] = True
    for axis, channels in ((m.DOLLY, PLACE), (m.TRUCK, PLACE), (m.PEDESTAL, [HEIGHT]), (m.ARC, [BEARING])):
        rigid[:, channels] |= axis in phase.moves and bool(planned.fixed[number, axis]) and not group.turning
    creeps = m.DOLLY in phase.moves and span.stop - span.start > _CREEPING * group.scene.fps
    rigid[:, DISTANCE] |= creeps and group.scene.set is None and len(group.scene.scales) == 1
    for axis, channel in zip((m.PAN, m.TILT), AIM, strict=True):
        rigid[:, channel] |= set(list(m.AXES.values())[axis]) <= set(phase.avoid)
        if planned.amounts[number, axis]:
            _tie(goals, group, phase, channel, exact=bool(planned.fixed[number, axis]))


def _tie(goals: Goals, group: PhaseGroup, phase: TimedPhase, channel: int, exact: bool) -> None:
    """Have the correction equal at both ends of a turn, so that the turn keeps its amount. A loose tie is negative."""
    span = group.within(phase)
    ends = np.array([span.start, span.stop - 1])
    if exact:
        ends = np.append(ends, np.clip(np.round(phase.window).astype(int) - group.span.start, *ends))
    goals.tied[ends, channel] = (phase.span.start + 1) * (1 if exact else -1)
