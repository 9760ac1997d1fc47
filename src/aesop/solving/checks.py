"""What a finished camera does not do of what was asked, measured from its poses."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from aesop.geometry import measures as m
from aesop.geometry.arrays import GROUND, Array, azimuth, wrap
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.head import OWN_EYES
from aesop.geometry.camera import Camera
from aesop.geometry.lens import focal_length_mm
from aesop.geometry.sizes import size_of
from aesop.solving.amounts import TURNS, flies_by
from aesop.solving.bearings import front_of
from aesop.solving.course import BEARING, Course
from aesop.solving.goals import Goals
from aesop.solving.planning import PlannedGroup
from aesop.solving.routes import hidden_share
from aesop.solving.setups import HEIGHTS
from aesop.solving.take import Subject, Take, TimedPhase
from aesop.spec.describing import describe
from aesop.spec.shot_spec import Framing, Move, Phase, ShotSpec

_AMOUNT_TOLERANCE, _LENS_TOLERANCE, _LEAST_TOLERANCE = 0.05, 0.01, 0.025  # shares, and metres
_VIEWS = {"front": (0, 45), "three_quarter": (20, 70), "side": (55, 125), "back": (135, 180)}  # degrees off the front
_ANGLES = {"low": (-90, -8), "eye": (-8, 15), "high": (18, 60), "overhead": (60, 90)}  # degrees looking down
_DEGREES_TOLERANCE = 6
_TURNING_VIEW, _TURNED_SHARE = math.radians(60), 0.9
_WHIP_PACE = math.radians(150)  # a second
_NOTED_SHARE = 0.03  # of a phase's frames
_SETTLED_SHARE = 0.45  # of a phase, after which a glide to its framing is over


@dataclass(frozen=True, eq=False)
class SolvedTake:
    """A take's solved course."""

    take: Take
    course: Course
    goals: Goals

    @cached_property
    def camera(self) -> Camera:
        return self.course.camera

    @cached_property
    def lost(self) -> Array:
        """(T,) whether someone who is watched is out of the frame."""
        targets = self.take.scene.targets[self.take.frames, :, self.goals.target]
        return np.asarray((self.goals.watched & ~self.camera.sees(targets, self.take.aspect)).any(axis=1))

    @cached_property
    def hidden(self) -> Array:
        """(T,) the share of those watched who are hidden."""
        return hidden_share(self.take.scene, self.goals, self.camera.position)

    @cached_property
    def cut_off(self) -> Array:
        """(T,) whether a crown or a foot is out of a frame that should hold the whole body."""
        scene, asked = self.take.scene, self.goals.watched & (self.goals.whole == 1)[:, None]
        if not asked.any():
            return np.zeros(len(asked), dtype=bool)
        ends = np.concatenate([scene.crowns[:, :, None], scene.joints[:, :, [sk.LEFT_FOOT, sk.RIGHT_FOOT]]], axis=2)
        seen = self.camera.sees(ends.reshape(len(ends), -1, 3), self.take.aspect).reshape(*asked.shape, -1)
        return np.asarray((asked & ~seen.all(axis=2)).any(axis=1))

    def unmet(self, plans: Sequence[PlannedGroup]) -> list[tuple[TimedPhase, str]]:
        take, notes = self.take, []
        for plan in plans:
            for number, phase in enumerate(plan.group.phases):
                notes += [(phase, note) for note in _PhaseCheck(self, plan, number).notes()]
        if take.pins:
            joints = take.scene.joints[take.pins.frames][:, :, sk.KEY_JOINTS].reshape(len(take.pins.frames), -1, 3)
            if not self.camera[take.pins.frames].sees(joints, take.aspect).any(axis=1).all():
                notes.append((take.phases[0], "a pin looks away from the actor, so they are out of view there"))
        return notes


class _PhaseCheck:
    def __init__(self, result: SolvedTake, plan: PlannedGroup, number: int) -> None:
        self.result, self.take, self.plan, self.number = result, result.take, plan, number
        self.group, self.phase = plan.group, plan.group.phases[number]
        self.span, self.camera = self.phase.span, result.camera[self.phase.span]
        self.glides = self.phase.reframes and (self.span.start > 0 or self.take.lead_in is not None)
        self.settled = slice(int(_SETTLED_SHARE * len(self.camera)) * self.glides, None)
        self.cause = "for the pins" if self.take.pins else "to the set" if self.take.scene.set else "to the action"

    def notes(self) -> Iterator[str]:
        phase = self.phase
        if not phase.arrives:
            yield from self._framing(phase.asked, phase.subject, self.settled)
        elif phase.intensity == 1:
            yield from self._framing(Framing() if self.glides else phase.asked, phase.subject, slice(0, 1))
            yield from self._framing(phase.phase.to, phase.last_subject, slice(-1, None))
        if phase.moves and phase.intensity and not self.glides:
            yield from self._moves()
        yield from self._manner()
        for frames, what in (
            (self.result.lost[self.span], "out of view"),
            (self.result.hidden[self.span] > 0, "hidden"),
        ):
            if frames.mean() > _NOTED_SHARE:
                fps, first = self.take.scene.fps, self.take.start + self.span.start + frames.argmax()
                yield f"the subject is {what} for {frames.sum() / fps:.1f} s, first at {first / fps:.1f} s"

    def _framing(self, asked: Framing, subject: Subject, frames: slice) -> Iterator[str]:
        if asked == Framing():
            return
        scene, moves, camera, scale = self.take.scene, self.phase.moves, self.camera[frames], self.group.scale
        points = scene.points(subject.actors, subject.target, self.span)[frames].mean(axis=1)
        path = scene.paths[self.span, subject.actors][frames].mean(axis=1)

        def gave_way(name: str, outcome: str, cause: str = self.cause) -> str:
            return f"{_quoted(framing=Framing(**{name: getattr(asked, name)}))} gave way {cause}: {outcome}"

        if asked.size and subject.actors != (subject.viewer,):
            size = float(np.median(m.frame_heights_at(camera, points)))
            if size_of(size / scale) != asked.size:
                stated = isinstance(asked.lens, float) and (asked.distance or any(m.amount for m in moves.values()))
                cause = (
                    "to the stated amounts"
                    if stated
                    else self.cause.replace("to the action", "to keep the subject in view")
                )
                yield gave_way("size", f"the frame is {size:.2f} m high", cause)
        height = HEIGHTS[asked.height] * scale if isinstance(asked.height, str) else asked.height
        for name, wanted, values, axis, unit in (
            ("lens", asked.lens, focal_length_mm(camera.fov_y, self.take.sensor, self.take.aspect), m.ZOOM, "mm"),
            ("distance", asked.distance, np.linalg.norm((camera.position - path) * GROUND, axis=1), m.DOLLY, "m"),
            ("height", height, camera.position[:, 1] - scene.floor, m.PEDESTAL, "m"),
        ):
            # Where a move changes it, it holds at the start.
            if isinstance(wanted, float) and not (axis in moves and self.glides):
                got = values[0] if axis in moves or (m.TRUCK in moves and name == "distance") else np.median(values)
                tolerance = _LENS_TOLERANCE if name == "lens" else _AMOUNT_TOLERANCE
                if abs(got - wanted) > max(tolerance * wanted, _LEAST_TOLERANCE):
                    yield gave_way(name, f"it is {got:.3g} {unit}")
        down = -math.degrees(np.median(camera.angles[1]))
        if not _within(down, asked.angle, _ANGLES) and m.TILT not in moves:
            yield gave_way("angle", f"the camera looks {abs(down):.0f}° {'down' if down > 0 else 'up'}")
        if not self.group.turning and not moves.keys() & {m.ARC, m.TRUCK} and len(subject.actors) == 1:
            off = math.degrees(
                np.median(np.abs(wrap(azimuth(camera.position - points) - front_of(self.group, subject))))
            )
            if not _within(off, asked.view, _VIEWS):
                yield gave_way("view", f"the camera is {off:.0f}° off their front")

    def _moves(self) -> Iterator[str]:
        phase, plan, own = self.phase, self.plan, self.group.within(self.phase)
        before = int(self.number > 0)  # a move's first step is the one into its phase
        camera = self.result.camera[self.span.start - before : self.span.stop]
        made = m.move_steps(camera, camera.position - plan.course.pivot[own.start - before : own.stop] * GROUND).sum(
            axis=1
        )
        if phase.phase.framing.angle == "overhead":
            made[m.DOLLY] = math.copysign(math.hypot(made[m.DOLLY], made[m.PEDESTAL]), made[m.DOLLY])
        for axis, move in phase.moves.items():
            got, wanted = made[axis] * phase.sign(axis), abs(plan.amounts[self.number, axis])
            unmeasured = (flies_by(phase) and axis == m.TRUCK) or (
                self.group.turning and axis in (m.ARC, m.TRUCK, m.PAN)
            )
            if unmeasured or not wanted:
                continue
            is_stated = move.amount or (phase.phase.drone and axis == m.PEDESTAL and not phase.arrives)
            if (is_stated and abs(got - wanted) > _AMOUNT_TOLERANCE * wanted) or got < min(m.LEAST[axis], wanted / 2):
                done = (
                    f"{math.degrees(got):.0f}°"
                    if axis in TURNS
                    else f"×{math.exp(got):.2f}"
                    if axis == m.ZOOM
                    else f"{got:.2f} m"
                )
                yield f"{_quoted(move)} gave way {self.cause}: it goes {done}"
            elif move.speed == "whip" and axis in (m.PAN, m.TILT) and phase.intensity >= 1 and not self._whips(camera):
                yield f"{_quoted(move)} is too small to reach 150° a second at this frame rate"

    def _whips(self, camera: Camera) -> bool:
        return bool(
            m.turn_between(camera.matrix[1:], camera.matrix[:-1]).max(initial=0) * self.take.scene.fps >= _WHIP_PACE
        )

    def _manner(self) -> Iterator[str]:
        phase, subject = self.phase.phase, self.phase.subject
        if self.group.turning and subject.over is subject.viewer is None and not self.take.pins:
            own, (heading, clear) = self.group.within(self.phase), self.group.turning
            off = wrap(self.result.course.channels[self.span, BEARING] - (heading + self.plan.view)[own])
            if (astray := (np.abs(off) > _TURNING_VIEW) & (clear[own] > 0.3))[self.settled].mean() > 1 - _TURNED_SHARE:
                yield f"the view could not turn with the actor for {astray.mean():.0%} of the time"
        if subject.over is not None and not self.phase.moves:
            near = self.take.scene.joints[self.span, subject.over][:, [sk.HEAD, sk.LEFT_SHOULDER, sk.RIGHT_SHOULDER]]
            nearer = self.camera.project(near, self.take.aspect)[1].min(axis=1) < self.camera.project(
                self.take.scene.eyes[self.span, subject.actors], self.take.aspect
            )[1].min(axis=1)
            if (
                absent := ~(self.camera.sees(near, self.take.aspect).any(axis=1) & nearer)[self.settled]
            ).mean() > 1 - _TURNED_SHARE:
                yield f"the camera is not over the shoulder for {absent.mean():.0%} of the time"
        if (cut := self.result.cut_off[self.span][self.settled]).mean() > _NOTED_SHARE:
            yield f"the head or the feet are cut off for {cut.mean():.0%} of the time"
        if subject.viewer is not None:
            apart = np.linalg.norm(self.camera.position - self.take.scene.eyes[self.span, subject.viewer], axis=1)
            if (apart[self.settled] > OWN_EYES).mean() > _NOTED_SHARE:
                yield f"the point of view gave way {self.cause}"
        if (
            (phase.entrance or phase.exit)
            and m.PAN not in self.phase.moves
            and np.ptp(self.camera.angles[0]) > m.LEAST[m.PAN]
        ):
            yield "the actor does not go far enough to cross the edge of the frame, so the camera pans for the rest"
        if phase.shake in ("light", "heavy") and self.phase.choices.shake is None:
            yield f"{_quoted(shake=phase.shake)} is left out: " + (
                "a loop must be steady" if self.phase.loops else "this model gave no shake"
            )
        if self.phase.loops and self.span.stop == len(self.result.camera):
            places = self.result.camera.position
            step = np.linalg.norm(np.diff(places[-2:], axis=0))
            if np.linalg.norm(places[-1] - places[0]) > 1.5 * step + _LEAST_TOLERANCE:
                yield "the shot does not loop, since its moves do not end where they began"


def _within(degrees: float, asked: str | float | None, bounds: dict[str, tuple[int, int]]) -> bool:
    if isinstance(asked, str):
        return bounds[asked][0] - 1e-6 <= degrees <= bounds[asked][1] + 1e-6
    return asked is None or abs(degrees - asked) <= _DEGREES_TOLERANCE


def _quoted(*moves: Move, **phase: Any) -> str:
    return f"“{describe(ShotSpec((Phase(moves, **phase),)))}”"
