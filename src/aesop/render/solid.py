"""A mesh that is posed, lit and painted."""

from collections.abc import Iterable

import numpy as np

from aesop.arrays import Array, unit
from aesop.exports.mesh import Colour, Mesh
from aesop.render.canvas import pack
from aesop.render.compiled import compiled
from aesop.render.lines import soften_edges
from aesop.render.raster import rasterise
from aesop.render.viewport import Viewport

_LEVELS = 256  # shades of each colour
_SHADOW_TINT = np.array([0.36, 0.34, 0.41])  # what is left of a colour with no light on it
_FILL_FROM = unit(np.array([-0.45, 0.15, 1.0]))  # in the camera's axes, so that no view is left in the dark


class Solid:
    def __init__(self, mesh: Mesh, colours: Iterable[Colour]) -> None:
        self._triangles, self._bases = mesh.triangles, mesh.materials * _LEVELS
        self._outline_vertices, self._outline_faces = _edges(mesh.triangles)
        self._is_seam = np.not_equal(*mesh.materials[self._outline_faces])
        self._vertices, self._normals, self._influences = mesh.vertices, mesh.normals, mesh.influences()
        light = np.linspace(0, 1, _LEVELS)[:, None]
        self._palette = pack(np.concatenate([(_SHADOW_TINT + (1.08 - _SHADOW_TINT) * light) * c for c in colours]))

    def inverse_depth(self, view: Viewport, skinning: Array) -> Array:
        """As `rasterise` gives it, in the pose of (J, 3, 4) `skinning`."""
        points, shades = self._posed(view, skinning, view.matrix[:, 2])
        unseen = np.empty((view.height, view.width), np.uint32)
        return rasterise(unseen, points, self._triangles, shades, self._bases, self._palette)[0]

    def paint(self, canvas: Array, view: Viewport, skinning: Array, sun: Array) -> None:
        """Draw over `canvas`, lit from the world direction `sun`."""
        points, shades = self._posed(view, skinning, sun)
        _, front = rasterise(canvas, points, self._triangles, shades, self._bases, self._palette)
        # The last stands for the missing face beside an open edge.
        one, other = np.append(front, False).take(self._outline_faces)
        outline = self._outline_vertices.take(np.flatnonzero((one != other) | (one & self._is_seam)), axis=0)
        soften_edges(canvas, view, points.take(outline, axis=0))

    def _posed(self, view: Viewport, skinning: Array, sun: Array) -> tuple[Array, Array]:
        """(V, 3) homogeneous points and their (V,) shades."""
        to_pixels = view.projection @ (skinning - view.position[:, None] * (0, 0, 0, 1))
        lights = np.array([sun, view.matrix @ _FILL_FROM, view.matrix[:, 2], (0, 1, 0)]) @ skinning[..., :3]
        points, shades = np.empty_like(self._vertices), np.empty(len(self._vertices))
        _pose(self._vertices, self._normals, *self._influences, to_pixels, lights, points, shades)
        return points, shades


@compiled
def _pose(
    vertices: Array,
    normals: Array,
    joints: Array,
    weights: Array,
    to_pixels: Array,
    lights: Array,
    points: Array,
    shades: Array,
) -> None:
    """Fill `points` and `shades`. Each joint has a (3, 4) `to_pixels`, and (4, 3) `lights` in its bind axes."""
    for vertex in range(len(vertices)):
        x = y = depth = key = fill = facing = up = 0.0
        for place in range(joints.shape[1]):
            joint, weight = joints[vertex, place], weights[vertex, place]
            if weight == 0:
                break
            x += weight * (_dot(to_pixels, joint, 0, vertices, vertex) + to_pixels[joint, 0, 3])
            y += weight * (_dot(to_pixels, joint, 1, vertices, vertex) + to_pixels[joint, 1, 3])
            depth += weight * (_dot(to_pixels, joint, 2, vertices, vertex) + to_pixels[joint, 2, 3])
            key += weight * _dot(lights, joint, 0, normals, vertex)
            fill += weight * _dot(lights, joint, 1, normals, vertex)
            facing += weight * _dot(lights, joint, 2, normals, vertex)
            up += weight * _dot(lights, joint, 3, normals, vertex)
        points[vertex, 0], points[vertex, 1], points[vertex, 2] = x, y, depth
        # Both lights are broad, and reach a little way round a form.
        key, fill, rim = max((key + 0.5) / 1.5, 0.0), max((fill + 0.5) / 1.5, 0.0), 1 - abs(facing)
        light = 0.17 + 0.07 * up + 0.50 * key * key + 0.30 * fill * fill + 0.10 * rim * rim * rim
        shades[vertex] = min(max(light * _LEVELS, 1.0), _LEVELS - 2.0)


@compiled
def _dot(matrices: Array, joint: int, row: int, vectors: Array, vertex: int) -> float:
    x, y, z = vectors[vertex, 0], vectors[vertex, 1], vectors[vertex, 2]
    return matrices[joint, row, 0] * x + matrices[joint, row, 1] * y + matrices[joint, row, 2] * z


def _edges(triangles: Array) -> tuple[Array, Array]:
    """The (E, 2) vertices of each edge and the (2, E) faces beside it, with −1 where a surface is open."""
    pairs = np.sort(np.stack([triangles, np.roll(triangles, 1, axis=1)], axis=-1).reshape(-1, 2), axis=1)
    _, first, edge = np.unique(pairs @ (triangles.max() + 1, 1), return_index=True, return_inverse=True)
    others = np.full(len(first), -1)
    is_second = first[edge] != np.arange(len(pairs))
    others[edge[is_second]] = np.flatnonzero(is_second) // 3
    return pairs[first], np.array([first // 3, others])
