"""The static meshes of a glTF scene, each placed wherever a node shows it."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array, unit
from aesop.geometry.rotations import xyzw_to_matrix
from aesop.geometry.set import check_triangle_count
from aesop.io.readers.formats.gltf_data import GltfData, item
from aesop.io.readers.formats.node_tree import IDENTITY

_TRIANGLES, _STRIP, _FAN = 4, 5, 6


def read_gltf(path: Path) -> tuple[Array, Array]:
    """Vertices (V, 3) and triangles (F, 3)."""
    try:
        with np.errstate(all="ignore"):  # `Set` refuses what is not finite
            return _surfaces(GltfData(path))
    except AesopError:
        raise
    except (LookupError, ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        cause = f"{error!s:.60} is missing or unknown" if isinstance(error, KeyError) else f"{error!s:.120}"
        raise AesopError(f"it is not valid glTF: {cause}") from error


def _surfaces(data: GltfData) -> tuple[Array, Array]:
    if "KHR_draco_mesh_compression" in data.document.get("extensionsRequired", ()):
        raise AesopError("its meshes are compressed with Draco: export it again without compression")
    shown, count = [], 0
    for mesh, matrices in _placements(data).items():
        for primitive in item(data.document["meshes"], mesh, "mesh")["primitives"]:
            if primitive.get("mode", _TRIANGLES) in (_TRIANGLES, _STRIP, _FAN):
                shown.append((primitive, matrices))
                corners = data.document["accessors"][primitive.get("indices", primitive["attributes"]["POSITION"])]
                is_list = primitive.get("mode", _TRIANGLES) == _TRIANGLES
                count += len(matrices) * (corners["count"] // 3 if is_list else corners["count"] - 2)
    if count < 1:
        raise AesopError("it holds no static surfaces")
    check_triangle_count(count)
    vertices, triangles, first = [], [], 0
    for primitive, matrices in shown:
        points, corners = _primitive(data, primitive)
        vertices.append((points @ matrices[:, :3, :3].swapaxes(1, 2) + matrices[:, None, :3, 3]).reshape(-1, 3))
        triangles.append((corners + first + len(points) * np.arange(len(matrices))[:, None, None]).reshape(-1, 3))
        first += len(vertices[-1])
    return np.concatenate(vertices), np.concatenate(triangles)


def _placements(data: GltfData) -> dict[int, Array]:
    """For each mesh in the scene, the (N, 4, 4) transforms with which it is shown. A skinned mesh is no set."""
    document = data.document
    nodes = document.get("nodes", [])
    if document.get("scenes"):
        roots = item(document["scenes"], document.get("scene", 0), "scene").get("nodes", [])
    else:
        roots = sorted(set(range(len(nodes))) - {child for node in nodes for child in node.get("children", ())})
    local = _transforms(*(np.array([node.get(key, rest) for node in nodes]) for key, rest in IDENTITY.items()))
    placed, seen, count = defaultdict(list), set(), 0
    waiting = [(root, np.eye(4)) for root in reversed(roots)]
    while waiting:
        index, parent = waiting.pop()
        node = item(nodes, index, "node")
        if index in seen:
            raise AesopError(f"its hierarchy is cyclic or tangled: node {index} has two parents")
        seen.add(index)
        matrix = parent @ (np.reshape(node["matrix"], (4, 4)).T if "matrix" in node else local[index])
        waiting += [(child, matrix) for child in reversed(node.get("children", ()))]
        if "mesh" in node and "skin" not in node:
            placed[node["mesh"]].append(matrix @ _instances(data, node))
            count += len(placed[node["mesh"]][-1])
            check_triangle_count(count)
    return {mesh: np.concatenate(matrices) for mesh, matrices in placed.items()}


def _instances(data: GltfData, node: dict[str, Any]) -> Array:
    given = node.get("extensions", {}).get("EXT_mesh_gpu_instancing", {}).get("attributes")
    if not given:
        return np.eye(4)[None]
    return _transforms(
        *(
            data.accessor(given[key.upper()], len(rest)) if key.upper() in given else np.array([rest])
            for key, rest in IDENTITY.items()
        )
    )


def _transforms(translation: Array, xyzw: Array, scale: Array) -> Array:
    """(N, 4, 4) matrices from parts that each have N rows or one."""
    matrices = np.tile(np.eye(4), (max(len(translation), len(xyzw), len(scale)), 1, 1))
    if len(matrices):
        matrices[:, :3, :3], matrices[:, :3, 3] = xyzw_to_matrix(unit(xyzw)) * scale[:, None], translation
    return matrices


def _primitive(data: GltfData, primitive: dict[str, Any]) -> tuple[Array, Array]:
    points = data.accessor(primitive["attributes"]["POSITION"], 3)
    order = data.accessor(primitive["indices"], 1)[:, 0] if "indices" in primitive else np.arange(len(points))
    order = order.astype(np.int64)
    if not 0 <= order.min() <= order.max() < len(points):
        raise AesopError("it is damaged: a triangle uses a vertex that its mesh does not have")
    if len(points) > len(order):  # many primitives may share one long list of vertices
        points, order = points[order], np.arange(len(order))
    mode = primitive.get("mode", _TRIANGLES)
    if mode == _TRIANGLES:
        return points, order[: len(order) // 3 * 3].reshape(-1, 3)
    firsts = order[:-2] if mode == _STRIP else np.full_like(order[:-2], order[0])
    return points, np.stack([firsts, order[1:-1], order[2:]], axis=1)
