"""Chooses the source joint for each of the 22, starting from the limbs. Sizes are shares of the leg's length."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from aesop.arrays import Array, unit
from aesop.body import skeleton as sk
from aesop.errors import AesopError
from aesop.readers.mapper import sides
from aesop.readers.mapper.hierarchy import infer_parents
from aesop.readers.mapper.limbs import NAME_BONUS, Limbs, find_limbs
from aesop.readers.mapper.tree import Tree, distance

LEGS = ((sk.LEFT_HIP, sk.LEFT_KNEE, sk.LEFT_ANKLE), (sk.RIGHT_HIP, sk.RIGHT_KNEE, sk.RIGHT_ANKLE))
ARMS = ((sk.LEFT_SHOULDER, sk.LEFT_ELBOW, sk.LEFT_WRIST), (sk.RIGHT_SHOULDER, sk.RIGHT_ELBOW, sk.RIGHT_WRIST))
LIMB_JOINTS = tuple(joint for limb in LEGS + ARMS for joint in limb)
FEET = (sk.LEFT_FOOT, sk.RIGHT_FOOT)
COLLARS = (sk.LEFT_COLLAR, sk.RIGHT_COLLAR)
# Where each spine joint lies along the way from the pelvis to the neck.
SPINE_SHARES = {
    joint: float(
        (sk.REST_POSE[joint, 1] - sk.REST_POSE[sk.PELVIS, 1]) / (sk.REST_POSE[sk.NECK, 1] - sk.REST_POSE[sk.PELVIS, 1])
    )
    for joint in (sk.SPINE1, sk.SPINE2, sk.SPINE3)
}

_SPINE_TOLERANCE = 0.085  # under half the gap between two shares, so that no joint serves twice
_SHORTEST_BONE = 0.015
_FURTHEST_PELVIS = 0.25  # from between the hips
_HEAD_RISE, _HEAD_RISES = 0.19, (0.07, 0.34)  # from between the shoulders: the usual, and the range
_NECK_RISE, _NECK_RISES = 0.07, (-0.06, 0.23)
_FOOT_LENGTH, _FOOT_LENGTHS = 0.17, (0.05, 0.4)
_SPREAD = 0.05  # a miss of this size costs as much as a name gains
_CONVINCING = 10.0  # the cost of limbs that need no second opinion; those of real rigs cost 0 to 9
_SURE_ANIMAL = 18.0  # limbs this plausible were rightly found, so what is wrong with them is final


@dataclass(frozen=True)
class JointMap:
    joints: Mapping[int, int]  # from the 22 to the source's; the rest are interpolated
    spine: tuple[int, ...]  # the source's joints between the pelvis and the neck
    names_are_mirrored: bool = False
    hierarchy_is_inferred: bool = False

    @property
    def used(self) -> list[int]:
        return sorted({*self.joints.values(), *self.spine})


def map_joints(names: Sequence[str], parents: Sequence[int] | None, poses: Array, given: Mapping[int, int]) -> JointMap:
    """Complete `given`, which may be empty, for a skeleton in (S, J, 3) poses."""
    found: dict[int, int] = {}
    mirrored, trees = False, _hierarchies(names, parents, poses)
    if all(role in given for role in LIMB_JOINTS):
        tree = next(trees)
    else:
        tree, limbs = _most_human(trees)
        found, mirrored = _assign_limbs(tree, limbs, given)
    taken = {role: tree.stand_in[joint] for role, joint in given.items()}
    joints = {
        role: joint for role, joint in found.items() if role in LIMB_JOINTS or joint not in taken.values()
    } | taken
    for limb in LEGS + ARMS:
        if min(tree.distance(joints[a], joints[b]) for a, b in pairwise(limb)) == 0:
            raise AesopError(f"two of its {', '.join(sk.JOINT_NAMES[role] for role in limb)} are the same point")
    body = _Body(tree, joints)
    for side in (0, 1):
        body.choose(FEET[side], body.foot_costs(joints[LEGS[side][2]]))
        body.choose(COLLARS[side], body.collar_costs(joints[ARMS[side][0]]))
    body.choose(sk.PELVIS, body.pelvis_costs())
    body.choose(sk.HEAD, body.head_costs())
    body.choose(sk.NECK, body.neck_costs())
    spine = body.spine()
    if sk.PELVIS in joints and sk.NECK in joints:
        shares = shares_along(tree.poses[:, [joints[sk.PELVIS], *spine, joints[sk.NECK]]])[1:-1]
        for role, share in SPINE_SHARES.items():
            misses = zip(spine, np.abs(shares - share), strict=True)
            body.choose(role, {joint: miss for joint, miss in misses if miss < _SPINE_TOLERANCE})
    return JointMap(joints | dict(given), spine, mirrored, tree.is_inferred)


def shares_along(line: Array) -> Array:
    """(N,) how far each point of a (T, N, 3) polyline lies along it, from 0 to 1."""
    lengths = np.cumsum(np.linalg.norm(np.diff(line, axis=1), axis=-1).mean(axis=0))
    return np.concatenate([[0], lengths / max(lengths[-1], 1e-12)])


def _hierarchies(names: Sequence[str], parents: Sequence[int] | None, poses: Array) -> Iterator[Tree]:
    """The file's own, and then ever freer guesses. Bare points are often listed along each limb."""
    if parents is not None:
        yield Tree(names, parents, poses)
    for links in [*([] if parents is None else [parents]), range(-1, len(names) - 1), None]:
        yield Tree(names, infer_parents(poses, links), poses, is_inferred=True)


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
    if limbs.flaw or tree.is_inferred:
        flaw = limbs.flaw or "its points do not join up into legs, a spine and arms"
        raise AesopError(f"the skeleton is not a human's: {flaw}. If it is, name its joints with --joint-map")
    return tree, limbs


def _assign_limbs(tree: Tree, limbs: Limbs, given: Mapping[int, int]) -> tuple[dict[int, int], bool]:
    """The joints that the limbs settle, and whether their names have left and right the other way round."""
    votes = [
        (role in LEGS[0] + ARMS[0]) == (tree.stand_in[joint] in limbs.side(0))
        for role, joint in given.items()
        if role in LIMB_JOINTS and tree.stand_in[joint] in limbs.side(0) + limbs.side(1)
    ]
    order = 1 if (np.mean(votes) >= 0.5 if votes else sides.first_is_left(tree, limbs)) else -1
    found = dict(zip(LIMB_JOINTS, np.ravel(limbs.legs[::order] + limbs.arms[::order]).tolist(), strict=True))
    mirrored = sides.named_side(tree, limbs) * order < 0
    # A skeleton with the 22 names whose limbs bear them out is this one, and comes through joint for joint.
    if set(sk.JOINT_NAMES) <= set(tree.names):
        named = [tree.names.index(sk.JOINT_NAMES[sk.MIRRORED[role] if mirrored else role]) for role in range(22)]
        if all(named[role] == joint for role, joint in found.items()):
            found = {role: joint for role, joint in enumerate(named) if tree.stand_in[joint] == joint}
    return found, mirrored


class _Body:
    """A skeleton whose limbs are known. Each `*_costs` method rates the candidates for one more joint."""

    def __init__(self, tree: Tree, joints: dict[int, int]) -> None:
        self.tree, self.joints = tree, joints
        hips, shoulders = ([joints[limb[0]] for limb in pair] for pair in (LEGS, ARMS))
        self.leg = sum(tree.distance(joints[leg[i]], joints[leg[i + 1]]) for leg in LEGS for i in (0, 1)) / 2
        self.hips, self.shoulders = tree.poses[:, hips].mean(axis=1), tree.poses[:, shoulders].mean(axis=1)
        self.leg_fork, self.arm_fork = tree.fork(*hips), tree.fork(*shoulders)
        self.upward = unit(self.shoulders - self.hips)
        self.across = unit(tree.poses[:, shoulders[0]] - tree.poses[:, shoulders[1]])
        # A joint is on a limb's branch if it lies below the limb's root, or carries one limb of a pair alone.
        carriers = [tree.descends[a] != tree.descends[b] for a, b in (hips, shoulders)]
        self.on_limb = tree.descends[:, hips + shoulders].any(axis=1) | (carriers[1] & ~tree.descends[hips].any(axis=0))

    def choose(self, role: int, costs: Mapping[int, float]) -> None:
        """Give `role` the cheapest free candidate, unless it has a joint or there is none."""
        name = sk.JOINT_NAMES[role].rpartition("_")[2]
        free = [joint for joint in costs if joint not in self.joints.values()]
        if role not in self.joints and free:
            self.joints[role] = min(free, key=lambda j: costs[j] / _SPREAD - NAME_BONUS * (name in self.tree.roles[j]))

    def foot_costs(self, ankle: int) -> dict[int, float]:
        lengths = {joint: self.tree.distance(ankle, joint) / self.leg for joint in self.tree.below(ankle)}
        return {
            joint: abs(length - _FOOT_LENGTH) + _SPREAD * (not self.tree.children[joint])
            for joint, length in lengths.items()
            if _FOOT_LENGTHS[0] < length < _FOOT_LENGTHS[1]
        }

    def collar_costs(self, shoulder: int) -> dict[int, float]:
        chain = [joint for joint in self.tree.ancestry(shoulder)[1:] if self.on_limb[joint]]
        lengths = {joint: self.tree.distance(joint, shoulder) / self.leg for joint in chain}
        return {joint: abs(length - 0.15) for joint, length in lengths.items() if _SHORTEST_BONE < length < 0.35}

    def pelvis_costs(self) -> dict[int, float]:
        # Some rigs hang the legs from the lowest spine joint, or from a helper just below the pelvis.
        gaps = {joint: self._gap(joint, self.hips) for joint in self.tree.ancestry(self.leg_fork)}
        return {
            joint: gap / 4 + _SPREAD * (joint != self.leg_fork) for joint, gap in gaps.items() if gap < _FURTHEST_PELVIS
        }

    def head_costs(self) -> dict[int, float]:
        tree, trunk, costs = self.tree, self.tree.ancestry(self.arm_fork), {}
        for joint, rise in self._rises(
            (j for j in tree.parents if not self.on_limb[j] and j not in trunk), _HEAD_RISES
        ).items():
            aside = np.abs(((tree.poses[:, joint] - self.shoulders) * self.across).sum(axis=1).mean()) / self.leg
            # Eyes, jaw and hair branch from the head, so what lies beyond a branch is less likely to be it.
            above_chest = [j for j in tree.ancestry(joint)[1:] if j not in trunk]
            branches = sum(len(tree.children[j]) > 1 for j in above_chest) - (len(tree.children[joint]) > 1)
            oddities = branches + 0.3 * (not tree.children[joint]) + 2 * (not tree.descends[joint, self.arm_fork])
            oddities += 1.5 * (not above_chest) + ("neck" in tree.roles[joint])  # it would leave no joint for the neck
            costs[joint] = abs(rise - _HEAD_RISE) + aside + _SPREAD * oddities
        return costs

    def neck_costs(self) -> dict[int, float]:
        head = self.joints.get(sk.HEAD)
        chain = self.tree.ancestry(head)[1:] if head is not None else self.tree.below(self.arm_fork)
        free = (
            j
            for j in chain
            if not self.on_limb[j] and (head is None or self.tree.distance(j, head) > _SHORTEST_BONE * self.leg)
        )
        return {joint: abs(rise - _NECK_RISE) for joint, rise in self._rises(free, _NECK_RISES).items()}

    def spine(self) -> tuple[int, ...]:
        """The joints on the way from the pelvis to the neck, less any that rigging put outside the trunk."""
        bottom, top = self.joints.get(sk.PELVIS, self.leg_fork), self.joints.get(sk.NECK, self.arm_fork)
        if min(bottom, top) < 0:
            return ()
        trunk = distance(self.hips, self.shoulders) / self.leg
        ends = (self.joints.get(sk.PELVIS), self.joints.get(sk.NECK))
        inside = (
            j for j in self.tree.path(bottom, top) if max(self._gap(j, self.hips), self._gap(j, self.shoulders)) < trunk
        )
        return tuple(joint for joint in inside if joint not in ends)

    def _gap(self, joint: int, point: Array) -> float:
        return distance(self.tree.poses[:, joint], point) / self.leg

    def _rises(self, joints: Iterable[int], limits: tuple[float, float]) -> dict[int, float]:
        """Distances from between the shoulders that are within `limits`; a joint lower than them counts as negative."""
        candidates = list(joints)
        offsets = (self.tree.poses[:, candidates] - self.shoulders[:, None]) / self.leg
        heights = (offsets * self.upward[:, None]).sum(axis=-1).mean(axis=0)
        rises = np.where(heights > _NECK_RISE, np.linalg.norm(offsets, axis=-1).mean(axis=0), heights)
        near = np.linalg.norm(offsets, axis=-1).mean(axis=0) < _HEAD_RISES[1]
        return {
            j: float(rise)
            for j, rise, ok in zip(candidates, rises, near, strict=True)
            if ok and limits[0] < rise < limits[1]
        }
