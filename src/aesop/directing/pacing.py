"""When, within its phase, a move is made, and how it gathers and loses speed."""

import math
from dataclasses import dataclass

from aesop.spec.shot_spec import Phase

_EVENT_REACH = {"slow": 1.8, None: 1.0, "fast": 0.55, "whip": 0.4}  # seconds of a move on each side of its event
_OFF_THE_PEAK = 0.3  # seconds by which the middle of a move may miss an event near the start or end
_RAMP = 3.0  # seconds at the most in which a move gathers or loses speed
_TIMED_RAMP = 0.55  # seconds; a move that is to start or stop on time does so briskly
_EARLY = 0.08  # seconds by which such a move begins early and ends late, while it is too slow to see
_EASED = 0.6  # the share of the move's time that an asked ease takes
_FAST_SHARE, _FAST_SHARE_OF_AN_AMOUNT, _FAST_SECONDS = 0.7, 0.4, 4.0
_LARGE_TURN = 120  # degrees; a fast turn of more still needs most of its phase
_FLY_BY_SECONDS, _SLOWEST_FLY_BY = 6.0, 5.0  # at the most; m/s, when its length is stated
_WHIP_DELAY, _HALF_A_WHIP = 1.0, 0.22  # seconds: at the most before a whip that finds the subject, and into it


@dataclass(frozen=True)
class StatedTimes:
    """Seconds of the motion at which a phase's moves start, are half done and end, and how long they take; or NaN."""

    first: float
    peak: float
    last: float
    length: float


@dataclass
class PhaseTime:
    """In seconds of the motion: a phase lasts from `start` to `end`, and makes its moves from `first` to `last`."""

    start: float
    end: float
    first: float
    last: float
    ramps: tuple[float, float]  # shares of the moves' time
    whip_at: float


def stated_length(phase: Phase) -> float:
    """Seconds, from the phase's own or from an amount and a rate; or NaN."""
    if phase.seconds is not None:
        return phase.seconds
    at_their_rates = [move.amount / move.rate for move in phase.moves if move.amount and move.rate]
    return max(at_their_rates, default=math.nan) + 2 / 3 * _TIMED_RAMP - 2 * _EARLY


def event_reach(phase: Phase, stated: StatedTimes) -> float:
    return _EVENT_REACH[_speed(phase)] if math.isnan(stated.length) else stated.length / 2


def paced(
    phase: Phase, stated: StatedTimes, span: tuple[float, ...], timed: tuple[bool, bool], shot: tuple[float, float]
) -> PhaseTime:
    """For a phase over `span` of a `shot`. `timed` says of each of its borders whether a stated time put it there."""
    start, end = span
    first, peak, last = (min(max(time, start), end) for time in (stated.first, stated.peak, stated.last))  # NaN stays
    has_first, has_peak, has_last = (not math.isnan(time) for time in (first, peak, last))
    starts_on_time, ends_on_time = has_first or timed[0], has_last or timed[1]
    if has_peak and not (has_first or has_last):
        reach = min(event_reach(phase, stated), min(peak - start, end - peak) + _OFF_THE_PEAK, (end - start) / 2)
        middle = min(max(peak, start + reach), end - reach)
        first, last, starts_on_time, ends_on_time = middle - reach, middle + reach, False, False
    elif has_peak:
        first, last = (
            first if has_first else max(2 * peak - last, start),
            last if has_last else min(2 * peak - first, end),
        )
    else:
        first = first if has_first else start
        if not has_last and not math.isnan(stated.length):
            last, ends_on_time = min(first + stated.length, end), True
        elif not has_last:
            taken = _seconds_taken(phase, end - first, ends_on_time)
            first += (end - first - taken) / 2 * (not starts_on_time)
            last = first + taken

    if has_peak:
        whip_at = peak
    elif starts_on_time or ends_on_time:
        whip_at = first + _HALF_A_WHIP if starts_on_time else last - _HALF_A_WHIP
    else:  # the whip that opens a shot finds the subject, and so comes soon
        whip_at = first + min((last - first) / 3, _WHIP_DELAY) if start == shot[0] else (first + last) / 2
    inside = (first > shot[0], last < shot[1])
    ramps = _ramps(phase, last - first, (starts_on_time, ends_on_time), inside)
    early, late = (
        _EARLY * (brisk and within) for brisk, within in zip((starts_on_time, ends_on_time), inside, strict=True)
    )
    return PhaseTime(start, end, first - early, last + late, ramps, whip_at)


def _speed(phase: Phase) -> str | None:
    return next((move.speed for move in phase.moves if move.speed), None)


def _seconds_taken(phase: Phase, seconds: float, ends_on_time: bool) -> float:
    """A fast move or a fly-by takes only part of the time that it has."""
    for move in phase.moves:
        if move.kind == "fly_by":
            return min(seconds, _FLY_BY_SECONDS, (move.amount or math.inf) / _SLOWEST_FLY_BY)
    if _speed(phase) != "fast" or ends_on_time:
        return seconds
    amount = max(move.amount or 0 for move in phase.moves)
    if amount >= _LARGE_TURN:
        return _FAST_SHARE * seconds
    return min(seconds * (_FAST_SHARE_OF_AN_AMOUNT if amount else _FAST_SHARE), _FAST_SECONDS)


def _ramps(phase: Phase, seconds: float, on_time: tuple[bool, bool], inside: tuple[bool, bool]) -> tuple[float, float]:
    """Only a move that opens or closes the shot can do so at full speed; one `inside` it needs a ramp."""
    short, usual = min(_TIMED_RAMP / max(seconds, 1e-6), 0.4), min(_RAMP / max(seconds, 1e-6), 0.5)
    rise, fall = short * inside[0], short * inside[1]
    if phase.easing:
        return {"linear": (rise, fall), "in": (_EASED, fall), "out": (rise, _EASED), "in_out": (0.5, 0.5)}[phase.easing]
    if any(move.rate or move.kind == "fly_by" for move in phase.moves):
        return rise, fall
    return short if on_time[0] else usual, short if on_time[1] else usual
