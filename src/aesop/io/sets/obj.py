"""The faces of a Wavefront OBJ file. Materials, and the files that hold them, are never opened.

trimesh is not used, since it fills the doorway in a concave wall and misplaces faces that count from the last vertex.
"""

import re
from pathlib import Path

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array
from aesop.geometry.set import check_triangle_count

_VERTEX = re.compile(r"\n[ \t]*(v[ \t][^\n#]*)")
_FACE = re.compile(r"\n[ \t]*f[ \t]([^\n#]*)")
_STATEMENT = re.compile(r"\n[ \t]*([vf])[ \t]")
_TEXTURE_AND_NORMAL = re.compile(r"/\S*")


def read_obj(path: Path) -> tuple[Array, Array]:
    """Vertices (V, 3) and triangles (F, 3)."""
    text = "\n" + path.read_text("utf-8-sig", errors="replace").replace("\\\n", " ")
    check_triangle_count(text.count("\nf "))
    faces, points = _FACE.findall(text), _VERTEX.findall(text)
    if not (faces and points):
        raise AesopError("it holds no faces, or is not an OBJ file")
    try:
        vertices = np.loadtxt(points, usecols=(1, 2, 3), ndmin=2)
    except ValueError:
        raise AesopError("it is cut or damaged: a vertex is not three numbers") from None
    corners, sizes = _corners(faces)
    check_triangle_count(int((sizes - 2).sum()))
    if (corners < 0).any():
        is_vertex = np.array(_STATEMENT.findall(text)) == "v"
        corners = np.where(corners < 0, corners + 1 + np.repeat(is_vertex.cumsum()[~is_vertex], sizes), corners)
    if not 1 <= corners.min() <= corners.max() <= len(vertices):
        raise AesopError(f"it is cut or damaged: a face uses a vertex that is not among its {len(vertices):,}")
    if not np.isfinite(vertices).all():
        raise AesopError("it is damaged: a vertex is NaN or infinite")
    firsts = sizes.cumsum() - sizes
    by_size = (corners[firsts[sizes == size, None] + np.arange(size)] - 1 for size in np.unique(sizes))
    return vertices, np.concatenate([_triangulated(vertices, polygons) for polygons in by_size])


def _corners(faces: list[str]) -> tuple[Array, Array]:
    """The vertex numbers of all faces in one row, and how many each face has."""
    try:  # no vertex has the number 0, so that can end each face
        numbers = np.loadtxt([_TEXTURE_AND_NORMAL.sub("", " 0 ".join(faces)) + " 0"], np.int64, ndmin=1)
    except ValueError:
        raise AesopError("it is cut or damaged: a face holds something other than vertex numbers") from None
    sizes = np.diff(np.flatnonzero(numbers == 0), prepend=-1) - 1
    if len(sizes) != len(faces) or sizes.min() < 3:
        raise AesopError("it is cut or damaged: a face needs three vertices or more, numbered from 1")
    return numbers[numbers != 0], sizes


def _triangulated(vertices: Array, polygons: Array) -> Array:
    """(F, 3) triangles that cover (N, K) polygons: a fan where that does, and else by clipping ears."""
    if polygons.shape[1] == 3:
        return polygons
    fans = np.stack(np.broadcast_arrays(polygons[:, :1], polygons[:, 1:-1], polygons[:, 2:]), axis=-1)
    spokes = vertices[polygons[:, 1:]] - vertices[polygons[:, :1]]
    areas = np.cross(spokes[:, :-1], spokes[:, 1:])
    normals = areas.sum(axis=1)
    folded = ((areas * normals[:, None]).sum(axis=-1) < 0).any(axis=1)
    found = [fans[~folded].reshape(-1, 3)]
    for polygon, normal in zip(polygons[folded], normals[folded], strict=True):
        from mapbox_earcut import triangulate_float64

        flat = np.delete(vertices[polygon], np.abs(normal).argmax(), axis=1)
        ears = triangulate_float64(np.ascontiguousarray(flat), np.array([len(polygon)], np.uint32))
        found.append(polygon[ears].reshape(-1, 3))
    return np.concatenate(found)
