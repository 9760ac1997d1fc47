"""The moments in a motion by which a director would time a camera.

Each detector takes a `Kinematics`, so its thresholds are for an actor of the rest stature, in metres, seconds and
radians. They were set on the labels and captions of the training split.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from aesop.errors import AesopError
from aesop.geometry.arrays import smooth
from aesop.geometry.body.events import flights, limbs, postures, travel
from aesop.geometry.body.events.finds import Find
from aesop.geometry.body.kinematics import Kinematics
from aesop.geometry.body.motion import FPS, Motion

EventKind = Literal[
    "start", "stop", "turn", "jump", "land", "kick", "punch", "sit", "rise", "crouch", "fall", "bow", "wave"
]
EVENT_KINDS: tuple[EventKind, ...] = get_args(EventKind)

_DETECTORS: dict[EventKind, Callable[[Kinematics], Iterable[Find]]] = {
    "start": travel.starts, "stop": travel.stops, "turn": travel.turns, "jump": flights.jumps,
    "land": flights.landings, "kick": limbs.kicks, "punch": limbs.punches, "wave": limbs.waves, "sit": postures.sits,
    "rise": postures.rises, "crouch": postures.crouches, "fall": postures.falls, "bow": postures.bows,
}  # fmt: skip
_SHORTEST_SECONDS = 0.3
_JITTER_SECONDS = 0.025  # smoothing that takes out a tracker's noise, and leaves a jab


@dataclass(frozen=True)
class Event:
    """Times are in seconds. `strength` runs from 0 to 1, and compares events of one kind.

    The peak is a kick's or a punch's full extension, a jump's apex, the touch-down of a landing or a fall, the instant
    of being seated, the bottom of a crouch or a bow, and the middle of a start, a stop, a turn, a rise or a wave.
    """

    kind: EventKind
    start: float
    peak: float
    end: float
    strength: float


def find_events(motion: Motion, kinds: Iterable[EventKind] | None = None) -> list[Event]:
    """The events of these kinds, or of all, in the order of their peaks."""
    wanted = dict.fromkeys(EVENT_KINDS if kinds is None else kinds)
    if unknown := wanted.keys() - _DETECTORS.keys():
        raise AesopError(f"{min(unknown)!r} is not an event; those are {', '.join(EVENT_KINDS)}")
    if motion.seconds < _SHORTEST_SECONDS or len(motion) < 2:
        return []
    steadied = Motion(smooth(motion.positions, _JITTER_SECONDS * motion.fps), motion.fps, motion.floor)
    body = Kinematics(steadied.resampled(FPS))
    last = (len(motion) - 1) / motion.fps
    events = []
    for kind in wanted:
        for *frames, strength in _DETECTORS[kind](body):
            start, peak, end = (min(max(float(frame) / FPS, 0.0), last) for frame in frames)
            events.append(Event(kind, min(start, peak), peak, max(end, peak), min(float(strength), 1.0)))
    return sorted(events, key=lambda event: event.peak)
