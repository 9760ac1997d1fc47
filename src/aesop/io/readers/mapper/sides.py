"""Tells left from right. The body's shape decides; names count only where it is silent."""

import numpy as np

from aesop.geometry.arrays import unit
from aesop.io.readers.mapper import hints
from aesop.io.readers.mapper.limbs import Limbs
from aesop.io.readers.mapper.tree import Tree

_NAME_WEIGHT = 0.2  # against toes, which give about 1, and knees, which give the sine of their bend
_ELBOW_WEIGHT = 0.2  # the shoulder turns so freely that an elbow says little


def first_is_left(tree: Tree, limbs: Limbs) -> bool:
    """Toes point forward, knees bend back and elbows forward, and the world is right-handed."""
    leftward = unit(tree.poses[:, limbs.legs[0][0]] - tree.poses[:, limbs.legs[1][0]])
    evidence = np.zeros_like(leftward)
    for leg, arm in zip(limbs.legs, limbs.arms, strict=True):
        thigh, shin = unit(np.diff(tree.poses[:, leg], axis=1)).swapaxes(0, 1)
        upper_arm, forearm = unit(np.diff(tree.poses[:, arm], axis=1)).swapaxes(0, 1)
        evidence += np.cross(thigh, shin) + _ELBOW_WEIGHT * np.cross(forearm, upper_arm)
        if toes := tree.below(leg[2]):
            evidence += np.cross(unit(tree.poses[:, toes].mean(axis=1) - tree.poses[:, leg[2]]), shin)
    return bool((evidence * leftward).sum(axis=1).mean() / 2 + _NAME_WEIGHT * named_side(tree, limbs) >= 0)


def named_side(tree: Tree, limbs: Limbs) -> float:
    """From +1, if all the names say that the first limbs are the left ones, to −1."""
    pairs = zip(limbs.side(0), limbs.side(1), strict=True)
    return float(np.mean([hints.side(tree.names[a]) - hints.side(tree.names[b]) for a, b in pairs]) / 2)
