"""One course for a take: its groups joined, shaken, and bent to meet its pins and whatever is kept beside it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from aesop.geometry import measures as m
from aesop.geometry.arrays import Array, ease
from aesop.solving.course import AIM, ANGLES, BEARING, DISTANCE, HEIGHT, PAN, PLACE, TILT, ZOOM, Course
from aesop.solving.goals import SOLVED, Goals
from aesop.solving.joins import edge_gap, flowing_from, glide, jump_at, through_pins
from aesop.solving.setups import widest_in_a_set, within_lenses
from aesop.solving.take import Take, TimedPhase
from aesop.spec.shot_spec import Framing

_GLIDE_SHARE, _GLIDE_SECONDS = 0.4, 2.5  # of a phase, and at the most, unless the way is too far
_GLIDE_ACCELERATION = 7.0  # m/s²
_REFRAMED = 0.06  # half frames, or a log ratio; a smaller jump at a border is no new framing
_NEAR_PIVOT = 0.6  # of the camera's distance
_SHAKE_TAPER = 0.35  # seconds
_BY_A_PIN = 1.3  # seconds within which a pin's aim outranks the framing
_SETTLING = 0.12  # seconds beside a kept frame in which the solver changes nothing
_CHANNEL_OF = {
    m.DOLLY: DISTANCE,
    m.TRUCK: BEARING,
    m.PEDESTAL: HEIGHT,
    m.PAN: PAN,
    m.TILT: TILT,
    m.ZOOM: ZOOM,
    m.ARC: BEARING,
}


@dataclass(frozen=True)
class Glide:
    """Frames in which the camera is on its way from one framing to another."""

    span: slice
    changes_subject: bool


def assemble(take: Take, pieces: Sequence[Course]) -> tuple[Course, list[Glide]]:
    """`pieces` lie end to end, and each begins with a phase."""
    course, glides = _joined(take, pieces)
    course, edges = _with_edges(take, course)
    return course, glides + edges


def shaken(take: Take, course: Course) -> Course:
    change, last = np.zeros_like(course.channels), len(take.phases) - 1
    for number, phase in enumerate(take.phases):
        if (shake := phase.choices.shake) is not None:
            rising = ease(np.arange(len(shake)) / min(_SHAKE_TAPER * take.scene.fps, len(shake) / 4))
            taper = rising ** bool(number or take.lead_in) * rising[::-1] ** bool(number < last or take.lead_out)
            # A hand is no steadier for a longer lens, but the flow's shake was made for its own.
            steadier = np.clip(np.median(course.half_frame[phase.span]) / phase.choices.half_frame, 0.7, 1.5)
            change[phase.span] = shake * taper[:, None] * steadier
    return course.plus(change)


def pinned(take: Take, course: Course) -> Course:
    if take.pins is None:
        return course
    # A framing that is named apart from the pins, or a kept frame, stays where it is.
    rests = [0] * bool(take.lead_in) + [len(course) - 1] * bool(take.lead_out)
    borders = [0, *(phase.span.start for phase in take.phases[1:] if phase.reframes), len(course)]
    for start, stop in pairwise(borders):
        if len(borders) > 2 and not ((take.pins.frames >= start) & (take.pins.frames < stop)).any():
            rests.append((start + stop) // 2)
    bent = through_pins(course, take.pins, take.scene.fps, take.aspect, not take.states(m.DOLLY), np.array(rests))
    sized = any(phase.phase.framing.size for phase in take.phases)
    if sized and not rests and not take.pins.given[:, ZOOM].any():
        bent = keeping_size(take, course, bent, not take.pins.given[:, PAN].any())
    return bent


def keeping_size(take: Take, course: Course, moved: Course, may_turn: bool = True) -> Course:
    """`moved` on the one other lens that gives it the size of `course`, unless a lens is stated or kept."""
    stated = any(isinstance(each.lens, float) for p in take.phases for each in (p.phase.framing, p.phase.to))
    if stated or take.lead_in or take.lead_out:
        return moved
    usual = float(np.median(moved.half_frame))
    wanted = within_lenses(usual * float(np.median(course.size / moved.size)), take.aspect)
    factor = min(wanted, max(widest_in_a_set(take.phases[0].phase.framing, take.aspect), usual)) / usual
    change = np.zeros(7)
    change[ZOOM] = -math.log(factor)
    if may_turn:  # the subject keeps their place in the frame
        change[AIM] = np.median(course.channels[:, AIM], axis=0) * (factor - 1) * (not take.states(m.PAN, m.TILT))
    return moved.plus(change)


def loosened(take: Take, course: Course, goals: Goals, glides: Sequence[Glide]) -> Goals:
    """The groups' goals, but for what glides, pins and kept frames overrule. `goals` is changed in place."""
    fps = take.scene.fps
    for each in glides:
        goals.composed[each.span] = goals.rigid[each.span] = goals.foreground[each.span] = False
        goals.held[each.span, PLACE] = False
        goals.whole[each.span] = goals.view[each.span, 2] = 0
        goals.watched[each.span] &= not each.changes_subject
        goals.viewer[each.span] |= goals.viewer[
            [max(each.span.start - 1, 0), min(each.span.stop, len(course) - 1)]
        ].any(0)
    settling = math.ceil(_SETTLING * fps)
    if take.lead_in:
        goals.held[:settling] = True
    if take.lead_out:
        goals.held[-settling:] = True
    if pins := take.pins:
        goals.held[pins.frames] |= pins.given[:, :SOLVED]
        goals.view[:, 2], goals.tied[:] = 0, 0
        goals.size[:] = np.array([-0.1, 0.1])
        if len(pins.frames) > 1:
            goals.rigid[:, PLACE + AIM] = False
        aimed = pins.frames[pins.given[:, PAN]]
        seen = course[aimed].camera.sees(take.scene.eyes[aimed], take.aspect) & goals.watched[aimed]
        for frame, sees in zip(aimed, seen, strict=True):
            near = (np.abs(take.frames - frame) < _BY_A_PIN * fps) | goals.rigid[:, PAN]
            goals.composed[near], goals.whole[near] = False, 0
            goals.watched[near] &= sees.any()
            goals.watched[frame] = False
    return goals


def _joined(take: Take, pieces: Sequence[Course]) -> tuple[Course, list[Glide]]:
    fps, starts = take.scene.fps, np.cumsum([len(piece) for piece in pieces])[:-1].tolist()
    neighbours = {after.span.start: (before, after) for before, after in pairwise(take.phases)}
    pivot, windows, glides, far = np.concatenate([piece.pivot for piece in pieces]), {}, [], []
    for border, (earlier, later) in zip(starts, pairwise(pieces), strict=True):
        ends = Course.joined([earlier[-2:], later[:2]])
        ends = ends.about(np.tile(earlier.pivot[-1], (len(ends), 1)))
        jump = jump_at(_unwrapped(ends.channels), min(len(earlier), 2))[0]
        before, after = neighbours[border]
        windows[border] = first, last = _window(take, before, after, jump, ends.channels[-1])
        # A camera that does not jump must not be disturbed by a pivot that does, so it is measured anew from the
        # gliding pivot. That is no good where the pivot comes near to the camera.
        nearest = min(earlier.channels[-1, DISTANCE], later.channels[0, DISTANCE])
        if np.linalg.norm(later.pivot[0] - earlier.pivot[-1]) < _NEAR_PIVOT * nearest:
            glide(pivot, border, first, last, fps)
        else:
            far.append(border)
        if _reframes(jump, ends.channels[-1]):
            glides.append(
                Glide(slice(max(math.floor(first), 0), math.ceil(last) + 1), before.last_subject != after.subject)
            )
    channels = [piece.about(part).channels.copy() for piece, part in zip(pieces, np.split(pivot, starts), strict=True)]
    for earlier_channels, later_channels in pairwise(channels):
        later_channels[:, ANGLES] -= (
            2 * np.pi * np.round((later_channels[0] - earlier_channels[-1])[ANGLES] / (2 * np.pi))
        )
    course = Course(pivot, np.concatenate(channels))
    for border in far:
        glide(pivot, border, *windows[border], fps)
    for border, (before, after) in neighbours.items():
        if (
            border not in windows
            and before.phase.moves
            and after.phase.moves
            and 0 in (before.ramps[1], after.ramps[0])
        ):
            windows[border] = (max(border - fps, before.span.start), min(border + fps, after.span.stop - 1))
    for border, (first, last) in sorted(windows.items()):
        glide(course.channels, border, first, last, fps)
    return course, glides


def _unwrapped(channels: Array) -> Array:
    channels[:, ANGLES] = np.unwrap(channels[:, ANGLES], axis=0)
    return channels


def _reframes(jump: Array, pose: Array) -> bool:
    reach, half_frame = math.hypot(pose[DISTANCE], pose[HEIGHT]), math.exp(-pose[ZOOM])
    return bool((np.abs(jump) / [1, reach, reach, half_frame, half_frame, 1, 1]).max() > _REFRAMED)


def _glide_frames(take: Take, phase: TimedPhase, jump: Array, pose: Array) -> float:
    fps, way = take.scene.fps, math.hypot(jump[BEARING] * pose[DISTANCE], jump[DISTANCE], jump[HEIGHT])
    usual = min(_GLIDE_SHARE * (phase.span.stop - phase.span.start), _GLIDE_SECONDS * fps)
    return max(usual, math.sqrt(6 * way / _GLIDE_ACCELERATION) * fps, min(0.5 * fps, len(take.scene) / 2))


def _window(take: Take, before: TimedPhase, after: TimedPhase, jump: Array, pose: Array) -> tuple[float, float]:
    """A glide begins the later phase, or ends the earlier if it would undo a move or disturb a static shot."""

    def disturbed(phase: TimedPhase) -> bool:
        undoes = (phase.sign(axis) * jump[channel] < -_REFRAMED for axis, channel in _CHANNEL_OF.items())
        return phase.phase.carry == "locked" or any(undoes)

    border, end = after.span.start, len(take.scene) - 1
    early = disturbed(after) and not disturbed(before)
    frames = min(_glide_frames(take, before if early else after, jump, pose), end)
    first = min(max(border - frames if early else border - 1, 0), end - frames)
    return first, first + frames


def _with_edges(take: Take, course: Course) -> tuple[Course, list[Glide]]:
    glides = []
    for camera, at_end in ((take.lead_in, False), (take.lead_out, True)):
        if camera is None:
            continue
        phase, gap = take.phases[-at_end], edge_gap(course, camera, at_end)[0]
        # With nothing else to tie it down, the whole move is carried to where it must end.
        carried = at_end and not take.lead_in and all(each.asked == Framing() for each in take.phases)
        frames = min(_glide_frames(take, phase, gap, course.channels[-at_end]), len(course) - 1)
        if carried:
            distances = course.channels[:, DISTANCE]
            scaled = course.channels.copy()
            scaled[:, DISTANCE] *= 1 if take.states(m.DOLLY) else max(1 + gap[DISTANCE] / distances[-1], 0.1)
            course = replace(course, channels=scaled)
        course = flowing_from(course, camera, at_end, None if carried else frames, take.scene.fps)
        span = slice(len(course) - 1 - math.ceil(frames), len(course)) if at_end else slice(0, math.ceil(frames) + 1)
        glides.append(Glide(slice(max(span.start, 0), span.stop), False))
    return course, glides
