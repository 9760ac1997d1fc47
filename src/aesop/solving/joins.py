"""Bending a course so that it flows across borders, and passes through pins."""

import math

import numpy as np

from aesop.geometry.arrays import Array, ease, wrap
from aesop.geometry.camera import Camera
from aesop.solving.course import AIM, ANGLES, BEARING, DISTANCE, NEAREST, ZOOM, Course
from aesop.solving.take import Pins

_EASING_SECONDS = 1.0  # over which a sudden change of speed is spread
_FASTEST_ORBIT = math.radians(75)  # a second, on average
_LOOKS_AWAY = 1.0  # half frames, past which a pin's aim is let go of
_FINDING_SECONDS = 1.3  # in which the subject is then found again


def jump_at(series: Array, border: int) -> tuple[Array, Array]:
    """By how much a (T, D) series, and its step from frame to frame, change suddenly at the frame `border`."""
    steps = [series[frame] - series[frame - 1] for frame in (border - 1, border + 1) if 0 < frame < len(series)]
    before, after = (steps[0], steps[-1]) if steps else np.zeros((2, *series.shape[1:]))
    return series[border] - series[border - 1] - (before + after) / 2, after - before


def glide(series: Array, border: int, first: float, last: float, fps: float) -> None:
    """Spread the jump at `border` over the frames from `first` to `last`, in place. They lie about the border."""
    jump, kink = jump_at(series, border)
    frames = np.arange(max(math.floor(first), 0), min(math.ceil(last) + 1, len(series)))
    done = ease((frames - first) / max(last - first, 1e-9))
    series[frames] += (done - (frames >= border))[:, None] * jump
    middle = border - 0.5
    before, after = (min(max(room, 0), _EASING_SECONDS * fps) for room in (middle - first, last - middle))
    if before + after > 0:
        series[frames] += (
            kink
            * (_nudge(middle - frames, before) * before + _nudge(frames - middle, after) * after)[:, None]
            / -(before + after)
        )


def _nudge(frames: Array, length: float) -> Array:
    """A curve that leaves zero with a slope of one, and comes back to rest there after `length` frames."""
    x = np.clip(frames / max(length, 1e-9), 0, 1)
    return np.asarray(length * x * (1 - x) ** 3)


def edge_gap(course: Course, camera: Camera, at_end: bool) -> tuple[Array, Array]:
    """What a course lacks, in its (7,) channels and their steps, to flow out of `camera`, or into it."""
    own, other = (course[::-1], camera[::-1]) if at_end else (course, camera)
    step = own.channels[min(1, len(own) - 1)] - own.channels[0]
    drift = own.pivot[min(1, len(own) - 1)] - own.pivot[0]
    theirs = Course.of(other[-2:], own.pivot[0] - drift * np.arange(min(len(other), 2), 0, -1)[:, None]).channels
    their_step = theirs[-1] - theirs[0]
    gap = theirs[-1] + their_step - own.channels[0]
    gap[ANGLES] = wrap(gap[ANGLES])
    return gap, their_step - step


def flowing_from(course: Course, camera: Camera, at_end: bool, frames: float | None, fps: float) -> Course:
    """`course` bent to flow out of `camera`, or into it. The bend fades over `frames`; with None it stays."""
    gap, kink = edge_gap(course, camera, at_end)
    away = np.arange(len(course))[:: -1 if at_end else 1]
    held = np.ones(len(course)) if frames is None else 1 - ease(away / max(frames, 1e-9))
    easing = min(2 * _EASING_SECONDS * fps, len(course) - 1)
    return course.plus(held[:, None] * gap + _nudge(away, easing)[:, None] * kink)


def through_pins(course: Course, pins: Pins, fps: float, aspect: float, proportional: bool, rests: Array) -> Course:
    """`course` bent to meet the pins, and left as it is at the frames `rests`.

    If `proportional`, the distance is scaled rather than shifted, which keeps a dolly in step with it.
    """
    own, wanted = course.channels[pins.frames], Course.of(pins.poses, course.pivot[pins.frames]).channels
    gaps = wanted - own
    proportional &= bool(min(wanted[:, DISTANCE].min(), course.channels[:, DISTANCE].min()) > 100 * NEAREST)
    if proportional:
        gaps[:, DISTANCE] = np.log(wanted[:, DISTANCE] / own[:, DISTANCE])
    gaps[:, ANGLES] = np.unwrap(wrap(gaps[:, ANGLES]), axis=0)
    gaps[1:, BEARING] += _long_ways_round(own[:, BEARING], gaps[:, BEARING], np.diff(pins.frames) / fps)
    half_frame = np.exp(-np.where(pins.given, wanted, own)[:, ZOOM, None]) * [aspect, 1]
    looks_away = pins.given[:, AIM[0]] & (np.abs(wanted[:, AIM]) > np.arctan(_LOOKS_AWAY * half_frame)).any(axis=1)
    finding = np.add.outer(pins.frames[looks_away], np.array([-1, 1]) * _FINDING_SECONDS * fps).ravel()
    change = np.zeros_like(course.channels)
    for channel, given in enumerate(pins.given.T):
        if given.any():
            frames, calm = pins.frames[given], np.concatenate([rests, finding if channel in AIM else []])
            apart = np.abs(calm[:, None] - frames).min(axis=1) > 0.9 * _FINDING_SECONDS * fps
            keys = dict.fromkeys(calm[apart], 0.0) | dict(zip(frames, gaps[given, channel], strict=True))
            change[:, channel] = _through(
                np.array(sorted(keys)), np.array([keys[key] for key in sorted(keys)]), len(course)
            )
    if proportional:
        change[:, DISTANCE] = course.channels[:, DISTANCE] * np.expm1(change[:, DISTANCE])
    return course.plus(change)


def _long_ways_round(bearings: Array, gaps: Array, seconds: Array) -> Array:
    """Full turns to add at each pin after the first, so that an orbit keeps its direction if there is time."""
    orbit = np.diff(bearings)
    way = np.sign(orbit) * (np.abs(orbit) > 0.35)
    along = way * np.diff(bearings + gaps)
    return np.cumsum(2 * np.pi * way * ((along < 0) & (along + 2 * np.pi < _FASTEST_ORBIT * seconds)))


def _through(frames: Array, values: Array, length: int) -> Array:
    """A smooth curve through `values` at `frames`, without overshoot, and level beyond the outer two."""
    if len(frames) < 2:
        return np.full(length, values[0])
    widths, slopes = np.diff(frames), np.diff(values) / np.diff(frames)
    agree = slopes[:-1] * slopes[1:] > 0
    harmonic = 2 * slopes[:-1] * slopes[1:] / np.where(agree, slopes[:-1] + slopes[1:], 1)
    rates = np.pad(harmonic * agree, 1)
    part = np.clip(np.searchsorted(frames, np.arange(length), "right") - 1, 0, len(widths) - 1)
    x = np.clip((np.arange(length) - frames[part]) / widths[part], 0, 1)
    bends = widths[part] * x * (1 - x) * (rates[part] * (1 - x) - rates[part + 1] * x)
    return np.asarray(values[part] + np.diff(values)[part] * ease(x) + bends)
