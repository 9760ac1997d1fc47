"""Smooth, skinned triangle meshes, built from grids of points."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from aesop.geometry.arrays import Array, unit

INFLUENCES = 4  # joints for each vertex, as glTF and game engines expect
Colour = tuple[int, int, int]  # sRGB


@dataclass(frozen=True, eq=False)
class Mesh:
    """`vertices` and `normals` are (V, 3), and `weights` (V, J) bind them to joints.

    `triangles` (F, 3) run anticlockwise seen from outside, and `materials` (F,) number their colours.
    """

    vertices: Array
    normals: Array
    weights: Array
    triangles: Array
    materials: Array

    @classmethod
    def from_rings(cls, rings: Array, weights: Array, material: int | Array) -> Self:
        """The surface through (R, S, 3) closed rings, with (J,) or (R, S, J) weights and up to (R − 1, S) materials.

        Each ring runs anticlockwise seen from the next. A first or last ring that is one point closes the surface.
        """
        index = np.arange(rings.shape[0] * rings.shape[1]).reshape(rings.shape[:2])
        for end in (0, -1):
            if np.ptp(rings[end], axis=0).max() < 1e-9:
                index[end] = index[end, 0]
        kept, index = np.unique(index, return_inverse=True)
        index = index.reshape(rings.shape[:2])  # NumPy 1 flattens it
        beside = np.roll(index, -1, axis=1)
        quads = np.stack([index[:-1], beside[:-1], beside[1:], index[:-1], beside[1:], index[1:]], axis=-1)
        triangles = quads.reshape(-1, 3)
        materials = np.repeat(np.broadcast_to(material, quads.shape[:2]), 2)
        has_area = (triangles != np.roll(triangles, 1, axis=1)).all(axis=1)
        triangles, materials = triangles[has_area], materials[has_area]

        vertices = rings.reshape(-1, 3)[kept]
        a, b, c = vertices[triangles.T]
        normals = np.zeros_like(vertices)
        np.add.at(normals, triangles, unit(np.cross(b - a, c - a))[:, None])
        normals[np.linalg.norm(normals, axis=1) < 1e-6] = (0, 1, 0)  # a bone of no length has no surface to face from
        weights = np.broadcast_to(weights, (*rings.shape[:2], weights.shape[-1])).reshape(index.size, -1)[kept]
        return cls(vertices, unit(normals), weights, triangles, materials)

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        starts = np.cumsum([0] + [len(part.vertices) for part in parts[:-1]])
        return cls(
            np.concatenate([part.vertices for part in parts]),
            np.concatenate([part.normals for part in parts]),
            np.concatenate([part.weights for part in parts]),
            np.concatenate([part.triangles + start for part, start in zip(parts, starts, strict=True)]),
            np.concatenate([part.materials for part in parts]),
        )

    def influences(self) -> tuple[Array, Array]:
        """(V, 4) joints and their weights, the strongest first; an unused place holds joint 0."""
        joints = np.argsort(-self.weights, axis=1, kind="stable")[:, :INFLUENCES]
        weights = np.take_along_axis(self.weights, joints, axis=1)
        return np.where(weights > 0, joints, 0), weights


def rounded(profile: Array, steps: int) -> Array:
    """`steps` points for each inner corner of an (N, D) polygon, along the quadratic B-spline that keeps its ends."""
    joins = np.concatenate([profile[:1], (profile[1:-2] + profile[2:-1]) / 2, profile[-1:]])
    t = np.arange(steps)[:, None, None] / steps
    curve = (1 - t) ** 2 * joins[:-1] + 2 * t * (1 - t) * profile[1:-1] + t**2 * joins[1:]
    return np.concatenate([curve.swapaxes(0, 1).reshape(-1, profile.shape[1]), profile[-1:]])


def azimuths(sides: int) -> Array:
    """Angles about +Y, from +Z towards +X."""
    return np.arange(sides) * 2 * np.pi / sides


def loft(sections: Array, azimuth: Array, squareness: Array | float = 2.0) -> Array:
    """(..., 3) points on superellipses about +Y. A section is (y, half-width in x, half-depth in z, centre in z)."""
    y, half_width, half_depth, centre = np.moveaxis(sections, -1, 0)
    sin, cos = np.sin(azimuth), np.cos(azimuth)
    radius = (np.abs(sin) ** squareness + np.abs(cos) ** squareness) ** (-1 / squareness)
    return np.stack(np.broadcast_arrays(half_width * radius * sin, y, centre + half_depth * radius * cos), axis=-1)


def linear(colour: Colour) -> list[float]:
    """An sRGB colour in the linear light that scene files use."""
    value = np.array(colour) / 255
    return np.where(value > 0.04045, ((value + 0.055) / 1.055) ** 2.4, value / 12.92).tolist()
