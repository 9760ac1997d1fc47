"""A camera together with the actors that it films, and their set."""

from bisect import bisect_left
from dataclasses import dataclass, field, replace
from itertools import pairwise
from string import ascii_uppercase
from typing import Any, Self

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array, interpolate, unit
from aesop.geometry.body.motion import Motion
from aesop.geometry.camera import Camera
from aesop.geometry.names import distinct, printable
from aesop.geometry.rotations import is_rotation, matrix_to_xyzw, xyzw_to_matrix
from aesop.geometry.set import Set

MAX_FRAMES = 200_000
MAX_REACH = 1e6  # metres from the origin; the 32-bit numbers of scene files resolve only 6 cm there
FPS_RANGE = (0.1, 2000.0)
ASPECT_RANGE = (0.1, 10.0)
FOV_RANGE = (1e-3, 3.1)  # radians
UNIT_RANGE = (1e-9, 1e6)  # metres in one source unit
MAX_START = 1e6  # seconds into a source clip
_REACH = (-MAX_REACH, MAX_REACH)


@dataclass(frozen=True)
class Title:
    """What one shot of an edit is called, and the words that asked for it."""

    frame: int  # its first
    name: str
    words: str


@dataclass(frozen=True)
class ShotRange:
    """The frames from one cut to just before the next, with the name and words of the beats in them."""

    start: int
    stop: int
    name: str
    words: str


@dataclass(frozen=True, eq=False)
class Footage:
    """One camera pose for every frame of `actor`. Users get the subclass `aesop.Shot`, which can also save itself."""

    camera: Camera
    actor: Motion
    aspect: float  # width over height
    request: dict[str, Any] = field(default_factory=dict)  # what was asked; see `Request.record`
    seed: int | None = None
    model: str = ""
    notes: tuple[str, ...] = ()  # everything that was asked of the camera and not done
    cuts: tuple[int, ...] = ()  # the frames at which the camera jumps to a new shot
    others: tuple[Motion, ...] = ()  # the actors after the first, on the same frames
    set: Set | None = None
    focus: Array | None = None  # (T,) metres from the lens to the subject, along the view
    titles: tuple[Title, ...] = ()  # one for each beat of a plan, in order

    @property
    def actors(self) -> tuple[Motion, ...]:
        return (self.actor, *self.others)

    @property
    def actor_names(self) -> list[str]:
        """Each actor's name, or else their letter."""
        return distinct(printable(actor.name) or ascii_uppercase[index] for index, actor in enumerate(self.actors))

    @property
    def ranges(self) -> tuple[ShotRange, ...]:
        """The shots of an edit, in order. Each has a name of its own: its first beat's, or else "Shot N"."""
        spans, frames = (
            list(pairwise([0, *map(int, self.cuts), len(self.actor)])),
            [title.frame for title in self.titles],
        )
        beats = [self.titles[bisect_left(frames, start) : bisect_left(frames, stop)] for start, stop in spans]
        names = distinct((own and printable(own[0].name)) or f"Shot {number}" for number, own in enumerate(beats, 1))
        return tuple(
            ShotRange(start, stop, name, printable("; ".join(beat.words for beat in own if beat.words)))
            for (start, stop), name, own in zip(spans, names, beats, strict=True)
        )

    @property
    def fps(self) -> float:
        return self.actor.fps

    def sampled(self, frames: Array, fps: float) -> Self:
        """The shot at these fractional frames, to be played at `fps`."""
        at = np.where(np.isin(np.ceil(frames), self.cuts), np.floor(frames), frames)  # no pose lies within a cut
        camera = Camera(
            interpolate(self.camera.position, at),
            xyzw_to_matrix(unit(interpolate(matrix_to_xyzw(self.camera.matrix), at))),
            interpolate(self.camera.fov_y, at),
        )
        cuts = sorted(set(np.searchsorted(frames, self.cuts).tolist()) - {0, len(frames)})
        actor, *others = (each.sampled(frames, fps) for each in self.actors)
        titles = {int(np.searchsorted(frames, title.frame)): title for title in self.titles}
        return replace(
            self,
            camera=camera,
            actor=actor,
            cuts=tuple(cuts),
            others=tuple(others),
            focus=None if self.focus is None else interpolate(self.focus, at),
            titles=tuple(replace(title, frame=frame) for frame, title in titles.items() if frame < len(frames)),
        )

    def resampled(self, fps: float) -> Self:
        """The same shot at another rate, from the same first frame."""
        _check_range("the frame rate", fps, FPS_RANGE)
        count = max(1, round(self.actor.seconds * fps))
        _check_range("the number of frames", count, (1, MAX_FRAMES))
        return self if fps == self.fps else self.sampled(np.arange(count) * self.fps / fps, fps)

    def spread(self, count: int | None) -> Self:
        """`count` frames spread evenly from the first to the last; None keeps every frame."""
        if count is None:
            return self
        last = len(self.actor) - 1
        fps = self.fps * (count - 1) / last if count > 1 and last else self.fps
        return self.sampled(np.linspace(0, last, count), fps)

    def check(self) -> None:
        """Refuse a shot that no file could hold faithfully."""
        count, camera = len(self.actor), self.camera
        _check_range("the number of frames", count, (1, MAX_FRAMES))
        _check_range("the number of actors", len(self.actors), (1, len(ascii_uppercase)))
        _check_range("the aspect", self.aspect, ASPECT_RANGE)
        for actor, name in zip(self.actors, self.actor_names, strict=True):
            _check_actor(actor, f"{name}'s" if self.others else "the actor's", count)
            if actor.fps != self.fps:
                raise AesopError(f"{name} plays at {actor.fps:g} fps, and the first actor at {self.fps:g}")
        _check_array("the camera's positions", camera.position, (count, 3), _REACH)
        _check_array("fov_y, in radians,", camera.fov_y, (count,), FOV_RANGE)
        _check_rotations("the camera's rotations", camera.matrix, (count, 3, 3))
        if self.focus is not None:
            _check_array("the focus", self.focus, (count,), _REACH)
        starts = [title.frame for title in self.titles]
        if not all(0 < cut < count for cut in self.cuts) or list(self.cuts) != sorted(set(self.cuts)):
            raise AesopError(f"a cut's frame must be from 1 to {count - 1}, and after the cut before it")
        if not all(0 <= start < count for start in starts) or starts != sorted(starts):
            raise AesopError(
                f"a title's frame must be from 0 to {count - 1}, and not before that of the title before it"
            )


def _check_actor(actor: Motion, whose: str, count: int) -> None:
    source = actor.source
    _check_array(f"{whose} positions", actor.positions, (count, 22, 3), _REACH)
    if actor.gaze is not None:
        _check_array(f"{whose} gaze", actor.gaze, (count, 3), (-2, 2))
    _check_range("the frame rate", actor.fps, FPS_RANGE)
    _check_range("the floor", actor.floor, _REACH)
    _check_range("the source's unit", source.unit, UNIT_RANGE)
    _check_range("the source's stated unit", source.stated_unit, UNIT_RANGE)
    _check_range("the source's start", source.start, (-MAX_START, MAX_START))
    _check_rotations("the source's axes", source.axes, (3, 3))


def _check_rotations(name: str, matrices: Array, shape: tuple[int, ...]) -> None:
    _check_array(name, matrices, shape, (-2, 2))
    if not is_rotation(matrices):
        raise AesopError(f"{name} must not scale, shear or mirror")


def _check_array(name: str, values: Array, shape: tuple[int, ...], limits: tuple[float, float]) -> None:
    if np.shape(values) != shape:
        raise AesopError(f"{name} must have the shape {shape}, not {np.shape(values)}")
    _check_range(name, values, limits)


def _check_range(name: str, values: Array | float, limits: tuple[float, float]) -> None:
    flat = np.ravel(values)
    outside = flat[~((flat >= limits[0]) & (flat <= limits[1]))]
    if len(outside):
        raise AesopError(f"{name} must be from {limits[0]:g} to {limits[1]:g}, not {outside[0]:g}")
