"""Small sets in metres, on a floor at zero. Tests reach these through the `sets` fixture."""

from itertools import product

import numpy as np

from aesop import Set

HEIGHT, THICKNESS = 2.8, 0.1
_SIDES = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])


def box(low, high):
    return Set(list(product(*zip(low, high, strict=True))), _SIDES[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3))


def joined(*parts):
    firsts = np.cumsum([0] + [len(part.vertices) for part in parts])
    triangles = [part.triangles + first for part, first in zip(parts, firsts, strict=False)]
    return Set(np.concatenate([part.vertices for part in parts]), np.concatenate(triangles))


def room(width=5.0, depth=5.0, height=HEIGHT, x=0.0, z=0.0):
    """A closed room about (x, z), `width` along X and `depth` along Z."""
    return box((x - width / 2, 0, z - depth / 2), (x + width / 2, height, z + depth / 2))


def corridor(width=1.6, length=20.0, x=0.0):
    """It runs along Z."""
    return room(width, length, x=x)


def pillar(x, z, width=0.5):
    return room(width, width, x=x, z=z)


def doorway(z=0.0, x=0.0, width=1.0, height=2.1, wall=12.0):
    """A wall across Z, with an opening about `x`."""
    near, far, left, right = z - THICKNESS / 2, z + THICKNESS / 2, x - width / 2, x + width / 2
    return joined(
        box((x - wall / 2, 0, near), (left, HEIGHT, far)),
        box((right, 0, near), (x + wall / 2, HEIGHT, far)),
        box((left, height, near), (right, HEIGHT, far)),
    )


def write_obj(set, path):
    lines = [f"v {x} {y} {z}" for x, y, z in set.vertices] + [f"f {a} {b} {c}" for a, b, c in set.triangles + 1]
    path.write_text("\n".join(lines) + "\n")
    return path
