"""An actor's point of view."""

import math

import numpy as np

from aesop.geometry.arrays import Array, azimuth, smooth, unit
from aesop.geometry.body.head import OWN_EYES
from aesop.geometry.measures import PAN, ROLL, TILT
from aesop.solving.course import Course
from aesop.solving.groups import PhaseGroup, usual_size
from aesop.solving.moves import Moves
from aesop.solving.setups import aim_heights, half_frame_of, within_lenses

_SMOOTHINGS = (0.6, 0.4, 0.28, 0.2, 0.13, 0.08, 0.0)  # seconds; the longest that stays near the eyes is taken
_NEAR_THE_EYES = 0.7 * OWN_EYES
_LOOK_SMOOTHING = 0.35  # seconds
_LENS = 28.0  # mm
_LEAST_SIZE = 0.9  # metres of frame at whoever is looked at, unless a size is asked
_STEEPEST = math.radians(60)


def point_of_view(group: PhaseGroup, moves: Moves) -> tuple[Course, Array]:
    """The course from the viewer's eyes, and the frames in which it is on whoever they look at."""
    subject, framing, scene, aspect = group.first.subject, group.first.phase.framing, group.scene, group.take.aspect
    eyes = scene.eyes[:, subject.viewer]
    smoothed = (smooth(eyes, seconds * scene.fps) for seconds in _SMOOTHINGS)
    position = next(
        each for each in smoothed if np.linalg.norm(each - eyes, axis=1).max() <= _NEAR_THE_EYES * min(group.scale, 1)
    )
    half_frame = moves.setup.half_frame if framing.lens is not None else half_frame_of(_LENS, aspect)
    if subject.actors == (subject.viewer,):
        look = smooth(scene.gaze[:, subject.viewer], _LOOK_SMOOTHING * scene.fps, keep_ends=False)
        reach = np.ones(len(group))
    else:
        points = smooth(group.points(subject).mean(axis=1), _LOOK_SMOOTHING * scene.fps)
        reach = np.maximum(np.linalg.norm(points - position, axis=1), 0.3 * group.scale)
        if framing.lens is None:
            size = 2 * np.median(reach) * half_frame / group.scale
            wanted = usual_size(framing.size, size) if framing.size else max(size, _LEAST_SIZE)
            half_frame = within_lenses(half_frame * wanted / size, aspect)
        level = np.median(points[:, 1])
        points[:, 1] += aim_heights(group, subject, 2 * reach * half_frame) - level
        look = smooth(unit(points - position), _LOOK_SMOOTHING * scene.fps, keep_ends=False)
    look, half_frames = unit(look), half_frame * np.exp(-moves.zoom())
    pan = moves.turn(PAN, math.atan(half_frames.min() * aspect))
    tilt = moves.turn(TILT, math.atan(half_frames.min()))
    pitch = np.clip(np.arcsin(look[:, 1]), -_STEEPEST, _STEEPEST)
    angles = np.array([np.unwrap(azimuth(-look)) + pan, pitch + tilt, moves.setup.roll + moves.along(ROLL)])
    on_subject = np.full(len(group), subject.actors != (subject.viewer,) and not moves.leaves)
    return Course.at(position + look * reach[:, None], position, angles, half_frames), on_subject
