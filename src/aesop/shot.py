"""A camera together with the actor that it films."""

from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np

from aesop.arrays import Array, interpolate, unit
from aesop.body.motion import Motion
from aesop.camera.track import Camera
from aesop.errors import AesopError
from aesop.exports.options import Options
from aesop.rotations import is_rotation, matrix_to_xyzw, xyzw_to_matrix

MAX_FRAMES = 200_000
MAX_REACH = 1e6  # metres from the origin; the 32-bit numbers of scene files resolve only 6 cm there
FPS_RANGE = (0.1, 2000.0)
ASPECT_RANGE = (0.1, 10.0)
FOV_RANGE = (1e-3, 3.1)  # radians
UNIT_RANGE = (1e-9, 1e6)  # metres in one source unit
MAX_START = 1e6  # seconds into a source clip


@dataclass(frozen=True, eq=False)
class Shot:
    """One camera pose for every frame of `actor`."""

    camera: Camera
    actor: Motion
    aspect: float  # width over height
    request: dict[str, Any] = field(default_factory=dict)  # what was asked; see `Request.record`
    seed: int | None = None
    model: str = ""
    notes: tuple[str, ...] = ()  # what the finish changed, and what of the request could not be met
    cuts: tuple[int, ...] = ()  # the frames at which the camera jumps to a new shot

    @property
    def fps(self) -> float:
        return self.actor.fps

    def save(
        self,
        path: str | PathLike[str],
        *,
        space: str = Options.space,
        sensor: float = Options.sensor,
        frames: int | None = Options.frames,
        height: int = Options.height,
        camera_only: bool = Options.camera_only,
    ) -> None:
        """Write the format that the suffix names; on any failure an existing file stays whole. See `Options`."""
        from aesop.exports.formats import save

        save(self, Path(path), Options(space, sensor, frames, height, camera_only))

    def sampled(self, frames: Array, fps: float) -> Self:
        """The shot at these fractional frames, to be played at `fps`."""
        at = np.where(np.isin(np.ceil(frames), self.cuts), np.floor(frames), frames)  # no pose lies within a cut
        camera = Camera(
            interpolate(self.camera.position, at),
            xyzw_to_matrix(unit(interpolate(matrix_to_xyzw(self.camera.matrix), at))),
            interpolate(self.camera.fov_y, at),
        )
        cuts = sorted(set(np.searchsorted(frames, self.cuts).tolist()) - {0, len(frames)})
        actor = replace(self.actor, positions=interpolate(self.actor.positions, frames), fps=fps)
        return replace(self, camera=camera, actor=actor, cuts=tuple(cuts))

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


def read_shot(path: str | PathLike[str]) -> Shot:
    """Read a shot that was saved as JSON."""
    from aesop.exports.shot_json import read

    return read(Path(path))


def _check_range(name: str, values: Array | float, limits: tuple[float, float]) -> None:
    flat = np.ravel(values)
    outside = flat[~((flat >= limits[0]) & (flat <= limits[1]))]
    if len(outside):
        raise AesopError(f"{name} must be from {limits[0]:g} to {limits[1]:g}, not {outside[0]:g}")
