"""From the times in a spec or a plan, which may be events, to seconds of the motion."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from aesop.directing.actors import Actors
from aesop.geometry.arrays import Array
from aesop.solving.amounts import FLY_BY_SECONDS
from aesop.spec.describing import describe_moment
from aesop.spec.shot_spec import Moment, Phase

_CLEAR_EVENT = 0.5  # of the strongest event's strength; "she kicks" does not mean a twitch of the foot
_EVENT_REACH = {"slow": 1.8, None: 1.0, "fast": 0.55, "whip": 0.4}  # seconds of a move on each side of its event
_OFF_THE_PEAK = 0.3  # seconds by which the middle of a move may miss an event near the start or end
_RAMP = 3.0  # seconds at the most in which a move gathers or loses speed
_TIMED_RAMP = 0.55  # seconds; a move that is to start or stop on time does so briskly
_EARLY = 0.08  # seconds by which such a move begins early and ends late, while it is too slow to see
_EASED = 0.6  # the share of the window that an asked ease takes
_FAST_SHARE, _FAST_PACE = 0.7, 0.4  # of its phase that a fast move takes, without an amount and with one
_FAST_SECONDS = 4.0
_WHIP_DELAY = 1.0  # seconds at the most before a whip that finds the subject
_WHIP_HALF = 0.22  # seconds
_SLACK = 0.25  # seconds by which a stated time may overrun the motion with no note


@dataclass
class PhaseTime:
    """In seconds of the motion: a phase lasts from `start` to `end`, and makes its moves from `first` to `last`."""

    start: float
    end: float
    first: float
    last: float
    ramps: tuple[float, float]  # shares of the moves' time
    whip_at: float


def moment_in_seconds(
    moment: Moment, actors: Actors, start: float, end: float, after: float, note: Callable[[str], None]
) -> float | None:
    """When `moment` is, in a shot from `start` to `end`. An event is the next one `after` that time."""
    if moment.event is None:
        if start + moment.seconds > end + _SLACK:
            note(f"“{moment.words or describe_moment(moment)}” is after the shot's end at {end - start:.1f} s")
        return min(max(start + moment.seconds, start), end)
    words, who = moment.words or describe_moment(moment), None if moment.actor is None else actors.find(moment.actor)
    if moment.event == "other":
        note(f"“{words}” is not an event that can be found in a motion, so it does not time the camera")
        return None
    events = actors.events(moment.event, range(len(actors)) if who is None else [who])
    events = [event for event in events if start - _SLACK <= event.peak <= end + _SLACK]
    strongest = max((event.strength for event in events), default=0)
    clear = [event for event in events if event.strength >= _CLEAR_EVENT * strongest]
    if moment.number:
        events = clear if len(clear) >= moment.number else events
        events = events[-1:] if moment.number < 0 else events[moment.number - 1 :]
    else:
        events = [event for event in clear if event.peak > after] or [event for event in events if event.peak > after]
    if not events:
        note(
            f"“{words}” does not happen {'there' if clear else 'in this shot' if end - start < actors.seconds - _SLACK else 'in the motion'}, so it does not time the camera"
        )
        return None
    return min(max(events[0].peak + moment.seconds, start), end)


def time_phases(
    phases: Sequence[Phase], actors: Actors, start: float, end: float, note: Callable[[str], None]
) -> list[PhaseTime]:
    count = len(phases)
    firsts, lasts, peaks = np.full((3, count), np.nan)
    after = start - _SLACK - 1e-6
    for number, phase in enumerate(phases):
        seen: dict[Moment, float | None] = {}
        if (
            number and phases[number - 1].end and not np.isnan(lasts[number - 1])
        ):  # "until she sits, then after she sits"
            seen[phases[number - 1].end] = lasts[number - 1]  # type: ignore[index]
        for times, moment in ((firsts, phase.start), (peaks, phase.during), (lasts, phase.end)):
            if moment is not None:
                time = seen[moment] if moment in seen else moment_in_seconds(moment, actors, start, end, after, note)
                times[number], after = (np.nan, after) if time is None else (time, max(after, time))
    lengths = np.array([_length(phase) for phase in phases])
    firsts = np.where(np.isnan(firsts), lasts - lengths, firsts)
    holds = np.array([not phase.moves and phase.to == type(phase.to)() for phase in phases])
    reaches = np.where(np.isnan(lengths), [_EVENT_REACH[_speed(phase)] for phase in phases], lengths / 2)

    # A new framing begins on its event, and a move lies about it.
    borders = np.append(np.where(np.isnan(firsts), peaks - reaches * ~holds, firsts), end)
    borders[1:-1] = np.where(
        np.isnan(borders[1:-1]), np.where(np.isnan(lasts), peaks + reaches, lasts)[:-1], borders[1:-1]
    )
    close = peaks[:-1] + reaches[:-1] > borders[1:-1]  # two events that leave no room for both moves share it
    borders[1:-1] = np.where(close & ~np.isnan(peaks[1:]), (peaks[:-1] + peaks[1:]) / 2, borders[1:-1])
    borders[0] = start
    begins = np.where(np.isnan(firsts), borders[:-1], firsts)
    timed = ~np.isnan(borders)
    borders = fill_borders(borders, lengths, begins - borders[:-1])
    timed[1:-1] |= ~np.isnan(lengths[:-1]) | ~np.isnan(lengths[1:])
    if (asked := np.nansum(lengths)) > end - start + _SLACK:
        note(f"the times in the prompt add up to {asked:g} s, and the shot lasts {end - start:.1f} s")
        borders = start + (borders - start) * min(1, (end - start) / max(borders.max() - start, 1e-9))
    borders = np.maximum.accumulate(np.clip(borders, start, end))
    borders[-1] = end

    times = []
    for number, phase in enumerate(phases):
        low, high = borders[number], borders[number + 1]
        first, last, peak = np.clip([firsts[number], lasts[number], peaks[number]], low, high)
        brisk = [
            not np.isnan(first) or (timed[number] and number > 0),
            not np.isnan(last) or (timed[number + 1] and number < count - 1),
        ]
        if not np.isnan(peak) and np.isnan(first) and np.isnan(last):
            reach = min(reaches[number], min(peak - low, high - peak) + _OFF_THE_PEAK, (high - low) / 2)
            middle = min(max(peak, low + reach), high - reach)
            first, last, brisk = middle - reach, middle + reach, [False, False]
        else:
            first = low if np.isnan(first) else first
            if np.isnan(last) and not np.isnan(lengths[number]):
                last, brisk[1] = min(first + lengths[number], high), True
            if np.isnan(last) and not np.isnan(peak):
                last = min(2 * peak - first, high)
            if np.isnan(last):
                last = high
                first, last = _paced(phase, first, last, brisk)
        whip_at = peak if not np.isnan(peak) else _whip_time(first, last, brisk, finds=number == 0)
        times.append(PhaseTime(low, high, first, last, (0.0, 0.0), whip_at))
        times[-1].ramps = _ramps(phase, times[-1], brisk, first <= start, last >= end)
        times[-1].first -= _EARLY * brisk[0] * (first > start and phase.easing != "linear")
        times[-1].last += _EARLY * brisk[1] * (last < end and phase.easing != "linear")
    for number, (earlier, later) in enumerate(zip(times, times[1:], strict=False)):
        _meet(phases[number], earlier, phases[number + 1], later)
    return times


def fill_borders(borders: Array, lengths: Array, delays: Array | None = None) -> Array:
    """(N + 1,) borders with each NaN filled: from the (N,) lengths that are known, and otherwise evenly.

    The first and last are given. `delays` are from each border to where its length begins to count.
    """
    borders, spans = borders.copy(), lengths + (0 if delays is None else np.nan_to_num(delays))
    known = np.flatnonzero(~np.isnan(borders))
    for first, last in zip(known, known[1:], strict=False):
        own = spans[first:last].copy()
        if (free := np.isnan(own)).any():
            own[free] = max(borders[last] - borders[first] - np.nansum(own), 0) / free.sum()
        borders[first + 1 : last] = borders[first] + np.cumsum(own)[:-1]
    return borders


def _length(phase: Phase) -> float:
    if phase.seconds is not None:
        return phase.seconds
    paced = [move.amount / move.rate for move in phase.moves if move.amount and move.rate]
    return max(paced) + 2 / 3 * _TIMED_RAMP - 2 * _EARLY if paced else np.nan


def _speed(phase: Phase) -> str | None:
    return next((move.speed for move in phase.moves if move.speed), None)


def _paced(phase: Phase, first: float, last: float, brisk: list[bool]) -> tuple[float, float]:
    """A fast move takes only part of a phase whose end is open."""
    seconds = last - first
    if any(move.kind == "fly_by" for move in phase.moves):
        taken = min(seconds, FLY_BY_SECONDS, *(move.amount / 5 for move in phase.moves if move.amount), np.inf)
    elif _speed(phase) == "fast" and not brisk[1]:
        stated = any(move.amount and move.amount < 120 for move in phase.moves)
        taken = (
            min(seconds * (_FAST_PACE if stated else _FAST_SHARE), _FAST_SECONDS)
            if not any(m.amount and m.amount >= 120 for m in phase.moves)
            else seconds * _FAST_SHARE
        )
    else:
        return first, last
    first += (seconds - taken) / 2 * (not brisk[0])
    return first, first + taken


def _whip_time(first: float, last: float, brisk: list[bool], finds: bool) -> float:
    if brisk[0] or brisk[1]:
        return first + _WHIP_HALF if brisk[0] or not finds else last - _WHIP_HALF
    return first + min((last - first) / 3, _WHIP_DELAY) if finds else (first + last) / 2


def _ramps(phase: Phase, time: PhaseTime, brisk: list[bool], opens: bool, closes: bool) -> tuple[float, float]:
    """Only a move that opens or closes the shot can do so at full speed."""
    seconds = max(time.last - time.first, 1e-6)
    short, usual = min(_TIMED_RAMP / seconds, 0.4), min(0.5, _RAMP / seconds)
    sudden = [0.0 if opens else short, 0.0 if closes else short]
    if phase.easing == "linear" or any(move.rate or move.kind == "fly_by" for move in phase.moves):
        return sudden[0], sudden[1]
    if phase.easing:
        return {"in": (_EASED, sudden[1]), "out": (sudden[0], _EASED), "in_out": (0.5, 0.5)}[phase.easing]
    return short if brisk[0] else usual, short if brisk[1] else usual


def _meet(earlier: Phase, before: PhaseTime, later: Phase, after: PhaseTime) -> None:
    """Move the border between two phases so that each holds its own moves, where only one of them needs the room."""
    border = after.start
    if later.join != "cut" and later.framing == type(later.framing)():
        if not earlier.moves or before.last <= after.first:
            border = min(border, after.first) if later.moves else border
        if not later.moves or before.last <= after.first:
            border = max(border, before.last) if earlier.moves else border
    before.end = after.start = border = max(border, before.start)
    before.last, after.first = min(before.last, border), max(after.first, border)
