"""What a finished camera does not do of what was asked, measured from its poses."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from aesop.geometry import measures as m
from aesop.geometry.arrays import GROUND, Array, azimuth, wrap
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.head import OWN_EYES
from aesop.geometry.camera import Camera
from aesop.geometry.lens import focal_length_mm
from aesop.geometry.sizes import SIZES, size_of
from aesop.solving.amounts import TURNS, flies_by
from aesop.solving.bearings import front_of
from aesop.solving.course import BEARING, Course
from aesop.solving.goals import Goals
from aesop.solving.planning import PlannedGroup
from aesop.solving.routes import hidden_share
from aesop.solving.setups import HEIGHTS
from aesop.solving.take import Take, TimedPhase
from aesop.spec.describing import describe
from aesop.spec.shot_spec import Framing, Phase, ShotSpec

AMOUNT_TOLERANCE, LENS_TOLERANCE = 0.05, 0.01
VIEWS = {"front": (0, 45), "three_quarter": (20, 70), "side": (55, 125), "back": (135, 180)}  # degrees off the front
PITCHES = {"low": (8, 90), "eye": (-15, 8), "high": (-60, -18), "overhead": (-90, -60)}  # degrees
TURNING_VIEW = math.radians(60)
WHIP_PACE = math.radians(150)  # a second
_NOTED_SHARE = 0.03  # of a phase's frames
_SETTLED_SHARE = 0.45  # of a phase, after which a glide to its framing is over


def unseen(take: Take, camera: Camera, goals: Goals) -> tuple[Array, Array]:
    """(T,) each: whether someone who is watched is out of the frame, and the share of them who are hidden."""
    in_view = camera.sees(take.scene.targets[take.frames, :, goals.target], take.aspect)
    return (goals.watched & ~in_view).any(axis=1), hidden_share(take.scene, goals, camera.position)


def unmet(
    take: Take, plans: Sequence[PlannedGroup], course: Course, camera: Camera, goals: Goals, lost: Array, hidden: Array
) -> list[tuple[TimedPhase, str]]:
    scene = take.scene
    notes = []
    for plan in plans:
        for number, phase in enumerate(plan.group.phases):
            check = _Check(take, plan, phase, course, camera)
            found = [*check.framing(), *check.moves(plan.amounts[number], plan.fixed[number]), *check.others(goals)]
            for frames, what in ((lost, "out of view"), (hidden > 0, "hidden")):
                if frames[phase.span].mean() > _NOTED_SHARE:
                    first = (take.start + phase.span.start + frames[phase.span].argmax()) / scene.fps
                    found.append(
                        f"the subject is {what} for {frames[phase.span].sum() / scene.fps:.1f} s, first at {first:.1f} s"
                    )
            notes += [(phase, note) for note in found]
    if (
        take.pins
        and not camera[take.pins.frames]
        .sees(scene.joints[take.pins.frames][:, :, sk.KEY_JOINTS].reshape(len(take.pins.frames), -1, 3), take.aspect)
        .any(axis=1)
        .all()
    ):
        notes.append((take.phases[0], "a pin looks away from the actor, so they are out of view there"))
    return notes


class _Check:
    def __init__(self, take: Take, plan: PlannedGroup, phase: TimedPhase, course: Course, camera: Camera) -> None:
        self.take, self.plan, self.group, self.phase = take, plan, plan.group, phase
        span = phase.span
        self.camera, self.course = camera[span], course[span]
        # A move's first step is the one into its phase, unless the camera glides there.
        self.moved = slice(span.start - (phase is not plan.group.first), span.stop)
        self.moving, self.first_place = camera[self.moved], camera.position[0]
        glides = phase is plan.group.first and (span.start > 0 or take.lead_in is not None)
        self.settled = slice(int(_SETTLED_SHARE * len(self.camera)) * glides, None)
        self.cause = (
            "for the pins"
            if take.pins
            else "to stay clear of the set"
            if take.scene.set
            else "to keep the subject in view"
        )

    def framing(self) -> Iterator[str]:
        phase, asked = self.phase, self.phase.asked
        moves_from = phase.arrives and not self.settled.start
        yield from self._framing(asked, slice(0, 1) if moves_from else self.settled, starts=not self.settled.start)
        if phase.arrives and phase.intensity == 1:
            yield from self._framing(phase.phase.to, slice(-1, None), starts=False)

    def _framing(self, asked: Framing, frames: slice, starts: bool) -> Iterator[str]:
        take, phase, scale = self.take, self.phase, self.group.scale
        if asked == Framing() or (phase.arrives and asked is phase.asked and (phase.intensity != 1 or not starts)):
            return
        subject = phase.last_subject if asked is phase.phase.to else phase.subject
        camera = self.camera[frames]
        points = take.scene.points(subject.actors, subject.target, phase.span)[frames].mean(axis=1)
        ground = np.linalg.norm(
            (camera.position - take.scene.paths[phase.span, subject.actors][frames].mean(axis=1)) * GROUND, axis=1
        )

        def typical(values: Array, axis: int) -> float | None:
            """At the start if a move along this axis changes it, and otherwise in the middle."""
            if axis in phase.moves and asked is phase.asked:
                return float(values[0]) if starts else None
            return float(np.median(values))

        if asked.size and subject.actors != (subject.viewer,):
            size = float(np.median(m.frame_heights_at(camera, points))) / scale
            if size_of(size) != asked.size:
                cause = (
                    self.cause
                    if size > SIZES[asked.size][1] and not (asked.lens and asked.distance)
                    else "for the lens and distance"
                )
                yield f"{_quoted(Framing(size=asked.size))} gave way {cause}: the frame is {size * scale:.2g} m high"
        lenses = focal_length_mm(camera.fov_y, take.sensor, take.aspect)
        height = HEIGHTS[asked.height] * scale if isinstance(asked.height, str) else asked.height
        for name, wanted, got, tolerance, unit in (
            ("lens", asked.lens, typical(lenses, m.ZOOM), LENS_TOLERANCE, "mm"),
            ("distance", asked.distance, typical(ground, m.DOLLY), AMOUNT_TOLERANCE, "m"),
            ("height", height, typical(camera.position[:, 1] - take.scene.floor, m.PEDESTAL), AMOUNT_TOLERANCE, "m"),
        ):
            if isinstance(wanted, float) and got is not None and abs(got - wanted) > max(tolerance * wanted, 0.025):
                cause = (
                    "to stay clear of the floor and the actors"
                    if self.cause.endswith("view") and name != "lens"
                    else self.cause
                )
                yield f"{_quoted(Framing(**{name: getattr(asked, name)}))} gave way {cause}: it is {got:.3g} {unit}"
        pitch = math.degrees(np.median(camera.angles[1]))
        least, most = (
            (-asked.angle - 4, -asked.angle + 4)
            if isinstance(asked.angle, float)
            else PITCHES.get(asked.angle or "", (-90, 90))
        )
        if not least - 1e-6 <= pitch <= most + 1e-6 and m.TILT not in phase.moves:
            yield f"{_quoted(Framing(angle=asked.angle))} gave way: the camera looks {abs(pitch):.0f}° {'up' if pitch > 0 else 'down'}"
        if (
            asked.view is not None
            and not self.group.turning
            and not phase.moves.keys() & {m.ARC, m.TRUCK}
            and len(subject.actors) == 1
        ):
            off = math.degrees(
                np.median(np.abs(wrap(azimuth(camera.position - points) - front_of(self.group, subject))))
            )
            least, most = VIEWS[asked.view] if isinstance(asked.view, str) else (asked.view - 10, asked.view + 10)
            if not least <= off <= most:
                yield f"{_quoted(Framing(view=asked.view))} gave way {self.cause}: the camera is {off:.0f}° off their front"

    def moves(self, amounts: Array, fixed: Array) -> Iterator[str]:
        phase = self.phase
        if not phase.moves or not phase.intensity:
            return
        around = self.plan.course.pivot[
            max(self.moved.start - self.group.span.start, 0) : self.moved.stop - self.group.span.start
        ]
        made = m.move_steps(self.moving, self.moving.position - around * GROUND).sum(axis=1)
        if phase.phase.framing.angle == "overhead":
            made[m.DOLLY] = math.copysign(math.hypot(made[m.DOLLY], made[m.PEDESTAL]), made[m.DOLLY])
        if self.group.turning:
            made[m.ARC] -= np.subtract(
                *(self.course.channels[[-1, 0], BEARING] - self.plan.view[self.group.within(phase)][[-1, 0]])
            )
        for axis, move in phase.moves.items():
            got, wanted = made[axis] * phase.sign(axis), abs(amounts[axis])
            if (flies_by(phase) and axis == m.TRUCK) or self.settled.start or (fixed[axis] and not wanted):
                continue
            exact = move.amount is not None and abs(got - wanted) > AMOUNT_TOLERANCE * wanted
            if exact or got < min(m.LEAST[axis], 0.5 * wanted):
                done = (
                    f"{math.degrees(got):.0f}°"
                    if axis in TURNS
                    else f"×{math.exp(got):.2f}"
                    if axis == m.ZOOM
                    else f"{got:.2f} m"
                )
                yield f"“{describe(ShotSpec((Phase((move,)),)))}” gave way {self.cause}: it goes {done}"
            elif move.speed == "whip" and axis in (m.PAN, m.TILT) and phase.intensity >= 1:
                if (
                    m.turn_between(self.moving.matrix[1:], self.moving.matrix[:-1]).max(initial=0) * self.take.scene.fps
                    < WHIP_PACE
                ):
                    yield "the whip is too small, for this frame rate, to reach 150° a second"

    def others(self, goals: Goals) -> Iterator[str]:
        phase, scene, span = self.phase, self.take.scene, self.phase.span
        least, most, weight = goals.view[span].T
        astray = np.abs(self.course.channels[:, BEARING] - (least + most) / 2) > TURNING_VIEW
        if phase.subject.over is None and (astray & (weight > 0.5)).mean() > 0.15:
            yield f"the view could not turn with the actor for {astray.mean():.0%} of the time"
        if phase.subject.viewer is not None:
            apart = np.linalg.norm(self.camera.position - scene.eyes[span, phase.subject.viewer], axis=1)[self.settled]
            if (apart > OWN_EYES).mean() > _NOTED_SHARE:
                yield f"the point of view gave way {self.cause}"
        if (
            (phase.phase.entrance or phase.phase.exit)
            and np.ptp(self.camera.angles[0]) > m.LEAST[m.PAN]
            and m.PAN not in phase.moves
        ):
            yield "the actor does not go far enough to cross the edge of the frame, so the camera pans for the rest"
        if phase.phase.shake in ("light", "heavy") and phase.choices.shake is None:
            yield f"“{phase.phase.shake} shake” was not done: " + (
                "a loop must be steady" if phase.loops else "this model gave none"
            )
        if phase.loops and phase is self.take.phases[-1]:
            step = np.linalg.norm(np.diff(self.moving.position[-2:], axis=0)).sum()
            if np.linalg.norm(self.camera.position[-1] - self.first_place) > 1.5 * step + 0.3:
                yield "the shot does not loop, since its moves do not end where they began"


def _quoted(framing: Framing) -> str:
    return f"“{describe(ShotSpec((Phase(framing=framing),)))}”"
