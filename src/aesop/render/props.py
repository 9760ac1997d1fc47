"""What the pictures and the viewer show besides the actors and the set."""

import numpy as np

from aesop.geometry.arrays import Array, turn_about_y
from aesop.geometry.rotations import about
from aesop.io.exports.mesh import Mesh, azimuths, loft, rounded

TILE = 0.5  # metres along a square of the floor
FLOOR_HEIGHT = 0.12  # metres above the actors' floor, up to which a set's surfaces are its own floor


def camera_prop(size: float) -> Mesh:
    """A film camera with its lens at the origin, looking along −Z."""
    body = ((-0.95, 0), (-0.95, 0.2), (-0.85, 0.2), (-0.42, 0.2), (-0.32, 0.2), (-0.32, 0))
    hood = ((-0.36, 0), (-0.36, 0.1), (-0.2, 0.1), (-0.16, 0.1), (0, 0.19), (0, 0.19), (0, 0))
    reel = ((-0.06, 0), (-0.06, 0.17), (0.06, 0.17), (0.06, 0))

    def turned(outline: tuple[tuple[float, float], ...], squareness: float) -> Array:
        sections = rounded(np.array([(y, radius, radius, 0) for y, radius in outline]), 2)
        return loft(sections[:, None], azimuths(16), squareness)

    forward = about(0, -np.pi / 2).T
    parts = [(turned(body, 5) @ forward * (0.8, 1, 1), 0), (turned(hood, 2) @ forward, 1)]
    parts += [(turn_about_y(turned(reel, 2) @ forward, np.pi / 2) + np.array([0, 0.33, z]), 0) for z in (0.47, 0.8)]
    return Mesh.join([Mesh.from_rings(0.6 * size * rings, np.ones(1), material) for rings, material in parts])
