"""From the noisy joints that a generative model decodes to an actor who stands on the floor at y = 0."""

import numpy as np

from aesop.geometry.arrays import GROUND, Array, ease, smooth, unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.bones import bone_lengths, with_bone_lengths
from aesop.geometry.body.contact import ANKLES, BALLS, HIPS, KNEES, clearances, local_floor
from aesop.geometry.body.spans import around, spans

_ABOVE_SHINS = [joint for joint in range(22) if joint not in ANKLES + BALLS]
_REST_FOOT = sk.REST_POSE[sk.LEFT_FOOT] - sk.REST_POSE[sk.LEFT_ANKLE]
_UP = np.array([0.0, 1.0, 0.0])

_JITTER_SECONDS = 0.055
_TOUCHDOWN_SECONDS = 0.028  # rounds the corner where a foot is caught or let go
_SETTLING_SECONDS = 0.14  # corrections to the whole body vary no faster than this
_STANCE_HEIGHT = 0.07  # m above the floor
_STANCE_LEAD = 0.05  # m above the other foot
_STANCE_SPEED = 0.45  # m/s
_STANCE_SPEED_SHARE = 0.45  # of the pelvis's speed, on top: a wrong root speed drags the stance foot along
_SMALLEST_STEP = 0.1  # m up or along; a foot that does less never left the floor
_FLAT_FOOT = 0.07  # m between the heights of heel and ball, under which a planted foot is eased flat
_HEEL_TO_TOE = 0.02  # m of height over which the pivot passes from one end of the foot to the other
_STANDING_PELVIS = 0.55  # m; any lower, and the feet do not say where the body goes
_LONGEST_PULL = 0.12  # m; a foot that strays further from its print takes a step
_STEP_SECONDS = 0.2
_SWING_CLEARANCE = 0.06  # m; a small model lifts its feet too little
_RELEASE_SECONDS = 0.1  # for a foot to reach that clearance
_STRAIGHTEST_LEG = 0.995  # of its length; a knee snaps when its leg is pulled quite straight
_SOFT_REACH = 0.008  # share of its length over which a leg eases up to that limit
_DEEPEST_DIP = 0.06  # m by which the pelvis may sink to let a foot reach its print
_KNEE_BIAS = 0.08  # m towards the toes, which decides the bend of a nearly straight leg


def ground(positions: Array, fps: float) -> Array:
    """Clean (T, 22, 3) positions: no jitter, constant symmetric bones, planted feet and nothing under y = 0."""
    lengths = bone_lengths(positions)
    lengths = (lengths + lengths[list(sk.MIRRORED)]) / 2
    body = with_bone_lengths(_denoise(positions.astype(float), fps), lengths)
    body[..., 1] -= local_floor(body, fps)[:, None]
    if len(body) > 2:
        stance = _stance(body, fps)
        body += _root_correction(body, stance, fps)[:, None]
        ankles, feet = _plant(body, stance, fps)
        body[..., 1] += _pelvis_rise(body, ankles, lengths, fps)[:, None]
        body[:, KNEES], body[:, ANKLES] = _reach(body, ankles, lengths)
        body[:, BALLS] = body[:, ANKLES] + feet
    body[..., 1] -= np.minimum(body[..., 1].min(axis=1, keepdims=True), 0)
    return body


def _denoise(positions: Array, fps: float) -> Array:
    """Low-pass, then add back the smooth part of what was lost, so that a kick keeps its reach."""
    blurred = smooth(positions, _JITTER_SECONDS * fps)
    return blurred + smooth(positions - blurred, _JITTER_SECONDS * fps)


def _sole_heights(body: Array) -> Array:
    """(T, 2) height of each foot's lower end."""
    gaps = clearances(body)
    return np.minimum(gaps[:, ANKLES], gaps[:, BALLS])


def _pivot_steps(body: Array) -> Array:
    """(T, 2, 3) ground step, since the frame before, of the end on which each foot rolls."""
    gaps = clearances(body)
    on_ball = ease(0.5 + (gaps[:, ANKLES] - gaps[:, BALLS]) / (2 * _HEEL_TO_TOE))[1:, :, None]
    steps = np.diff(body, axis=0) * GROUND
    pivots = on_ball * steps[:, BALLS] + (1 - on_ball) * steps[:, ANKLES]
    return np.concatenate([pivots[:1], pivots])


def _stance(body: Array, fps: float) -> Array:
    """(T, 2) frames in which each foot is low and slow enough to be meant as planted."""
    heights = _sole_heights(body)
    steps = _pivot_steps(body)
    speeds = np.linalg.norm(steps, axis=-1) * fps
    speeds[:-1] = np.minimum(speeds[:-1], speeds[1:])
    travel = np.linalg.norm(smooth(np.gradient(body[:, sk.PELVIS] * GROUND, axis=0), 0.2 * fps), axis=-1) * fps
    low = (heights < _STANCE_HEIGHT) & (heights < heights[:, ::-1] + _STANCE_LEAD)
    stance = low & (speeds < _STANCE_SPEED + _STANCE_SPEED_SHARE * travel[:, None])
    for foot in range(2):
        for start, stop in spans(~stance[:, foot]):
            flicker = stop - start < _RELEASE_SECONDS * fps and 0 < start < stop < len(body)
            moved = np.linalg.norm(steps[start:stop, foot].cumsum(axis=0), axis=-1).max()
            stance[start:stop, foot] = flicker or max(moved, heights[start:stop, foot].max()) < _SMALLEST_STEP
    return stance


def _fill(series: Array, known: Array) -> Array:
    """Interpolate a (T, D) series linearly between its `known` frames; zero if there are none."""
    if not known.any():
        return np.zeros_like(series)
    frames = np.arange(len(series))
    return np.stack([np.interp(frames, frames[known], column[known]) for column in series.T], axis=-1)


def _root_correction(body: Array, stance: Array, fps: float) -> Array:
    """(T, 3) shift of the whole body that stops the stance foot's slide and sets the body down on the floor."""
    steps = _pivot_steps(body)
    held = stance & np.roll(stance, 1, axis=0)
    steadier = np.where(held, np.linalg.norm(steps, axis=-1), np.inf).argmin(axis=1)
    slide = _fill(steps[np.arange(len(body)), steadier], held.max(axis=1))
    slide *= body[:, sk.PELVIS, 1:2] > _STANDING_PELVIS
    slide = smooth(slide, _SETTLING_SECONDS * fps, keep_ends=False)
    hover = _fill(clearances(body).min(axis=1, keepdims=True), stance.max(axis=1))
    return slide[0] - slide.cumsum(axis=0) - smooth(hover, _SETTLING_SECONDS * fps, keep_ends=False) * _UP


def _footprints(drift: Array, start: int, stop: int, fps: float) -> list[tuple[int, int]]:
    """Split a stance wherever the foot, whose summed slide is the (T, 3) `drift`, strays too far to be held."""
    strayed = np.linalg.norm(drift[start:stop] - drift[start:stop].mean(axis=0), axis=-1)
    step = max(1, round(_STEP_SECONDS * fps))
    if strayed.max() < _LONGEST_PULL or stop - start < 2 * step:
        return [(start, stop)]
    covered = np.linalg.norm(drift[start + step + 1 : stop] - drift[start : stop - step - 1], axis=-1)
    lift = start + 1 + int(covered.argmax()) if len(covered) else start + 1
    return [
        footprint
        for first, last in ((start, lift), (lift + step, stop))
        if last > first
        for footprint in _footprints(drift, first, last, fps)
    ]


def _plant(body: Array, stance: Array, fps: float) -> tuple[Array, Array]:
    """Where each ankle should be, and each foot's ankle-to-ball vector, both (T, 2, 3)."""
    body = body.copy()
    feet = body[:, BALLS] - body[:, ANKLES]
    length = np.linalg.norm(feet, axis=-1, keepdims=True)
    flat_footed = smooth(stance * 1.0, _RELEASE_SECONDS * fps, keep_ends=False)[..., None] ** 4
    settled = smooth(feet, _SETTLING_SECONDS * fps, keep_ends=False)
    pitch = settled[..., 1] - _REST_FOOT[1]
    settled[..., 1] -= pitch * (1 - ease(np.abs(pitch) / _FLAT_FOOT - 0.5))
    feet = unit(feet + flat_footed * (settled - feet)) * length
    body[:, BALLS] = body[:, ANKLES] + feet

    drift, heights = _pivot_steps(body).cumsum(axis=0), _sole_heights(body)
    ankles = body[:, ANKLES]
    for foot in range(2):
        planted, pull = np.zeros(len(body), dtype=bool), np.zeros((len(body), 3))
        for span in spans(stance[:, foot]):
            for start, stop in _footprints(drift[:, foot], *span, fps):
                planted[start:stop] = True
                pull[start:stop] = drift[start:stop, foot].mean(axis=0) - drift[start:stop, foot]
        pull[:, 1] = -heights[:, foot]
        pull = _fill(pull, planted)
        # A swinging foot clears the floor; one that scuffed along it would read as sliding.
        swing = ease(2 * smooth(~planted * 1.0, _RELEASE_SECONDS * fps / 2, keep_ends=False) - 0.7) * ~planted
        pull[:, 1] = np.maximum(pull[:, 1], _SWING_CLEARANCE * swing - heights[:, foot])
        ankles[:, foot] += pull
    ankles = smooth(ankles, _TOUCHDOWN_SECONDS * fps)
    return ankles, feet


def _envelope(series: Array, fps: float) -> Array:
    """A smooth curve that stays about on or above a (T,) series."""
    sigma = _SETTLING_SECONDS * fps / 2
    return smooth(around(series, 1.5 * sigma).max(axis=-1), sigma, keep_ends=False)


def _pelvis_rise(body: Array, ankles: Array, lengths: Array, fps: float) -> Array:
    """(T,) rise of the body: down where a leg could not reach its ankle, up where a limb would be in the floor."""
    legs = body[:, HIPS] - ankles
    reach = (_STRAIGHTEST_LEG - _SOFT_REACH) * (lengths[KNEES] + lengths[ANKLES])
    tallest = np.sqrt(np.maximum(reach**2 - legs[..., 0] ** 2 - legs[..., 2] ** 2, 0))
    dip = _envelope(np.clip(legs[..., 1] - tallest, 0, _DEEPEST_DIP).max(axis=1), fps)
    return _envelope(np.maximum(dip - clearances(body)[:, _ABOVE_SHINS].min(axis=1), 0), fps) - dip


def _reach(body: Array, ankles: Array, lengths: Array) -> tuple[Array, Array]:
    """Two-bone inverse kinematics: the (T, 2, 3) knees and ankles that come closest to the wanted `ankles`."""
    hips = body[:, HIPS]
    thigh, shin = lengths[sk.LEFT_KNEE], lengths[sk.LEFT_ANKLE]
    axis = unit(ankles - hips)
    distance = np.linalg.norm(ankles - hips, axis=-1, keepdims=True)
    slack = _SOFT_REACH * np.logaddexp(0, (_STRAIGHTEST_LEG - distance / (thigh + shin)) / _SOFT_REACH)
    distance = np.maximum((_STRAIGHTEST_LEG - slack) * (thigh + shin), abs(thigh - shin) + 1e-6)
    along = (distance**2 + thigh**2 - shin**2) / (2 * distance)

    # A knee bends across the line of the hips, or towards the toes once the leg is raised along that line.
    hinged = np.cross(axis, unit(hips[:, :1] - hips[:, 1:]))
    toes = unit(hinged + unit(body[:, BALLS] - body[:, ANKLES]) / 2)
    bend = body[:, KNEES] - (hips + thigh / (thigh + shin) * (body[:, ANKLES] - hips)) + _KNEE_BIAS * toes
    bend = unit(bend - axis * (bend * axis).sum(axis=-1, keepdims=True))
    return hips + along * axis + np.sqrt(np.maximum(thigh**2 - along**2, 0)) * bend, hips + distance * axis
