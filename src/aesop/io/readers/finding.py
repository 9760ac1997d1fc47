"""Finds the actors in a file's recordings: as keypoints where their names or layout are known, else as skeletons."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from string import ascii_uppercase

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.gaps import is_seen, without_gaps
from aesop.io.readers import gaze
from aesop.io.readers.clips import find_named, listing
from aesop.io.readers.joint_map_file import resolve_joint_map
from aesop.io.readers.keypoint_layouts import KEYPOINT_LAYOUTS, best_layout, names_in, wobble
from aesop.io.readers.keypoints import from_keypoints, missing_limbs
from aesop.io.readers.mapper.bodies import BodySearch
from aesop.io.readers.mapper.completion import complete
from aesop.io.readers.mapper.joint_groups import LIMB_JOINTS
from aesop.io.readers.mapper.mapping import JointMap
from aesop.io.readers.options import CheckedOptions
from aesop.io.readers.raw_actor import RawActor, sampled_poses
from aesop.io.readers.recording import Recording
from aesop.spec.limits import MOST_ACTORS

_Found = tuple[
    str, Callable[[], RawActor]
]  # a name, and the work of posing every frame, which waits until it is wanted

_RIGID = 0.03  # the wobble of bones under which points are taken for the joints of a skeleton
_HALF_NAMED = len(LIMB_JOINTS) // 2


def find_actors(
    recordings: Sequence[Recording], options: CheckedOptions, must_pick: bool
) -> tuple[list[RawActor], list[str]]:
    """Those that `options` pick, or all; and the names of all. Unless it `must_pick`, a lone actor is simply taken."""
    if len(recordings) == 1:
        found = _in_recording(recordings[0], options)
    else:
        found = [(each.name, partial(_best_in, each, options)) for each in recordings]
    names = [name for name, _ in found]
    picked = list(range(len(found)))
    if options.actors and (must_pick or len(found) > 1):
        picked = list(dict.fromkeys(_find_actor(names, wanted) for wanted in options.actors))
    if len(picked) > MOST_ACTORS:
        raise AesopError(
            f"it holds {len(picked):,} actors, and the limit is {MOST_ACTORS}: "
            f"pick some with --actor, as in --actor 0,2 ({listing(names)})"
        )
    return [replace(found[index][1](), name=names[index], number=index) for index in picked], names


def _find_actor(names: list[str], wanted: str) -> int:
    letters = list(ascii_uppercase[: len(names)])
    return letters.index(wanted) if wanted in letters and wanted not in names else find_named(names, wanted, "actor")


def _best_in(recording: Recording, options: CheckedOptions) -> RawActor:
    return _in_recording(recording, options)[0][1]()


def _in_recording(recording: Recording, options: CheckedOptions) -> list[_Found]:
    poses = sampled_poses(recording, range(len(recording.names)))
    layout = options.layout or (best_layout(poses) if recording.is_bare else None)
    if options.layout and not (recording.is_bare and len(recording.names) >= len(KEYPOINT_LAYOUTS[options.layout][0])):
        raise AesopError(
            f"--layout {layout} applies to arrays of {len(KEYPOINT_LAYOUTS[options.layout][0])} or more points"
        )
    if layout == "smpl" and not options.layout and _is_skeleton(recording, poses):
        layout = None
    if layout:
        recording = replace(recording, names=names_in(layout, len(recording.names)), parents=None)
    given = {**recording.roles, **resolve_joint_map(options.joint_map, recording.names)}
    unnamed = missing_limbs(recording.names, {}) if recording.parents is None else None
    is_mapped = all(role in given for role in LIMB_JOINTS)
    is_loose = is_mapped and not recording.turn and wobble(poses[:, [given[role] for role in LIMB_JOINTS]]) > _RIGID
    if is_loose or (unnamed is not None and not missing_limbs(recording.names, given) and len(unnamed) <= _HALF_NAMED):
        if is_loose and recording.is_bare and not layout:
            recording = replace(recording, names=[""] * len(recording.names))
        return [(recording.name, lambda: replace(from_keypoints(recording, given, options.sides), layout=layout))]
    try:
        bodies = BodySearch(recording.names, recording.parents, poses, given, options.sides).bodies()
    except AesopError as error:
        if unnamed and len(unnamed) <= _HALF_NAMED:
            raise AesopError(f"it has no marker for the {', '.join(unnamed)}: name them with --joint-map") from error
        raise
    moving = [body for body in bodies if body.moves] or bodies
    if still := len(bodies) - len(moving):
        recording = replace(recording, notes=[*recording.notes, f"it also holds {still} skeleton(s) with no animation"])
    return [(body.name or recording.name, partial(_from_skeleton, recording, body.mapping)) for body in moving]


def _is_skeleton(recording: Recording, poses: Array) -> bool:
    """Whether joints in SMPL's order are rigid, and come with no estimator's confidence."""
    return bool(recording.parents) and recording.confidence is None and wobble(poses[:, LIMB_JOINTS]) < _RIGID


def _from_skeleton(recording: Recording, mapping: JointMap) -> RawActor:
    points = recording.positions(mapping.used)
    positions = complete(mapping, without_gaps(points))
    if np.isnan(positions[0]).any():
        raise AesopError("no frame shows a joint that the joint map names")
    at_rest, head = recording.at_rest, mapping.joints.get(sk.HEAD)
    rest = None if at_rest is None else complete(mapping, at_rest.positions(mapping.used))[0]
    looks = None
    if recording.turn and head is not None:
        rest_axes = at_rest.turn(np.array([0]), head)[0] if at_rest and at_rest.turn else None
        axes = without_gaps(recording.turn(np.arange(recording.frames), head))
        looks = gaze.from_rotation(axes, positions, rest_axes, rest)
    return RawActor(recording, mapping, positions, is_seen(points), looks, rest)
