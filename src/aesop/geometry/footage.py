"""A camera together with the actor that it films."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array, interpolate, unit
from aesop.geometry.body.motion import Motion
from aesop.geometry.camera import Camera
from aesop.geometry.rotations import is_rotation, matrix_to_xyzw, xyzw_to_matrix
from aesop.geometry.set import Set

MAX_FRAMES = 200_000
MAX_REACH = 1e6  # metres from the origin; the 32-bit numbers of scene files resolve only 6 cm there
FPS_RANGE = (0.1, 2000.0)
ASPECT_RANGE = (0.1, 10.0)
FOV_RANGE = (1e-3, 3.1)  # radians
UNIT_RANGE = (1e-9, 1e6)  # metres in one source unit
MAX_START = 1e6  # seconds into a source clip


@dataclass(frozen=True)
class Title:
    """What one shot of an edit is called, and the words that asked for it."""

    frame: int  # its first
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
        count, camera, source = len(self.actor), self.camera, self.actor.source
        _check_range("the number of frames", count, (1, MAX_FRAMES))
        reach = (-MAX_REACH, MAX_REACH)
        for name, values, shape, limits in (
            ("the actor's positions", self.actor.positions, (count, 22, 3), reach),
            ("the camera's positions", camera.position, (count, 3), reach),
            ("the camera's rotations", camera.matrix, (count, 3, 3), (-2, 2)),
            ("fov_y, in radians,", camera.fov_y, (count,), FOV_RANGE),
            ("the frame rate", self.fps, (), FPS_RANGE),
            ("the aspect", self.aspect, (), ASPECT_RANGE),
            ("the floor", self.actor.floor, (), reach),
            ("the source's unit", source.unit, (), UNIT_RANGE),
            ("the source's stated unit", source.stated_unit, (), UNIT_RANGE),
            ("the source's axes", source.axes, (3, 3), (-2, 2)),
            ("the source's start", source.start, (), (-MAX_START, MAX_START)),
        ):
            if np.shape(values) != shape:
                raise AesopError(f"{name} must have the shape {shape}, not {np.shape(values)}")
            _check_range(name, values, limits)
        _check_range("a cut's frame", np.array(self.cuts), (1, count - 1))
        if not (is_rotation(camera.matrix) and is_rotation(source.axes)):
            raise AesopError("the camera's rotations and the source's axes must not scale, shear or mirror")


def _check_range(name: str, values: Array | float, limits: tuple[float, float]) -> None:
    flat = np.ravel(values)
    outside = flat[~((flat >= limits[0]) & (flat <= limits[1]))]
    if len(outside):
        raise AesopError(f"{name} must be from {limits[0]:g} to {limits[1]:g}, not {outside[0]:g}")
