"""The static geometry about the actors, and where lines and points meet it."""

from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from aesop.errors import AesopError
from aesop.geometry.arrays import Array

MOST_TRIANGLES = 5_000_000
FURTHEST_VERTEX = 1e6  # metres from the origin
_PAST_THE_END = np.float32(1.00001)  # the share of a segment that is searched, so that a hit at its very end counts


def check_triangle_count(count: int) -> None:
    if count > MOST_TRIANGLES:
        raise AesopError(
            f"a set may have {MOST_TRIANGLES:,} triangles, and this has {count:,} or more: export a simpler stand-in"
        )


@dataclass(frozen=True, eq=False)
class Set:
    """`vertices` (V, 3) in the actors' world, in metres with Y up, and `triangles` (F, 3) that index them.

    A surface has two sides and no inside. Queries may come from any thread; the first of each kind builds an index.
    """

    vertices: Array
    triangles: Array
    name: str = ""  # the file's name, without its folder

    def __post_init__(self) -> None:
        triangles = _rows_of_three(self.triangles, "triangles", "iu", "whole numbers")
        check_triangle_count(len(triangles))
        vertices = _rows_of_three(self.vertices, "vertices", "iuf", "numbers")
        if not np.abs(vertices).max() <= FURTHEST_VERTEX:
            raise AesopError(f"a set's vertices must be finite and within {FURTHEST_VERTEX / 1000:g} km of the origin")
        for index in (triangles.min(), triangles.max()):
            if not 0 <= index < len(vertices):
                raise AesopError(f"a triangle uses vertex {index:,}, and the set has 0 to {len(vertices) - 1:,}")
        # Copies, since an index would not notice that its arrays had changed.
        for name, values in (("vertices", vertices.astype(float, "C")), ("triangles", triangles.astype(np.int64, "C"))):
            values.flags.writeable = False
            object.__setattr__(self, name, values)

    def __reduce__(self) -> tuple[Any, ...]:
        return Set, (self.vertices, self.triangles, self.name)  # an index cannot be pickled

    def first_hit(self, starts: ArrayLike, ends: ArrayLike) -> Array:
        """The share of each segment at which it first meets a surface, or inf: (..., 3) points give (...)."""
        start, end = np.broadcast_arrays(np.asarray(starts, float), np.asarray(ends, float))
        origins, steps = start.reshape(-1, 3), (end - start).reshape(-1, 3)
        lengths = np.abs(steps).sum(axis=1)
        real = (lengths > 0) & (lengths + np.abs(origins).sum(axis=1) < 1e15)  # Embree must be given no NaN
        shares = np.full(len(origins), np.inf)
        if real.any():
            found = self._cast(origins[real], steps[real])
            shares[real] = np.where(found < _PAST_THE_END, found.clip(0, 1), np.inf)
        return shares.reshape(start.shape[:-1])

    def nearest(self, points: ArrayLike) -> tuple[Array, Array]:
        """The distance (...) from each of (..., 3) points to the surface, and the point (..., 3) that is so near."""
        points = np.asarray(points, float)
        if not points.size:
            return np.empty(points.shape[:-1]), points
        squares, _, closest = self._tree.squared_distance(self.vertices, self.triangles, points.reshape(-1, 3))
        return np.sqrt(squares).reshape(points.shape[:-1]), closest.reshape(points.shape)

    def _cast(self, origins: Array, steps: Array) -> Array:
        if self._embree is None:
            return self._tree.intersect_ray_first(self.vertices, self.triangles, origins, steps, _PAST_THE_END)[1]
        scene, centre = self._embree
        limits = np.full(len(origins), _PAST_THE_END)
        return scene.run((origins - centre).astype("f4"), steps.astype("f4"), dists=limits, query="DISTANCE")

    @cached_property
    def _tree(self) -> Any:
        import igl

        tree = igl.AABB()
        tree.init(self.vertices, self.triangles)
        return tree

    @cached_property
    def _embree(self) -> tuple[Any, Array] | None:
        """Embree's scene and its origin. It casts rays 18 times as fast as libigl, but has no wheel for ARM Linux."""
        if not find_spec("embreex"):
            return None
        from embreex.mesh_construction import TriangleMesh
        from embreex.rtcore_scene import EmbreeScene

        centre = np.median(self.vertices[:: 1 + len(self.vertices) // 1000], axis=0)  # Embree's numbers have 32 bits
        scene = EmbreeScene(robust=True)  # no ray slips between two triangles that share an edge
        TriangleMesh(scene, (self.vertices - centre).astype("f4"), self.triangles.astype("i4"))
        scene.run(np.zeros((1, 3), "f4"), np.ones((1, 3), "f4"))  # builds it, before another thread can see it
        return scene, centre


def _rows_of_three(values: Any, name: str, kinds: str, in_words: str) -> Array:
    try:
        array = np.asarray(values)
    except ValueError:
        raise AesopError(f"a set's {name} must be rows of three {in_words}, and these differ in length") from None
    if not array.size:
        raise AesopError(f"the set has no {name}")
    if array.shape[1:] != (3,) or array.dtype.kind not in kinds:
        raise AesopError(f"a set's {name} must be rows of three {in_words}, not {array.dtype} of shape {array.shape}")
    return array
