"""A mesh that is posed, lit and painted."""

from collections.abc import Iterable

import numpy as np

from aesop.geometry.arrays import Array, unit
from aesop.io.exports.mesh import Colour, Mesh
from aesop.render.canvas import pack
from aesop.render.compiled import compiled
from aesop.render.lines import soften_edges
from aesop.render.raster import draw_shaded
from aesop.render.viewport import Viewport

_LEVELS = 256  # shades of each colour
_SHADOW_TINT = np.array([0.36, 0.34, 0.41])  # what is left of a colour with no light on it
_FILL_FROM = unit(np.array([-0.45, 0.15, 1.0]))  # in the camera's axes, so that no view is left in the dark


class Solid:
    def __init__(self, mesh: Mesh, colours: Iterable[Colour]) -> None:
        self.triangles, self._bases = mesh.triangles, mesh.materials * _LEVELS
        self._outline_vertices, self._outline_faces = _edges(mesh.triangles)
        self._is_seam = np.not_equal(*mesh.materials[self._outline_faces])
        self._vertices, self._normals, self._influences = mesh.vertices, mesh.normals, mesh.influences()
        light = np.linspace(0, 1, _LEVELS)[:, None]
        self._palette = pack(np.concatenate([(_SHADOW_TINT + (1.08 - _SHADOW_TINT) * light) * c for c in colours]))

    def points(self, view: Viewport, skinning: Array) -> Array:
        """(V, 3) homogeneous points, in the pose of (J, 3, 4) `skinning`."""
        return self._skinned(self._vertices, view.projection @ (skinning - view.position[:, None] * (0, 0, 0, 1)))

    def paint(self, canvas: Array, inverse_depth: Array, view: Viewport, skinning: Array, sun: Array) -> None:
        """Draw over `canvas` wherever it is nearer than `inverse_depth`, lit from the world direction `sun`."""
        points, shades = self.points(view, skinning), self._shades(view, skinning, sun)
        front = draw_shaded(canvas, inverse_depth, points, self.triangles, shades, self._bases, self._palette)
        # The last stands for the missing face beside an open edge.
        one, other = np.append(front, False).take(self._outline_faces)
        outline = self._outline_vertices.take(np.flatnonzero((one != other) | (one & self._is_seam)), axis=0)
        soften_edges(canvas, view, points.take(outline, axis=0))

    def _shades(self, view: Viewport, skinning: Array, sun: Array) -> Array:
        lights = np.array([sun, view.matrix @ _FILL_FROM, view.matrix[:, 2], (0, 1, 0)])
        key, fill, facing, up = self._skinned(self._normals, lights @ skinning * (1, 1, 1, 0)).T.astype(np.float32, "C")
        rim = 1 - np.abs(facing)
        light = 0.17 + 0.07 * up + 0.50 * _soft(key) + 0.30 * _soft(fill) + 0.10 * rim * rim * rim
        return np.clip(light * _LEVELS, 1, _LEVELS - 2)

    def _skinned(self, points: Array, transforms: Array) -> Array:
        """(V, 3) points under the blend of their joints' (J, R, 4) transforms, as (V, R)."""
        result = np.zeros((len(points), transforms.shape[1]))
        _skin(result, points, *self._influences, transforms)
        return result


@compiled
def _skin(result: Array, points: Array, joints: Array, weights: Array, transforms: Array) -> None:
    for vertex in range(len(points)):
        x, y, z = points[vertex, 0], points[vertex, 1], points[vertex, 2]
        for place in range(joints.shape[1]):
            joint, weight = joints[vertex, place], weights[vertex, place]
            if weight == 0:
                break
            for row in range(result.shape[1]):
                turned = transforms[joint, row, 0] * x + transforms[joint, row, 1] * y + transforms[joint, row, 2] * z
                result[vertex, row] += weight * (turned + transforms[joint, row, 3])


def _soft(cosine: Array) -> Array:
    """Light from a broad source, which reaches a little way round a form."""
    return np.maximum((cosine + 0.5) / 1.5, 0) ** 2


def _edges(triangles: Array) -> tuple[Array, Array]:
    """The (E, 2) vertices of each edge and the (2, E) faces beside it, with −1 where a surface is open."""
    pairs = np.sort(np.stack([triangles, np.roll(triangles, 1, axis=1)], axis=-1).reshape(-1, 2), axis=1)
    _, first, edge = np.unique(pairs @ (triangles.max() + 1, 1), return_index=True, return_inverse=True)
    others = np.full(len(first), -1)
    is_second = first[edge] != np.arange(len(pairs))
    others[edge[is_second]] = np.flatnonzero(is_second) // 3
    return pairs[first], np.array([first // 3, others])
