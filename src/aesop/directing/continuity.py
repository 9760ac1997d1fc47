"""Where a scene's camera begins: where the last one left off, but for what the scene asks to change."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from aesop.generation.labels import OPEN, ShotLabels
from aesop.generation.rig import AZIMUTH, HEIGHT, LOG_DISTANCE, LOG_FOCAL, PAN, ROLL, TILT, Rig
from aesop.geometry.arrays import Array, ease, wrap
from aesop.solving.moves import started_at

_SIZE = [LOG_DISTANCE, HEIGHT, TILT, LOG_FOCAL]
_SET_BY = {
    "view": [AZIMUTH],
    "size": [*_SIZE, PAN],
    "angle": [*_SIZE, ROLL],
    "placement": [PAN],
    "target": [*_SIZE, PAN],
    "lens": [*_SIZE, PAN],
}
_OFF_CENTRE = 0.5  # half frames; an actor who was left farther out is brought back to this
_FACE_SHOWS = np.radians(30)  # from the view that the flow chose for a face
_CLEAN_CUT = np.radians(35)  # a smaller change of view, at the same size, looks like a fault
_OTHER_SIZE = np.log(1.5)


def carried_on(rig: Rig, pose: Array, brief: ShotLabels, reframes: Collection[str], aspect: float) -> Rig:
    """`rig` making its move from the (7,) channels `pose`. It keeps its own value in the channels that it reframes."""
    start, own = pose.copy(), [channel for facet in reframes for channel in _SET_BY[facet]]
    start[own] = rig.channels[0, own]
    if brief.target == "face" and "target" in reframes:
        turn = wrap(start[AZIMUTH] - rig.channels[0, AZIMUTH])
        start[AZIMUTH] = rig.channels[0, AZIMUTH] + np.clip(turn, -_FACE_SHOWS, _FACE_SHOWS)
    reach = np.arctan(_OFF_CENTRE * np.exp(-start[LOG_FOCAL]) * np.array([aspect, 1]))
    start[[PAN, TILT]] = np.clip(
        start[[PAN, TILT]], rig.channels[0, [PAN, TILT]] - reach, rig.channels[0, [PAN, TILT]] + reach
    )
    if brief.end_size == OPEN:
        return started_at(rig, start)
    # A move to a size must end at that size, wherever it begins.
    channels = rig.channels + (start - rig.channels[0])
    sizing = [*_SIZE, PAN]
    channels[:, sizing] -= (start - rig.channels[0])[sizing] * ease(np.linspace(0, 1, len(channels)))[:, None]
    return replace(rig, channels=channels)


def cut_from(rig: Rig, pose: Array, brief: ShotLabels) -> Rig:
    """`rig` turned about the actor, if need be and if its view is open, so that a cut from `pose` is no jump cut."""
    change = rig.channels[0] - pose
    turn = float(wrap(change[AZIMUTH]))
    if brief.view != OPEN or abs(turn) > _CLEAN_CUT or abs(change[LOG_DISTANCE] - change[LOG_FOCAL]) > _OTHER_SIZE:
        return rig
    return replace(rig, channels=rig.channels + (np.copysign(_CLEAN_CUT, turn) - turn) * np.eye(len(pose))[AZIMUTH])
