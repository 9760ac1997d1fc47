"""A last adjustment, where solving has left a take just outside the size that was asked."""

import math
from dataclasses import replace

import numpy as np

from aesop.geometry import measures as m
from aesop.geometry.sizes import SIZES
from aesop.solving.checks import SolvedTake
from aesop.solving.course import DISTANCE, PLACE, ZOOM
from aesop.solving.planning import PlannedGroup
from aesop.solving.setups import within_lenses
from aesop.solving.solver import solve

_MARGIN = 1.045  # inside the size's bounds, which is more than a depth and a distance differ by
_SPARE_FRAMES = 0.005  # the share in which the subject may be newly cut off


def at_its_size(solved: SolvedTake, plan: PlannedGroup) -> SolvedTake:
    """`solved` at its size, by its lens or else by stepping back, unless that would lose more of the subject."""
    take, first = solved.take, plan.group.first
    size = first.phase.to.size or first.phase.framing.size
    zooms = not solved.goals.held[:, ZOOM].any()
    steps = not (solved.goals.held[:, PLACE].any() or take.scene.set or take.states(m.DOLLY, m.TRUCK, m.PEDESTAL))
    if size is None or not (zooms or steps) or first.subject.viewer is not None or take.pins:
        return solved
    sizes = m.frame_heights_at(solved.camera, plan.group.points(first.last_subject).mean(axis=1))[first.span]
    got = float(sizes[-1] if first.phase.to.size else np.median(sizes)) / plan.group.scale
    wanted = min(max(got, SIZES[size][0] * _MARGIN), SIZES[size][1] / _MARGIN)
    if wanted == got or (first.arrives and (first.intensity != 1 or not first.phase.to.size)):
        return solved
    half_frame = float(solved.course.half_frame.max())
    change = np.eye(7)[ZOOM] * math.log(half_frame / within_lenses(half_frame * wanted / got, take.aspect))
    if not zooms:  # only ever back, which cannot meet an actor
        change = np.eye(7)[DISTANCE] * max(wanted - got, 0) * plan.group.scale / (2 * half_frame)
    held = solved.goals.held.copy()
    held[:, [*PLACE, ZOOM]] = True
    course = solve(take.scene, solved.course.plus(change), replace(solved.goals, held=held), take.aspect)
    other = replace(solved, course=course)
    worse = (other.lost | other.cut_off).mean() - (solved.lost | solved.cut_off).mean()
    return solved if worse > _SPARE_FRAMES or (other.lost & ~solved.lost).any() else other
