"""The course of a group of phases before it is solved: its set-up, its follow and its moves."""

import math
from dataclasses import dataclass, replace

import numpy as np

from aesop.geometry.arrays import GROUND, Array, azimuth, smooth, turn_about_y, wrap
from aesop.geometry.camera import Camera
from aesop.geometry.measures import ARC, DOLLY, PAN, ROLL, TILT, TRUCK, ZOOM
from aesop.solving.amounts import flies_by, stated_amounts
from aesop.solving.arrivals import arrival
from aesop.solving.course import Course
from aesop.solving.edges import pan_to_the_edge
from aesop.solving.groups import HUG_SMOOTHING, PhaseGroup
from aesop.solving.moves import Moves
from aesop.solving.setups import LOWEST, CameraSetup, aim_heights, centre, confined, made_roomy, set_up, within_lenses
from aesop.solving.viewpoints import point_of_view
from aesop.spec.shot_spec import Framing

_SLIDE = 0.35  # half frames by which a truck lets the subject slide before the aim goes after them
_OFF_CENTRE = 0.5  # half frames; a subject whom an earlier camera left farther out is brought back to this
_OFF_LEVEL = np.array([-0.3, 0.5])  # likewise, down and up
_PASSED = math.radians(50)
_LAZY_TURN, _SHOULDER_TURN = 2.2, 0.7  # seconds of smoothing; the solver adds what more turning is needed
_WORTH_TURNING = math.radians(12)
_KEEP_THE_SIZE = {"view", "facing", "angle", "dutch", "height", "placement"}
_SIZE_TOLERANCE = 0.04  # log


@dataclass(frozen=True, eq=False)
class PlannedGroup:
    group: PhaseGroup
    course: Course
    amounts: Array  # (phases, 8) signed, at each phase's intensity
    fixed: Array  # (phases, 8) which of them the spec gives
    arrived: Array  # (T,) the share of the way from the first subject to the last
    on_subject: Array  # (T,) false where the course is meant to be off the subject
    side: Array  # (T,) half frames right of the middle at which the course has the subject
    view: Array  # (T,) radians from what the bearing turns with, if it does


def plan_group(group: PhaseGroup, before: Camera | None) -> PlannedGroup:
    """`before` is the frame that the group flows out of, if it does not begin at a cut."""
    first, count = group.first, len(group)
    continues = before is not None and not first.reframes and not flies_by(first)
    stated = np.array([stated_amounts(phase, group.scene.fps) for phase in group.phases])
    setup, fixed = _setup(group, before, continues, stated), stated != 0
    if first.arrives and first.subject.viewer is None:
        setup, stated[0], arrives = arrival(group, setup, stated[0], continues)
        fixed[0] |= arrives
        setup = setup if continues else _at_intensity(setup, stated[0] * arrives, first.intensity)
    if not continues and first.subject.viewer is None:
        setup, stated = confined(setup, group, stated)
    moves = Moves(group, setup, stated, fixed, continues)
    if first.subject.viewer is not None:
        course, on_subject = point_of_view(group, moves)
        return PlannedGroup(group, course, moves.asked, fixed, np.zeros(count), on_subject, *np.zeros((2, count)))
    leading = next(iter(first.moves), DOLLY)
    arrived = np.where(moves.phase_of == 0, moves.done[:, leading], 1) * min(first.intensity, 1)
    course, on_subject, side, view = _course(group, setup, moves, arrived)
    return PlannedGroup(group, course, moves.asked, fixed, arrived, on_subject, side, view)


def _setup(group: PhaseGroup, before: Camera | None, continues: bool, stated: Array) -> CameraSetup:
    """What the group does not name stays as `before` has it."""
    first, scale = group.first, group.scale
    framing, asked, subject, choices = first.phase.framing, first.asked, first.subject, first.choices
    if before is not None:
        arm = before.position[0] - centre(group, subject, choices.size * scale)[0]
        present = before.position[0] - group.path(subject)[0]
        if abs(wrap(azimuth(arm) - azimuth(present))) > _PASSED:  # it keeps its side of a subject who will come past it
            arm = present
        half_frame, (yaw, pitch, roll) = float(np.tan(before.fov_y[0] / 2)), before.angles[:, 0]
        size = 2 * half_frame * float(np.linalg.norm(before.position[0] - group.points(subject)[0].mean(axis=0)))
        if continues:
            turned = np.clip(wrap(yaw - azimuth(arm)), -1.5, 1.5)
            side = float(np.clip(np.tan(turned) / (half_frame * group.take.aspect), -_OFF_CENTRE, _OFF_CENTRE))
            aim = float(aim_heights(group, subject, np.array(size)))
            distance = max(math.hypot(arm[0], arm[2]), 0.02)
            setup = CameraSetup(
                float(azimuth(arm)), distance, arm[1], half_frame, roll, side, aim, framing.lens is not None
            )
            tilt = np.clip(pitch + math.atan2(arm[1] - aim, distance), *np.arctan(half_frame * _OFF_LEVEL))
            return made_roomy(replace(setup, tilt=float(tilt)), group, framing, subject, stated, settled=True)
        if not (asked.subject or asked.over or asked.reverse):
            choices = replace(choices, bearing=float(azimuth(arm)), roll=roll)
        if asked != Framing() and asked.to_dict().keys() <= _KEEP_THE_SIZE:
            height = (before.position[0, 1] - group.floor) / scale
            choices = replace(choices, size=size / scale, half_frame=half_frame, height=height)
    return made_roomy(set_up(group, framing, subject, choices), group, framing, subject, stated)


def _at_intensity(setup: CameraSetup, amounts: Array, intensity: float) -> CameraSetup:
    """The dial moves the far end of a move to a framing, so that the close end stays out of the actor."""
    spare = amounts * (1 - intensity)
    distance = setup.distance + spare[DOLLY] * (amounts[DOLLY] < 0)
    return replace(setup, distance=distance, half_frame=setup.half_frame * math.exp(-spare[ZOOM] * (amounts[ZOOM] > 0)))


def _course(group: PhaseGroup, setup: CameraSetup, moves: Moves, arrived: Array) -> tuple[Course, Array, Array, Array]:
    first, aspect = group.first, group.take.aspect
    back, rise = moves.dolly(), moves.pedestal()
    if first.phase.framing.angle == "overhead" and not first.arrives:  # along the view, and not over the ground
        slope = math.atan2(setup.height - setup.aim, setup.distance)
        back, rise = back * math.cos(slope), rise + back * math.sin(slope)
    distance, height = setup.distance + back, setup.height + rise
    reach = np.hypot(distance, height - setup.aim)
    half_frame = moves.dolly_zoomed(setup.half_frame * np.exp(-moves.zoom()), reach)
    sizes, half_width = 2 * reach * half_frame, half_frame * aspect
    pan, tilt = moves.turn(PAN, math.atan(half_width.min())), moves.turn(TILT, math.atan(half_frame.min()))
    # A zoom or a crane has no reason to change what it aims at.
    pivot, aim = _pivot_and_aim(
        group,
        sizes
        if back.any()
        else np.full(len(sizes), sizes[0] if moves.continues and not first.arrives else sizes.min()),
        arrived,
    )
    if group.hugs and first.phase.framing.height is None:
        levels = smooth(group.points(first.subject)[..., 1].max(axis=1), HUG_SMOOTHING * group.scene.fps)
        rise = np.maximum(levels - np.median(levels), group.floor + LOWEST - height)
        height, pivot, aim = height + rise, pivot + rise[:, None] * [0, 1, 0], aim + rise[:, None] * [0, 1, 0]
    arc = moves.arc(distance)
    bearing, view = setup.bearing + arc, np.zeros(len(group))
    if group.turning:
        view = bearing - group.turning[0][0]
        bearing = view + _lazily(group, group.turning[0])

    # An off-centre dolly runs on a line beside the subject; turning it instead would make it a truck too.
    placed = first.arrives and (
        moves.continues or first.phase.framing.placement is not None
    )  # through a large change of size
    shifts = back.any() and not (arc.any() or group.turning or placed or moves.continues)
    shift = -setup.side * sizes.min() * aspect / 2 if shifts else 0.0
    aside = (
        0.0
        if shifts
        else np.arctan(setup.side * (half_width if placed else half_width[0] if moves.continues else half_width.min()))
    )
    right, away, keeping = _over_the_ground(moves, distance, pan, _SLIDE * half_width.min())
    position = pivot * GROUND + turn_about_y(np.stack([right + shift, height, away], axis=1), bearing)
    line = position - aim
    to_aim = np.unwrap(wrap(azimuth(line) - bearing))
    turns_after = group.support == "swivel" or flies_by(first) or _pans_across(group)
    yaw = (to_aim + pan if turns_after else moves.beside(PAN, keeping, pan)) + aside
    ground = np.hypot(line[:, 0], line[:, 2]) if turns_after or keeping.any() else away
    pitch = moves.beside(TILT, -np.arctan2(line[:, 1], ground), tilt)
    pitch += setup.tilt * (1 - arrived * first.arrives)
    roll = setup.roll + moves.centred(ROLL, from_start=bool(moves.fixed[:, ROLL].any()))
    half_frame = half_frame * _lens_for_size(group, moves, position, half_frame)

    on_subject = (np.abs(pan) < 0.75 * np.arctan(half_width)) & (np.abs(tilt) < 0.5 * np.arctan(half_frame))
    on_subject |= not moves.leaves
    if first.phase.entrance or first.phase.exit:
        camera = Camera.from_angles(position, bearing + yaw, pitch, roll, 2 * np.arctan(half_frame))
        turn, on_subject = pan_to_the_edge(group, camera)
        yaw = yaw + turn
    course = Course.at(pivot, position, np.array([bearing + yaw, pitch, roll]), half_frame)
    side = np.clip(np.tan(np.clip(yaw - to_aim, -1.4, 1.4)) / (half_frame * aspect), -0.75, 0.75)
    return course, on_subject, side, view


def _pans_across(group: PhaseGroup) -> bool:
    """Whether the camera stays where it is and turns from one actor to another."""
    first = group.first
    return first.subject.actors != first.last_subject.actors and not first.moves.keys() & {TRUCK, DOLLY, ARC}


def _pivot_and_aim(group: PhaseGroup, sizes: Array, arrived: Array) -> tuple[Array, Array]:
    """(T, 3) each: the point about which the camera is placed, and the one in the middle of its frame."""
    first = group.first
    ends = []
    for subject in dict.fromkeys((first.subject, first.last_subject)):
        middle = centre(group, subject, float(sizes.min()))
        swivelled = group.path(subject) if group.support == "swivel" or _pans_across(group) else middle
        ends.append(np.array([middle, swivelled]) + aim_heights(group, subject, sizes)[:, None] * [0, 1, 0])
    pivot, aim = ends[0] + arrived[:, None] * (ends[-1] - ends[0])
    return (np.where(GROUND, (ends[0][0] + ends[-1][0]) / 2, pivot) if _pans_across(group) else pivot), aim


def _lazily(group: PhaseGroup, heading: Array) -> Array:
    smoothing = _LAZY_TURN if group.first.subject.over is None else _SHOULDER_TURN
    heading = smooth(heading, smoothing * group.scene.fps, keep_ends=False)
    return heading if np.ptp(heading) > _WORTH_TURNING else np.full(len(heading), np.median(heading))


def _over_the_ground(moves: Moves, distance: Array, pan: Array, slide: float) -> tuple[Array, Array, Array]:
    """Metres to the right of the subject and back from them, and the pan that keeps a truck's aim.

    A dolly goes along the camera's axis, and a truck across it. The subject may slide by the tangent `slide`.
    """
    group, truck = moves.group, moves.truck()
    forwards, sideways = np.diff(distance, prepend=distance[0]), np.diff(truck, prepend=truck[0])
    pan = pan * (not moves.leaves)
    right, away, keeping = truck, distance, np.zeros(len(truck))
    for _ in range(2 if truck.any() or pan.any() else 0):  # the pan and the course depend on each other
        across = np.cumsum(forwards * np.sin(pan + keeping) + sideways * (np.cos(pan) - 1))
        along = np.cumsum(forwards * (np.cos(pan + keeping) - 1) - sideways * np.sin(pan))
        start = 0 if moves.from_start else np.abs(truck).argmin() if truck.any() else np.abs(pan).argmin()
        right, away = truck + across - across[start], np.maximum(distance + along - along[start], 0.02)
        turn = np.arctan2(truck, away)
        widest = np.abs(turn).max()
        keeping = turn * (1 if flies_by(group.first) else max(0, 1 - math.atan(slide) / max(widest, 1e-9)))
    return right, away, keeping


def _lens_for_size(group: PhaseGroup, moves: Moves, position: Array, half_frame: Array) -> float:
    """The factor on the half frame that gives the set-up's size at the actors' own eyes, where the lens is free."""
    first, setup = group.first, moves.setup
    if (
        setup.fixed_lens
        or first.phase.framing.size is None
        or moves.continues
        or (first.last_subject.actors == first.subject.actors and first.arrives)
    ):
        return 1.0
    own = moves.phase_of == 0
    reach = np.linalg.norm(group.points(first.subject).mean(axis=1) - position, axis=1)
    sizes = 2 * reach * half_frame
    factor = setup.size / float(sizes[0] if first.arrives else np.median(sizes[own]))
    if group.take.confinement.nearer < 1:  # the lens is as wide as it may be
        factor = min(factor, 1)
    if abs(math.log(factor)) < _SIZE_TOLERANCE:
        return 1.0
    return within_lenses(factor * setup.half_frame, group.take.aspect) / setup.half_frame
