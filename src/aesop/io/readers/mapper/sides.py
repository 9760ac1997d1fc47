"""Tells left from right. Names are believed unless the body's shape clearly says otherwise."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aesop.geometry.arrays import Array, unit
from aesop.io.readers.mapper import hints
from aesop.io.readers.mapper.limbs import Limbs
from aesop.io.readers.mapper.tree import Tree

SIDES = ("named", "swapped")  # where no name has a side, "named" makes the leg that is listed first the left one
TOSS_UP, CLOSE_CALL = 0.06, 0.25

# Toes and a face each give about 1.
_NAME_WEIGHT = 0.6
_KNEE_WEIGHT = 1.5  # of the square of the sine of its bend, since a locked knee bends a little the wrong way
_ELBOW_WEIGHT = 0.2  # the shoulder turns so freely that an elbow says little
_HANDS_WEIGHT = 0.3


@dataclass(frozen=True)
class SideChoice:
    first_is_left: bool = True
    value: str = "named"  # one of SIDES
    margin: float = math.inf
    overrules_names: bool = False


def leftness(legs: Array, arms: Array, toes: Sequence[Array | None], face: Array | None = None) -> float:
    """Above zero if the first of two (3, S, 3) legs, and of two such arms, is the left one.

    Toes and the face point forward, knees bend back, elbows and hands come forward, and the world is right-handed.
    """
    leftward, across = unit(legs[0, 0] - legs[1, 0]), unit(arms[0, 0] - arms[1, 0])
    forward = unit(np.cross(across, arms[:, 0].mean(axis=0) - legs[:, 0].mean(axis=0)))
    evidence = 0.0 if face is None else 2 * (unit(face) * forward).sum(axis=1)
    for leg, arm, toe in zip(legs, arms, toes, strict=True):
        (thigh, shin), (upper_arm, forearm) = unit(np.diff(leg, axis=0)), unit(np.diff(arm, axis=0))
        knee = (np.cross(thigh, shin) * leftward).sum(axis=1)
        elbow = (np.cross(forearm, upper_arm) * across).sum(axis=1)
        hand = (unit(arm[2] - arm[0]) * forward).sum(axis=1)
        evidence = evidence + _KNEE_WEIGHT * knee * np.abs(knee) + _ELBOW_WEIGHT * elbow + _HANDS_WEIGHT * hand
        if toe is not None:
            evidence = evidence + (np.cross(unit(toe - leg[2]), shin) * leftward).sum(axis=1)
    return float(np.mean(evidence) / 2)


def choose(shape: float, named: float, is_listed_first: bool, wanted: str | None) -> SideChoice:
    """`shape` is the `leftness`. `named` runs from +1, if all names say that the first limbs are left, to −1."""
    as_named = named > 0 if named else is_listed_first
    if wanted is not None:
        return SideChoice(as_named == (wanted == "named"), wanted)
    evidence = shape + _NAME_WEIGHT * named**3  # names that disagree among themselves count for little
    agrees = (evidence >= 0) == as_named
    return SideChoice(evidence >= 0, SIDES[not agrees], abs(evidence), abs(named) > 0.5 and not agrees)


def of_skeleton(tree: Tree, limbs: Limbs, wanted: str | None) -> SideChoice:
    legs, arms = (np.moveaxis(tree.poses[:, pair], 0, 2) for pair in (limbs.legs, limbs.arms))
    toes = [tree.poses[:, below].mean(axis=1) if (below := tree.below(leg[2])) else None for leg in limbs.legs]
    pairs = zip(limbs.side(0), limbs.side(1), strict=True)
    named = float(np.mean([hints.side(tree.names[a]) - hints.side(tree.names[b]) for a, b in pairs]) / 2)
    return choose(leftness(legs, arms, toes), named, limbs.legs[0] < limbs.legs[1], wanted)
