"""Finds every body among a recording's joints, and what the file calls it."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array
from aesop.io.readers.mapper.joint_groups import LIMB_JOINTS
from aesop.io.readers.mapper.mapping import JointMap, map_joints
from aesop.io.readers.mapper.tree import distance
from aesop.io.readers.recording import lineage

_MOST_BODIES = 32
_SIZE_RATIO = 3.0  # anything this much smaller than the first body is a prop or a hand
_SAME_BODY = 0.12  # share of a leg within which two skeletons' limbs are copies, as in a control rig
_RIG_WORDS = re.compile(
    r"(mixamorig|armature|skeleton|character|root|rootnode|scene|bip|def|org|rig|metarig|hips?|pelvis|joint|bone|node"
    r"|j|jnt|j_bip|cc_base|reference)?[\W_\d]*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class FoundBody:
    mapping: JointMap
    name: str
    moves: bool


class BodySearch:
    """The joints of one recording, in (S, J, 3) poses. One that is never seen is NaN."""

    def __init__(
        self,
        names: Sequence[str],
        parents: Sequence[int] | None,
        poses: Array,
        given: Mapping[int, int],
        wanted_sides: str | None,
    ) -> None:
        self._names, self._parents, self._poses = names, parents, poses
        self._given, self._wanted_sides = given, wanted_sides

    def bodies(self) -> list[FoundBody]:
        """In the file's order. The best body is mapped and taken away, until what is left holds none."""
        left = np.flatnonzero(~np.isnan(self._poses).any(axis=(0, 2))).tolist()
        found = [self._map(left)]
        while len(left := self._without(left, found[-1])) >= len(LIMB_JOINTS) and len(found) <= _MOST_BODIES:
            try:
                found.append(self._map(left))
            except AesopError:
                break
        if len(found) > _MOST_BODIES:
            raise AesopError(f"it holds more than {_MOST_BODIES} skeletons")
        kept: list[JointMap] = []
        for mapping in found:
            if all(self._is_another(mapping, other) for other in kept):
                kept.append(mapping)
        kept.sort(key=lambda mapping: mapping.used[0])
        return [self._described(mapping, [other for other in kept if other is not mapping]) for mapping in kept]

    def _map(self, joints: list[int]) -> JointMap:
        """A body among these joints alone."""
        place = {joint: index for index, joint in enumerate(joints)}
        if len(joints) < len(LIMB_JOINTS):
            raise AesopError(f"the skeleton is not a human's: it has only {len(joints)} joints")
        parents = None if self._parents is None else [place.get(self._parents[joint], -1) for joint in joints]
        given = {role: place[joint] for role, joint in self._given.items() if joint in place}
        found = map_joints([self._names[j] for j in joints], parents, self._poses[:, joints], given, self._wanted_sides)
        spine = tuple(joints[index] for index in found.spine)
        return replace(found, joints={role: joints[index] for role, index in found.joints.items()}, spine=spine)

    def _without(self, joints: list[int], mapping: JointMap) -> list[int]:
        taken = set(mapping.used) | self._below(self._top(mapping))
        return [joint for joint in joints if joint not in taken]

    def _top(self, mapping: JointMap) -> list[int]:
        """The nodes from a root down to the lowest one from which all the limbs hang."""
        if self._parents is None:
            return []
        chains = [lineage(self._parents, [mapping.joints[role]]) for role in LIMB_JOINTS]
        return [nodes[0] for nodes in zip(*chains, strict=False) if len(set(nodes)) == 1]

    def _below(self, chain: list[int]) -> set[int]:
        """The last node of `chain` and all that hang from it."""
        below = set(chain[-1:])
        for joint in lineage(self._parents, range(len(self._names))) if self._parents and chain else ():
            if self._parents and self._parents[joint] in below:
                below.add(joint)
        return below

    def _limbs(self, mapping: JointMap) -> Array:
        return self._poses[:, [mapping.joints[role] for role in LIMB_JOINTS]]

    def _is_another(self, mapping: JointMap, other: JointMap) -> bool:
        limbs, others = self._limbs(mapping), self._limbs(other)
        leg, other_leg = (distance(each[:, :2], each[:, 1:3]) * 2 for each in (limbs, others))
        return leg * _SIZE_RATIO > other_leg and distance(limbs, others) > _SAME_BODY * leg

    def _described(self, mapping: JointMap, others: list[JointMap]) -> FoundBody:
        name = ""
        if others:
            shared = {node for other in others for node in self._top(other)}
            own = [node for node in self._top(mapping) if node not in shared]
            if own:  # so that it cannot have borrowed another's head
                mapping = self._map(sorted(self._below(own[:1])))
            name = self._name(mapping, own)
        return FoundBody(mapping, name, bool(np.ptp(self._limbs(mapping), axis=0).any()))

    def _name(self, mapping: JointMap, own: list[int]) -> str:
        """The prefix that its joints share, as in "Ann:Hips", or else the name of a node that holds them."""
        prefix = os.path.commonprefix([self._names[joint] for joint in mapping.used])  # noqa: RUF071
        holders = [self._names[node] for node in own if node not in mapping.used]
        candidates = [*re.split(r"[:|]", re.sub(r"[^_:| .-]*$", "", prefix)), *holders]
        plain = (
            re.sub(r"([\W_]+(armature|rig|root|reference))?[\W_]*$", "", n, flags=re.IGNORECASE) for n in candidates
        )
        return next((name for name in plain if not _RIG_WORDS.fullmatch(name) and name.isprintable()), "")
