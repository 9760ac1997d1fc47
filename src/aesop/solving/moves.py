"""The moves of a group of phases, end to end: how far the camera is from its set-up along each axis at each frame."""

import math

import numpy as np

from aesop.geometry.arrays import Array, midrange
from aesop.geometry.measures import ARC, DOLLY, LEAST, PAN, PEDESTAL, TILT, TRUCK, ZOOM
from aesop.solving.amounts import is_dolly_zoom, open_amounts, progress
from aesop.solving.groups import PhaseGroup
from aesop.solving.setups import LOWEST, NEAREST, CameraSetup, half_frame_of

_CLOSEST = 0.85  # metres over the ground to which a move of no stated amount may close in
_LEAST_ROOM = 0.3  # the share of its distance that such a move may always cover
_HELD_TURNS = {PAN: 1.45, TILT: 1.3}  # half fields of view through which a turn can keep the subject
_ZOOM_RANGE = (14.0, 400.0)  # mm, within which zooms of no stated amount stay
_TRAVELS = [DOLLY, TRUCK, PEDESTAL, ARC]
_LONG_ARC, _FULL_ARC = math.radians(120), math.radians(300)


class Moves:
    """`amounts` is (phases, 8): signed, and at each phase's intensity. `asked` is that before any had to give way.

    A move lies evenly about the set-up, so that the framing holds in its middle. It starts there instead if the group
    `continues` from an earlier camera, or if a stated distance, height or lens gives the start.
    """

    def __init__(self, group: PhaseGroup, setup: CameraSetup, stated: Array, fixed: Array, continues: bool) -> None:
        """`stated` has the (phases, 8) amounts at intensity 1 wherever `fixed` is true."""
        self.group, self.setup, self.fixed, self.continues = group, setup, fixed, continues
        self.framing, fps, phases = group.first.phase.framing, group.scene.fps, group.phases
        self.from_start = continues or group.first.arrives
        half_frame = setup.half_frame * np.array([group.take.aspect, 1])
        reach = math.hypot(setup.distance, (setup.height - setup.aim) * (self.framing.angle == "overhead"))
        proposed = [open_amounts(phase, fps, reach, half_frame, group.scale) for phase in phases]
        self.amounts = np.where(fixed, stated, proposed) * np.array([[phase.intensity] for phase in phases])
        self.asked, confined = self.amounts.copy(), group.take.confinement
        least = np.minimum(np.abs(self.amounts), 1.4 * LEAST) * confined.stated_moves
        smaller = np.sign(self.amounts) * np.maximum(np.abs(self.amounts) * confined.open_moves, least)
        self.amounts[:, _TRAVELS] = np.where(fixed, self.amounts * confined.stated_moves, smaller)[:, _TRAVELS]
        for phase, amounts, is_fixed in zip(phases, self.amounts, fixed, strict=True):
            if is_dolly_zoom(phase) and not is_fixed[DOLLY]:
                ratio = abs(amounts[ZOOM]) if is_fixed[ZOOM] else 1.3 * abs(amounts[DOLLY]) / reach
                amounts[DOLLY] = phase.sign(DOLLY) * 2 * reach * math.tanh(ratio / 2)
        frames = group.take.frames
        self.done = np.concatenate(
            [progress(p, a, frames[p.span], fps) for p, a in zip(phases, self.amounts, strict=True)]
        )
        self.phase_of = np.repeat(np.arange(len(phases)), [phase.span.stop - phase.span.start for phase in phases])
        self.leaves = False  # the subject, by a turn too large for the frame

    def along(self, axis: int) -> Array:
        """(T,) the way gone since the group's start."""
        amounts = self.amounts[:, axis]
        return np.asarray((np.cumsum(amounts) - amounts)[self.phase_of] + amounts[self.phase_of] * self.done[:, axis])

    def centred(self, axis: int, from_start: bool = False, by_first_phase: bool = False) -> Array:
        gone = self.along(axis)
        if from_start or self.from_start:
            return gone
        return np.asarray(gone - (np.median(gone[self.phase_of == 0]) if by_first_phase else midrange(gone)))

    def truck(self) -> Array:
        """Metres to the right of the set-up. One that leads to a framing ends in it."""
        arrives = self.group.first.arrives and not self.continues
        return self.centred(TRUCK) - self.amounts[0, TRUCK] * arrives

    def dolly(self) -> Array:
        """Metres back from the set-up."""
        setup, scale, steep = self.setup, self.group.scale, self.framing.angle == "overhead"
        reach = math.hypot(setup.distance, (setup.height - setup.aim) * steep)
        room = max(reach - _CLOSEST * scale, _LEAST_ROOM * reach)
        back = self._within(DOLLY, -room, math.inf, setup.fixed_distance)
        return back + max(0, min(NEAREST * scale, reach) - reach - back.min())

    def zoom(self) -> Array:
        """The log of the focal length over the set-up's."""
        widest, longest = (half_frame_of(each, self.group.take.aspect) for each in _ZOOM_RANGE)
        room = np.maximum(np.log([widest / self.setup.half_frame, self.setup.half_frame / longest]), 0.25)
        return self._within(ZOOM, -room[0], room[1], isinstance(self.framing.lens, float))

    def dolly_zoomed(self, half_frame: Array, reach: Array) -> Array:
        """`half_frame` with each dolly zoom keeping the size exactly, at (T,) metres from the subject."""
        steps = np.diff(np.log(half_frame), prepend=np.log(half_frame[0]))
        keeps = np.array(
            [
                is_dolly_zoom(p) and not f[[DOLLY, ZOOM]].all()
                for p, f in zip(self.group.phases, self.fixed, strict=True)
            ]
        )
        if not keeps.any():
            return half_frame
        gone = np.cumsum(np.where(keeps[self.phase_of], -np.diff(np.log(reach), prepend=np.log(reach[0])), steps))
        nearest = 0 if self.from_start or self.setup.fixed_lens else np.abs(reach - self.setup.distance).argmin()
        return np.asarray(self.setup.half_frame * np.exp(gone - gone[nearest]))

    def pedestal(self) -> Array:
        """Metres above the set-up."""
        room = self.setup.height - self.group.floor - LOWEST * min(self.group.scale, 1)
        if self.continues:
            rise = self._within(PEDESTAL, -max(room, 0.3), math.inf, True)
        else:
            rise = self.centred(PEDESTAL, self.framing.height is not None)
            room *= 1 if self.from_start or self.framing.height is not None else 0.6
        return rise + max(0, -max(room, 0) - rise.min())

    def arc(self, distance: Array) -> Array:
        """Radians about the subject. An arc of no stated amount goes as far from any (T,) distance."""
        starts = np.searchsorted(self.phase_of, np.arange(len(self.amounts)))
        moved = np.clip(self.setup.distance / distance[starts], 0.5, 2)
        self.amounts[1:, ARC] *= np.where(self.fixed[:, ARC], 1, moved)[1:]
        sweep, viewed = np.ptp(self.along(ARC)), self.framing.view is not None
        return self.centred(ARC, sweep > (_LONG_ARC if viewed else _FULL_ARC), viewed)

    def turn(self, axis: int, half_angle: float) -> Array:
        """Radians of pan or tilt off the subject. One that the frame cannot hold ends on them, or starts on them."""
        gone = self.along(axis)
        if not (
            self.fixed[:, axis].any()
            and np.ptp(gone) > _HELD_TURNS[axis] * half_angle * (0.5 if self.from_start else 1)
        ):
            return self.centred(axis)
        self.leaves = True
        finds = not self.from_start and self.amounts[0, axis] != 0 and (axis == PAN or self.amounts[0, axis] > 0)
        return gone - self.amounts[0, axis] * finds

    def beside(self, axis: int, implied: Array, asked: Array) -> Array:
        """The turn that keeps the aim plus the one that was asked, so that their sum is the amount asked."""
        for number, phase in enumerate(self.group.phases):
            span, amount = self.group.within(phase), self.amounts[number, axis]
            net = implied[span.stop - 1] - implied[max(span.start - 1, 0)]
            if amount and abs(net) > 1e-6:
                # Where keeping the aim already turns the right way, no more is needed.
                spare = (
                    net
                    if self.fixed[number, axis] or net * amount < 0
                    else math.copysign(min(abs(net), abs(amount)), net)
                )
                done = np.where(self.phase_of == number, self.done[:, axis], self.phase_of > number)
                asked = asked - spare * (done - (0 if self.from_start or number else 1 if self.leaves else 0.5))
        return implied + asked

    def _within(self, axis: int, least: float, most: float, from_start: bool) -> Array:
        """The way gone along `axis`, with the moves of no stated amount made smaller until it stays within bounds."""
        for _ in range(4):
            gone = self.centred(axis, from_start, self.group.first.phase.framing.size is not None)
            excess = max(gone.min() / least, gone.max() / most)
            if excess <= 1 + 1e-9:
                break
            self.amounts[~self.fixed[:, axis], axis] /= excess
        return gone
