"""Works out which joint hangs from which, for bare points and for rigs whose hierarchy is not the body's.

Game rigs hang feet from the root for inverse kinematics, and an export of only the deforming bones can leave every
limb loose. Two joints that share a bone are near each other and keep their distance, so the skeleton is the shortest
tree under that measure.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array
from aesop.io.readers.recording import lineage

_MOST_POINTS = 500  # the work grows with their square
_WOBBLE_WEIGHT = 20  # a link whose length varies by 5% counts as twice as long
_RIGID = 0.1  # how much a bone's length may vary; inverse kinematics stretch them
_STATED_DISCOUNT, _LISTED_DISCOUNT = 0.05, 0.5


def guess_hierarchies(poses: Array, stated: Sequence[int] | None) -> Iterator[list[int]]:
    """Ever freer guesses at each joint's parent, from (S, J, 3) poses."""
    count = poses.shape[1]
    if count > _MOST_POINTS:
        if stated is None:
            raise AesopError(f"it has {count:,} points a frame, and the limit without a hierarchy is {_MOST_POINTS}")
        return
    if stated is not None:
        yield _shortest_tree(poses, np.array(stated), _STATED_DISCOUNT)
    yield _shortest_tree(poses, np.arange(count) - 1, _LISTED_DISCOUNT)  # points are often listed along each limb
    yield _shortest_tree(poses, np.full(count, -1), 1)


def _shortest_tree(poses: Array, links: Array, discount: float) -> list[int]:
    """Those of the suggested parents in `links` that keep their distance, as bones do, count as shorter."""
    count = poses.shape[1]
    moves = np.ptp(poses, axis=0).any(axis=1)
    # A root on the floor is at a fixed distance from everything that stands still, but shares a bone with nothing.
    links[~moves[links] & (moves.any() | (links[links] < 0))] = -1
    nearest, cheapest = np.full(count, -1), np.full(count, np.inf)
    outside = np.ones(count, dtype=bool)
    joint = int(np.argmax(moves))
    for _ in range(count):  # Prim's algorithm
        outside[joint] = False
        gaps = np.linalg.norm(poses - poses[:, joint, None], axis=-1)
        length, wobble = gaps.mean(axis=0), gaps.std(axis=0)
        is_bone = ((links == joint) | (np.arange(count) == links[joint])) & (wobble <= _RIGID * length)
        cost = (length + _WOBBLE_WEIGHT * wobble) * np.where(is_bone, discount, 1)
        closer = outside & (cost < cheapest)
        nearest[closer], cheapest[closer] = joint, cost[closer]
        joint = int(np.argmin(np.where(outside, cheapest, np.inf)))
    return _hang_from_trunk(nearest.tolist(), poses[len(poses) // 2])


def _hang_from_trunk(parents: list[int], pose: Array) -> list[int]:
    """The same tree, rooted at the joint that most evenly divides the length of its bones."""
    carried = np.where(np.array(parents) < 0, 0, np.linalg.norm(pose - pose[parents], axis=1))
    below, heaviest_branch = np.zeros(len(parents)), np.zeros(len(parents))
    for joint in reversed(lineage(parents, range(len(parents)))):
        if (parent := parents[joint]) >= 0:
            below[parent] += below[joint] + carried[joint]
            heaviest_branch[parent] = max(heaviest_branch[parent], below[joint] + carried[joint])
    root = int(np.argmin(np.maximum(heaviest_branch, carried.sum() - below)))
    chain = lineage(parents, [root])
    for joint, new_parent in zip(chain, [*chain[1:], -1], strict=True):
        parents[joint] = new_parent
    return parents
