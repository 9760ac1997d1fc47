"""Phases in groups that share one set-up and one support, and what each group sees of its subject."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Literal

import numpy as np

from aesop.geometry.arrays import GROUND, Array, azimuth, ease, smooth, unit, wrap
from aesop.geometry.body import skeleton as sk
from aesop.geometry.lens import film_back_mm
from aesop.geometry.measures import ARC, DOLLY, TRUCK
from aesop.geometry.scene import Scene
from aesop.solving.amounts import flies_by
from aesop.solving.take import Subject, Take, TimedPhase

Support = Literal["stand", "swivel", "follow"]

# Metres of frame that a set-up aims for within each size. Both ends of a usual push in then stay within it.
USUAL_SIZES = {
    "extreme_close_up": (0.25, 0.27),
    "close_up": (0.45, 0.48),
    "medium_close_up": (0.69, 0.73),
    "medium": (1.02, 1.1),
    "medium_full": (1.48, 1.58),
    "full": (2.25, 2.8),
    "wide": (4.2, 7.0),
    "extreme_wide": (14.0, 22.0),
}
_WEIGHT_SHIFT = 0.25  # metres from the middle of their path, within which an actor stays in place
# How far a standing camera lets them roam: a share of the frame's width for each of its heights, and of the distance.
_HELD_BY_WIDTH, _HELD_BY_DISTANCE = ([1.0, 2.2], [0.22, 0.42]), 0.45
_HELD_AT_MOST = 5.0  # metres, unless a size is asked
_STANDS_FOR_AMOUNTS = 1.2  # metres of roaming, up to which a stated dolly or truck is made over fixed ground
HUG_SMOOTHING = 0.28  # seconds
_HUGGING, _HUGGED_FROM = 1.25, 0.18  # metres from the subject, and the share of that by which they stray
_SETTING_OFF = 0.9  # seconds
_WALKS, _TURNED_AWAY, _TURNED_SHARE = 0.7, 0.6, 0.06  # metres from the middle of the path; a cosine; of the frames
_TURN_SMOOTHING, _SPIN_SECONDS = 0.25, 0.7


@dataclass(frozen=True, eq=False)
class PhaseGroup:
    take: Take
    phases: Sequence[TimedPhase]
    support: Support = "stand"
    rests: tuple[bool, bool] = (False, False)  # whether the camera stands just before it, and just after

    @property
    def first(self) -> TimedPhase:
        return self.phases[0]

    @cached_property
    def span(self) -> slice:
        return slice(self.first.span.start, self.phases[-1].span.stop)

    @cached_property
    def scene(self) -> Scene:
        return self.take.scene[self.span]

    def __len__(self) -> int:
        return len(self.scene)

    def within(self, phase: TimedPhase) -> slice:
        return slice(phase.span.start - self.span.start, phase.span.stop - self.span.start)

    def uses(self, *axes: int) -> bool:
        return any(axis in phase.moves for phase in self.phases for axis in axes)

    def states(self, *axes: int) -> bool:
        return any(phase.states(axis) for phase in self.phases for axis in axes)

    @cached_property
    def scale(self) -> float:
        return float(self.scene.scales[list(self.first.subject.actors)].mean())

    def path(self, subject: Subject) -> Array:
        """(T, 3) on the ground."""
        return self.take.scene.paths[self.span, subject.actors].mean(axis=1)

    def carried(self, path: Array) -> Array:
        """A (T, 3) path to follow, made to start from rest or come to rest where the camera stands beside it."""
        if not any(self.rests):
            return path
        rising = ease(np.arange(len(path)) / min(_SETTING_OFF * self.scene.fps, len(path) / 2))[:, None]
        steps = np.diff(path, axis=0, prepend=path[:1]) * rising ** self.rests[0] * rising[::-1] ** self.rests[1]
        return np.asarray(path[0] + np.cumsum(steps, axis=0))

    def points(self, subject: Subject) -> Array:
        """(T, actors, 3) each actor's target."""
        return self.take.scene.points(subject.actors, subject.target, self.span)

    def reach(self, subject: Subject) -> float:
        """Metres from the middle of the path to its farthest point."""
        path = self.path(subject)
        return float(np.linalg.norm(path - path.mean(axis=0), axis=1).max())

    def facing(self, subject: Subject) -> Array:
        """(T, 3)."""
        return self.take.scene.facing[self.span, subject.actors].mean(axis=1)

    def apart(self, subject: Subject) -> Array:
        """(T,) metres over the ground between the subject and the actor over whose shoulder they are seen."""
        eyes = self.scene.eyes
        return np.asarray(
            np.linalg.norm((eyes[:, subject.over] - eyes[:, subject.actors].mean(axis=1)) * GROUND, axis=1)
        )

    def nearest_other(self, subject: Subject) -> float:
        """The usual metres from the subject to the nearest actor who is not of it."""
        others = np.delete(self.take.scene.paths[self.span], subject.actors, axis=1) - self.path(subject)[:, None]
        return float(np.median(np.linalg.norm(others, axis=-1).min(axis=1, initial=np.inf)))

    @cached_property
    def walks_round(self) -> bool:
        """Whether the subject travels and turns so far that a stated view holds only if the camera goes along."""
        first, framing = self.first, self.first.phase.framing
        fixed = first.phase.carry or first.loops or _stands_alone(first) or self.uses(ARC) or first.arrives
        if fixed or framing.view is None or framing.size in ("wide", "extreme_wide") or len(first.subject.actors) > 1:
            return False
        facing = self.facing(first.subject)
        turned = (facing @ unit(facing.mean(axis=0)) < _TURNED_AWAY).mean() > _TURNED_SHARE
        return bool(turned and self.reach(first.subject) > _WALKS * self.scale)

    @cached_property
    def turning(self) -> tuple[Array, Array] | None:
        """Where the view turns with the actors: the (T,) azimuth that it counts from, and how clear that is, 0 to 1."""
        subject, framing, fps = self.first.subject, self.first.phase.framing, self.scene.fps
        if subject.over is not None:
            eyes = self.take.scene.eyes[self.span]
            ahead = unit((eyes[:, subject.over] - eyes[:, subject.actors].mean(axis=1)) * GROUND)
        elif (self.first.phase.carry == "track" or self.walks_round) and (framing.view is not None or framing.facing):
            ahead = self.facing(subject)
        else:
            return None
        ahead = smooth(ahead, _TURN_SMOOTHING * fps * (0.3 if subject.over is not None else 1), keep_ends=False)
        if subject.over is not None:
            return np.unwrap(azimuth(ahead)), np.ones(len(ahead))
        # A spin is no new heading, so the whole turns are counted from a smoother one, in which it cancels out.
        lazy = smooth(ahead, _SPIN_SECONDS * fps, keep_ends=False)
        turns = np.unwrap(azimuth(lazy))
        agreement = np.clip((ahead * unit(lazy)).sum(axis=1) + 0.3, 0, 1) * ease(3 * np.linalg.norm(lazy, axis=1))
        return turns + wrap(azimuth(ahead) - turns) * agreement, np.linalg.norm(ahead, axis=1) * agreement

    @cached_property
    def hugs(self) -> bool:
        """Whether a stated lens puts the camera so near to a lively subject that it must go with their every move."""
        framing = self.first.phase.framing
        if (
            not isinstance(framing.lens, float)
            or framing.distance is not None
            or self.first.phase.carry in ("locked", "swivel")
        ):
            return False
        half_frame = film_back_mm(self.take.sensor, self.take.aspect)[1] / 2 / framing.lens
        distance = usual_size(framing.size, self.first.choices.size) * self.scale / 2 / half_frame
        points = self.points(self.first.subject).mean(axis=1)
        strays = np.linalg.norm(points - np.median(points, axis=0), axis=1).max()
        return distance < _HUGGING * self.scale and strays > _HUGGED_FROM * distance and not self.first.loops

    @cached_property
    def floor(self) -> float:
        return self.scene.floor

    def extent(self, subject: Subject) -> tuple[float, float]:
        """The heights of the subject's lowest and highest points, but for a few frames."""
        joints, crowns = self.scene.joints[:, subject.actors], self.take.scene.crowns[self.span, subject.actors]
        low = joints[:, :, [sk.LEFT_FOOT, sk.RIGHT_FOOT, sk.HEAD], 1].min(axis=(1, 2))
        high = np.maximum(crowns[..., 1], joints[:, :, sk.PELVIS, 1]).max(axis=1)
        spare = len(low) // 25
        return float(np.sort(low)[spare]), float(np.sort(high)[-1 - spare])


def phase_groups(take: Take) -> list[PhaseGroup]:
    chunks: list[list[TimedPhase]] = []
    for phase in take.phases:
        if not chunks or phase.reframes or phase.arrives or _stands_alone(phase) or _stands_alone(chunks[-1][-1]):
            chunks.append([])
        chunks[-1].append(phase)
    groups = []
    for chunk in chunks:
        whole = PhaseGroup(take, chunk)
        roams, usual = (
            whole.reach(chunk[0].subject) > _WEIGHT_SHIFT * whole.scale * (0.5 if whole.states(ARC) else 1),
            _open_support(whole),
        )
        for support, phases in groupby(chunk, lambda phase: _support(phase, usual) if roams else "stand"):  # noqa: B023
            groups.append(PhaseGroup(take, list(phases), support))
    stands = [False, *(group.support != "follow" for group in groups), False]
    return [
        replace(group, rests=(before, after)) for group, before, after in zip(groups, stands, stands[2:], strict=False)
    ]


def usual_size(size: str | None, proposed: float) -> float:
    """Metres of frame for an actor of the rest stature."""
    return proposed if size is None else float(np.clip(proposed, *USUAL_SIZES[size]))


def _stands_alone(phase: TimedPhase) -> bool:
    return phase.phase.entrance or phase.phase.exit or flies_by(phase)


def _support(phase: TimedPhase, usual: Support) -> Support:
    if phase.loops or phase.phase.entrance or phase.phase.exit:
        return "stand"
    supports: dict[str | None, Support] = {"locked": "stand", "swivel": "swivel", "track": "follow", None: usual}
    return supports[phase.phase.carry]


def _open_support(group: PhaseGroup) -> Support:
    """For the phases that do not say whether the camera goes along."""
    first, framing = group.first, group.first.phase.framing
    choices, reach = first.choices, group.reach(first.subject) / group.scale
    size = min(usual_size(each, choices.size) for each in (framing.size, first.phase.to.size))
    circles = group.uses(ARC) or flies_by(first) or framing.angle == "overhead" or first.subject.over is not None
    if circles or framing.distance is not None or group.walks_round:
        return "follow"
    if group.states(DOLLY, TRUCK) and reach < _STANDS_FOR_AMOUNTS * min(size, 1):
        return "stand"
    held = min(
        np.interp(size, *_HELD_BY_WIDTH) * size * group.take.aspect, _HELD_BY_DISTANCE * size / 2 / choices.half_frame
    )
    held = held if framing.size else min(held, _HELD_AT_MOST)
    return "follow" if choices.follows or reach > held else "stand"
