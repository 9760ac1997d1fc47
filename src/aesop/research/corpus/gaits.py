"""Long walks and runs, which a capture volume is too small for, stitched from one gait cycle."""

from dataclasses import replace

import numpy as np

from aesop.geometry.arrays import GROUND, Array, azimuth, smooth, turn_about_y
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.bones import bone_lengths, with_bone_lengths
from aesop.geometry.body.contact import ANKLES, ground_speeds
from aesop.geometry.body.kinematics import headings
from aesop.geometry.body.motion import Motion

_CYCLE_SECONDS = (0.5, 2.0)  # two steps, from a sprint to a stroll
_SLOWEST = 0.35  # m/s
_CRUISING_SHARE = 0.75  # of the clip's top speed, so that the cycle is neither the start nor the stop
_STRAIGHT_TURN = 0.25  # radians in one cycle
_LOWEST_PELVIS = 0.55  # m
_SEAM_ERROR = 0.045  # m, root mean square over the joints
_SEAM_LOOKAHEAD = 0.08  # s over which a difference in velocity counts towards the seam's error
_LEG_SWING = 0.2  # m by which the ankles must gain and lose on one another along the way
_PASSING_SHARE = 0.3  # of a cycle, in which each foot must be the faster one; hopping on both is no gait


def stitch_gait(motion: Motion, seconds: float, turn: float) -> Motion | None:
    """Repeat a cleaned clip's steadiest straight gait cycle for `seconds`, or None where it has none.

    The path bends evenly by `turn` radians in all, to the left when positive.
    """
    cycle = _best_cycle(motion)
    if cycle is None:
        return None
    poses, step, bearing = _loop(cycle)
    frames = np.arange(max(2, round(seconds * motion.fps)))
    straight = poses[frames % len(poses)]
    straight[..., 2] += step * frames[:, None]
    bent = turn_about_y(_bend(straight, turn / (step * frames[-1])), bearing) + cycle[0, sk.PELVIS] * GROUND
    return replace(motion, positions=with_bone_lengths(bent, bone_lengths(cycle)))


def _best_cycle(motion: Motion) -> Array | None:
    """(N + 1, 22, 3) frames of the cycle that closes best; the last repeats the first, one stride on."""
    positions, fps = motion.positions, motion.fps
    shortest, longest = (round(seconds * fps) for seconds in _CYCLE_SECONDS)
    if len(positions) <= shortest:
        return None
    path = positions[:, sk.PELVIS] * GROUND
    top_speed = np.percentile(ground_speeds(smooth(path, 0.2 * fps), fps), 90)
    heading = headings(positions)
    poses = turn_about_y(positions - path[:, None], -heading[:, None])
    velocities = turn_about_y(np.gradient(positions, axis=0) * fps, -heading[:, None])
    states = np.concatenate([poses, _SEAM_LOOKAHEAD * velocities], axis=1).reshape(len(positions), -1)

    candidates: list[tuple[float, int, int]] = []
    for length in range(shortest, min(longest + 1, len(positions))):
        speed = np.linalg.norm(path[length:] - path[:-length], axis=-1) * fps / length
        straight = np.abs(heading[length:] - heading[:-length]) < _STRAIGHT_TURN
        starts = np.flatnonzero(straight & (speed > max(_SLOWEST, _CRUISING_SHARE * top_speed)))
        # A faster gait may close less well: it moves further within the frame by which its period is rounded.
        errors = np.linalg.norm(states[starts + length] - states[starts], axis=-1) / np.sqrt(22 * speed[starts].clip(1))
        closing = errors < _SEAM_ERROR
        candidates += [(error, start, length) for error, start in zip(errors[closing], starts[closing], strict=True)]
    cycles = (positions[start : start + length + 1] for _, start, length in sorted(candidates))
    return next((cycle for cycle in cycles if _is_gait(cycle, motion.floor)), None)


def _is_gait(cycle: Array, floor: float) -> bool:
    """Whether an upright actor's feet take turns to lead."""
    stride = (cycle[-1, sk.PELVIS] - cycle[0, sk.PELVIS]) * GROUND
    lead = (cycle[:, ANKLES[0]] - cycle[:, ANKLES[1]]) @ stride / np.linalg.norm(stride)
    gaining = np.mean(np.diff(lead) > 0)
    upright = cycle[:, sk.PELVIS, 1].min() - floor > _LOWEST_PELVIS
    return bool(upright and np.ptp(lead) > _LEG_SWING and _PASSING_SHARE < gaining < 1 - _PASSING_SHARE)


def _loop(cycle: Array) -> tuple[Array, float, float]:
    """A cycle as (N, 22, 3) periodic poses about a point that moves along +Z, its step a frame, and its bearing."""
    length = len(cycle) - 1
    progress = np.linspace(0, 1, length + 1)[:, None]
    start, end = cycle[[0, -1], sk.PELVIS] * GROUND
    stride = end - start
    bearing = float(azimuth(stride))
    heading = headings(cycle)
    drift = (heading[-1] - heading[0]) * (progress - 0.5)
    poses = turn_about_y(cycle - (start + progress * stride)[:, None], -bearing - drift)
    poses = (poses - (progress - 0.5)[..., None] * (poses[-1] - poses[0]))[:-1]
    # The positions now meet; a touch of smoothing at the seam alone makes the velocities meet too.
    rounded = smooth(np.tile(poses, (3, 1, 1)), 1.0)[length : 2 * length]
    at_seam = np.exp(-0.5 * (np.minimum(progress, 1 - progress)[:-1] * length / 1.5) ** 2)
    return poses + at_seam[..., None] * (rounded - poses), float(np.linalg.norm(stride)) / length, bearing


def _bend(positions: Array, curvature: float) -> Array:
    """Wrap the +Z axis onto a circle. Bending the space, not turning each pose, leaves a planted foot planted."""
    x, y, z = np.moveaxis(positions, -1, 0)
    angle = curvature * z
    chord = z * np.sinc(angle / (2 * np.pi))
    return np.stack(
        [chord * np.sin(angle / 2) + x * np.cos(angle), y, chord * np.cos(angle / 2) - x * np.sin(angle)], axis=-1
    )
