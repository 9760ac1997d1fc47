"""One frame's view of the world, in pixels."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from aesop.arrays import Array
from aesop.camera.track import Camera
from aesop.exports.scene import CLIP_RANGE

NEAR = CLIP_RANGE[0]


@dataclass(frozen=True, eq=False)
class Viewport:
    """Pixel (x, y) runs right and down from the top left corner, so the first pixel's centre is (0.5, 0.5)."""

    position: Array  # (3,)
    matrix: Array  # (3, 3) camera-to-world
    fov_y: float
    width: int
    height: int

    @classmethod
    def of(cls, camera: Camera, frame: int, size: tuple[int, int]) -> Self:
        position, matrix = (np.asarray(values[frame], dtype=float) for values in (camera.position, camera.matrix))
        return cls(position, matrix, float(camera.fov_y[frame]), *size)

    @property
    def key(self) -> tuple[bytes, bytes, float, int, int]:
        """Equal for viewports that see the same."""
        return self.position.tobytes(), self.matrix.tobytes(), self.fov_y, self.width, self.height

    @cached_property
    def projection(self) -> Array:
        """(3, 3) from a world offset to (x · depth, y · depth, depth)."""
        focal = self.height / 2 / np.tan(self.fov_y / 2)
        return np.array([[focal, 0, -self.width / 2], [0, -focal, -self.height / 2], [0, 0, -1]]) @ self.matrix.T

    def homogeneous(self, points: Array) -> Array:
        """(..., 3) world points to (x · depth, y · depth, depth)."""
        return ((points - self.position).reshape(-1, 3) @ self.projection.T).reshape(points.shape)

    def clip(self, segments: Array, margin: float = 0.0) -> tuple[Array, Array]:
        """The (M, 2, 2) pixel ends of what is in view of (N, 2, 3) homogeneous segments, and which (M,) those are."""
        x, y, depth = np.ascontiguousarray(segments.T)
        right, bottom = self.width + margin, self.height + margin
        inside = np.array([depth - NEAR, x + margin * depth, y + margin * depth, right * depth - x, bottom * depth - y])
        if (inside >= 0).all():
            return segments[..., :2] / segments[..., 2:], np.arange(len(segments))
        start, end = inside[:, 0], inside[:, 1]
        crossing = start / np.where(start == end, 1, start - end)
        enter, leave = np.where(start < 0, crossing, 0).max(axis=0), np.where(end < 0, crossing, 1).min(axis=0)
        kept = np.flatnonzero((enter < leave) & ((start >= 0) | (end >= 0)).all(axis=0))
        shares = np.stack([enter[kept], leave[kept]], axis=1)[..., None]
        ends = segments[kept, :1] * (1 - shares) + segments[kept, 1:] * shares
        return ends[..., :2] / ends[..., 2:], kept


def frame_size(aspect: float, height: int) -> tuple[int, int]:
    """The nearest even width, as video needs, and the height."""
    return max(2, 2 * round(aspect * height / 2)), height
