"""Finds the legs and the arms: the two mirrored pairs of two-bone chains that are best proportioned as a body.

Every cost is a rough negative log likelihood, so costs add, and a name is worth about as much as one odd proportion.
"""

from dataclasses import dataclass

import numpy as np

from aesop.geometry.arrays import Array, unit
from aesop.io.readers.mapper import hints
from aesop.io.readers.mapper.tree import Tree, distance

Limb = tuple[int, int, int]  # hip, knee and ankle, or shoulder, elbow and wrist

NAME_BONUS = 1.0
_MOST_TWIST_JOINTS = 4  # within one bone
_TWIST_COST = 0.5
_BRANCH_COST = 2.5  # of taking a joint where the tree branches, such as a wrist, for a twist joint
_TIP_COST = 1.0  # of a limb with no hand or foot
_KINK = 0.03  # how far a twist joint strays from its bone, as a share of the bone's length
_STRETCH = 0.04  # how much a bone's length varies, likewise
_WORST_BONE = 9.0
_UNEVEN_BONES = 2.2  # the largest ratio between a limb's two bones
_ASYMMETRY = 0.08
_MOST_LIMBS = 500
_MOST_PAIRS = 400
_STUMP_COST = 3.0  # of a limb that goes on far beyond its wrist or ankle
_LONGEST_EXTREMITY = 0.55  # a hand or a foot, as a share of its limb
_SPINELESS_COST = 3.0  # of legs and arms that hang from one node, as when only a rig's deforming bones are exported
_MISMATCH_COST = 3.0  # of twins with unlike names, which in a control rig belong to two copies of the skeleton
_HELPER_COST = 5.0  # of a knee or an elbow that is named as rigging
_UPSIDE_DOWN_COST = 6.0  # of legs that hang from the chest: nearly every rig starts at the hips
_ANIMAL_SHARE = 0.85  # an animal's foreleg or trunk, as a share of its hind leg; a person's are about 0.6
_IDLE_COST = 4.0  # of a limb that never moves, such as a second character's or an unused control rig's
_DETOUR_COST = 0.5  # of each joint beyond two between a limb and the fork that it shares with its twin
_LONGEST_STALK = 0.85  # the way from that fork to a limb, as a share of the limb; a braid's is longer
_WORST_BODY = 22.0
_STRANGER_COST = 3.0  # of legs and arms on unrelated branches, which may be two characters'
_WIDEST_PAIR = 2.5  # the distance between twins, as a share of their length; any further and they are two characters'
_LEG_ROLES, _ARM_ROLES = ("hip", "knee", "ankle"), ("shoulder", "elbow", "wrist")
_NO_LIMBS = "it has no pair of legs and pair of arms"
_NARROWEST_SHOULDERS = 0.36  # as a share of the trunk's length: people have about 0.7, four-legged animals about 0.25


@dataclass(frozen=True)
class Limbs:
    """The first leg and the first arm are on the same side, which may be either."""

    legs: tuple[Limb, ...] = ()
    arms: tuple[Limb, ...] = ()
    cost: float = np.inf
    flaw: str = ""  # why they are not a human's, if they are not

    def side(self, index: int) -> tuple[int, ...]:
        return self.legs[index] + self.arms[index]


@dataclass(frozen=True)
class _Pairs:
    """P mirrored pairs of limbs."""

    joints: Array  # (P, 2, 3)
    bones: Array  # (P, 2) lengths of the upper and the lower bone
    cost: Array  # (P,)


def find_limbs(tree: Tree) -> Limbs:
    pairs = _pair_up(tree, _chains(tree))
    if len(pairs.cost) < 2:
        return Limbs(flaw=_NO_LIMBS)
    roots = tree.poses[:, pairs.joints[:, :, 0]].transpose(1, 2, 0, 3)  # (P, 2, S, 3)
    middles, spans = roots.mean(axis=1), roots[:, 0] - roots[:, 1]
    length, width = pairs.bones.sum(axis=1), np.linalg.norm(spans, axis=-1).mean(axis=1)
    # In each (P, P) table the row is tried as the legs and the column as the arms.
    products = _mean_dot(middles, middles)
    trunk = np.sqrt(np.maximum(products.diagonal()[:, None] + products.diagonal() - 2 * products, 1e-24))
    alignment = _mean_dot(unit(spans), unit(spans))
    sideways = _mean_dot(unit(spans), middles)
    lean = (sideways - sideways.diagonal()[:, None]) / trunk
    ratio = pairs.bones[:, 0] / pairs.bones[:, 1]
    as_legs = pairs.cost + _misfit(ratio, 0.97, 0.17) + _misfit(width / length, 0.22, 0.35)
    as_arms = pairs.cost + _misfit(ratio, 1.1, 0.17)
    shape = (
        as_legs[:, None]
        + as_arms
        + _misfit(length / length[:, None], 0.63, 0.16)
        + _misfit(trunk / length[:, None], 0.6, 0.2)
        + _misfit(width / length[:, None], 0.42, 0.25)
        + 8 * (1 - np.abs(alignment))
        + 30 * lean**2
    )
    forks = np.array([tree.fork(a, b) for a, b in pairs.joints[:, :, 0].tolist()])
    hangs_below = tree.descends[np.ix_(forks, forks)] & (forks >= 0)[:, None] & (forks >= 0) & (not tree.is_inferred)
    shape += np.where(forks[:, None] == forks, _SPINELESS_COST, _UPSIDE_DOWN_COST * hangs_below)
    shape[~_separate(tree, pairs.joints)] = np.inf
    names = _named(tree, pairs.joints, *_LEG_ROLES)[:, None] + _named(tree, pairs.joints, *_ARM_ROLES)
    related = tree.descends[np.ix_(forks, forks)]
    leaning = _STRANGER_COST * ~(related | related.T) - NAME_BONUS * names
    legs, arms = np.unravel_index(np.argmin(shape + leaning), shape.shape)
    cost = float(shape[legs, arms])
    if not np.isfinite(cost):
        return Limbs(flaw=_NO_LIMBS)
    matched_arms = pairs.joints[arms, :: 1 if alignment[legs, arms] > 0 else -1]
    flaw = _four_legged(tree, pairs.joints[legs], matched_arms)
    if cost > _WORST_BODY:
        flaw = flaw or "no two pairs of its limbs have the proportions of legs and arms"
    return Limbs(tuple(map(tuple, pairs.joints[legs].tolist())), tuple(map(tuple, matched_arms.tolist())), cost, flaw)


def named_limbs(tree: Tree) -> Limbs | None:
    """The limbs of a figure of any proportions, if names spell out rigid, mirrored ones that are no animal's."""
    legs, arms = ([_named_limb(tree, roles, side) for side in (1, -1)] for roles in (_LEG_ROLES, _ARM_ROLES))
    if not (legs[0] and legs[1] and arms[0] and arms[1]):
        return None
    pairs = (legs[0], legs[1]), (arms[0], arms[1])
    lengths = np.linalg.norm(np.diff(tree.poses[:, pairs], axis=3), axis=-1)  # (S, legs or arms, side, bone)
    if not np.abs(np.log(lengths / np.median(lengths, axis=(0, 2), keepdims=True))).mean() < _ASYMMETRY / 2:
        return None
    return None if _four_legged(tree, *map(np.array, pairs)) else Limbs(*pairs, cost=_WORST_BODY)


def _named_limb(tree: Tree, roles: tuple[str, str, str], side: int) -> Limb | None:
    """The first end with such a name, and the nearest joints above it that have the other two."""
    for end in tree.parents:
        if roles[2] in tree.roles[end] and hints.side(tree.names[end]) == side:
            above = iter(tree.ancestry(end)[1:])
            middle, root = (next((joint for joint in above if role in tree.roles[joint]), -1) for role in roles[1::-1])
            if root >= 0:
                return root, middle, end
    return None


def _four_legged(tree: Tree, legs: Array, arms: Array) -> str:
    """What marks these (2, 3) limbs as an animal's, if anything. Posture alone cannot, since people crawl."""
    hind, fore = tree.poses[:, legs].mean(axis=1), tree.poses[:, arms].mean(axis=1)  # (S, 3, 3)
    leg, arm = (tree.distance(a, b) + tree.distance(b, c) for a, b, c in (legs[0], arms[0]))
    trunk = distance(hind[:, 0], fore[:, 0])
    # An animal's shoulder blades and pelvis pass for limb bones that start close together, so the forks count too.
    forks = [tree.fork(*pair[:, 0]) for pair in (legs, arms)]
    if min(forks) >= 0 and max(tree.distance(forks[0], legs[0, 0]), tree.distance(forks[1], arms[0, 0])) < 0.8 * leg:
        trunk = max(trunk, tree.distance(*forks))
    width = tree.distance(*arms[:, 0])
    if trunk < _ANIMAL_SHARE * leg:
        return ""
    if width < _NARROWEST_SHOULDERS * trunk:
        return (
            f"its trunk is {trunk / max(width, trunk / 99):.1f} times as long as its shoulders are wide, "
            "like a four-legged animal's (a person's is about 1.5)"
        )
    along, hind_down, fore_down = unit(
        np.stack([fore[:, 0] - hind[:, 0], hind[:, 2] - hind[:, 0], fore[:, 2] - fore[:, 0]])
    )
    stands = ((hind_down * fore_down).sum(axis=1) > 0.6) & (np.abs((hind_down * along).sum(axis=1)) < 0.6)
    if stands.mean() > 0.5 and arm > _ANIMAL_SHARE * leg:
        return "it stands on four limbs of about one length, like a four-legged animal"
    return ""


def _misfit(value: Array, usual: float, spread: float) -> Array:
    """The cost of a ratio: Student's t on its logarithm, whose heavy tails leave room for stylised figures."""
    return 2.5 * np.log1p((np.log(np.maximum(value, 1e-9) / usual) / spread) ** 2 / 4)


def _mean_dot(a: Array, b: Array) -> Array:
    """(P, P) dot products of two sets of (P, S, 3) vectors, averaged over the poses."""
    return a.reshape(len(a), -1) @ b.reshape(len(b), -1).T / a.shape[1]


def _bones(tree: Tree) -> dict[int, list[tuple[int, float, float]]]:
    """For each joint, the ancestors that could be the other end of one straight, rigid bone: (joint, length, cost)."""
    bones: dict[int, list[tuple[int, float, float]]] = {joint: [] for joint in tree.parents}
    chains = [[joint] for joint in tree.parents]
    for twists in range(_MOST_TWIST_JOINTS + 1):
        chains = [[*chain, tree.parents[chain[-1]]] for chain in chains if tree.parents[chain[-1]] >= 0]
        if not chains:
            break
        points = tree.poses[:, chains]  # (S, N, twists + 2, 3)
        along = points[:, :, -1] - points[:, :, 0]
        lengths = np.linalg.norm(along, axis=-1)
        length = np.maximum(np.median(lengths, axis=0), 1e-12)
        strays = np.linalg.norm(np.cross(points - points[:, :, :1], unit(along)[:, :, None]), axis=-1)
        stray = strays.max(axis=2).mean(axis=0) / length
        stretch = np.abs(lengths - length).mean(axis=0) / length
        costs = twists * _TWIST_COST + stray / _KINK + stretch / _STRETCH
        for chain, size, cost in zip(chains, length.tolist(), costs.tolist(), strict=True):
            cost += _BRANCH_COST * sum(len(tree.children[joint]) > 1 for joint in chain[1:-1])
            if cost < _WORST_BONE:
                bones[chain[0]].append((chain[-1], size, cost))
    return bones


def _chains(tree: Tree) -> Array:
    """(N, 6) rows of a limb's three joints, the lengths of its two bones and its cost, for the longest limbs."""
    bones = _bones(tree)
    rows = [
        (root, middle, end, upper, lower, upper_cost + lower_cost + _tip_cost(tree, end))
        for end in bones
        for middle, lower, lower_cost in bones[end]
        for root, upper, upper_cost in bones[middle]
        if 1 / _UNEVEN_BONES < upper / lower < _UNEVEN_BONES
    ]
    table = np.array(rows).reshape(-1, 6)
    table[:, 5] += _IDLE_COST * (tree.moves.any() & ~tree.moves[table[:, 2].astype(int)])
    table = table[_most_promising(table[:, 3:5], table[:, 5], _MOST_LIMBS)]
    ends, pose = table[:, 2].astype(int), tree.poses[0]
    extremity = (np.linalg.norm(pose[:, None] - pose[ends], axis=-1) * tree.descends[:, ends]).max(axis=0)
    table[:, 5] += _STUMP_COST * (extremity > _LONGEST_EXTREMITY * table[:, 3:5].sum(axis=1))
    table[:, 5] += _HELPER_COST * np.array([hints.is_helper(tree.names[int(middle)]) for middle in table[:, 1]])
    return table


def _tip_cost(tree: Tree, end: int) -> float:
    """Of ending a limb at a leaf, which beside a branch that goes on is most likely a twist joint."""
    if tree.children[end]:
        return 0.0
    return _TIP_COST + _STUMP_COST * any(tree.children[sibling] for sibling in tree.children[tree.parents[end]])


def _most_promising(bones: Array, cost: Array, count: int) -> Array:
    """Long and cheap first, so that a crowd of fingers or hair cannot push the real limbs out."""
    return np.argsort(cost - 5 * np.log(bones.sum(axis=1)), kind="stable")[:count]


def _pair_up(tree: Tree, chains: Array) -> _Pairs:
    joints, bones, cost = chains[:, :3].astype(int), chains[:, 3:5], chains[:, 5]
    related = tree.descends[np.ix_(joints[:, 0], joints[:, 0])]
    asymmetry = np.abs(np.log(bones[:, None] / bones)).sum(axis=-1) / _ASYMMETRY
    roots = tree.poses[0, joints[:, 0]]
    is_near = np.linalg.norm(roots[:, None] - roots, axis=-1) < _WIDEST_PAIR * bones.sum(axis=1)
    a, b = np.nonzero(np.triu(~related & ~related.T & (asymmetry < _WORST_BONE) & is_near))
    depth = tree.descends[joints].sum(axis=-1)
    pair_cost = (cost[a] + cost[b]) / 2 + asymmetry[a, b] + (depth[a] != depth[b]).any(axis=1)
    apart = tree.descends[joints[a, 0]] != tree.descends[joints[b, 0]]  # from the pair's fork to its two roots
    pair_bones = (bones[a] + bones[b]) / 2
    stalk = apart @ tree.bone_lengths / 2 / pair_bones.sum(axis=1)
    pair_cost += _DETOUR_COST * np.maximum(apart.sum(axis=1) / 2 - 3, 0)
    pair_cost += _misfit(np.maximum(stalk, _LONGEST_STALK), _LONGEST_STALK, 0.15)
    stems = np.array([hints.stem(tree.names[middle]) for middle in joints[:, 1]], dtype=str)
    pair_cost += _MISMATCH_COST * ((stems[a] != stems[b]) & (stems[a] != "") & (stems[b] != ""))
    kept = _most_promising(pair_bones, pair_cost, _MOST_PAIRS)
    return _Pairs(np.stack([joints[a], joints[b]], axis=1)[kept], pair_bones[kept], pair_cost[kept])


def _separate(tree: Tree, joints: Array) -> Array:
    """(P, P): whether two pairs lie on four different branches."""
    roots = joints[:, :, 0]
    related = tree.descends[roots[:, None, :, None], roots[None, :, None, :]].sum(axis=(2, 3)) > 0
    return ~related & ~related.T


def _named(tree: Tree, joints: Array, *roles: str) -> Array:
    """(P,) how many of a limb's joints are named for `roles`, averaged over the pair."""
    rows = joints.reshape(len(joints), 6).tolist()
    return np.array([sum(role in tree.roles[j] for j, role in zip(row, roles * 2, strict=True)) / 2 for row in rows])
