"""One frame's view of the world, in pixels."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from aesop.geometry.arrays import Array, unit
from aesop.geometry.camera import Camera
from aesop.io.exports.scene import CLIP_RANGE
from aesop.render.compiled import compiled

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

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Viewport) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    @property
    def _key(self) -> tuple[bytes, bytes, float, int, int]:
        return self.position.tobytes(), self.matrix.tobytes(), self.fov_y, self.width, self.height

    @cached_property
    def projection(self) -> Array:
        """(3, 3) from a world offset to (x · depth, y · depth, depth)."""
        focal = self.height / 2 / np.tan(self.fov_y / 2)
        return np.array([[focal, 0, -self.width / 2], [0, -focal, -self.height / 2], [0, 0, -1]]) @ self.matrix.T

    @cached_property
    def transform(self) -> tuple[float, ...]:
        """The position and then the projection's rows, as `project` takes them."""
        return tuple(np.append(self.position, self.projection).tolist())

    @cached_property
    def rays(self) -> Array:
        """(3, 3) from a pixel's column, row and 1 to the world direction, of depth one, through its centre."""
        return np.linalg.inv(self.projection) @ [[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]]

    def zeros(self, kind: type) -> Array:
        return np.zeros((self.height, self.width), kind)

    def homogeneous(self, points: Array) -> Array:
        """(..., 3) world points to (x · depth, y · depth, depth)."""
        flat = np.ascontiguousarray(points, float).reshape(-1, 3)
        flat.flags.writeable = False  # as a set's are, so that one compiled form serves
        return _projected(flat, self.transform).reshape(points.shape)

    def may_see(self, points: Array, margin: float) -> bool:
        """False if (N, 3) points all lie more than `margin` metres outside one of the picture's four sides."""
        sides = np.array([(1, 0, 0), (0, 1, 0), (-1, 0, self.width), (0, -1, self.height)]) @ self.projection
        return bool((((points - self.position) @ unit(sides).T).max(axis=0) > -margin).all())

    def clip(self, segments: Array, margin: float = 0.0) -> tuple[Array, Array]:
        """The (M, 2, 2) pixel ends of what is in view of (N, 2, 3) homogeneous segments, and which (M,) those are."""
        ends, kept = np.empty((len(segments), 2, 2)), np.empty(len(segments), np.int64)
        count = _clip(np.ascontiguousarray(segments, float), self.width, self.height, float(margin), ends, kept)
        return ends[:count], kept[:count]


@compiled
def project(result: Array, place: int, points: Array, index: int, transform: tuple) -> None:
    """Put one of the world `points` into `result` as a homogeneous point."""
    x, y, z = points[index, 0] - transform[0], points[index, 1] - transform[1], points[index, 2] - transform[2]
    result[place, 0] = transform[3] * x + transform[4] * y + transform[5] * z
    result[place, 1] = transform[6] * x + transform[7] * y + transform[8] * z
    result[place, 2] = transform[9] * x + transform[10] * y + transform[11] * z


@compiled
def _projected(points: Array, transform: tuple) -> Array:
    """A product that wakes none of BLAS's threads, which would spin on the cores that draw and encode."""
    result = np.empty(points.shape)
    for index in range(len(points)):
        project(result, index, points, index, transform)
    return result


@compiled
def _clip(segments: Array, width: int, height: int, margin: float, ends: Array, kept: Array) -> int:
    """Fill the start of `ends` and `kept`, and say how much of them."""
    right, bottom, count = width + margin, height + margin, 0
    for index in range(len(segments)):
        x0, y0, depth0 = segments[index, 0, 0], segments[index, 0, 1], segments[index, 0, 2]
        x1, y1, depth1 = segments[index, 1, 0], segments[index, 1, 1], segments[index, 1, 2]
        enter, leave = 0.0, 1.0
        for start, end in (  # how far each end is inside each of the five planes
            (depth0 - NEAR, depth1 - NEAR),
            (x0 + margin * depth0, x1 + margin * depth1),
            (y0 + margin * depth0, y1 + margin * depth1),
            (right * depth0 - x0, right * depth1 - x1),
            (bottom * depth0 - y0, bottom * depth1 - y1),
        ):
            if start < 0:
                enter = max(enter, 1.0 if end < 0 else start / (start - end))
            elif end < 0:
                leave = min(leave, start / (start - end))
        if enter < leave:
            for side in range(2):
                share = leave if side else enter
                depth = depth0 + share * (depth1 - depth0)
                ends[count, side, 0] = (x0 + share * (x1 - x0)) / depth
                ends[count, side, 1] = (y0 + share * (y1 - y0)) / depth
            kept[count] = index
            count += 1
    return count


def frame_size(aspect: float, height: int) -> tuple[int, int]:
    """The nearest even width, as video needs, and the height."""
    return max(2, 2 * round(aspect * height / 2)), height
