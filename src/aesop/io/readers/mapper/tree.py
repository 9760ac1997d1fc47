"""A skeleton's hierarchy with a sample of its poses."""

from collections.abc import Sequence

import numpy as np

from aesop.geometry.arrays import Array
from aesop.io.readers.mapper import hints
from aesop.io.readers.recording import lineage

_COINCIDENT = 0.02  # share of the median bone's length under which a joint is taken to be its parent
_ROUNDING = 1e-6


class Tree:
    """Joints keep their numbers from the file. One that sits on its parent is passed over, and lends it its name."""

    def __init__(self, names: Sequence[str], parents: Sequence[int], poses: Array, is_inferred: bool = False) -> None:
        """`poses` is (S, J, 3). The root of an inferred hierarchy may be anywhere in the trunk."""
        self.names, self.is_inferred = names, is_inferred
        self.poses = poses - np.median(poses, axis=1, keepdims=True)
        self.moves = np.ptp(poses, axis=0).any(axis=1)
        self.parents: dict[int, int] = {}
        self.children: dict[int, list[int]] = {-1: []}
        self.roles: dict[int, set[str]] = {}
        self.stand_in = {-1: -1}
        self.descends = np.eye(len(names), dtype=bool)  # [a, b]: a is b or lies below it
        reach = np.linalg.norm(poses - poses[:, list(parents)], axis=-1).max(axis=0)
        # A link to the scene's root or to a node that stays behind is rigging, not a bone.
        above = np.array(parents)
        is_bone = (above >= 0) & (above[above] >= 0) & (self.moves[above] | ~self.moves.any())
        self.bone_lengths = np.where(is_bone, reach, 0)
        size = np.median(reach[reach > _ROUNDING * reach.max()]) if reach.any() else 0
        for joint in lineage(parents, range(len(names))):
            parent = self.stand_in[parents[joint]]
            if parent >= 0 and reach[joint] <= _COINCIDENT * size:
                self.stand_in[joint] = parent
                self.roles[parent] |= hints.roles(names[joint])
                continue
            self.stand_in[joint], self.parents[joint], self.children[joint] = joint, parent, []
            self.children[parent].append(joint)
            self.roles[joint] = hints.roles(names[joint])
            if parent >= 0:
                self.descends[joint] |= self.descends[parent]

    def ancestry(self, joint: int) -> list[int]:
        """`joint`, its parent, and so on to the root."""
        chain = []
        while joint >= 0:
            chain.append(joint)
            joint = self.parents[joint]
        return chain

    def below(self, joint: int) -> list[int]:
        return [int(other) for other in np.flatnonzero(self.descends[:, joint]) if other != joint]

    def fork(self, a: int, b: int) -> int:
        """The nearest common ancestor, or −1."""
        while a >= 0 and not self.descends[b, a]:
            a = self.parents[a]
        return a

    def path(self, a: int, b: int) -> list[int]:
        """The joints from `a` to `b`, both included."""
        fork = self.fork(a, b)
        up, down = (
            [joint for joint in self.ancestry(end) if not self.descends[other, joint]]
            for end, other in ((a, b), (b, a))
        )
        return up + [fork] * (fork >= 0) + down[::-1]

    def distance(self, a: int, b: int) -> float:
        return distance(self.poses[:, a], self.poses[:, b])


def distance(a: Array, b: Array) -> float:
    """The mean distance between two (S, 3) points."""
    return float(np.sqrt(np.square(a - b).sum(axis=-1)).mean())
