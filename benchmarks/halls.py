"""A set with any number of triangles: a round hall about a motion, with a ring of pillars inside it."""

import json
from pathlib import Path

import numpy as np

import aesop
from aesop.geometry.arrays import GROUND, Array, midrange

_PILLARS, _PILLAR_RADIUS, _HEIGHT = 7, 0.25, 3.5
_TO_PILLARS, _TO_WALL = 1.5, 4.0  # metres beyond the actor's reach


def hall(motion: aesop.Motion, triangles: int) -> aesop.Set:
    middle = midrange(motion.positions[:, 0]) * GROUND
    reach = np.linalg.norm((motion.positions - middle) * GROUND, axis=-1).max()
    side = round((triangles / (2 * _PILLARS + 2)) ** 0.5)
    tubes = [(middle, reach + _TO_WALL)]
    tubes += [(middle + place, _PILLAR_RADIUS) for place in (reach + _TO_PILLARS) * _circle(_PILLARS)[:-1]]
    heights = np.linspace(0, _HEIGHT, side + 1)[:, None, None] * np.array([0, 1, 0])
    vertices = np.array([centre + radius * _circle(side) + heights for centre, radius in tubes])
    first = np.arange(vertices.size // 3).reshape(vertices.shape[:3])[:, :-1, :-1].reshape(-1, 1)
    return aesop.Set(
        vertices.reshape(-1, 3), (first + np.array([0, 1, side + 1, 1, side + 2, side + 1])).reshape(-1, 3)
    )


def write_obj(scenery: aesop.Set, path: Path) -> None:
    rows = (("v %.5f %.5f %.5f\n", scenery.vertices), ("f %d %d %d\n", scenery.triangles + 1))
    path.write_text("".join(line * len(values) % tuple(values.ravel().tolist()) for line, values in rows))


def write_gltf(scenery: aesop.Set, path: Path) -> None:
    vertices, corners = scenery.vertices.astype("<f4"), scenery.triangles.astype("<u4")
    size = path.with_suffix(".bin").write_bytes(vertices.tobytes() + corners.tobytes())
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "buffers": [{"uri": path.with_suffix(".bin").name, "byteLength": size}],
        "bufferViews": [{"buffer": 0, "byteLength": size}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": len(vertices), "type": "VEC3"},
            {
                "bufferView": 0,
                "componentType": 5125,
                "count": corners.size,
                "type": "SCALAR",
                "byteOffset": vertices.nbytes,
            },
        ],
    }
    path.write_text(json.dumps(document))


def _circle(steps: int) -> Array:
    """(steps + 1, 3) about the ground, ending where it starts."""
    angles = np.linspace(0, 2 * np.pi, steps + 1)
    return np.column_stack([np.sin(angles), 0 * angles, np.cos(angles)])
