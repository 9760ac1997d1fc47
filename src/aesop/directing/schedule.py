"""The frames on which each beat of a plan lies."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from aesop.directing.actors import Actors
from aesop.directing.moments import moment_in_seconds
from aesop.directing.timing import fill_borders
from aesop.errors import AesopError
from aesop.geometry.arrays import Array
from aesop.geometry.body.events import EventKind
from aesop.spec.beat import Beat
from aesop.spec.shot_spec import Moment, ShotSpec

_SLACK_FRAMES, _SLACK_SECONDS = 5, 0.25  # a plan may miss the motion's length by the longer of these
_BEFORE_AN_EVENT = 1.2  # seconds of a shot, where there is room, before an event that its prompt names
_CUT_ON: tuple[EventKind, ...] = ("turn", "sit", "rise", "start", "stop", "crouch", "bow")
_KEEP_WHOLE: tuple[EventKind, ...] = ("kick", "jump", "fall", "punch")
_LEEWAY = 0.25  # of the shorter shot beside it, by which an open cut may move to suit the action

BeatNote = Callable[[int, str], None]


def beat_name(beat: Beat, number: int) -> str:
    """For a message: "beat 2", or "line 7 (shot 1B)"."""
    if beat.place:
        return f"{beat.place} (shot {beat.name})" if beat.name else beat.place
    return f"shot {beat.name}" if beat.name else f"beat {number + 1}"


def beat_borders(
    beats: Sequence[Beat], specs: Sequence[ShotSpec], starts: Sequence[Moment | None], actors: Actors, note: BeatNote
) -> Array:
    """(beats + 1,) frames, from zero to the motion's length. `starts` are the beats' own, where they are words."""
    seconds, fps = actors.seconds, actors.fps
    lengths = np.array([_length(beat, spec) for beat, spec in zip(beats, specs, strict=True)])
    borders, after = np.full(len(beats) + 1, np.nan), 0.0
    for number, (beat, spec, moment) in enumerate(zip(beats, specs, starts, strict=True)):
        if moment is not None:
            time = moment_in_seconds(moment, actors, 0, seconds, after, partial(note, number))
        elif beat.start is None or isinstance(beat.start, str):
            time = _before_its_event(spec, actors, after) if number and np.isnan(lengths[number - 1]) else None
        elif (time := beat.start) >= seconds or time <= after - _SLACK_SECONDS:
            cause = f"after the motion's end at {seconds:.2f} s" if time >= seconds else "before the one before it"
            raise AesopError(f"{beat_name(beat, number)} starts at {time:g} s, {cause}")
        if time is not None:
            borders[number] = after = time
    if borders[0] > _SLACK_SECONDS:
        note(0, f"it starts with the motion, and not at {borders[0]:g} s")
    lengths[0] += np.nan_to_num(borders[0])
    borders[[0, -1]] = 0, seconds
    is_open = np.isnan(borders[1:-1]) & np.isnan(lengths[:-1]) & np.isnan(lengths[1:])
    filled = fill_borders(borders, lengths)
    _check_fit(beats, filled, lengths, np.isnan(borders), max(_SLACK_FRAMES / fps, _SLACK_SECONDS), note)
    for number in (np.flatnonzero(is_open) + 1).tolist():
        if beats[number].cut:
            filled[number] = _on_the_action(actors, *filled[number - 1 : number + 2])
    frames = np.append(np.round(filled[:-1] * fps).astype(int), len(actors.scene))
    if (empty := np.diff(frames) < 1).any():
        number = int(empty.argmax())
        raise AesopError(f"{beat_name(beats[number], number)} gets no frame of the motion's {frames[-1]}")
    return frames


def _length(beat: Beat, spec: ShotSpec) -> float:
    """A beat with no length of its own lasts as long as its prompt says: "close-up for 2 s"."""
    if beat.seconds is not None:
        return beat.seconds
    return sum(np.nan if phase.seconds is None or phase.start else phase.seconds for phase in spec.phases)


def _before_its_event(spec: ShotSpec, actors: Actors, after: float) -> float | None:
    moment = spec.phases[0].during or spec.phases[0].start
    if moment is None or moment.event is None:
        return None
    peak = moment_in_seconds(moment, actors, 0, actors.seconds, after + 2 * _SLACK_SECONDS, lambda _: None)
    return (
        None if peak is None else peak - min(_BEFORE_AN_EVENT, (peak - after) / 2) * (moment is spec.phases[0].during)
    )


def _check_fit(
    beats: Sequence[Beat], borders: Array, lengths: Array, filled: Array, slack: float, note: BeatNote
) -> None:
    """The last shot of a list of cuts may run on; beats that flow together must fill the motion."""
    seconds, ends, last = borders[-1], borders[:-1] + np.nan_to_num(lengths), len(beats) - 1
    listed = all(beat.cut for beat in beats[1:]) and beats[-1].cut
    sums = f"its beats last {ends.max():.2f} s, and the motion {seconds:.2f} s"
    if (miss := ends.max() - seconds) > slack + 1e-9:
        number = int((ends > seconds + slack).argmax())
        where = f", so {beat_name(beats[number], number)} does not fit" if listed else ""
        raise AesopError(f"the plan is {miss:.2f} s too long: {sums}{where}")
    if (miss := seconds - borders[last] - lengths[last]) > slack + 1e-9:
        if not listed:
            raise AesopError(f"the plan is {miss:.2f} s too short: {sums}")
        note(last, f"it runs on for {miss:.1f} s, to the end of the motion")
    actual = np.diff(borders)
    for number in np.flatnonzero(~filled[1:-1] & (np.abs(actual - lengths)[:-1] > slack)).tolist():
        note(number, f"it lasts {actual[number]:.1f} s, until the next one starts, and not {lengths[number]:g} s")


def _on_the_action(actors: Actors, earlier: float, cut: float, later: float) -> float:
    """The best time nearby for a cut: within a turn or a change of posture, and never within a kick or a jump."""
    everyone, leeway = range(len(actors)), _LEEWAY * min(cut - earlier, later - cut)
    times = cut + leeway * np.linspace(-1, 1, 21)
    cost = np.abs(times - cut) / max(leeway, 1e-9)
    for event in (event for kind in _CUT_ON for event in actors.events(kind, everyone)):
        cost -= 1.5 * ((times >= event.start) & (times <= event.peak))
    for event in (event for kind in _KEEP_WHOLE for event in actors.events(kind, everyone)):
        cost += 5 * ((times > event.start - 0.1) & (times < event.end + 0.1))
    return float(times[cost.argmin()])
