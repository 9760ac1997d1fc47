"""A mesh that is posed, lit and painted."""

from collections.abc import Iterable

import numpy as np

from aesop.arrays import Array, unit
from aesop.exports.mesh import Colour, Mesh
from aesop.render.canvas import pack
from aesop.render.lines import soften_edges
from aesop.render.raster import Raster, rasterise
from aesop.render.viewport import Viewport

_LEVELS = 256  # shades of each colour
_SHADOW_TINT = np.array([0.36, 0.34, 0.41])  # what is left of a colour with no light on it
_FILL_FROM = unit(np.array([-0.45, 0.15, 1.0]))  # in the camera's axes, so that no view is left in the dark


class Solid:
    def __init__(self, mesh: Mesh, colours: Iterable[Colour]) -> None:
        self._corners = np.ascontiguousarray(mesh.triangles.T)
        self._bases = mesh.materials * _LEVELS
        self._outline_vertices, self._outline_faces = _edges(mesh.triangles)
        self._is_seam = np.not_equal(*mesh.materials[self._outline_faces])
        # With the weights multiplied in, skinning is one matrix product.
        points = np.column_stack([mesh.vertices, np.ones(len(mesh.vertices))])
        self._points, self._normals = (
            (mesh.weights[:, :, None] * values[:, None]).reshape(len(values), -1).astype(np.float32)
            for values in (points, mesh.normals)
        )
        light = np.linspace(0, 1, _LEVELS)[:, None]
        self._palette = pack(np.concatenate([(_SHADOW_TINT + (1.08 - _SHADOW_TINT) * light) * c for c in colours]))

    def raster(self, view: Viewport, skinning: Array) -> Raster:
        """Coverage and depth alone, in the pose of (J, 3, 4) `skinning`."""
        points = self._homogeneous(view, skinning)
        return rasterise(view, points, self._corners, np.zeros(len(points)), self._bases)

    def paint(self, canvas: Array, view: Viewport, skinning: Array, sun: Array) -> None:
        """Draw over `canvas`, lit from the world direction `sun`."""
        points = self._homogeneous(view, skinning)
        lights = np.array([sun, view.matrix @ _FILL_FROM, view.matrix[:, 2], (0, 1, 0)])
        key, fill, facing, up = _skinned(self._normals, lights @ skinning[..., :3]).T
        light = 0.17 + 0.07 * up + 0.50 * _soft(key) + 0.30 * _soft(fill) + 0.10 * (1 - np.abs(facing)) ** 3
        raster = rasterise(view, points, self._corners, np.clip(light * _LEVELS, 1, _LEVELS - 2), self._bases)
        np.copyto(canvas[raster.box], self._palette.take(raster.shade, mode="wrap"), where=raster.covered)
        front = np.append(raster.front, False)  # the last stands for the missing face beside an open edge
        one, other = front[self._outline_faces]
        is_outline = (one != other) | (one & self._is_seam)
        soften_edges(canvas, view, points[self._outline_vertices[is_outline]])

    def _homogeneous(self, view: Viewport, skinning: Array) -> Array:
        # Single precision is spent on offsets from the first joint, so that it holds far from the origin.
        origin = skinning[0, :, 3]
        about_origin = skinning - origin[:, None] * (0, 0, 0, 1)
        return _skinned(self._points, view.projection @ about_origin) + view.homogeneous(origin)


def _skinned(weighted: Array, transforms: Array) -> Array:
    return weighted @ transforms.swapaxes(1, 2).reshape(weighted.shape[1], -1).astype(np.float32)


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
