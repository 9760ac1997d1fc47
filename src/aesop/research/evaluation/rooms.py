"""Seeded sets of boxes, built about a motion so that the actor meets none of them."""

import random
from collections.abc import Callable, Sequence
from itertools import product

import numpy as np

from aesop.geometry.arrays import GROUND, Array, azimuth, turn_about_y
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.motion import Motion
from aesop.geometry.set import Set

Box = tuple[Sequence[float] | Array, Sequence[float] | Array]  # its least and greatest corner

# In metres. A pair of numbers is a range to draw from.
_CEILING, _HEADROOM = (2.5, 3.2), 0.5
_ROOM_MARGIN, _CORRIDOR_MARGIN, _CORRIDOR_END = (0.8, 2.0), (0.3, 0.7), 6.0  # from the actor's joints to a wall
_DOOR_MARGIN, _DOOR_HEADROOM, _DOOR_DEPTH, _WALL = (0.15, 0.3), 0.35, 0.15, 8.0
_PILLARS, _PILLAR_WIDTH, _PILLAR_REACH, _PILLAR_GAP = 8, (0.3, 0.7), 3.5, 0.4
_CORNERS = np.array([[0, 1, 3], [0, 3, 2], [4, 7, 5], [4, 6, 7], [0, 5, 1], [0, 4, 5]])
_FACES = np.vstack([_CORNERS, [[2, 3, 7], [2, 7, 6], [0, 2, 6], [0, 6, 4], [1, 7, 3], [1, 5, 7]]])


def build_set(kind: str, actor: Motion, rng: random.Random) -> Set:
    """One of `SETS`. It is built with the actor's travel along +Z, and then turned into their world."""
    heading = azimuth(np.subtract(*actor.positions[[-1, 0], sk.PELVIS])).item()
    boxes = SETS[kind][0](turn_about_y(actor.positions, -heading), rng)
    corners = np.array([list(product(*zip(low, high, strict=True))) for low, high in boxes]).reshape(-1, 3)
    return Set(turn_about_y(corners, heading), np.vstack([_FACES + 8 * n for n in range(len(boxes))]), kind)


def _walls(joints: Array, margins: Array, rng: random.Random) -> Box:
    """`margins` is (2, 3): before the least and beyond the greatest of the joints."""
    low, high = joints.min(axis=(0, 1)) - margins[0], joints.max(axis=(0, 1)) + margins[1]
    low[1], high[1] = 0, max(rng.uniform(*_CEILING), joints[..., 1].max() + _HEADROOM)
    return low, high


def _room(joints: Array, rng: random.Random) -> list[Box]:
    return [_walls(joints, np.reshape([rng.uniform(*_ROOM_MARGIN) for _ in range(6)], (2, 3)), rng)]


def _corridor(joints: Array, rng: random.Random) -> list[Box]:
    return [_walls(joints, np.array([[rng.uniform(*_CORRIDOR_MARGIN), 0, _CORRIDOR_END] for _ in range(2)]), rng)]


def _doorway(joints: Array, rng: random.Random) -> list[Box]:
    """Two rooms, and a door between them through which the actor goes."""
    low, high = _walls(joints, np.full((2, 3), _ROOM_MARGIN[1] + 1), rng)
    near = np.interp(rng.uniform(0.35, 0.65), (0, 1), joints[[0, -1], sk.PELVIS, 2])
    far, passing = near + _DOOR_DEPTH, joints[np.abs(joints[..., 2] - near) < 0.5]
    left, right = passing[:, 0].min() - rng.uniform(*_DOOR_MARGIN), passing[:, 0].max() + rng.uniform(*_DOOR_MARGIN)
    top = max(2.0, passing[:, 1].max() + _DOOR_HEADROOM)
    return [
        (low, high),
        ((low[0], 0, near), (left, high[1], far)),
        ((right, 0, near), (high[0], high[1], far)),
        ((left, top, near), (right, high[1], far)),
    ]


def _pillars(joints: Array, rng: random.Random) -> list[Box]:
    """A hall with pillars within a few metres of the actor's path."""
    boxes, ground = [_walls(joints, np.full((2, 3), _WALL), rng)], joints.reshape(-1, 3) * GROUND
    while len(boxes) <= _PILLARS:
        offset = turn_about_y(np.array([0, 0, rng.uniform(0, _PILLAR_REACH)]), rng.uniform(0, 2 * np.pi))
        middle, half = ground[rng.randrange(len(ground))] + offset, rng.uniform(*_PILLAR_WIDTH) / 2
        if np.abs(ground - middle).max(axis=1).min() > half + _PILLAR_GAP:
            boxes.append((middle - half * GROUND, middle + np.array([half, boxes[0][1][1], half])))
    return boxes


# How each kind of set is built, and the kind of motion that it needs.
SETS: dict[str, tuple[Callable[[Array, random.Random], list[Box]], str]] = {
    "room": (_room, "any"),
    "corridor": (_corridor, "straight walks"),
    "doorway": (_doorway, "straight walks"),
    "pillars": (_pillars, "any"),
}
