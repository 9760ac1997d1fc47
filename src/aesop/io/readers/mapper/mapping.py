"""Chooses the source joint for each of the 22, starting from the limbs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array
from aesop.geometry.body import skeleton as sk
from aesop.io.readers.mapper import sides
from aesop.io.readers.mapper.hierarchy import guess_hierarchies
from aesop.io.readers.mapper.joint_groups import ARMS, LEGS, LIMB_JOINTS
from aesop.io.readers.mapper.limbs import Limbs, find_limbs, named_limbs
from aesop.io.readers.mapper.sides import SideChoice
from aesop.io.readers.mapper.tree import Tree
from aesop.io.readers.mapper.trunk import find_the_rest

_CONVINCING = 10.0  # the cost of limbs that need no second opinion; those of real rigs cost 0 to 9
_HEADLESS = 5.0  # only limbs this plausible are believed without a neck or a head: a bird's wings pass for legs
_SURE_ANIMAL = 18.0  # limbs this plausible were rightly found, so what is wrong with them is final


@dataclass(frozen=True)
class JointMap:
    joints: Mapping[int, int]  # from the 22 to the source's; the rest are interpolated
    spine: tuple[int, ...]  # the source's joints between the pelvis and the neck
    sides: SideChoice = field(default_factory=SideChoice)
    hierarchy_is_inferred: bool = False

    @property
    def used(self) -> list[int]:
        return sorted({*self.joints.values(), *self.spine})


def map_joints(
    names: Sequence[str],
    parents: Sequence[int] | None,
    poses: Array,
    given: Mapping[int, int],
    wanted_sides: str | None,
) -> JointMap:
    """Complete `given`, which may be empty, for a skeleton in (S, J, 3) poses."""
    found: dict[int, int] = {}
    choice, doubtful, trees = SideChoice(), False, _hierarchies(names, parents, poses)
    if all(role in given for role in LIMB_JOINTS):
        tree = next(trees)
    else:
        tree, limbs = _most_human(trees)
        found, choice = _assign_limbs(tree, limbs, given, wanted_sides)
        doubtful = limbs.cost > _HEADLESS
    taken = {role: tree.stand_in[joint] for role, joint in given.items()}
    joints = {
        role: joint for role, joint in found.items() if role in LIMB_JOINTS or joint not in taken.values()
    } | taken
    for limb in LEGS + ARMS:
        if min(tree.distance(joints[a], joints[b]) for a, b in pairwise(limb)) == 0:
            raise AesopError(f"two of its {', '.join(sk.JOINT_NAMES[role] for role in limb)} are the same point")
    joints, spine = find_the_rest(tree, joints)
    if doubtful and not joints.keys() & {sk.NECK, sk.HEAD}:
        raise _not_human("its limbs are oddly proportioned and it has no head above the shoulders")
    return JointMap(joints | dict(given), spine, choice, tree.is_inferred)


def _hierarchies(names: Sequence[str], parents: Sequence[int] | None, poses: Array) -> Iterator[Tree]:
    if parents is not None:
        yield Tree(names, parents, poses)
    for guess in guess_hierarchies(poses, parents):
        yield Tree(names, guess, poses, is_inferred=True)


def _most_human(trees: Iterator[Tree]) -> tuple[Tree, Limbs]:
    """The first hierarchy with convincing limbs. Failing that, the file's own is given the benefit of the doubt."""
    tried = []
    for tree in trees:
        limbs = find_limbs(tree)
        if limbs.cost < _CONVINCING and not limbs.flaw:
            return tree, limbs
        tried.append((tree, limbs))
        if limbs.flaw and limbs.cost < _SURE_ANIMAL and not tree.is_inferred:
            break
    tree, limbs = tried[0]
    if limbs.flaw and not tree.is_inferred:
        limbs = named_limbs(tree) or limbs
    if limbs.flaw or tree.is_inferred:
        raise _not_human(limbs.flaw or "its points do not join up into legs, a spine and arms")
    return tree, limbs


def _not_human(cause: str) -> AesopError:
    return AesopError(f"the skeleton is not a human's: {cause}. If it is, name its joints with --joint-map")


def _assign_limbs(
    tree: Tree, limbs: Limbs, given: Mapping[int, int], wanted_sides: str | None
) -> tuple[dict[int, int], SideChoice]:
    """The joints that the limbs settle, and how their sides were told."""
    votes = [
        (role in LEGS[0] + ARMS[0]) == (tree.stand_in[joint] in limbs.side(0))
        for role, joint in given.items()
        if role in LIMB_JOINTS and tree.stand_in[joint] in limbs.side(0) + limbs.side(1)
    ]
    choice = sides.of_skeleton(tree, limbs, "named" if votes else wanted_sides)
    if votes and choice.first_is_left != (np.mean(votes) >= 0.5):
        choice = sides.of_skeleton(tree, limbs, "swapped")
    order = 1 if choice.first_is_left else -1
    found = dict(zip(LIMB_JOINTS, np.ravel(limbs.legs[::order] + limbs.arms[::order]).tolist(), strict=True))
    mirrored = choice.value == "swapped"
    # A skeleton with the 22 names whose limbs bear them out is this one, and comes through joint for joint.
    if set(sk.JOINT_NAMES) <= set(tree.names):
        named = [tree.names.index(sk.JOINT_NAMES[sk.MIRRORED[role] if mirrored else role]) for role in range(22)]
        if all(named[role] == joint for role, joint in found.items()):
            found = {role: joint for role, joint in enumerate(named) if tree.stand_in[joint] == joint}
    return found, choice
