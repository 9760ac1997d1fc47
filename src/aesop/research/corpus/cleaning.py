"""From mocap as it was read to stretches fit to train on, judged from geometry alone."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy.interpolate import CubicSpline

from aesop.geometry.arrays import Array, smooth, unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.bones import bone_lengths, with_bone_lengths
from aesop.geometry.body.contact import LONGEST_FLIGHT, clearances, ground_speeds, local_floor
from aesop.geometry.body.glitches import departures
from aesop.geometry.body.motion import FPS, Motion
from aesop.geometry.body.spans import around, lasting, spans

SHORTEST_SECONDS = 1.0

_GLITCH_SPEED = 4.5  # m/s by which one step of a joint may differ from its neighbours, on top of their own speed
_REPAIRABLE_SECONDS = 0.25
_TRUSTED_SECONDS = 2.0  # less than this between two breaks is taken to be the glitch itself
_FLOOR_PERCENTILE = 10
_PROP_HEIGHT = 0.11  # m
_PERCHED_SECONDS = 0.2  # at rest above the floor, which is longer than the top of a jump
_SLIDING_SPEED = 0.35  # m/s
_SLIDING_SECONDS = 0.9  # longer than a running stride, in which some joint must come to rest
_SUPPORT_HEIGHT = 0.12  # m; a joint this low may be carrying weight
_OVERHANG = 0.4  # m from the pelvis to the middle of its supports
_SEATED_UPRIGHTNESS = 0.5  # cosine of the trunk's lean; an upright actor who overhangs is on a chair
_PADDLING_HEIGHT = 0.035  # m
_PADDLING_SHARE = 0.4  # of the time with every limb that high, at which a prone actor must be lying on a bench
_PROP_MARGIN = 0.3  # s dropped beside a prop, for the step onto it


def clean(motion: Motion) -> list[tuple[float, Motion]]:
    """The usable stretches of a motion, each with its start in the source in seconds.

    Each is at `FPS`, of the rest stature, on a floor at y = 0 and at least `SHORTEST_SECONDS` long.
    """
    if motion.seconds < SHORTEST_SECONDS or not motion.stature > 0:
        return []
    if motion.fps > 2 * FPS:
        motion = replace(motion, positions=smooth(motion.positions, 0.3 * motion.fps / FPS)).resampled(FPS)
    positions = motion.positions * (sk.REST_STATURE / motion.stature)
    lengths = bone_lengths(positions)
    positions = _repair(positions, motion.fps)
    positions[..., 1] -= np.percentile(clearances(positions).min(axis=1), _FLOOR_PERCENTILE)

    stretches = []
    for first, last in _unbroken(positions, motion.fps):
        piece = with_bone_lengths(_resample(positions[first:last], motion.fps), lengths)
        for start, stop in spans(~_unsupported(piece), SHORTEST_SECONDS * FPS):
            # The floor of a capture volume is never quite level.
            piece[start:stop, :, 1] -= local_floor(piece[start:stop], FPS)[:, None]
            stretches.append((first / motion.fps + start / FPS, Motion(piece[start:stop], FPS, source=motion.source)))
    return stretches


def mirror(motion: Motion) -> Motion:
    """The motion reflected in the plane x = 0, with left and right joints exchanged."""
    return replace(motion, positions=motion.positions[:, sk.MIRRORED] * np.array([-1, 1, 1], motion.positions.dtype))


def _breaks(positions: Array, fps: float) -> Array:
    """The frames that some joint reaches by a step out of all keeping with the steps around it."""
    departure, usual = departures(positions, np.arange(len(positions) - 1))
    sudden = np.linalg.norm(departure, axis=-1) > _GLITCH_SPEED / fps + usual
    return np.flatnonzero(sudden.any(axis=1)) + 1


def _repair(positions: Array, fps: float) -> Array:
    """Bridge the few frames between any two breaks. Training can spare the real motion that this takes with them."""
    breaks = _breaks(positions, fps)
    good = np.ones(len(positions), dtype=bool)
    for away, back in pairwise(breaks):
        good[away:back] = back - away > _REPAIRABLE_SECONDS * fps
    good |= lasting(~good, 2 * _REPAIRABLE_SECONDS * fps)
    if good.all():
        return positions
    return CubicSpline(np.flatnonzero(good), positions[good])(np.arange(len(positions)))


def _unbroken(positions: Array, fps: float) -> list[tuple[int, int]]:
    """The frame ranges between the breaks that repair has left."""
    cuts = [0, *_breaks(positions, fps).tolist(), len(positions)]
    return [
        (first, last)
        for first, last in pairwise(cuts)
        if last - first >= fps * (_TRUSTED_SECONDS if first > 0 and last < len(positions) else SHORTEST_SECONDS)
    ]


def _resample(positions: Array, fps: float) -> Array:
    """Resample to `FPS` along a spline, since straight lines between slow frames would leave corners."""
    if fps == FPS or len(positions) < 2:
        return positions
    frames = np.linspace(0, len(positions) - 1, math.ceil((len(positions) - 1) * FPS / fps) + 1)
    return CubicSpline(np.arange(len(positions)), positions, bc_type="natural")(frames)


def _unsupported(positions: Array) -> Array:
    """(T,) frames in which something other than the floor or a chair carries the actor."""
    if len(positions) < SHORTEST_SECONDS * FPS:
        return np.ones(len(positions), dtype=bool)
    gaps = clearances(positions)
    lowest = gaps.min(axis=1, keepdims=True)
    supports = gaps < lowest + _SUPPORT_HEIGHT
    off_floor = lasting(np.abs(lowest[:, 0]) > _PROP_HEIGHT, LONGEST_FLIGHT * FPS)
    resting = np.linalg.norm(np.gradient(positions, axis=0), axis=-1) * FPS < _SLIDING_SPEED
    off_floor |= lasting((lowest[:, 0] > _PROP_HEIGHT) & (resting & supports).any(axis=1), _PERCHED_SECONDS * FPS)

    slowest = np.where(supports[1:], ground_speeds(positions, FPS), np.inf).min(axis=1)
    sliding = lasting(np.append(slowest, slowest[-1]) > _SLIDING_SPEED, _SLIDING_SECONDS * FPS)

    base = (positions * supports[..., None]).sum(axis=1) / supports.sum(axis=1, keepdims=True)
    overhang = np.linalg.norm((positions[:, sk.PELVIS] - base)[:, ::2], axis=-1) > _OVERHANG
    leaning = unit(positions[:, sk.NECK] - positions[:, sk.PELVIS])[:, 1] < _SEATED_UPRIGHTNESS
    clear = lowest[:, 0] - local_floor(positions, FPS) > _PADDLING_HEIGHT
    paddling = around(clear, FPS).mean(axis=-1) > _PADDLING_SHARE
    floating = lasting(leaning & (paddling | overhang & ~supports[:, sk.PELVIS]), LONGEST_FLIGHT * FPS)
    return around(off_floor | sliding | floating, _PROP_MARGIN * FPS).max(axis=-1)
