"""Moves taken from their rigs and made from somewhere else.

Steps are in metres, so a move travels as far wherever it starts, and one beat's intensity leaves the others alone.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from aesop.generation.rig import AZIMUTH, HEIGHT, LOG_DISTANCE, LOG_FOCAL, PAN, TILT, Rig
from aesop.geometry.arrays import Array, ease, resample, smooth

_NEAREST = 0.8  # metres over the ground to which a move may close in
_CLOSING = 0.5  # the share of its first distance to which a chain of moves may close in
_LOG_FOCALS = (0.0, np.log(40))
_LEAST_ROOM = 0.25  # a move may change the distance or the focal length by about this share, wherever it starts
_PACE_SMOOTHING = 8  # frames of a planned rig
_LEAST_TURN = np.radians(4.5)
_MOST_TURNED = np.radians(15)
_PASSES = 3  # the pan and the course depend on each other
_TAPER = 0.35  # seconds over which a beat's move and shake come to rest at a border


def spread_over(rig: Rig, frames: int, speed: float, orbits: Sequence[bool]) -> Rig:
    """The move spread over `frames`, each as long as `speed` of the rig's own.

    In the equal parts that `orbits` marks, the camera keeps its pace and goes farther round, since an orbit has no end.
    """
    last, planned = len(rig.channels) - 1, np.arange(frames) * speed
    channels = resample(rig.channels, np.linspace(0, last, frames))
    if any(orbits) and planned[-1] > last + max(speed, 1) + 1:
        short, long = last / len(orbits), planned[-1] / len(orbits)
        part = np.minimum(planned // long, len(orbits) - 1).astype(int)
        within = planned - part * long
        at = part * short + np.clip(short / 2, within - (long - short), within)
        rates = smooth(np.gradient(rig.channels[:, [AZIMUTH]], axis=0), _PACE_SMOOTHING)
        steps = np.where(np.array(orbits)[part], resample(rates, at)[:, 0] * speed, np.gradient(channels[:, AZIMUTH]))
        channels[:, AZIMUTH] = channels[0, AZIMUTH] + np.cumsum(steps)
    return Rig(channels, rig.shake_at(planned), rig.traits)


def chained(rigs: Sequence[Rig], fps: float, anchored: bool) -> Rig:
    """One move after another, with the first rig's traits.

    If `anchored`, the first rig keeps its framing; otherwise the whole chain is centred on that framing.
    """
    if len(rigs) == 1:
        return rigs[0]
    first, last = rigs[0], len(rigs) - 1
    tapers = [_taper(len(rig.channels), fps, number > 0, number < last) for number, rig in enumerate(rigs)]
    steps = np.concatenate(_run_on([_steps(rig.channels) * taper for rig, taper in zip(rigs, tapers, strict=True)]))
    start, course = first.channels[0].copy(), np.cumsum(steps, axis=0)
    start[LOG_DISTANCE] = np.exp(start[LOG_DISTANCE])
    nearest = max(_CLOSING * start[LOG_DISTANCE], _NEAREST)
    if not anchored:
        start[1:] += (_midrange(course[: len(first.channels)]) - _midrange(course))[1:]
    start[LOG_DISTANCE] = np.log(max(start[LOG_DISTANCE], nearest - course[:, LOG_DISTANCE].min()))
    shake = np.concatenate([rig.shake * taper for rig, taper in zip(rigs, tapers, strict=True)])
    return Rig(_walked(start, steps, np.concatenate([rig.channels[:, PAN] for rig in rigs])), shake, first.traits)


def started_at(rig: Rig, start: Array) -> Rig:
    """The same move from the (7,) channels `start`. On a longer lens it turns less, to keep the actor in the frame."""
    steps = _steps(rig.channels)
    steps[:, [PAN, TILT]] *= _turn_share(rig, max(0, start[LOG_FOCAL] - rig.channels[0, LOG_FOCAL]))
    return replace(rig, channels=_walked(start, steps, rig.channels[:, PAN]))


def backwards(rig: Rig) -> Rig:
    return replace(rig, channels=rig.channels[::-1], shake=rig.shake[::-1])


def shake_tapered(rig: Rig, fps: float, at_start: bool, at_end: bool) -> Rig:
    return replace(rig, shake=rig.shake * _taper(len(rig.shake), fps, at_start, at_end))


def on_lens(rig: Rig, log_focal: float) -> Rig:
    """The same sizes and places in the frame on one fixed lens, from nearer or farther."""
    channels = rig.channels.copy()
    longer = log_focal - channels[:, LOG_FOCAL].mean()
    channels[:, LOG_DISTANCE] += longer
    channels[:, HEIGHT] *= np.exp(longer)
    aim = channels[:, [PAN, TILT]]
    channels[:, [PAN, TILT]] = _midrange(aim) / np.exp(longer) + (aim - _midrange(aim)) * _turn_share(rig, longer)
    channels[:, LOG_FOCAL] = log_focal
    return replace(rig, channels=channels, shake=rig.shake * min(1, np.exp(-longer)))


def _turn_share(rig: Rig, longer: float) -> Array:
    """(2,) factors on the pan and the tilt, for a lens `longer` in log: as far across the frame, but still a move."""
    turns = np.maximum(np.ptp(rig.channels[:, [PAN, TILT]], axis=0), _LEAST_TURN)
    return np.asarray(np.maximum(np.exp(-longer), _LEAST_TURN / turns))


def _steps(channels: Array) -> Array:
    """(T, 7) the change into each frame, with the azimuth's and the distance's in metres."""
    steps, distance = np.diff(channels, axis=0, prepend=channels[:1]), np.exp(channels[:, LOG_DISTANCE])
    steps[:, AZIMUTH] *= distance
    steps[:, LOG_DISTANCE] = np.diff(distance, prepend=distance[0])
    return steps


def _walked(start: Array, steps: Array, planned_pan: Array) -> Array:
    """The channels that take `steps` from `start`. A dolly or zoom that has no room is made smaller.

    A camera that is panned off the line it was planned on still dollies along its own axis, and trucks across it.
    """
    channels, first = start + np.cumsum(steps, axis=0), np.exp(start[LOG_DISTANCE])
    pan, across, back = channels[:, PAN].copy(), steps[:, AZIMUTH], steps[:, LOG_DISTANCE]
    for _ in range(_PASSES):
        turned = np.clip(channels[:, PAN] - planned_pan, -_MOST_TURNED, _MOST_TURNED)
        sin, cos = np.sin(turned), np.cos(turned)
        distance = _within(first, back * cos - across * sin, max(first - _NEAREST, _LEAST_ROOM * first), np.inf)
        radius = np.maximum(distance, _NEAREST / 2)
        channels[:, PAN] = pan - np.cumsum(back * sin / radius)
    channels[:, AZIMUTH] = start[AZIMUTH] + np.cumsum((across * cos + back * sin) / radius)
    channels[:, LOG_DISTANCE] = np.log(distance)
    room = np.maximum([start[LOG_FOCAL] - _LOG_FOCALS[0], _LOG_FOCALS[1] - start[LOG_FOCAL]], _LEAST_ROOM)
    channels[:, LOG_FOCAL] = _within(start[LOG_FOCAL], steps[:, LOG_FOCAL], *room)
    return channels


def _within(start: float, steps: Array, below: float, above: float) -> Array:
    course = np.cumsum(steps)
    return np.asarray(start + course / max(1, -course.min() / below, course.max() / above))


def _run_on(beats: list[Array]) -> list[Array]:
    """Where two beats move a channel the same way, it does not stop between them. Each beat's net amount stays."""
    means = np.array([steps.mean(axis=0) for steps in beats])
    shared = np.sign(means[1:]) * np.minimum(np.abs(means[1:]), np.abs(means[:-1])) * (means[1:] * means[:-1] > 0)
    rates = np.pad(shared, ((1, 1), (0, 0)))
    result = []
    for steps, mean, entering, leaving in zip(beats, means, rates, rates[1:], strict=False):
        carried = entering + (leaving - entering) * ease((np.arange(len(steps))[:, None] + 0.5) / len(steps))
        result.append(carried + steps * (1 - carried.mean(axis=0) / np.where(mean == 0, 1, mean)))
    return result


def _taper(frames: int, fps: float, at_start: bool, at_end: bool) -> Array:
    """(frames, 1) a factor that rises from zero at the start, and falls to it at the end, where asked."""
    rising = ease(np.arange(frames)[:, None] / min(_TAPER * fps, frames / 4))
    return np.asarray(rising**at_start * rising[::-1] ** at_end)


def _midrange(series: Array) -> Array:
    return np.asarray((series.max(axis=0) + series.min(axis=0)) / 2)
