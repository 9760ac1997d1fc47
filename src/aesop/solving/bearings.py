"""From which side a set-up sees its subject."""

import math

import numpy as np

from aesop.geometry.arrays import GROUND, Array, azimuth, wrap
from aesop.geometry.camera import Camera
from aesop.geometry.measures import PAN, TRUCK
from aesop.solving.groups import PhaseGroup
from aesop.solving.take import Subject
from aesop.spec.shot_spec import Framing

VIEWS = {"front": (0, 18), "three_quarter": (38, 50), "side": (85, 95), "back": (168, 180)}  # degrees off the front
FACING_ALONE = (45, 70)  # degrees off the front, when only the side to which they look is given
_FACE_SHOWS = (12, 55)  # degrees off the front, for a tight shot whose view is open
_TIGHT = 1.8  # metres of frame
_BOTH_SHOW = math.radians(28)  # from square on to the line through a group
_OFF_THE_LINE = math.radians(24)  # at the least, so that one actor does not hide the other
CLEAN_CUT = math.radians(38)  # a smaller change of view, at a like size, is a jump cut
_OTHER_SIZE = math.log(1.65)
_BESIDE_THE_HEAD = (0.25, 0.38)  # metres by which the line of sight passes over a shoulder
_TRAVELLING = 0.5  # metres


def bearing(group: PhaseGroup, framing: Framing, subject: Subject, proposed: float, size: float) -> float:
    """The camera's azimuth from the subject: as near to `proposed` as the framing and the other actors allow.

    `size` is in metres of frame, for an actor of the rest stature.
    """
    front, first = front_of(group, subject), group.first
    off_front = float(wrap(np.array(proposed - front)))
    side = -1.0 if framing.facing == "right" else 1.0 if framing.facing == "left" else math.copysign(1, off_front)
    line = line_of_action(group, subject)
    kept_side = None if line is None else side_of_line(group, subject)

    if subject.over is not None:
        return front + (kept_side if kept_side and not framing.facing else side) * _past_the_shoulder(
            group, subject, size
        )
    if framing.view is not None or framing.facing:
        view = framing.view
        bounds = FACING_ALONE if view is None else VIEWS[view] if isinstance(view, str) else (view, view)
        turn = float(np.clip(abs(off_front), *np.radians(bounds)))
        if line is not None and kept_side and not framing.facing and len(subject.actors) == 1:
            side = max((side, -side), key=lambda each: kept_side * math.sin(front + each * turn - line) > 0)
        if len(subject.actors) == 1 or line is None or isinstance(view, float) or _face_one_way(group, subject):
            return front + side * turn

    # All the bearings that would do, of which the nearest to the proposal is taken.
    turns = np.radians(np.arange(-180.0, 180.0))
    around, cost = proposed + turns, np.abs(turns)
    if first.phase.entrance or first.phase.exit:
        travel = np.subtract(*group.path(subject)[[-1, 0]])
        cost += 10 * np.abs(np.cos(around - azimuth(travel))) * (np.linalg.norm(travel) > _TRAVELLING * group.scale)
    elif len(subject.actors) == 1 and subject.target == "face" and (size < _TIGHT or framing.target):
        off = np.degrees(np.abs(wrap(around - front)))
        cost += 0.1 * np.abs(off - np.clip(off, *_FACE_SHOWS))
    if line is not None:
        across = np.sin(around - line)
        together = len(subject.actors) > 1 or first.subject.actors != first.last_subject.actors
        least = math.cos(_BOTH_SHOW) if together else math.sin(_OFF_THE_LINE)
        wanted = _side_for_the_move(group) or kept_side
        cost += 30 * np.maximum(least - (across * wanted if wanted else np.abs(across)), 0)
    if (before := group.take.cut_from) and group.span.start == 0:
        eyes = group.points(subject)[0].mean(axis=0)
        earlier = 2 * np.linalg.norm(eyes - before.position[0]) * np.tan(before.fov_y[0] / 2) / group.scale
        if is_like_size(earlier, size):
            cost += 20 * np.maximum(CLEAN_CUT - np.abs(wrap(around - before.angles[0, 0])), 0)
    return float(around[cost.argmin()])


def is_like_size(one: float, other: float) -> bool:
    """Whether a cut between frames of these heights needs a change of view."""
    return abs(math.log(one / other)) < _OTHER_SIZE


def front_of(group: PhaseGroup, subject: Subject) -> float:
    """The azimuth from which the subject's front is mostly seen; where the view turns, at its start."""
    if group.turning:
        return float(group.turning[0][0])
    facing = group.facing(subject)
    mean = azimuth(facing.mean(axis=0) + 0.05 * facing[0])
    return float(mean + np.median(wrap(azimuth(facing) - mean)))


def line_of_action(group: PhaseGroup, subject: Subject) -> float | None:
    """The azimuth of the line from the subject to their partner, or through the two farthest apart of a group."""
    pair = _pair(group, subject)
    if pair is None:
        return None
    apart = np.subtract(*group.take.scene.eyes[group.span, pair[::-1]].swapaxes(0, 1)) * GROUND
    # Doubled angles average a line that has no direction; it then points as it does at the start.
    mean = float(np.angle(np.exp(2j * azimuth(apart)).sum())) / 2
    return mean + math.pi * (math.cos(azimuth(apart[0]) - mean) < 0)


def side_of_line(group: PhaseGroup, subject: Subject) -> float | None:
    """1 if the shot before a cut was anticlockwise of `line_of_action`, and −1 if clockwise."""
    before, pair = group.take.cut_from, _pair(group, subject)
    if before is None or pair is None or group.span.start:
        return None
    return side_of(before, *group.take.scene.joints[0, pair, 0])


def side_of(camera: Camera, start: Array, end: Array) -> float:
    return math.copysign(1, math.sin(azimuth(camera.position[0] - start) - azimuth(end - start)))


def _past_the_shoulder(group: PhaseGroup, subject: Subject, size: float) -> float:
    """Radians off the line through two actors, at which the near one is at the edge of the frame."""
    beside = np.clip(0.24 * size * group.take.aspect, *_BESIDE_THE_HEAD) * group.scale
    return math.asin(min(beside / max(float(np.median(group.apart(subject))), 1e-3), 0.9))


def _pair(group: PhaseGroup, subject: Subject) -> list[int] | None:
    places, first = group.take.scene.paths[group.span].mean(axis=0), group.first
    if len(places) == 1:
        return None
    if subject.over is not None:
        return [subject.actors[0], subject.over]
    if first.subject.actors != first.last_subject.actors:
        pair = [first.subject.actors[0], first.last_subject.actors[0]]
        if pair[0] != pair[1]:
            return pair
    if len(subject.actors) > 1:
        apart = np.linalg.norm(places[:, None] - places, axis=-1)
        among = apart[np.ix_(subject.actors, subject.actors)] - np.eye(len(subject.actors))
        return [subject.actors[index] for index in np.unravel_index(among.argmax(), among.shape)]
    (actor,) = subject.actors
    return [actor, group.take.scene.nearest(actor, span=group.span)]


def _side_for_the_move(group: PhaseGroup) -> float:
    """The side of the line from which a move from one actor to another goes the way that was asked; or else zero."""
    first = group.first
    return float(first.sign(PAN) - first.sign(TRUCK)) if first.subject.actors != first.last_subject.actors else 0.0


def _face_one_way(group: PhaseGroup, subject: Subject) -> bool:
    return bool(np.linalg.norm(group.facing(subject).mean(axis=0)) > 0.5)
