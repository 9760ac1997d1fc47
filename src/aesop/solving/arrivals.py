"""Moves that are given by where they end: "from a wide shot to a close-up", "zoom to 24 mm", "pan from A to B"."""

import math
from dataclasses import replace

import numpy as np

from aesop.geometry.arrays import Array, wrap
from aesop.geometry.measures import ARC, DOLLY, PAN, PEDESTAL, ROLL, TILT, TRUCK, ZOOM
from aesop.solving.amounts import is_dolly_zoom
from aesop.solving.groups import PhaseGroup
from aesop.solving.setups import LOWEST, CameraSetup, aim_heights, made_roomy, set_up
from aesop.solving.take import Choices
from aesop.spec.shot_spec import Framing

_USUAL_CRANE = 1.0  # metres
_CLOSE_END = 1.0  # metres; from nearer, a wide lens distorts a face
_USUAL_CHANGE = 2.4  # the factor by which the size changes, when only one end of the move is given


def arrival(group: PhaseGroup, start: CameraSetup, stated: Array, continues: bool) -> tuple[CameraSetup, Array, Array]:
    """The set-up in which the group's first phase begins, its (8,) amounts, and which of those the arrival fixes.

    Where it `continues` from a camera that is there already, the start is not moved.
    """
    first, scale = group.first, group.scale
    framing, to = first.phase.framing, first.phase.to
    zooms = ZOOM in first.moves or to.lens is not None
    dollies = DOLLY in first.moves or to.distance is not None or not zooms
    resizes = to.size is not None or (to.target is not None and not first.moves.keys() & {TILT, PEDESTAL})
    height = (start.height - group.floor) / scale
    choices = Choices(start.bearing, start.size / scale, start.half_frame, height, start.roll, 0, False, stated)
    if resizes and to.size is None:
        choices = replace(choices, size=0.7 if first.sign(DOLLY) <= 0 <= first.sign(ZOOM) else 2.4)
    kept = Framing(angle=None if to.height is not None else framing.angle)
    kept = replace(kept, height=None if to.angle is not None else framing.height)
    ending = replace(to, **{name: value for name, value in vars(kept).items() if value and getattr(to, name) is None})
    end = set_up(group, replace(ending, lens=to.lens or (None if zooms else framing.lens)), first.last_subject, choices)
    if to.view is None and to.facing is None:
        end = replace(end, bearing=start.bearing)
    if to.dutch is None:
        end = replace(end, roll=start.roll)

    open_start = not continues and framing.size is framing.distance is None
    if resizes and open_start and framing.target is None:
        closing = first.sign(DOLLY) - first.sign(ZOOM) or (end.size < 1.8 * scale) * -2 + 1
        factor = end.size * _USUAL_CHANGE ** -np.sign(closing) / start.size
        start = (
            start.moved(factor) if dollies or start.fixed_lens else replace(start, half_frame=start.half_frame * factor)
        )
        start = replace(start, aim=float(aim_heights(group, first.subject, np.array(start.size))))
    elif open_start and to.lens is not None and not is_dolly_zoom(first):  # the usual size is then halfway
        start = start.moved(math.sqrt(start.half_frame / end.half_frame))
    if not zooms:
        start, end = _on_one_lens(group, start, end, stated, continues, resizes)
    elif not dollies or not (resizes or to.distance is not None or is_dolly_zoom(first)):
        if resizes and to.lens is not None and not continues and not start.fixed_distance:
            start = replace(start, fixed_lens=False).from_distance(end.distance) if not start.fixed_lens else start
        sized = replace(end, fixed_distance=False, fixed_lens=to.lens is not None).from_distance(start.distance)
        end = sized
    elif to.lens is None and not is_dolly_zoom(first):  # a dolly and a zoom share the change
        end = replace(end, fixed_lens=False).from_distance(math.sqrt(start.distance * end.distance))
    if to.angle is to.height is None and not start.fixed_angle and first.subject.target == first.last_subject.target:
        end = replace(end, height=start.height)

    amounts, fixed = stated.copy(), np.zeros(len(stated), dtype=bool)
    turn = float(wrap(np.array(end.bearing - start.bearing)))
    changes = {
        DOLLY: end.distance - start.distance,
        PEDESTAL: end.height - start.height,
        ZOOM: math.log(start.half_frame / end.half_frame),
        ARC: turn + 2 * math.pi * first.sign(ARC) * (turn * first.sign(ARC) < -0.3),
        ROLL: end.roll - start.roll,
    }
    if first.subject.target != first.last_subject.target:
        if to.angle is to.height is None:
            changes[PEDESTAL] = (end.aim - start.aim) * (PEDESTAL in first.moves)
        fixed[TILT] = not stated[TILT]
    if first.subject.actors != first.last_subject.actors:
        fixed[[PAN, TRUCK]] = True
        amounts[[PAN, TRUCK]] = 0
    for axis, change in changes.items():
        if abs(change) > 0.03 and (not stated[axis] or (axis == ZOOM and not first.states(ZOOM))):
            amounts[axis], fixed[axis] = change, True
    if PEDESTAL in first.moves and not fixed[PEDESTAL] and not continues and framing.height is None:
        # A crane to a framing ends at that framing's own height.
        amounts[PEDESTAL] = stated[PEDESTAL] or first.sign(PEDESTAL) * max(_USUAL_CRANE * scale, 0.3 * start.distance)
        height = max(end.height - amounts[PEDESTAL], group.floor + LOWEST)
        amounts[PEDESTAL], fixed[PEDESTAL] = stated[PEDESTAL] or end.height - height, True
        start = replace(start, height=height)
    if stated[DOLLY] and open_start and (resizes or to.distance is not None):
        start = replace(start, distance=max(end.distance - stated[DOLLY], 0.5 * scale))
    return start, amounts, fixed


def _on_one_lens(
    group: PhaseGroup, start: CameraSetup, end: CameraSetup, stated: Array, continues: bool, resizes: bool
) -> tuple[CameraSetup, CameraSetup]:
    """Both set-ups at their sizes, on the lens that suits the one with less freedom, or else the closer one."""
    first = group.first
    if not (resizes or end.fixed_distance) and not start.fixed_angle and not end.fixed_angle:
        return start, replace(end, distance=start.distance, half_frame=start.half_frame)
    half_frame = start.half_frame
    if not (continues or start.fixed_lens or (start.fixed_distance and first.phase.framing.size)):
        if end.size < start.size:
            end = made_roomy(end, group, first.phase.to, first.last_subject, np.zeros((1, len(stated))))
        near, far = sorted((start, end), key=lambda setup: setup.size)
        flattering = min(near.half_frame, near.size / 2 / _CLOSE_END / group.scale)
        half_frame = end.half_frame if end.fixed_distance and first.phase.to.size else flattering
        if stated[DOLLY] and far.size > 1.05 * near.size:
            half_frame = (far.size - near.size) / 2 / abs(stated[DOLLY])
    return _on_lens(start, half_frame), _on_lens(end, half_frame)


def _on_lens(setup: CameraSetup, half_frame: float) -> CameraSetup:
    if not setup.fixed_distance:
        reach, above = setup.size / 2 / half_frame, setup.height - setup.aim
        ground = math.sqrt(max(reach**2 - above**2, (reach / 2) ** 2))
        setup = setup.moved(setup.half_frame / half_frame if setup.fixed_angle else ground / setup.distance)
    return replace(setup, half_frame=half_frame)
