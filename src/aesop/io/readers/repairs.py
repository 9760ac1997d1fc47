"""Mends what capture and estimation leave in a motion: a calibration pose, glitches, jitter and pinned hips."""

from dataclasses import dataclass

import numpy as np

from aesop.geometry.arrays import Array, smooth, unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.contact import HIPS
from aesop.geometry.body.gaps import without_gaps
from aesop.geometry.body.glitches import without_glitches
from aesop.geometry.body.spans import around, spans
from aesop.io.readers import timeline
from aesop.io.readers.mapper.joint_groups import LIMB_JOINTS
from aesop.io.readers.raw_actor import RawActor

_JITTER = 0.004  # metres of noise on a joint, under which it is left as it is
_WHITE = -0.35  # the correlation of one frame's acceleration with the next's: −2/3 for noise, and positive for motion
_SMOOTHING_SECONDS, _SMOOTHING_FRAMES = 0.04, 0.7  # whichever is longer
_FACE_SMOOTHING = 2.0  # times as much, since its points are close together
_PINNED, _AT_ORIGIN = 0.001, 0.05  # metres
_LIFTED = 0.08  # metres by which the feet of pinned hips rise before they are put back on the ground
_JUDGED_FRAMES = 2000


@dataclass(frozen=True, eq=False)
class Repaired:
    positions: Array
    gaze: Array | None
    calibration_frames: int  # leading frames that were replaced by the pose after them
    notes: list[str]


def repair(actor: RawActor, positions: Array, gaze: Array | None, fps: float, kept: slice) -> Repaired:
    """The actor's Y-up `positions` in metres, and their `gaze`. The notes tell of the `kept` frames."""
    notes = _gap_notes(actor, fps, kept)
    calibration = timeline.calibration_frames(positions, fps)
    positions[:calibration] = positions[calibration]
    rough, positions = positions, without_glitches(positions, fps)
    mended = np.zeros(positions.shape[:2], bool) if positions is rough else (positions != rough).any(axis=-1)
    if len(frames := np.flatnonzero(mended[kept].any(axis=1))):
        first = (kept.start + frames[0]) / fps
        notes.append(
            f"joints leap away and back in {len(frames):,} frame(s), first at {first:.2f} s; they are repaired"
        )
    if gaze is not None:
        gaze[:calibration] = gaze[calibration]
        gaze = unit(without_gaps(np.where(mended[:, sk.HEAD, None], np.nan, gaze)[:, None])[:, 0])

    sigma = max(_SMOOTHING_SECONDS * fps, _SMOOTHING_FRAMES)
    if actor.is_estimate and (jitter := _jitter(positions)) > _JITTER:
        positions = smooth(positions, sigma)
        notes.append(f"its joints jitter by {100 * jitter:.1f} cm from frame to frame, and are smoothed")
        if gaze is not None:
            gaze = unit(smooth(np.median(around(gaze, 1), axis=-1), _FACE_SMOOTHING * sigma, keep_ends=False))
    if actor.is_estimate and _is_pinned(positions):
        lowest = smooth(positions[..., 1].min(axis=1), sigma)
        if np.ptp(lowest) > _LIFTED:
            positions[..., 1] -= (lowest - lowest.min())[:, None]
            notes.append(
                "its hips are pinned to one point, so the actor does not travel; the feet are kept on the floor"
            )
    return Repaired(positions, gaze, calibration, notes)


def _gap_notes(actor: RawActor, fps: float, kept: slice) -> list[str]:
    shown = np.flatnonzero(actor.present[kept]) + kept.start
    if not len(shown):
        return ["the actor is not seen in this stretch, and holds the nearest pose"]
    notes, lost = [], ~actor.seen[shown[0] : shown[-1] + 1]
    if len(lost) < kept.stop - kept.start:
        start, end = shown[0] / fps, (shown[-1] + 1) / fps
        notes.append(f"the actor is seen only from {start:.2f} to {end:.2f} s, and holds still outside that")
    if lost.any():
        longest = max(stop - first for column in lost.T for first, stop in spans(column))
        notes.append(
            f"{lost.sum():,} missing point(s) in {lost.any(axis=1).sum():,} frame(s) are filled in; "
            f"the longest gap lasts {longest / fps:.2f} s"
        )
    return notes


def _jitter(positions: Array) -> float:
    """The size in metres of the white noise on the limbs; zero if what shakes them is motion."""
    change = np.diff(positions[:_JUDGED_FRAMES, LIMB_JOINTS], 2, axis=0)
    if len(change) < 4:
        return 0.0
    correlation = (unit(change[1:]) * unit(change[:-1])).sum(axis=-1).mean()
    # White noise has a second difference √6 times its size, and a 3-vector's median length is 1.54 times that.
    return float(np.median(np.linalg.norm(change, axis=-1)) / (1.54 * np.sqrt(6))) if correlation < _WHITE else 0.0


def _is_pinned(positions: Array) -> bool:
    """Many estimators give each pose about its own pelvis."""
    centres = positions[:, sk.PELVIS], positions[:, HIPS].mean(axis=1)
    return any(np.ptp(centre, axis=0).max() < _PINNED or np.abs(centre).max() < _AT_ORIGIN for centre in centres)
