"""Starting, stopping and turning."""

from collections.abc import Iterator

import numpy as np

from aesop.geometry.arrays import Array, smooth
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.contact import ANKLES, GROUND_AXES
from aesop.geometry.body.events.finds import Find, after, before, bridged, first
from aesop.geometry.body.kinematics import WRISTS, Kinematics
from aesop.geometry.body.spans import spans

_AT_REST, _UNDER_WAY, _RUNNING = 0.2, 0.33, 2.5  # speeds over the ground
_JOURNEY = 0.75  # further than a lunge or a shift of weight
_PAUSE = 0.3
_LIVELY, _LIVELY_SECONDS = 0.6, 3.0  # mean speed of the hands and feet of someone who performs on the spot
_TURN_RATE = np.radians(22)
_TURN, _VEER = np.radians(60), np.radians(35)  # on the spot, and under way
_LEVEL_TRUNK = np.radians(60)  # beyond this lean, a heading means little


def starts(body: Kinematics) -> Iterator[Find]:
    speed, journeys = _journeys(body)
    for start, stop in journeys:
        if start > 0:
            yield _setting_off(speed, start, stop, body.fps)


def stops(body: Kinematics) -> Iterator[Find]:
    """A stop is a start played backwards."""
    speed, journeys = _journeys(body)
    final = len(speed) - 1
    for start, stop in journeys:
        if stop <= final:
            found = _setting_off(speed[::-1], final + 1 - stop, final + 1 - start, body.fps)
            yield Find(final - found.end, final - found.peak, final - found.start, found.strength)


def turns(body: Kinematics) -> Iterator[Find]:
    """Changes of heading that last, unlike the twist in a punch."""
    rate = body.rate(smooth(body.heading, 0.12 * body.fps, keep_ends=False)) * (body.lean < _LEVEL_TRUNK)
    for turning in (rate, -rate):
        turned = turning.cumsum() / body.fps
        for start, stop in spans(turning > _TURN_RATE):
            angle = turned[stop - 1] - turned[start]
            kept = turned[after(stop - 1, 0.6 * body.fps)].mean() - turned[before(start, 0.6 * body.fps)].mean()
            least = _VEER if body.speed[start:stop].min() > 2 * _UNDER_WAY else _TURN
            if angle > least and kept > 0.85 * least:
                middle = first(turned[start:stop] >= turned[start] + angle / 2, slice(start, stop))
                yield Find(start, middle, stop - 1, angle / np.pi)


def _journeys(body: Kinematics) -> tuple[Array, list[tuple[int, int]]]:
    """A (T,) speed and the stretches of travel; or, for an actor who never travels, of lively movement."""
    path, gap = body.joints[:, sk.PELVIS, GROUND_AXES], _PAUSE * body.fps
    # The ground that is covered in toppling over counts for little.
    weights = np.where((body.lean < _LEVEL_TRUNK / 2) | (body.rate(body.pelvis_height) > -_AT_REST), 1.0, 0.3)
    path = (body.rate(path) * weights[:, None]).cumsum(axis=0) / body.fps
    journeys = [
        (start, stop)
        for start, stop in bridged(body.speed > _AT_REST, gap)
        if body.speed[start:stop].max() > _UNDER_WAY and np.linalg.norm(np.ptp(path[start:stop], axis=0)) > _JOURNEY
    ]
    if journeys:
        return body.speed, journeys
    ends = smooth(body.joints[:, WRISTS + ANKLES], 0.08 * body.fps)
    speed = body.average(np.linalg.norm(body.rate(ends), axis=-1).mean(axis=1), 0.15)
    return speed, [
        (start, stop)
        for start, stop in bridged(speed > _AT_REST, 3 * gap)
        if stop - start > _LIVELY_SECONDS * body.fps and speed[start:stop].mean() > _LIVELY
    ]


def _setting_off(speed: Array, start: int, stop: int, fps: float) -> Find:
    opening = slice(start, min(stop, start + round(1.5 * fps)))
    pace = speed[opening].max()
    peak, end = (first(speed[opening] >= share * pace, opening) for share in (0.4, 0.85))
    return Find(start - 1, peak, end, pace / _RUNNING)
