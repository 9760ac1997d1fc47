"""The orders in which pose estimators list their keypoints, told apart by which one gives a human's proportions."""

import warnings
from collections.abc import Sequence

import numpy as np

from aesop.geometry.arrays import Array, unit
from aesop.geometry.body import skeleton as sk
from aesop.io.readers.mapper.joint_groups import LIMB_JOINTS


def _named(words: str) -> tuple[str, ...]:
    """ "<" stands for left, ">" for right, "*" for one and then the other, and "-" for a point that is not used."""
    sides = {"<": ["left_"], ">": ["right_"], "*": ["left_", "right_"]}
    return tuple(side + word.strip("<>*-") for word in words.split() for side in sides.get(word[0], [""]))


_COCO = "nose *eye *ear *shoulder *elbow *wrist *hip *knee *ankle"
_LEFT_ARM, _RIGHT_ARM = "<shoulder <elbow <wrist", ">shoulder >elbow >wrist"
_LEFT_LEG, _RIGHT_LEG = "<hip <knee <ankle", ">hip >knee >ankle"
_BODY_15 = f"nose - {_RIGHT_ARM} {_LEFT_ARM} pelvis {_RIGHT_LEG} {_LEFT_LEG}"
_FACE = ">eye <eye >ear <ear"
_LSP_LEGS, _LSP_ARMS = f">ankle >knee >hip {_LEFT_LEG}", f">wrist >elbow >shoulder {_LEFT_ARM}"

# The first points of each, and how many there may be with hands, face and others after them.
KEYPOINT_LAYOUTS = {
    "coco": (_named(_COCO), (17,)),
    "coco-wholebody": (_named(f"{_COCO} <big_toe - - >big_toe - -"), (23, 65, 133)),
    "halpe": (_named(f"{_COCO} top - pelvis *big_toe"), (26, 68, 136)),
    "h36m": (_named(f"pelvis {_RIGHT_LEG} {_LEFT_LEG} - - nose top {_LEFT_ARM} {_RIGHT_ARM}"), (17,)),
    "h36m-16": (_named(f"pelvis {_RIGHT_LEG} {_LEFT_LEG} - - top {_LEFT_ARM} {_RIGHT_ARM}"), (16,)),
    "h36m-32": (
        _named(f"pelvis {_RIGHT_LEG} >toe - {_LEFT_LEG} <toe - - - - nose top - {_LEFT_ARM} - - - - - {_RIGHT_ARM}"),
        (32,),
    ),
    "body-25": (_named(f"{_BODY_15} {_FACE} <big_toe - - >big_toe - -"), (25, 44, 45, 49, 65, 67, 118, 135, 137)),
    "body-15": (_named(_BODY_15), (15, 19)),
    "openpose-18": (_named(f"nose - {_RIGHT_ARM} {_LEFT_ARM} {_RIGHT_LEG} {_LEFT_LEG} {_FACE}"), (18,)),
    "mediapipe": (
        _named("nose - <eye - - >eye - *ear - - *shoulder *elbow *wrist - - - - - - *hip *knee *ankle - - *toe"),
        (33, 39, 75, 543, 553),
    ),
    "mpii": (_named(f"{_LSP_LEGS} pelvis - - top {_LSP_ARMS}"), (16,)),
    "lsp": (_named(f"{_LSP_LEGS} {_LSP_ARMS} - top"), (14, 17, 19, 24)),
    "mpi-inf-3dhp": (_named(f"top - {_RIGHT_ARM} {_LEFT_ARM} {_RIGHT_LEG} {_LEFT_LEG} pelvis"), (17,)),
    "kinect": (_named(f"pelvis - - top {_LEFT_ARM} - {_RIGHT_ARM} - {_LEFT_LEG} <toe {_RIGHT_LEG} >toe"), (25,)),
    "smpl": (sk.JOINT_NAMES, (22, 24, 29, 45, 52, 54, 55, 71, 73, 127, 144)),
}

# Metres in an ordinary body, and the spread of their logarithms from one estimator or person to the next.
_LENGTHS = np.array([0.41, 0.41] * 2 + [0.27, 0.24] * 2 + [0.2, 0.34, 0.51])  # bones, hips, shoulders and trunk
_SPREADS = np.array([0.18] * 8 + [0.35, 0.25, 0.18])
_WORST_MISFIT = 25.0
_WOBBLE_WEIGHT = 8.0
_LEAST_ALIGNMENT = 0.25  # the mean cosine between the line of the hips and that of the shoulders
_SAMPLED_FRAMES = 96


def names_in(layout: str, count: int) -> list[str]:
    names = KEYPOINT_LAYOUTS[layout][0]
    return [*names[:count], *[""] * (count - len(names))]


def layouts_for(count: int) -> list[str]:
    return [name for name, (_, counts) in KEYPOINT_LAYOUTS.items() if count in counts]


def best_layout(points: Array) -> str | None:
    """The layout in which (T, J, 3) points are most like a person, if they are like one in any."""
    points = points[:: len(points) // _SAMPLED_FRAMES + 1].astype(float)
    points[~points.any(axis=-1)] = np.nan
    misfits = {name: _misfit(points, KEYPOINT_LAYOUTS[name][0]) for name in layouts_for(points.shape[1])}
    return min((name for name in misfits if misfits[name] < _WORST_MISFIT), key=misfits.__getitem__, default=None)


def wobble(limbs: Array) -> float:
    """How much the bones of (S, 12, 3) `LIMB_JOINTS` typically stray from their lengths, as a share of them."""
    lengths = _bone_lengths(limbs)
    return float(np.mean(_median(np.abs(lengths / _median(lengths) - 1))))


def _misfit(points: Array, names: Sequence[str]) -> float:
    limbs = points[:, [names.index(sk.JOINT_NAMES[joint]) for joint in LIMB_JOINTS]]
    hips, shoulders = limbs[:, [0, 3]], limbs[:, [6, 9]]
    spans = np.stack(
        [np.diff(hips, axis=1)[:, 0], np.diff(shoulders, axis=1)[:, 0], (shoulders - hips).mean(axis=1)], 1
    )
    ratios = np.log(_median(np.hstack([_bone_lengths(limbs), np.linalg.norm(spans, axis=-1)])) / _LENGTHS)
    if not abs(_median((unit(spans[:, 0]) * unit(spans[:, 1])).sum(axis=1))) > _LEAST_ALIGNMENT:
        return np.inf
    return float(np.square((ratios - ratios.mean()) / _SPREADS).sum()) + _WOBBLE_WEIGHT * wobble(limbs)


def _bone_lengths(limbs: Array) -> Array:
    return np.linalg.norm(np.diff(limbs.reshape(-1, 4, 3, 3), axis=2), axis=-1).reshape(-1, 8)


def _median(values: Array) -> Array:
    with warnings.catch_warnings(action="ignore"):  # of a point that is never seen, which gives NaN
        return np.nanmedian(values, axis=0)
