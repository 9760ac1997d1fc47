"""A camera's pose and lens over time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from aesop.geometry.arrays import Array

NEAR = 1e-4  # metres; a nearer point is not in view
_PLUMB = 1e-6  # radians from straight up or down


@dataclass(frozen=True, eq=False)
class Camera:
    """`position` (T, 3) in metres, `matrix` (T, 3, 3) camera-to-world, `fov_y` (T,) in radians.

    The camera looks down its −Z with +Y up.
    """

    position: Array
    matrix: Array
    fov_y: Array

    def __len__(self) -> int:
        return len(self.position)

    def __getitem__(self, frames: slice | Array | list[int]) -> Self:
        return type(self)(self.position[frames], self.matrix[frames], self.fov_y[frames])

    @classmethod
    def joined(cls, cameras: Sequence["Camera"]) -> Self:
        return cls(*(np.concatenate([getattr(each, name) for each in cameras]) for name in cls.__annotations__))

    def overwrite(self, frames: slice | Array, other: "Camera") -> None:
        self.position[frames], self.matrix[frames], self.fov_y[frames] = other.position, other.matrix, other.fov_y

    @classmethod
    def from_angles(cls, position: Array, yaw: Array, pitch: Array, roll: Array, fov_y: Array) -> Self:
        """Turn left by `yaw`, then up by `pitch`, then anticlockwise, as the operator sees it, by `roll`."""
        (cy, cp, cr), (sy, sp, sr) = np.cos([yaw, pitch, roll]), np.sin([yaw, pitch, roll])
        rows = [
            [cy * cr + sy * sp * sr, sy * sp * cr - cy * sr, sy * cp],
            [cp * sr, cp * cr, -sp],
            [cy * sp * sr - sy * cr, sy * sr + cy * sp * cr, cy * cp],
        ]
        return cls(position, np.moveaxis(np.array(rows), -1, 0), fov_y)

    @property
    def angles(self) -> Array:
        """(3, T) yaw, pitch and roll as `from_angles` takes them, without jumps of a full turn."""
        m = self.matrix
        yaw, roll = np.arctan2(m[:, 0, 2], m[:, 2, 2]), np.arctan2(m[:, 1, 0], m[:, 1, 1])
        plumb = np.hypot(m[:, 0, 2], m[:, 2, 2]) < _PLUMB  # yaw and roll are then one turn
        yaw[plumb], roll[plumb] = np.arctan2(-m[plumb, 2, 0], m[plumb, 0, 0]), 0
        return np.array([np.unwrap(yaw), np.arcsin(np.clip(-m[:, 1, 2], -1, 1)), np.unwrap(roll)])

    @property
    def forward(self) -> Array:
        return -self.matrix[:, :, 2]

    def to_view(self, points: Array) -> Array:
        """(T, N, 3) world points in the camera's own axes."""
        return (points - self.position[:, None]) @ self.matrix

    def project(self, points: Array, aspect: float) -> tuple[Array, Array]:
        """(T, N, 3) world points to (T, N, 2) screen points, −1 to 1 rightwards and upwards, and (T, N) depths."""
        view = self.to_view(points)
        depth = -view[..., 2]
        half_frame = np.tan(self.fov_y / 2)[:, None, None] * np.array([aspect, 1.0])
        return view[..., :2] / (np.maximum(depth, NEAR)[..., None] * half_frame), depth

    def sees(self, points: Array, aspect: float) -> Array:
        """(T, N) whether each point is in front of the camera and inside the image."""
        screen, depth = self.project(points, aspect)
        return (depth > NEAR) & (np.abs(screen) <= 1).all(axis=-1)
