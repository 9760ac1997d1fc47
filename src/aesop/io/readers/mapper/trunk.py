"""Finds the pelvis, spine, neck, head, collars and feet once the limbs are known. Sizes are shares of a leg."""

from collections.abc import Iterable, Mapping

import numpy as np

from aesop.geometry.arrays import Array, unit
from aesop.geometry.body import skeleton as sk
from aesop.io.readers.mapper.joint_groups import ARMS, COLLARS, FEET, LEGS, SPINE_SHARES, shares_along
from aesop.io.readers.mapper.limbs import NAME_BONUS
from aesop.io.readers.mapper.tree import Tree, distance

_SPINE_TOLERANCE = 0.085  # under half the gap between two shares, so that no joint serves twice
_TRUNK_LENGTH = 0.6
_SHORTEST_BONE = 0.015
_FURTHEST_PELVIS = 0.25  # from between the hips
_HEAD_RISE, _HEAD_RISES = 0.19, (0.07, 0.34)  # from between the shoulders: the usual, and the range
_NECK_RISE, _NECK_RISES = 0.07, (-0.06, 0.23)
_LOWEST_NECKLESS_HEAD = 0.11  # a first joint above the chest that is lower than this is the neck
_COLLAR_LENGTH, _LONGEST_COLLAR = 0.15, 0.35
_FOOT_LENGTH, _FOOT_LENGTHS = 0.17, (0.05, 0.4)
_SPREAD = 0.05  # a miss of this size costs as much as a name gains


def find_the_rest(tree: Tree, known: Mapping[int, int]) -> tuple[dict[int, int], tuple[int, ...]]:
    """`known` with every other joint that the skeleton has, and its joints between the pelvis and the neck."""
    joints = dict(known)
    body = _Body(tree, joints)
    for side in (0, 1):
        body.choose(FEET[side], body.foot_costs(joints[LEGS[side][2]]))
        body.choose(COLLARS[side], body.collar_costs(joints[ARMS[side][0]]))
    body.choose(sk.HEAD, body.head_costs())
    body.choose(sk.NECK, body.neck_costs())
    body.choose(sk.PELVIS, body.pelvis_costs())
    spine = body.spine()
    if sk.PELVIS in joints and sk.NECK in joints:
        shares = shares_along(tree.poses[:, [joints[sk.PELVIS], *spine, joints[sk.NECK]]])[1:-1]
        for role, share in SPINE_SHARES.items():
            misses = zip(spine, np.abs(shares - share), strict=True)
            body.choose(role, {joint: miss for joint, miss in misses if miss < _SPINE_TOLERANCE})
    return joints, spine


class _Body:
    """A skeleton whose limbs are known. Each `*_costs` method rates the candidates for one more joint."""

    def __init__(self, tree: Tree, joints: dict[int, int]) -> None:
        self.tree, self.joints = tree, joints
        hips, shoulders = ([joints[limb[0]] for limb in pair] for pair in (LEGS, ARMS))
        leg = sum(tree.distance(joints[leg[i]], joints[leg[i + 1]]) for leg in LEGS for i in (0, 1)) / 2
        self.hips, self.shoulders = tree.poses[:, hips].mean(axis=1), tree.poses[:, shoulders].mean(axis=1)
        # The trunk counts too, since a cartoon's legs are short for its head.
        self.size = (leg + distance(self.hips, self.shoulders) / _TRUNK_LENGTH) / 2
        self.leg_fork, self.arm_fork = tree.fork(*hips), tree.fork(*shoulders)
        self.upward = unit(self.shoulders - self.hips)
        self.across = unit(tree.poses[:, shoulders[0]] - tree.poses[:, shoulders[1]])
        # The joints of the limbs, and those such as collars that carry one arm but not the other.
        self.on_limb = tree.descends[:, hips + shoulders].any(axis=1) | np.logical_xor(*tree.descends[shoulders])

    def choose(self, role: int, costs: Mapping[int, float]) -> None:
        """Give `role` the cheapest free candidate, unless it has a joint or there is none."""
        name = sk.JOINT_NAMES[role].rpartition("_")[2]
        free = [joint for joint in costs if joint not in self.joints.values()]
        if role not in self.joints and free:
            self.joints[role] = min(free, key=lambda j: costs[j] / _SPREAD - NAME_BONUS * (name in self.tree.roles[j]))

    def foot_costs(self, ankle: int) -> dict[int, float]:
        lengths = {joint: self.tree.distance(ankle, joint) / self.size for joint in self.tree.below(ankle)}
        return {
            joint: abs(length - _FOOT_LENGTH) + _SPREAD * (not self.tree.children[joint])
            for joint, length in lengths.items()
            if _FOOT_LENGTHS[0] < length < _FOOT_LENGTHS[1]
        }

    def collar_costs(self, shoulder: int) -> dict[int, float]:
        chain = [joint for joint in self.tree.ancestry(shoulder)[1:] if self.on_limb[joint]]
        lengths = {joint: self.tree.distance(joint, shoulder) / self.size for joint in chain}
        return {
            joint: abs(length - _COLLAR_LENGTH)
            for joint, length in lengths.items()
            if _SHORTEST_BONE < length < _LONGEST_COLLAR
        }

    def pelvis_costs(self) -> dict[int, float]:
        # Some rigs hang the legs from the lowest spine joint, or from a helper just below the pelvis.
        chain = self.tree.ancestry(self.leg_fork) + self.tree.ancestry(self.joints.get(sk.HEAD, -1))
        gaps = {joint: self._gap(joint, self.hips) for joint in chain}
        return {
            joint: gap / 2 + _SPREAD * (joint != self.leg_fork) for joint, gap in gaps.items() if gap < _FURTHEST_PELVIS
        }

    def head_costs(self) -> dict[int, float]:
        tree, trunk, costs = self.tree, self.tree.ancestry(self.arm_fork), {}
        free = (joint for joint in tree.parents if not self.on_limb[joint] and joint not in trunk)
        for joint, rise in self._rises(free, _HEAD_RISES).items():
            aside = np.abs(((tree.poses[:, joint] - self.shoulders) * self.across).sum(axis=1).mean()) / self.size
            # Eyes, jaw and hair branch from the head, so what lies beyond a branch is less likely to be it.
            above_chest = [j for j in tree.ancestry(joint)[1:] if j not in trunk]
            if not above_chest and rise < _LOWEST_NECKLESS_HEAD:
                continue
            branches = sum(len(tree.children[j]) > 1 for j in above_chest) - (len(tree.children[joint]) > 1)
            oddities = (
                branches + 0.3 * (not tree.children[joint]) + 2 * (self.arm_fork not in [*tree.ancestry(joint), -1])
            )
            oddities += 1.5 * (not above_chest) + ("neck" in tree.roles[joint])  # it would leave no joint for the neck
            costs[joint] = abs(rise - _HEAD_RISE) + aside + _SPREAD * oddities
        return costs

    def neck_costs(self) -> dict[int, float]:
        head = self.joints.get(sk.HEAD)
        chain = self.tree.ancestry(head)[1:] if head is not None else self.tree.below(self.arm_fork)
        free = (
            j
            for j in chain
            if not self.on_limb[j] and (head is None or self.tree.distance(j, head) > _SHORTEST_BONE * self.size)
        )
        return {joint: abs(rise - _NECK_RISE) for joint, rise in self._rises(free, _NECK_RISES).items()}

    def spine(self) -> tuple[int, ...]:
        """The joints on the way from the pelvis to the neck, less any that rigging put outside the trunk."""
        bottom, top = self.joints.get(sk.PELVIS, self.leg_fork), self.joints.get(sk.NECK, self.arm_fork)
        if min(bottom, top) < 0:
            return ()
        trunk = distance(self.hips, self.shoulders) / self.size
        ends = (self.joints.get(sk.PELVIS), self.joints.get(sk.NECK))
        inside = (
            j for j in self.tree.path(bottom, top) if max(self._gap(j, self.hips), self._gap(j, self.shoulders)) < trunk
        )
        return tuple(joint for joint in inside if joint not in ends)

    def _gap(self, joint: int, point: Array) -> float:
        return distance(self.tree.poses[:, joint], point) / self.size

    def _rises(self, joints: Iterable[int], limits: tuple[float, float]) -> dict[int, float]:
        """Distances from between the shoulders that are within `limits`; a joint lower than them counts as negative."""
        candidates = list(joints)
        offsets = (self.tree.poses[:, candidates] - self.shoulders[:, None]) / self.size
        heights = (offsets * self.upward[:, None]).sum(axis=-1).mean(axis=0)
        gaps = np.linalg.norm(offsets, axis=-1).mean(axis=0)
        rises = np.where(heights > _NECK_RISE, gaps, heights)  # a bowed head is as far from the shoulders, but lower
        within = (gaps < _HEAD_RISES[1]) & (limits[0] < rises) & (rises < limits[1])
        return {candidates[index]: float(rises[index]) for index in np.flatnonzero(within)}
